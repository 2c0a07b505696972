//! Graphviz's language.

use stategraph::describe::GraphInfo;

use crate::chart::Chart;
use crate::text::wrap;

const PREAMBLE: &str = r##"digraph {
  graph [compound=true, fontname="Helvetica", fontsize=12, labelloc=t, labeljust=l, nodesep=0.5, color="#8b93a3"]
  node [shape=box, style="rounded,filled", fillcolor="#f4f6fa", color="#8b93a3", fontname="Helvetica", fontsize=12]
  edge [color="#5d6677", fontname="Helvetica", fontsize=10, arrowsize=0.7]
"##;

/// Draws a graph in Graphviz's DOT language, for the `dot` program to lay out.
pub fn dot(graph: &GraphInfo) -> String {
    let chart = Chart::new(graph);
    let mut out = PREAMBLE.to_owned();
    write_inside(&mut out, &chart, 0, "  ");
    for (link, target) in chart.arrows() {
        let dashes = if link.is_scripted { ", style=dashed" } else { "" };
        let ends = [border(&chart, "ltail", link.source), border(&chart, "lhead", target)].concat();
        let label = quote([link.label()]);
        out += &format!("  s{} -> s{target} [label={label}{ends}{dashes}]\n", link.source);
    }
    out + "}\n"
}

fn write_inside(out: &mut String, chart: &Chart<'_>, parent: usize, indent: &str) {
    let label = |state| quote(std::iter::once(chart.heading(state)).chain(chart.notes(state)));
    *out += &format!("{indent}label={}\n", label(parent));
    // An edge cannot end at a cluster, so each has a point to stand for it.
    if let Some(initial) = chart.states[parent].initial {
        *out += &format!("{indent}s{parent} [shape=point, width=0.12, fillcolor=\"#5d6677\"]\n");
        *out += &format!("{indent}s{parent} -> s{initial} [weight=4{}]\n", border(chart, "lhead", initial));
    } else {
        *out += &format!("{indent}s{parent} [shape=point, style=invis]\n");
    }
    for &child in &chart.states[parent].children {
        let state = &chart.states[child];
        if state.children.is_empty() {
            let ring = if state.is_final { ", peripheries=2" } else { "" };
            *out += &format!("{indent}s{child} [label={}{ring}]\n", label(child));
        } else {
            let style = if chart.is_region(child) { "rounded,dashed" } else { "rounded" };
            *out += &format!("{indent}subgraph cluster{child} {{\n{indent}  style=\"{style}\"\n");
            write_inside(out, chart, child, &format!("{indent}  "));
            *out += &format!("{indent}}}\n");
        }
    }
}

/// Cuts an edge off at a state's cluster, if it has one.
fn border(chart: &Chart<'_>, end: &str, state: usize) -> String {
    if chart.states[state].children.is_empty() { String::new() } else { format!(", {end}=cluster{state}") }
}

fn quote(texts: impl IntoIterator<Item = String>) -> String {
    // Graphviz reads HTML entities even in plain strings.
    let escape = |line: String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;") + r"\l";
    format!("\"{}\"", texts.into_iter().flat_map(|text| wrap(&text)).map(escape).collect::<String>())
}
