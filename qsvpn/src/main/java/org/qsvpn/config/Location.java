package org.qsvpn.config;

/**
 * Where a directive stands.
 *
 * @param source a file's name as the user gave it, or words such as "command line"
 * @param line counted from 1; 0 for the source as a whole
 */
public record Location(String source, int line) {
    @Override
    public String toString() {
        return line == 0 ? source : source + ":" + line;
    }
}
