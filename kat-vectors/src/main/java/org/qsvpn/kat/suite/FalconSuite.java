package org.qsvpn.kat.suite;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.qsvpn.kat.rsp.KatText;
import org.qsvpn.kat.rsp.TextRecords;
import org.qsvpn.kat.suite.Scoreboard.Kind;
import org.qsvpn.pqc.catalog.Algorithms;
import org.qsvpn.pqc.internal.falcon.RandomBytes;
import org.qsvpn.pqc.internal.falcon.SamplerZ;

/** Falcon's KAT files, and the vectors of its sampler. */
record FalconSuite(Scoreboard board, String source) {
    void katFile(String set, List<Map<String, String>> expected) throws GeneralSecurityException {
        List<Map<String, String>> ours =
                TextRecords.parse(KatText.join(KatText.records(Algorithms.named(set), expected.size())));
        for (int i = 0; i < expected.size(); i++) {
            boolean same = ours.get(i).equals(expected.get(i));
            board.check(new Kind(set, "NIST KAT file", source), "count = " + i, Depth.QUICK, () -> same);
        }
    }

    /** Upstream, the list is a Python literal after its name; that differs from JSON only in quotes and commas. */
    void sampler(String set, String text) throws IOException {
        JsonNode cases = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build()
                .readTree(text.substring(text.indexOf('[')));
        for (int i = 0; i < cases.size(); i++) {
            JsonNode test = cases.get(i);
            board.check(new Kind(set, "SamplerZ", source), "case " + i, Depth.QUICK, () -> {
                Octets octets =
                        new Octets(HexFormat.of().parseHex(test.path("octets").asText()));
                int z = new SamplerZ(test.path("sigmin").asDouble(), octets)
                        .sample(
                                test.path("mu").asDouble(),
                                1 / test.path("sigma").asDouble());
                return z == test.path("z").asInt() && !octets.bytes.hasRemaining();
            });
        }
    }

    /** The vectors hold each 72-bit number big-endian; the sampler asks for its low 64 bits and then its top 8. */
    private static final class Octets implements RandomBytes {
        private final ByteBuffer bytes;
        private int pendingTop = -1;

        Octets(byte[] bytes) {
            this.bytes = ByteBuffer.wrap(bytes);
        }

        @Override
        public long nextLong() {
            pendingTop = bytes.get() & 0xFF;
            return bytes.getLong();
        }

        @Override
        public int nextByte() {
            int next = pendingTop < 0 ? bytes.get() & 0xFF : pendingTop;
            pendingTop = -1;
            return next;
        }
    }
}
