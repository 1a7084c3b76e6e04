package org.qsvpn.pqc.internal.kernel;

/** What the system property asks for. It is read once. */
enum KernelMode {
    AUTO,
    SCALAR,
    VECTOR,
    /** Any other value. The scalar twins serve, since a misspelt setting must not stop the cryptography. */
    UNKNOWN;

    static final String PROPERTY = "org.qsvpn.pqc.kernels";
    static final KernelMode CONFIGURED = parse(System.getProperty(PROPERTY, "auto"));

    static KernelMode parse(String value) {
        return switch (value) {
            case "auto" -> AUTO;
            case "scalar" -> SCALAR;
            case "vector" -> VECTOR;
            default -> UNKNOWN;
        };
    }
}
