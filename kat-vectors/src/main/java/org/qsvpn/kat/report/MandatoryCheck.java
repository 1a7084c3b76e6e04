package org.qsvpn.kat.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.objectweb.asm.tree.AnnotationNode;
import org.qsvpn.kat.flow.ClassSet;
import org.qsvpn.kat.flow.Code;
import org.qsvpn.kat.flow.Marks;
import org.qsvpn.pqc.Secret;
import org.qsvpn.pqc.internal.Enforces;

/** A check that a specification demands, the method that makes it, and the test that fails without it. */
public record MandatoryCheck(String rule, String code, String test) {
    /** Reads every {@link Enforces} mark in pqc-core. */
    public static List<MandatoryCheck> all() throws IOException {
        List<MandatoryCheck> checks = new ArrayList<>();
        for (Code code : ClassSet.around(Secret.class).methods()) {
            for (Object element : code.mark(Enforces.class)
                    .flatMap(mark -> Marks.element(mark, "value"))
                    .map(list -> (List<?>) list)
                    .orElse(List.of())) {
                AnnotationNode check = (AnnotationNode) element;
                checks.add(new MandatoryCheck(
                        Marks.element(check, "rule").orElseThrow().toString(),
                        code.name(),
                        Marks.element(check, "test").orElseThrow().toString()));
            }
        }
        checks.sort(Comparator.comparing(MandatoryCheck::rule).thenComparing(MandatoryCheck::code));
        return checks;
    }
}
