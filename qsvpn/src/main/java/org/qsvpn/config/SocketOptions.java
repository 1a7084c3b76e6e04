package org.qsvpn.config;

/**
 * Options of the outer socket. A buffer size of 0 leaves the choice to the program.
 *
 * @param mark the firewall mark of sent packets
 * @param multihome whether a UDP server answers from the address that it was reached at
 */
public record SocketOptions(int sendBuffer, int receiveBuffer, int mark, boolean multihome) {}
