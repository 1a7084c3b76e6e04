/** Gathers the evidence into one report, as JSON and as an HTML page. */
package org.qsvpn.kat.report;
