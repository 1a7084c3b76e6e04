package org.qsvpn.kat.acvp;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import org.qsvpn.pqc.BadSignatureException;
import org.qsvpn.pqc.EncodingException;
import org.qsvpn.pqc.Secret;

/** The fields that answer one case. */
final class Answer {
    /** Something that either accepts its input or throws. */
    interface Trial {
        void run() throws GeneralSecurityException;
    }

    private final ObjectNode fields = JsonNodeFactory.instance.objectNode();

    /** Answers whether the library accepts a key or signature. */
    static Answer verdictOf(Trial trial) throws GeneralSecurityException {
        Answer answer = new Answer();
        try {
            trial.run();
            answer.fields.put("testPassed", true);
        } catch (EncodingException | BadSignatureException e) {
            answer.fields.put("testPassed", false);
        }
        return answer;
    }

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            whole.writeBytes(part);
        }
        return whole.toByteArray();
    }

    Answer with(String name, byte[] value) {
        fields.put(name, HexFormat.of().withUpperCase().formatHex(value));
        return this;
    }

    Answer with(String name, Secret value) {
        return with(name, value.exposeCopy());
    }

    Answer with(String name, int value) {
        fields.put(name, value);
        return this;
    }

    void append(String list, Answer element) {
        fields.withArrayProperty(list).add(element.fields);
    }

    ObjectNode fields() {
        return fields;
    }
}
