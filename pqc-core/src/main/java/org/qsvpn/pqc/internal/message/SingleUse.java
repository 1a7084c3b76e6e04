package org.qsvpn.pqc.internal.message;

/** Keeps a signer or verifier to its one use. */
public final class SingleUse {
    private boolean finished;

    /** Makes the guard of an operation that has just begun. */
    public SingleUse() {}

    /** Throws {@link IllegalStateException} if the operation has finished. */
    public void check() {
        if (finished) {
            throw new IllegalStateException("a signer or verifier serves one message, and this one has finished");
        }
    }

    /** Marks the operation as finished, or throws {@link IllegalStateException} if it already was. */
    public void finish() {
        check();
        finished = true;
    }
}
