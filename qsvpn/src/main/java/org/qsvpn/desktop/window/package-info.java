/** The desktop client's window. It runs without privileges. */
package org.qsvpn.desktop.window;
