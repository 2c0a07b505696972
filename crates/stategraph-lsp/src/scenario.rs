//! The names and the mistakes in a scenario file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use stategraph_graph::{Diagnostic, Name, Quoted, SourceText, StateIx};
use stategraph_project::Analysis;
use stategraph_project::{Mention, Owner, Topic, Usage};
use stategraph_scenario::Scenario;
pub(crate) use stategraph_scenario::syntax::words;
use stategraph_scenario::syntax::{self, Role};

use crate::symbols::{Occurrence, occurrences_of};
use crate::workspace::Workspace;

/// Each costs a reading of the file.
const MAX_SYNTAX_ERRORS: usize = 20;

/// What the next word of a line names, after these [`words`].
pub(crate) fn topic_after(words: &[&str]) -> Option<Topic> {
    syntax::role_after(words).and_then(topic_of)
}

fn topic_of(role: Role) -> Option<Topic> {
    Some(match role {
        Role::SpawnedGraph | Role::Graph => Topic::Graph,
        Role::Module => Topic::Module,
        Role::State => Topic::State,
        Role::Event => Topic::Event,
        Role::Emit => Topic::Emit,
        Role::Tag => Topic::Tag,
        Role::Var | Role::VarPath => Topic::Var,
        Role::Title | Role::File => return None,
    })
}

/// What the lines that start with this keyword name, in any of these scenarios.
pub(crate) fn named_by<'a>(keyword: &str, texts: &'a [Arc<SourceText>]) -> BTreeSet<&'a str> {
    let lines = texts
        .iter()
        .flat_map(|text| text.text().lines())
        .filter(|line| line.trim_start().starts_with(keyword));
    let named = |line: &'a str| match &words(line)[..] {
        [first, name, ..] if line[first.clone()] == *keyword => Some(line[name.clone()].trim_matches('"')),
        _ => None,
    };
    lines.filter_map(named).collect()
}

/// One `scenario`, or the lines above the first.
#[derive(Clone, Default)]
pub(crate) struct Section {
    pub title: Range<usize>,
    pub bytes: Range<usize>,
    /// Those that it spawns, and that the lines above the first do.
    pub graphs: Vec<Name>,
    /// It lays its own text over these files.
    own_files: BTreeSet<String>,
    mentions: Vec<Mention>,
}

pub(crate) fn sections(text: &Arc<SourceText>) -> Vec<Section> {
    let (mut sections, mut start) = (vec![Section::default()], 0);
    for line in text.text().split_inclusive('\n') {
        let mentions = syntax::mentions(line);
        if let [(Role::Title, title)] = &mentions[..] {
            let Section { graphs, own_files, .. } = sections[0].clone();
            let title = start + title.start..start + title.end;
            sections.push(Section { title, bytes: start..start, graphs, own_files, mentions: Vec::new() });
        }
        let last = sections.len() - 1;
        let section = &mut sections[last];
        for (role, bytes) in mentions {
            let mut name = &line[bytes.clone()];
            match role {
                Role::File => drop(section.own_files.insert(name.to_owned())),
                Role::SpawnedGraph => section.graphs.push(Name::new(name)),
                Role::VarPath => name = name.split(['.', '[']).next().unwrap_or(name),
                _ => {}
            }
            section.mentions.extend(topic_of(role).map(|topic| Mention {
                topic,
                usage: Usage::Uses,
                name: Name::new(name),
                span: text.span(start + bytes.start..start + bytes.start + name.len()),
                owner: Owner::Own,
                is_sure: !line.trim_start().starts_with('>'),
            }));
        }
        start += line.len();
        section.bytes.end = start;
    }
    sections
}

impl Section {
    /// Of the project's graphs that play in it, children last.
    pub fn analyses(&self, workspace: &mut Workspace) -> Vec<Rc<Analysis>> {
        let (mut graphs, mut analyses, mut next) = (self.graphs.clone(), Vec::new(), 0);
        while let Some(graph) = graphs.get(next).cloned() {
            let is_new =
                !graphs[..next].contains(&graph) && !self.own_files.contains(&format!("graphs/{graph}.ron"));
            let analysis = workspace.analysis(&graph).filter(|_| is_new);
            graphs.extend(
                analysis.iter().flat_map(|analysis| analysis.compiled.scripts.children.named.iter().cloned()),
            );
            analyses.extend(analysis);
            next += 1;
        }
        analyses
    }
}

fn has(analysis: &Analysis, mention: &Mention) -> bool {
    match (mention.topic, &analysis.compiled.graph) {
        (Topic::State, Some(graph)) => graph.find(&mention.name).is_some(),
        _ => analysis
            .groups
            .iter()
            .flat_map(|it| &it.mentions)
            .any(|it| (it.topic, &it.name) == (mention.topic, &mention.name)),
    }
}

/// A name is taken for that of the first graph in play that has it.
pub(crate) fn occurrences(workspace: &mut Workspace, text: &Arc<SourceText>) -> Vec<Occurrence> {
    let mut found = Vec::new();
    for section in sections(text) {
        let analyses = section.analyses(workspace);
        for mention in &section.mentions {
            let analysis = analyses.iter().find(|analysis| has(analysis, mention)).or(analyses.first());
            let graph = analysis.and_then(|analysis| analysis.compiled.graph.as_ref());
            found.extend(
                graph.map(|graph| occurrences_of(graph, &[StateIx::ROOT], mention)).unwrap_or_default(),
            );
        }
    }
    found
}

pub(crate) fn diagnostics(workspace: &mut Workspace, text: &Arc<SourceText>) -> Vec<Diagnostic> {
    let mut found = syntax_errors(text);
    // With files of its own it may have any name, and with a `> error` it may be wrong on purpose.
    let is_plain = |section: &Section| {
        section.own_files.is_empty() && !text.text()[section.bytes.clone()].contains("> error")
    };
    for section in sections(text).into_iter().filter(is_plain) {
        let (analyses, graphs) = (section.analyses(workspace), workspace.graphs());
        let states = || {
            analyses
                .iter()
                .flat_map(|it| &it.compiled.graph)
                .flat_map(|it| &it.states[1..])
                .map(|state| state.name.as_str())
        };
        let knows_all = section.graphs.iter().all(|graph| graphs.iter().any(|known| graph == known.as_str()))
            && !analyses.is_empty();
        for Mention { topic, name, span, .. } in &section.mentions {
            let known: Vec<&str> = match topic {
                Topic::Graph => graphs.iter().map(String::as_str).collect(),
                Topic::State if knows_all => states().collect(),
                _ => continue,
            };
            if !known.contains(&name.as_str()) {
                let message = format!("unknown {} {}", topic.noun(), Quoted(name));
                found.push(Diagnostic::warning(span, message).with_nearest(span, name, known));
            }
        }
    }
    found
}

/// Reading stops at a mistake, so that line is replaced by a harmless one, and it starts again.
fn syntax_errors(text: &Arc<SourceText>) -> Vec<Diagnostic> {
    let (mut lines, mut errors): (Vec<&str>, _) = (text.text().lines().collect(), Vec::new());
    while let Err(failure) = Scenario::parse(text.path(), &lines.join("\n")) {
        errors.push(Diagnostic::error(&text.line_span(failure.line as u32), failure.message));
        let Some(line) = lines
            .get_mut(failure.line - 1)
            .filter(|line| !line.is_empty() && errors.len() < MAX_SYNTAX_ERRORS)
        else {
            break;
        };
        *line = if line.trim_start().starts_with(['>', '|']) { "" } else { "show" };
    }
    errors
}
