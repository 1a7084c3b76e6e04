package org.qsvpn.config.read;

import org.qsvpn.config.Location;
import org.qsvpn.config.Note;
import org.qsvpn.config.syntax.Notes;

/** Reports what a config as a whole lacks. */
record Missing(Location config, Notes notes) {
    void refuse(String problemAndRemedy) {
        notes.refuse(config, problemAndRemedy);
    }

    void warn(String text) {
        notes.add(Note.Kind.WARNING, config, text);
    }
}
