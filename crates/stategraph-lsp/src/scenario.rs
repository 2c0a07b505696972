//! The names and the mistakes in a scenario file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use stategraph::checks::Study;
use stategraph_graph::{Diagnostic, Name, Quoted, SourceText, StateIx};
use stategraph_project::{Mention, Owner, Topic, Usage};
use stategraph_scenario::Scenario;

use crate::symbols::{Occurrence, occurrences_of};
use crate::workspace::Workspace;

/// Each costs a reading of the file.
const MAX_SYNTAX_ERRORS: usize = 20;

/// What the next word of a line names, after these. Addresses and a trace's time are left out of them.
pub(crate) fn topic_after(words: &[&str]) -> Option<Topic> {
    Some(match words {
        ["spawn" | "preload"] | [">", "spawn" | "reload"] => Topic::Graph,
        ["send" | "command"] | ["ask", "send" | "command"] | ["reply", _] | ["answer", .., "with"] => {
            Topic::Event
        }
        ["expect", "held" | "deferred", ..] => Topic::Event,
        ["go" | "force" | "push" | "enable" | "disable"] | [">", "enter" | "exit" | "pause" | "resume"] => {
            Topic::State
        }
        [">", "refused", _]
        | ["expect", "state" | "previous" | "cooldown"]
        | ["expect", "active" | "suspended", ..] => Topic::State,
        ["set"] | ["expect", "var"] => Topic::Var,
        ["expect", "tags", ..] => Topic::Tag,
        ["answer"] | [">", "emit"] => Topic::Emit,
        ["host"] => Topic::Module,
        _ => return None,
    })
}

/// A line's words, without their quotes, and without addresses and a trace's time.
pub(crate) fn words(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(start) = line[at..].find(|letter: char| !letter.is_whitespace()).map(|blank| at + blank) {
        let rest = &line[start..];
        let word = match rest.strip_prefix('"') {
            Some(quoted) => start + 1..start + 1 + quoted.find('"').unwrap_or(quoted.len()),
            None if rest.starts_with('>') => start..start + 1,
            None => start..start + rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        at = line.ceil_char_boundary(word.end + usize::from(rest.starts_with('"')));
        let is_time = words.len() == 1
            && line.trim_start().starts_with('>')
            && line[word.clone()].parse::<f64>().is_ok();
        if !rest.starts_with('@') && !is_time {
            words.push(word);
        }
    }
    words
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
        let places = words(line.trim_end());
        let texts: Vec<&str> = places.iter().map(|word| &line[word.clone()]).collect();
        if let ["scenario", _, ..] = texts[..] {
            let Section { graphs, own_files, .. } = sections[0].clone();
            let title = start + places[1].start..start + line.trim_end().len();
            sections.push(Section { title, bytes: start..start, graphs, own_files, mentions: Vec::new() });
        }
        let last = sections.len() - 1;
        let section = &mut sections[last];
        if let ["file" | "edit" | "delete", path, ..] = texts[..] {
            section.own_files.insert(path.to_owned());
        }
        for (count, word) in places.iter().enumerate() {
            let Some(topic) = topic_after(&texts[..count]) else { continue };
            // `expect var` takes a path.
            let name = texts[count]
                .split(['.', '['])
                .next()
                .filter(|_| texts[..count] == ["expect", "var"])
                .unwrap_or(texts[count]);
            let (name, span) =
                (Name::new(name), text.span(start + word.start..start + word.start + name.len()));
            if texts[..count] == ["spawn"] {
                section.graphs.push(name.clone());
            }
            section.mentions.push(Mention {
                topic,
                usage: Usage::Uses,
                name,
                span,
                owner: Owner::Own,
                is_sure: texts[0] != ">",
            });
        }
        start += line.len();
        section.bytes.end = start;
    }
    sections
}

impl Section {
    /// Of the project's graphs that play in it, children last.
    pub fn studies(&self, workspace: &mut Workspace) -> Vec<Rc<Study>> {
        let (mut graphs, mut studies, mut next) = (self.graphs.clone(), Vec::new(), 0);
        while let Some(graph) = graphs.get(next).cloned() {
            let is_new =
                !graphs[..next].contains(&graph) && !self.own_files.contains(&format!("graphs/{graph}.ron"));
            let study = workspace.study(&graph).filter(|_| is_new);
            graphs.extend(study.iter().flat_map(|study| study.children.iter().cloned()));
            studies.extend(study);
            next += 1;
        }
        studies
    }
}

fn has(study: &Study, mention: &Mention) -> bool {
    match (mention.topic, &study.graph) {
        (Topic::State, Some(graph)) => graph.find(&mention.name).is_some(),
        _ => study
            .findings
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
        let studies = section.studies(workspace);
        for mention in &section.mentions {
            let study = studies.iter().find(|study| has(study, mention)).or(studies.first());
            let graph = study.and_then(|study| study.graph.as_ref());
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
        let (studies, graphs) = (section.studies(workspace), workspace.graphs());
        let states = || {
            studies
                .iter()
                .flat_map(|it| &it.graph)
                .flat_map(|it| &it.states[1..])
                .map(|state| state.name.as_str())
        };
        let knows_all = section.graphs.iter().all(|graph| graphs.iter().any(|known| graph == known.as_str()))
            && !studies.is_empty();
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
