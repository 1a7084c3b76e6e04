package org.qsvpn.kat.rsp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads records of "name = value" or "name: value" lines, which empty lines part. "#" begins a comment line. */
public final class TextRecords {
    private TextRecords() {}

    /** Returns the records in order. A line without a separator is a name with an empty value. */
    public static List<Map<String, String>> parse(String text) {
        List<Map<String, String>> records = new ArrayList<>();
        for (String block : text.split("\\R\\s*\\R", -1)) {
            Map<String, String> record = new LinkedHashMap<>();
            block.lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> {
                        String[] parts = line.split("[=:]", 2);
                        record.put(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
                    });
            if (!record.isEmpty()) {
                records.add(record);
            }
        }
        return records;
    }
}
