package org.qsvpn.kat.report;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class HtmlTest {
    @Test
    void keepsMarkupAsText() {
        Html html = new Html("<script>");
        html.verdict(false, "<script>");
        html.table(List.of("<script>"), List.of("<script>&"), cell -> List.of(cell));
        assertFalse(html.finish().contains("<script>"));
        assertTrue(html.finish().contains("<td>&lt;script&gt;&amp;</td>"));
    }
}
