/** {@code qsvpn gui}. */
package org.qsvpn.cli.gui;
