package org.qsvpn.kat.flow;

import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;

/** Reads annotations as ASM holds them. */
public final class Marks {
    private Marks() {}

    static Optional<AnnotationNode> find(@Nullable List<AnnotationNode> marks, Class<? extends Annotation> type) {
        String descriptor = Type.getDescriptor(type);
        return marks == null
                ? Optional.empty()
                : marks.stream().filter(mark -> mark.desc.equals(descriptor)).findFirst();
    }

    /** Returns an element's value, or nothing if it has its default. */
    public static Optional<Object> element(AnnotationNode mark, String name) {
        for (int i = 0; mark.values != null && i < mark.values.size(); i += 2) {
            if (mark.values.get(i).equals(name)) {
                return Optional.of(mark.values.get(i + 1));
            }
        }
        return Optional.empty();
    }
}
