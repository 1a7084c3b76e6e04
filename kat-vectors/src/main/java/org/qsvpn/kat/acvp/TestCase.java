package org.qsvpn.kat.acvp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.qsvpn.pqc.Algorithm;

/**
 * One case of a prompt. A field is looked for in the case, then in its group, then in the vector set, and in any
 * letter case, as some copies of NIST's files have their names in lower case.
 */
public record TestCase(JsonNode vectorSet, JsonNode group, JsonNode test) {
    private static final int SHOWN_LENGTH = 60;

    /** Returns the cases of a vector set, in order. */
    public static List<TestCase> allOf(JsonNode vectorSet) throws PromptException {
        List<TestCase> cases = new ArrayList<>();
        for (JsonNode group : list(vectorSet, "testGroups")) {
            for (JsonNode test : list(group, "tests")) {
                cases.add(new TestCase(vectorSet, group, test));
            }
        }
        return cases;
    }

    static JsonNode list(JsonNode parent, String name) throws PromptException {
        JsonNode list = member(parent, name);
        if (!list.isArray()) {
            throw new PromptException("the list \"" + name + "\" is missing");
        }
        return list;
    }

    private static JsonNode member(JsonNode parent, String name) {
        return parent.properties().stream()
                .filter(property -> property.getKey().equalsIgnoreCase(name))
                .map(property -> property.getValue())
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Returns a field, which may be a missing node. */
    public JsonNode field(String name) {
        for (JsonNode level : List.of(test, group, vectorSet)) {
            JsonNode value = member(level, name);
            if (!value.isMissingNode() && !value.isNull()) {
                return value;
            }
        }
        return MissingNode.getInstance();
    }

    /** Returns the case's group and number, for messages. */
    public String id() {
        return "tgId " + field("tgId").asInt() + ", tcId " + field("tcId").asInt();
    }

    /** Returns a text field, if there is one. */
    public Optional<String> optionalText(String name) {
        return Optional.ofNullable(field(name).textValue());
    }

    /** Looks for fields inside the object {@code name} first. */
    TestCase inside(String name) throws PromptException {
        return new TestCase(vectorSet, test, require(name, field(name).isObject(), "an object"));
    }

    boolean has(String name) {
        return !field(name).isMissingNode();
    }

    String text(String name) throws PromptException {
        return require(name, field(name).isTextual(), "text").asText();
    }

    boolean flag(String name) throws PromptException {
        return require(name, field(name).isBoolean(), "true or false").asBoolean();
    }

    long number(String name, long least, long most) throws PromptException {
        JsonNode value = field(name);
        boolean fits = value.isIntegralNumber()
                && value.canConvertToLong()
                && value.asLong() >= least
                && value.asLong() <= most;
        return require(name, fits, "a number from " + least + " to " + most).asLong();
    }

    byte[] bytes(String name) throws PromptException {
        try {
            return HexFormat.of().parseHex(text(name));
        } catch (IllegalArgumentException e) {
            throw refusal("the field \"" + name + "\" is not hexadecimal");
        }
    }

    byte[] bytes(String name, int length) throws PromptException {
        byte[] bytes = bytes(name);
        require(name, bytes.length == length, length + " bytes long");
        return bytes;
    }

    /** Refuses the value of a field that chooses among alternatives. */
    PromptException unknown(String name) {
        String value = field(name).toString();
        return refusal("unknown " + name + " " + value.substring(0, Math.min(value.length(), SHOWN_LENGTH)));
    }

    PromptException refusal(String cause) {
        return new PromptException(id() + ": " + cause);
    }

    private JsonNode require(String name, boolean wellFormed, String form) throws PromptException {
        if (!has(name)) {
            throw refusal("the field \"" + name + "\" is missing");
        }
        if (!wellFormed) {
            throw refusal("the field \"" + name + "\" is not " + form);
        }
        return field(name);
    }

    /** Finds the parameter set among those of one family. */
    <A extends Algorithm> A parameterSet(A[] family) throws PromptException {
        String name = text("parameterSet");
        for (A set : family) {
            if (set.standardName().equalsIgnoreCase(name)) {
                return set;
            }
        }
        throw unknown("parameterSet");
    }
}
