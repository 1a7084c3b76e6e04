package org.qsvpn.pqc.internal.falcon;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.qsvpn.testing.Processes;

/** Floating point gives the same bits however it is compiled. Each case is a JVM of its own. */
class SameBitsTest {
    private static final String FALCON_ONLY =
            "-XX:CompileCommand=quiet -XX:CompileCommand=compileonly,org.qsvpn.pqc.internal.falcon.*::*";

    private static String expected;

    @TempDir
    Path folder;

    @BeforeAll
    static void runTheScalarTwin() throws GeneralSecurityException {
        expected = SameBitsProbe.digest(Plain.SCALAR);
    }

    @Test
    void inTheInterpreter() {
        assertEquals(expected, probe("-Xint"));
    }

    @Test
    void underC1() {
        assertEquals(expected, probe("-Xcomp -XX:TieredStopAtLevel=1 " + FALCON_ONLY));
    }

    @Test
    void underC2() {
        assertEquals(expected, probe("-Xcomp -XX:-TieredCompilation " + FALCON_ONLY));
    }

    /** A processor without the width runs its widest. */
    @ParameterizedTest
    @ValueSource(ints = {16, 32, 64})
    void inCompiledVectorsOfEachWidth(int bytes) {
        assertEquals(
                expected,
                probe(
                        "--add-modules=jdk.incubator.vector -Dorg.qsvpn.pqc.kernels=vector -XX:-PrintWarnings -XX:MaxVectorSize="
                                + bytes,
                        "compiled"));
    }

    private String probe(String options, String... arguments) {
        List<String> command = new ArrayList<>(List.of(Processes.java().toString()));
        command.addAll(List.of(options.split(" ")));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), SameBitsProbe.class.getName()));
        command.addAll(List.of(arguments));
        return Processes.succeed(folder, command.toArray(String[]::new));
    }
}
