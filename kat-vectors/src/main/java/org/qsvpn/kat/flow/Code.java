package org.qsvpn.kat.flow;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.qsvpn.pqc.internal.Declassified;
import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;

/** One compiled method. */
public record Code(ClassNode owner, MethodNode method) {
    /** Returns the class's simple name and the method's. */
    public String name() {
        String type = owner.name.substring(owner.name.lastIndexOf('/') + 1).replace('$', '.');
        return method.name.equals("<init>") ? "new " + type : type + '.' + method.name;
    }

    /** Returns this method's annotation of a type. A bridge method repeats those of its target, and has none. */
    public Optional<AnnotationNode> mark(Class<? extends Annotation> type) {
        return (method.access & Opcodes.ACC_BRIDGE) != 0
                ? Optional.empty()
                : Marks.find(method.invisibleAnnotations, type);
    }

    boolean hasBody() {
        return method.instructions.size() > 0;
    }

    boolean isStatic() {
        return (method.access & Opcodes.ACC_STATIC) != 0;
    }

    boolean isEntry() {
        return mark(SecretFlow.class).isPresent()
                || Marks.find(owner.invisibleAnnotations, SecretFlow.class).isPresent();
    }

    Optional<Declassified.Scope> exception() {
        return mark(Declassified.class)
                .map(mark -> Marks.element(mark, "scope")
                        .map(constant -> Declassified.Scope.valueOf(((String[]) constant)[1]))
                        .orElse(Declassified.Scope.RESULT));
    }

    /** The types of the arguments, the receiver first. */
    List<Type> argumentTypes() {
        List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
        if (!isStatic()) {
            types.add(0, Type.getObjectType(owner.name));
        }
        return types;
    }

    boolean isSensitive(int argument) {
        List<AnnotationNode>[] marks = method.invisibleParameterAnnotations;
        // The receiver, and parameters that the compiler adds, come first and have no entry.
        int parameter = argument - (argumentTypes().size() - method.invisibleAnnotableParameterCount);
        return marks != null
                && parameter >= 0
                && Marks.find(marks[parameter], Sensitive.class).isPresent();
    }

    String place(AbstractInsnNode instruction) {
        for (AbstractInsnNode at = instruction; at != null; at = at.getPrevious()) {
            if (at instanceof LineNumberNode line) {
                return name() + ':' + line.line;
            }
        }
        return name();
    }
}
