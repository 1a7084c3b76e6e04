package org.qsvpn.config;

import java.util.List;
import java.util.StringJoiner;

/** Settings that cannot be used. The message has one line for each problem: place, cause and remedy. */
public final class ConfigException extends Exception {
    private static final long serialVersionUID = 1;

    private final transient List<Note> notes;

    public ConfigException(Location location, String problem) {
        this(List.of(new Note(Note.Kind.REFUSED, location, problem)));
    }

    /** Takes all the notes made so far; the refusals among them form the message. */
    public ConfigException(List<Note> notes) {
        super(refusals(notes));
        this.notes = List.copyOf(notes);
    }

    private static String refusals(List<Note> notes) {
        StringJoiner lines = new StringJoiner("\n");
        for (Note note : notes) {
            if (note.kind() == Note.Kind.REFUSED) {
                lines.add(note.toString());
            }
        }
        return lines.toString();
    }

    public Note firstRefusal() {
        return notes.stream()
                .filter(note -> note.kind() == Note.Kind.REFUSED)
                .findFirst()
                .orElseThrow();
    }

    public List<Note> notes() {
        return notes;
    }
}
