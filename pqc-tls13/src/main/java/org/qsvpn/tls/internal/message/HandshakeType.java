package org.qsvpn.tls.internal.message;

/** The handshake messages that an engine may accept, each with the largest body that its syntax allows. */
public enum HandshakeType {
    CLIENT_HELLO(1, "ClientHello", 2 + 32 + 33 + 65_536 + 256 + 65_537),
    SERVER_HELLO(2, "ServerHello", 2 + 32 + 33 + 2 + 1 + 65_537),
    NEW_SESSION_TICKET(4, "NewSessionTicket", 4 + 4 + 256 + 65_537 + 65_537),
    ENCRYPTED_EXTENSIONS(8, "EncryptedExtensions", 65_537),
    CERTIFICATE(11, "Certificate", 0xFFFFFF),
    CERTIFICATE_REQUEST(13, "CertificateRequest", 256 + 65_537),
    CERTIFICATE_VERIFY(15, "CertificateVerify", 2 + 65_537),
    FINISHED(20, "Finished", 48),
    KEY_UPDATE(24, "KeyUpdate", 1),
    COMPRESSED_CERTIFICATE(25, "CompressedCertificate", 0xFFFFFF);

    private final int code;
    private final String standardName;
    private final int maxSize;

    HandshakeType(int code, String standardName, int maxSize) {
        this.code = code;
        this.standardName = standardName;
        this.maxSize = maxSize;
    }

    /** Returns the name of any type, known or not. */
    public static String describe(int code) {
        for (HandshakeType type : values()) {
            if (type.code == code) {
                return type.standardName;
            }
        }
        return "a handshake message of type " + code;
    }

    public int code() {
        return code;
    }

    public int maxSize() {
        return maxSize;
    }

    @Override
    public String toString() {
        return standardName;
    }
}
