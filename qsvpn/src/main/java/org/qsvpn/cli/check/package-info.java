/** {@code qsvpn check}. */
package org.qsvpn.cli.check;
