/** The {@code demo} command. */
package org.qsvpn.cli.demo;
