package org.qsvpn.config;

/** The address families that the outer socket may use. */
public enum IpVersion {
    ANY,
    V4,
    V6
}
