/**
 * The VPN's client and server engines. They own no socket, thread or timer: they take packets and
 * the time, and give back packets, events and a deadline. Every {@code now} is monotonic nanoseconds.
 */
package org.qsvpn.peer;
