package org.qsvpn.tls.internal.client;

import org.qsvpn.tls.internal.handshake.State;

/** A state of a client's handshake. */
sealed interface ClientState extends State
        permits AwaitServerHello, AwaitEncryptedExtensions, AwaitCertificate, AwaitCertificateVerify, AwaitFinished {}
