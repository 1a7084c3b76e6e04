/** OpenVPN's config syntax, from bytes to statements, and the table of directives. */
package org.qsvpn.config.syntax;
