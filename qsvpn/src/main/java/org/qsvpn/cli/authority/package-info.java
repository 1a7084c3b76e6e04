/** {@code qsvpn init}, {@code client} and {@code renew}. */
package org.qsvpn.cli.authority;
