package org.qsvpn.kat.report;

import java.util.List;
import java.util.function.Function;

/** Builds a page. Everything passed in is text, and is escaped. */
final class Html {
    private static final String STYLE = """
            body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; color: #1c2128 }
            table { border-collapse: collapse; width: 100%; margin: .6rem 0 1.2rem; font-size: 13.5px }
            th, td { text-align: left; padding: .25rem .6rem; border-bottom: 1px solid #d8dee4; vertical-align: top }
            td { overflow-wrap: break-word; max-width: 32rem }
            th { background: #f3f5f7 }
            td.number { text-align: right; font-variant-numeric: tabular-nums }
            summary { cursor: pointer; padding: .3rem 0; font-weight: 600 }
            .pass, .fail { padding: .7rem 1rem; border-radius: 6px; font-weight: 600 }
            .pass { background: #dafbe1 }
            .fail { background: #ffebe9 }
            """;

    private final StringBuilder page = new StringBuilder();

    Html(String title) {
        page.append("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n")
                .append("<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n" + STYLE + "</style>\n");
        element("title", title).element("h1", title);
    }

    Html element(String tag, String text) {
        page.append('<')
                .append(tag)
                .append('>')
                .append(escape(text))
                .append("</")
                .append(tag)
                .append(">\n");
        return this;
    }

    void verdict(boolean passed, String text) {
        page.append(passed ? "<p class=\"pass\">" : "<p class=\"fail\">")
                .append(escape(text))
                .append("</p>\n");
    }

    <T> void table(List<String> headings, List<T> rows, Function<T, List<Object>> cells) {
        page.append("<table>\n<tr>");
        headings.forEach(heading -> element("th", heading));
        for (T row : rows) {
            page.append("</tr><tr>");
            for (Object cell : cells.apply(row)) {
                page.append(cell instanceof Integer ? "<td class=\"number\">" : "<td>")
                        .append(escape(cell.toString()))
                        .append("</td>");
            }
        }
        page.append("</tr></table>\n");
    }

    void folded(String summary, boolean open, Runnable content) {
        page.append(open ? "<details open>" : "<details>");
        element("summary", summary);
        content.run();
        page.append("</details>\n");
    }

    String finish() {
        return page + "</html>\n";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
