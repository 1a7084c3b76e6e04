/** Opens the files that settings name. Every failure names the directive and its line. */
package org.qsvpn.config.load;
