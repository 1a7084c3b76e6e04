/** The desktop client's profiles, which come from strangers and are run by root. */
package org.qsvpn.desktop.profile;
