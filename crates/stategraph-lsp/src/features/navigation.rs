//! Go to definition, and find references.

use stategraph_graph::Span;
use stategraph_project::{Topic, Usage};

use crate::symbols::{self, Occurrence};
use crate::workspace::Workspace;

/// Where a name is made. From there, it leads to where the name is used.
pub(crate) fn definitions(workspace: &mut Workspace, path: &str, offset: usize) -> Vec<Span> {
    let here = symbols::at(workspace, path, offset);
    let Some(Occurrence { symbol, usage, span }) = here.first() else { return Vec::new() };
    let file = match symbol.topic {
        Topic::Graph => Some(workspace.files().text(&format!("graphs/{}.ron", symbol.key))),
        Topic::Module => Some(workspace.module_text(&symbol.key)),
        _ => None,
    };
    if let Some(file) = file {
        return Vec::from_iter(file.map(|text| text.span(0..0)));
    }
    let order: &[Usage] = match (symbol.topic, usage) {
        (Topic::Event | Topic::Tag, Usage::Makes) | (_, Usage::Declares) => &[Usage::Uses, Usage::Declares],
        (Topic::Event, _) => &[Usage::Makes, Usage::Declares, Usage::Uses],
        _ => &[Usage::Declares, Usage::Makes],
    };
    let all = symbols::of_symbols(workspace, &here);
    let others = |usage| {
        symbols::spans(all.iter().filter(|it| it.usage == usage && it.span.identity() != span.identity()))
    };
    order.iter().map(|&usage| others(usage)).find(|spans| !spans.is_empty()).unwrap_or_default()
}

pub(crate) fn references(
    workspace: &mut Workspace,
    path: &str,
    offset: usize,
    with_declarations: bool,
) -> Vec<Span> {
    let here = symbols::at(workspace, path, offset);
    symbols::spans(
        symbols::tied_to(workspace, &here)
            .iter()
            .filter(|it| with_declarations || it.usage != Usage::Declares),
    )
}
