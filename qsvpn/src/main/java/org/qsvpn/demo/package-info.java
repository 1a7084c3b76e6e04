/** A server and a client in one process, with real traffic between them, to show the product at work. */
package org.qsvpn.demo;
