package org.qsvpn.tls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.qsvpn.tls.protocol.ClientAuth;
import org.qsvpn.tls.protocol.Next;
import org.qsvpn.tls.protocol.SignatureScheme;
import org.qsvpn.tls.protocol.Status;
import org.qsvpn.tls.protocol.TlsException;
import org.qsvpn.tls.protocol.TlsException.Reason;
import org.qsvpn.x509.Identity;

class PausingTest {
    private final TestPki pki = TestPki.usual();

    /** A signer that answers when it is told to. */
    private static final class SlowSigner implements Credential.Signer {
        private final CompletableFuture<Void> go = new CompletableFuture<>();
        private final Identity identity;

        SlowSigner(Identity identity) {
            this.identity = identity;
        }

        @Override
        public CompletionStage<byte[]> sign(SignatureScheme scheme, byte[] message) {
            return go.thenApply(unused -> identity.key().sign(scheme.signingScheme(), message));
        }

        Credential credential() {
            return Credential.of(identity.chain(), this);
        }
    }

    @Test
    void bothSidesWaitForLookUpAndSigner() throws TlsException {
        SlowSigner serverSigner = new SlowSigner(pki.server);
        SlowSigner clientSigner = new SlowSigner(pki.client);
        CompletableFuture<List<Credential>> lookUp = new CompletableFuture<>();
        Pair pair = new Pair(
                pki.clientSettings().withCredentials(clientSigner.credential()),
                pki.serverSettings().withClientAuth(ClientAuth.REQUIRED).withCredentials(offer -> lookUp));

        assertWaitsFor(pair.run().server, () -> lookUp.complete(List.of(serverSigner.credential())));
        assertWaitsFor(pair.run().server, () -> serverSigner.go.complete(null));
        assertWaitsFor(pair.run().client, () -> clientSigner.go.complete(null));
        assertEquals(pki.client.chain(), pair.connect().server.session().peerCertificates());
    }

    private static void assertWaitsFor(End end, Runnable answer) throws TlsException {
        assertEquals(Next.WAIT, end.engine.next());
        assertEquals(Status.BLOCKED, end.engine.unwrap(ByteBuffer.allocate(9), ByteBuffer.allocate(9)));
        assertEquals(Status.BLOCKED, end.engine.wrap(ByteBuffer.allocate(9), ByteBuffer.allocate(99)));
        CompletableFuture<?> awaited = end.engine.awaited().toCompletableFuture();
        assertFalse(awaited.isDone());
        answer.run();
        assertTrue(awaited.isDone());
        assertEquals(Next.WORK, end.engine.next());
    }

    @Test
    void failedSignerFailsTheHandshake() {
        SlowSigner signer = new SlowSigner(pki.server);
        Pair pair = new Pair(pki.clientSettings(), pki.serverSettings().withCredentials(signer.credential())).run();
        IOException cause = new IOException("the token is gone");
        signer.go.completeExceptionally(cause);
        TlsException failure = pair.assertServerRefuses(Reason.INTERNAL_ERROR, 80);
        assertSame(cause, failure.getCause());
        Pair.assertSays("signing failed", failure);
    }

    @Test
    void lateAnswerMayRefuseWithItsOwnAlert() {
        CompletableFuture<List<Credential>> lookUp = new CompletableFuture<>();
        Pair pair = new Pair(pki.clientSettings(), pki.serverSettings().withCredentials(offer -> lookUp)).run();
        lookUp.completeExceptionally(new TlsException(Reason.ACCESS_DENIED, "no"));
        pair.assertServerRefuses(Reason.ACCESS_DENIED, 49);
    }

    @Test
    void closingEndsTheWaitForGood() {
        SlowSigner signer = new SlowSigner(pki.server);
        TlsEngine server = new Pair(pki.clientSettings(), pki.serverSettings().withCredentials(signer.credential()))
                .run()
                .server
                .engine;
        CompletableFuture<?> awaited = server.awaited().toCompletableFuture();
        server.close();
        assertTrue(awaited.isDone());
        signer.go.complete(null);
        assertEquals(Next.CLOSED, server.next());
    }

    @Test
    @Timeout(60)
    void blockingCallBackHoldsUpNoOtherCall() throws Exception {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        Pair pair = new Pair(pki.clientSettings(), pki.serverSettings().withProtocolChooser(offer -> {
            entered.complete(null);
            release.join();
            return Optional.empty();
        }));
        CompletableFuture<Pair> worker = CompletableFuture.supplyAsync(pair::run, task -> new Thread(task).start());
        entered.join();
        TlsEngine server = pair.server.engine;
        assertEquals(Next.WORK, server.next());
        assertEquals(Status.BLOCKED, server.unwrap(ByteBuffer.allocate(9), ByteBuffer.allocate(9)));
        server.closeOutbound();
        release.complete(null);
        worker.join().client.assertFailed(Reason.PEER_ALERT);
        assertEquals(Next.CLOSED, server.next());
        assertEquals(Optional.empty(), server.session());
    }
}
