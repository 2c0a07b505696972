//! The parts of a file, for an editor's outline.

use stategraph_graph::Span;
use stategraph_project::{Outline, Topic};

use crate::scenario;
use crate::workspace::{Language, Workspace, graph_at};

pub(crate) struct Heading {
    pub name: String,
    /// `None` for a scenario.
    pub topic: Option<Topic>,
    pub whole: Span,
    pub title: Span,
    pub children: Vec<Heading>,
}

/// A script has none: that is the Lua language server's.
pub(crate) fn outline(workspace: &Workspace, path: &str) -> Vec<Heading> {
    if let Some(outline) = graph_at(path).and_then(|graph| workspace.files().outline(graph)) {
        return of_graph(&outline);
    }
    let Some(text) = workspace.text(path).filter(|_| Language::of(path) == Some(Language::Scenario)) else {
        return Vec::new();
    };
    let heading = |section: &scenario::Section| {
        let title = text.span(section.title.clone());
        Heading {
            name: title.text().to_owned(),
            topic: None,
            whole: text.span(section.bytes.clone()),
            title,
            children: Vec::new(),
        }
    };
    scenario::sections(&text)[1..].iter().map(heading).collect()
}

fn of_graph(outline: &Outline) -> Vec<Heading> {
    let mut children: Vec<Vec<Heading>> = outline.definitions.iter().map(|_| Vec::new()).collect();
    // From the end, so that each has its children when its turn comes.
    for (place, definition) in outline.definitions.iter().enumerate().rev() {
        let Some(parent) = definition.parent else { break };
        let heading = Heading {
            name: definition.name.to_string(),
            topic: Some(if definition.is_template { Topic::Template } else { Topic::State }),
            whole: outline.source.span(definition.key.bytes().start..definition.body.end),
            title: definition.key.clone(),
            children: std::mem::take(&mut children[place]).into_iter().rev().collect(),
        };
        children[parent].push(heading);
    }
    let vars = outline.mentions().filter(|mention| mention.topic == Topic::Var).map(|var| Heading {
        name: var.name.to_string(),
        topic: Some(Topic::Var),
        whole: var.span.clone(),
        title: var.span.clone(),
        children: Vec::new(),
    });
    vars.chain(children.swap_remove(0).into_iter().rev()).collect()
}
