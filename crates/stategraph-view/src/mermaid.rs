//! Mermaid's language. It is a flowchart, since Mermaid's state diagrams have no dashed arrows.

use stategraph::describe::GraphInfo;

use crate::chart::Chart;
use crate::text::wrap;

/// Draws a graph in Mermaid's language, which many Markdown viewers show as a picture.
pub fn mermaid(graph: &GraphInfo) -> String {
    let chart = Chart::new(graph);
    let mut out = "flowchart TB\n".to_owned();
    write_state(&mut out, &chart, 0, "  ");
    for (link, target) in chart.arrows() {
        let arrow = if link.is_scripted { "-.->" } else { "-->" };
        out += &format!("  s{} {arrow}|{}| s{target}\n", link.source, quote([link.label()]));
    }
    out
}

fn write_state(out: &mut String, chart: &Chart<'_>, ix: usize, indent: &str) {
    let (state, heading) = (&chart.states[ix], chart.heading(ix));
    let notes: Vec<String> = chart.notes(ix).collect();
    if state.children.is_empty() {
        *out += &format!("{indent}s{ix}({})\n", quote(std::iter::once(heading).chain(notes)));
        return;
    }
    *out += &format!("{indent}subgraph s{ix} [{}]\n", quote([heading]));
    // A subgraph's title has room for one line only.
    if !notes.is_empty() {
        *out += &format!("{indent}  notes{ix}[{}]\n", quote(notes));
        *out += &format!("{indent}  style notes{ix} fill:none,stroke:none\n");
    }
    for &child in &state.children {
        write_state(out, chart, child, &format!("{indent}  "));
    }
    if let Some(initial) = state.initial {
        *out += &format!("{indent}  start{ix}((\" \")) --> s{initial}\n");
    }
    *out += &format!("{indent}end\n");
    if chart.is_region(ix) {
        *out += &format!("{indent}style s{ix} stroke-dasharray:6 4\n");
    }
}

fn quote(texts: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> =
        texts.into_iter().flat_map(|text| wrap(&text)).map(|line| escape(&line)).collect();
    format!("\"{}\"", lines.join("<br>"))
}

/// Writes by its number each character that Mermaid would act on, even between quotes.
fn escape(line: &str) -> String {
    // Mermaid marks escapes with these pairs, and decodes them last, so an invisible joiner parts them.
    let line = line.replace("ﬂ°", "ﬂ\u{2060}°").replace("¶ß", "¶\u{2060}ß");
    let letters = line.char_indices().map(|(at, letter)| {
        let is_special = match letter {
            // A line with `direction LR` anywhere in it is taken for that statement.
            ' ' | '\u{feff}' => line[..at].ends_with("direction"),
            ',' | '/' | '(' | ')' | '=' => false,
            // Labels are read as Markdown and HTML, and directives and comments start with `%%`.
            _ => letter.is_ascii_punctuation(),
        };
        if is_special { format!("#{};", u32::from(letter)) } else { letter.to_string() }
    });
    letters.collect()
}
