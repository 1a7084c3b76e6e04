/**
 * The VPN's settings as immutable values, grouped by concern. Defaults are filled in, helper
 * directives are expanded and paths are absolute. A zero count or duration means "off" unless a
 * type says otherwise.
 */
package org.qsvpn.config;
