/** The one list of parameter sets. */
package org.qsvpn.pqc.internal.table;
