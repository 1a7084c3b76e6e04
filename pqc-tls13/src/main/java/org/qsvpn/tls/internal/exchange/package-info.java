/** Key exchange. A group is a list of components, and each component is a KEM or a curve used as one. */
package org.qsvpn.tls.internal.exchange;
