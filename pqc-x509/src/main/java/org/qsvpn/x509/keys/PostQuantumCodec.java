package org.qsvpn.x509.keys;

import java.security.SecureRandom;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.PrivateKeyForm;
import org.qsvpn.pqc.PrivatePart;
import org.qsvpn.pqc.PublicPart;
import org.qsvpn.pqc.SignatureOptions;
import org.qsvpn.pqc.SigningKey;
import org.qsvpn.pqc.VerifyingKey;
import org.qsvpn.pqc.internal.der.DerReader;
import org.qsvpn.pqc.internal.keyinfo.PrivateKeyInfos;
import org.qsvpn.pqc.internal.table.AlgorithmTable;

/** The keys of one parameter set of pqc-core. */
record PostQuantumCodec(AlgorithmTable.Row row) implements KeyCodec {
    @Override
    public PublicMaterial readPublic(byte[] bits) throws EncodingException {
        return new Public(row.algorithm().parsePublicKey(bits));
    }

    @Override
    public PrivateMaterial readPrivate(DerReader field) throws EncodingException {
        return new Private(PrivateKeyInfos.fromPrivateKeyField(row.algorithm(), field));
    }

    @Override
    public PrivateMaterial generate(SecureRandom random) {
        return new Private(row.algorithm().generate(random));
    }

    record Public(PublicPart part) implements PublicMaterial {
        @Override
        public byte[] bits() {
            return part.encoded();
        }

        @Override
        public void verify(SigningScheme scheme, byte[] message, byte[] signature) throws BadSignatureException {
            ((VerifyingKey) part).verify(message, signature, scheme.options());
        }
    }

    record Private(PrivatePart part) implements PrivateMaterial {
        @Override
        public PublicMaterial publicKey() {
            return new Public(part.publicKey());
        }

        @Override
        public byte[] field(PrivateKeyForm form) {
            return PrivateKeyInfos.privateKeyField(part, form);
        }

        @Override
        public byte[] sign(SigningScheme scheme, byte[] message, SecureRandom random) {
            return ((SigningKey) part).sign(message, SignatureOptions.DEFAULT.withRandom(random));
        }

        @Override
        public void close() {
            part.close();
        }
    }
}
