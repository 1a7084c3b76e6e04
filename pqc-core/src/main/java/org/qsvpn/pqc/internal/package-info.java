/** Helpers that the algorithms share. Not API: anything here may change in any release. */
package org.qsvpn.pqc.internal;
