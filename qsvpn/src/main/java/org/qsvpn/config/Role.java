package org.qsvpn.config;

/** The settings that only a server, or only a client, has. */
public sealed interface Role permits ServerOptions, ClientOptions {}
