/** Times handshakes across an emulated link. */
package org.qsvpn.bench.network;
