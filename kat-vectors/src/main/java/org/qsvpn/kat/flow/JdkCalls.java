package org.qsvpn.kat.flow;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.qsvpn.kat.flow.Tracer.Call;

/** What the JDK's methods do to secrets. A secret may enter only the methods listed here. */
record JdkCalls(Tracer tracer, Call caller, AbstractInsnNode site) {
    private static final String VECTOR_API = "jdk/incubator/vector/";

    /** Straight-line arithmetic in the interpreter, and an instruction or two once compiled. */
    private static final Set<String> ARITHMETIC = Set.of(
            "rotateLeft",
            "rotateRight",
            "reverse",
            "reverseBytes",
            "bitCount",
            "toUnsignedInt",
            "toUnsignedLong",
            "multiplyHigh",
            "fma",
            "doubleToRawLongBits",
            "longBitsToDouble",
            "floatToRawIntBits",
            "intBitsToFloat");

    /** Hashes and ciphers, whose constant time is the JDK's to keep. */
    private static final Set<String> PRIMITIVES = Set.of(
            "java/security/MessageDigest",
            "javax/crypto/Mac",
            "javax/crypto/Cipher",
            "javax/crypto/spec/SecretKeySpec");

    /** Until they are compiled, these branch or divide lane by lane. So does whatever makes or takes a mask. */
    private static final Set<String> UNSAFE_ON_LANES =
            Set.of("div", "sqrt", "min", "max", "abs", "toShuffle", "selectFrom", "equals", "toString");

    static boolean isVector(Type type) {
        return type.getSort() == Type.OBJECT && type.getInternalName().startsWith(VECTOR_API);
    }

    Datum invoke(MethodInsnNode method, List<Datum> arguments) {
        Heap heap = tracer.heap;
        if (method.owner.startsWith(VECTOR_API)) {
            return vectorOperation(method, arguments);
        }
        if (PRIMITIVES.contains(method.owner) || method.owner.equals("java/lang/invoke/VarHandle")) {
            return mix(method, arguments);
        }
        if (method.owner.startsWith("java/lang/") && ARITHMETIC.contains(method.name)) {
            return Datum.plain(1, arguments.stream().anyMatch(Datum::secret));
        }
        String owner =
                method.owner.startsWith("[") ? "array" : method.owner.substring(method.owner.lastIndexOf('/') + 1);
        switch (owner + '.' + method.name) {
            case "SecureRandom.nextBytes" -> heap.write(arguments.get(1), Heap.CONTENT, Datum.plain(1, true));
            case "System.arraycopy" -> {
                forbidSecretBounds(arguments);
                heap.write(arguments.get(2), Heap.CONTENT, elements(arguments.get(0)));
            }
            case "Arrays.fill" -> {
                forbidSecretBounds(arguments.subList(0, arguments.size() - 1));
                heap.write(arguments.get(0), Heap.CONTENT, arguments.get(arguments.size() - 1));
            }
            case "array.clone", "Arrays.copyOf", "Arrays.copyOfRange" -> {
                forbidSecretBounds(arguments);
                Datum copy = heap.made(tracer.place(caller, site), null);
                heap.write(copy, Heap.CONTENT, elements(arguments.get(0)));
                return copy;
            }
            case "ByteBuffer.get",
                    "ByteBuffer.getChar",
                    "ByteBuffer.getShort",
                    "ByteBuffer.getInt",
                    "ByteBuffer.getLong" -> {
                forbidSecretBounds(arguments);
                arguments.forEach(target -> heap.write(target, Heap.CONTENT, elements(arguments.get(0))));
                return elements(arguments.get(0));
            }
            case "ByteBuffer.putChar", "ByteBuffer.putShort", "ByteBuffer.putInt", "ByteBuffer.putLong" -> {
                forbidSecretBounds(arguments.subList(0, arguments.size() - 1));
                heap.write(arguments.get(0), Heap.CONTENT, arguments.get(arguments.size() - 1));
                return arguments.get(0);
            }
            // A buffer counts as the array that it wraps.
            case "ByteBuffer.wrap", "ByteBuffer.order", "Objects.requireNonNull" -> {
                return arguments.get(0);
            }
            case "Object.<init>", "Record.<init>", "Object.getClass", "Reference.reachabilityFence" -> {}
            case "Optional.of", "Optional.ofNullable" -> {
                Datum optional = heap.made(tracer.place(caller, site), null);
                heap.write(optional, "value", arguments.get(0));
                return optional;
            }
            case "Optional.get", "Optional.orElseThrow" -> {
                return heap.read(arguments.get(0), "value", true);
            }
            default -> {
                // An enum's name or ordinal says nothing of the key that refers to it.
                boolean ours = tracer.classes.contains(method.owner);
                unlisted(owner + '.' + method.name, ours ? arguments.subList(1, arguments.size()) : arguments);
                return tracer.unknown(Type.getReturnType(method.desc), List.of(site, "result"), false);
            }
        }
        return Datum.PUBLIC;
    }

    Datum unlisted(String name, List<Datum> arguments) {
        if (arguments.stream().anyMatch(tracer.heap::holdsSecret)) {
            tracer.reject(caller, site, "secret passed to " + name);
        }
        return Datum.PUBLIC;
    }

    private Datum vectorOperation(MethodInsnNode method, List<Datum> arguments) {
        boolean secret = arguments.stream().anyMatch(tracer.heap::holdsSecret);
        if (method.name.startsWith("from") || method.name.startsWith("into")) {
            // A store's first argument is the vector; every other number is an offset.
            forbidSecretBounds(arguments.subList(1, arguments.size()));
            if (method.name.startsWith("into")) {
                tracer.heap.write(
                        arguments.get(1),
                        Heap.CONTENT,
                        Datum.plain(1, arguments.get(0).secret()));
            }
            return Datum.plain(1, secret);
        }
        if (method.name.equals("rearrange") || method.name.equals("lane") || method.name.equals("withLane")) {
            forbidSecretBounds(arguments.subList(1, 2));
        }
        boolean makesMask = method.desc.endsWith("VectorMask;") || method.owner.endsWith("VectorMask");
        if (secret && (makesMask || UNSAFE_ON_LANES.contains(method.name))) {
            tracer.reject(caller, site, "secret lanes in " + method.name);
        }
        return Datum.plain(1, secret && !method.name.equals("length") && !method.name.equals("species"));
    }

    /** Whatever goes into a hash or cipher reaches its state, its output arrays and its result. */
    private Datum mix(MethodInsnNode method, List<Datum> arguments) {
        Heap heap = tracer.heap;
        Datum mixed = Datum.plain(1, arguments.stream().anyMatch(heap::holdsSecret));
        if (method.getOpcode() != Opcodes.INVOKESTATIC) {
            if (method.owner.endsWith("VarHandle")) {
                forbidSecretBounds(arguments.subList(0, Math.min(3, arguments.size())));
            } else {
                heap.write(arguments.get(0), Heap.CONTENT, mixed);
            }
            if (Set.of("digest", "doFinal", "set").contains(method.name)) {
                arguments.stream().skip(1).forEach(output -> heap.write(output, Heap.CONTENT, mixed));
            }
        }
        Type returned = Type.getReturnType(method.desc);
        if (returned.getSort() < Type.ARRAY) {
            // A hash returns only lengths.
            return method.owner.endsWith("VarHandle") ? mixed : Datum.PUBLIC;
        }
        Datum result = heap.made(tracer.place(caller, site), null);
        heap.write(result, Heap.CONTENT, mixed);
        return result;
    }

    /** The elements of an array of any type. */
    private Datum elements(Datum array) {
        return tracer.heap.read(array, Heap.CONTENT, false);
    }

    private void forbidSecretBounds(List<Datum> arguments) {
        if (arguments.stream().anyMatch(Datum::secret)) {
            tracer.reject(caller, site, "secret array index");
        }
    }
}
