//! Renames a name in all the files that have it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use stategraph_graph::syntax::{Kind, Tree};
use stategraph_graph::{BuiltinTags, EventPattern, METHOD_NAMES, Name, Quoted, Span};
use stategraph_project::{Topic, Usage};

use super::editing::{Edit, append, is_lua_name, prepend, quoted};
use crate::spot;
use crate::symbols::{self, Occurrence};
use crate::workspace::Workspace;

/// The name at a place, if there is one. It is an error if that cannot be renamed.
pub(crate) fn prepare(workspace: &mut Workspace, path: &str, offset: usize) -> Result<Option<Span>> {
    let Some(Occurrence { span, symbol, .. }) = symbols::at(workspace, path, offset).into_iter().next()
    else {
        return Ok(None);
    };
    match (symbol.topic, span.text()) {
        (Topic::Graph | Topic::Module, _) => bail!("a {}'s name is that of its file", symbol.topic.noun()),
        (Topic::Tag, tag) if BuiltinTags::NAMES.contains(&tag) => bail!("the tag `{tag}` is built in"),
        (Topic::Event, "child.done") => bail!("the event `child.done` is built in"),
        (Topic::Event, pattern) if pattern.ends_with('*') => {
            bail!("this is a pattern; rename each of its events")
        }
        _ => Ok(Some(span)),
    }
}

pub(crate) fn rename(workspace: &mut Workspace, path: &str, offset: usize, new: &str) -> Result<Vec<Edit>> {
    let Some(old) = prepare(workspace, path, offset)?.filter(|old| old.text() != new) else {
        return Ok(Vec::new());
    };
    let here = symbols::at(workspace, path, offset);
    let (topic, all) = (here[0].symbol.topic, symbols::tied_to(workspace, &here));
    check_form(topic, new, &all)?;
    check_is_free(workspace, topic, old.text(), new, &all)?;
    let mut edits: Vec<Edit> =
        symbols::spans(&all).into_iter().map(|span| Edit { span, text: new.to_owned() }).collect();
    if topic == Topic::State {
        edits.extend(earlier_names(workspace, old.text(), &all)?);
    }
    Ok(edits)
}

fn check_form(topic: Topic, new: &str, all: &[Occurrence]) -> Result<()> {
    let is_special = |letter: char| {
        letter.is_control() || "\"'\\*".contains(letter) || (topic == Topic::State && letter == '/')
    };
    ensure!(
        !new.is_empty() && !new.contains(is_special),
        "a name cannot be empty, or have a quote, `\\`, `*` or `/` in it"
    );
    ensure!(
        topic != Topic::Var || !METHOD_NAMES.contains(&new),
        "a var cannot have the name of the method `{new}`"
    );
    for Occurrence { span, .. } in all {
        let before = &span.source().text()[..span.bytes().start];
        let is_in_text = matches!(topic, Topic::State | Topic::Event) && before.ends_with(['.', '/']);
        let fits = match span.source().path().ends_with(".scenario") {
            true => before.ends_with('"') || !new.contains(char::is_whitespace),
            false => {
                is_lua_name(new)
                    || (topic != Topic::Function && (is_in_text || before.ends_with(['"', '\''])))
            }
        };
        ensure!(
            fits,
            "{} cannot be written without quotes, as it would be at {}",
            Quoted(new),
            span.location()
        );
    }
    Ok(())
}

fn check_is_free(
    workspace: &mut Workspace,
    topic: Topic,
    old: &str,
    new: &str,
    all: &[Occurrence],
) -> Result<()> {
    let declared = || all.iter().filter(|it| it.usage == Usage::Declares).map(|it| it.span.source().path());
    let graphs: BTreeSet<String> = match topic {
        Topic::Function => declared().flat_map(|path| workspace.readers(path).into_iter().next()).collect(),
        _ => all.iter().filter_map(|it| Some(it.symbol.graph.as_ref()?.to_string())).collect(),
    };
    for graph in graphs {
        let index = workspace.index(&graph);
        for other in index.occurrences.iter().filter(|it| it.symbol.topic == topic) {
            let (text, place) = (other.span.text(), other.span.location());
            let is_rival = match topic {
                Topic::Function => {
                    other.usage == Usage::Declares && declared().any(|path| path == place.file)
                }
                Topic::State => {
                    other.usage == Usage::Declares
                        && all.iter().any(|it| share_names(&it.symbol.key, &other.symbol.key))
                }
                // To rename a slip to the right name is to mend it.
                _ => all.iter().any(|it| it.usage.provides()) && other.usage.provides(),
            };
            ensure!(
                text != new || !is_rival,
                "there is a {} {} already, at {place}",
                topic.noun(),
                Quoted(new)
            );
            let takes = |event| {
                topic == Topic::Event
                    && text.ends_with('*')
                    && EventPattern::parse(text).matches(&Name::new(event))
            };
            ensure!(
                !takes(old) || takes(new),
                "the pattern {} at {place} would no longer match it",
                Quoted(text)
            );
        }
    }
    Ok(())
}

/// Whether two states, by their full names, are in one scope or in scopes around each other.
fn share_names(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| &name[..name.rfind('/').map_or(0, |slash| slash + 1)]);
    a.starts_with(b) || b.starts_with(a)
}

/// Gives each state `was`, so that a running game and its saves find it. The lowest layer serves the most graphs.
fn earlier_names(workspace: &mut Workspace, old: &str, all: &[Occurrence]) -> Result<Vec<Edit>> {
    let (mut edits, mut seen) = (Vec::new(), BTreeSet::new());
    let symbols: BTreeSet<_> =
        all.iter().filter_map(|it| Some((it.symbol.graph.as_ref()?, &it.symbol.key))).collect();
    for (graph, name) in symbols {
        let index = workspace.index(graph);
        let Some((graph, state)) =
            index.study.graph.as_ref().and_then(|graph| Some((graph, graph.find(name)?)))
        else {
            continue;
        };
        if let Some(heir) = graph
            .states
            .iter()
            .find(|it| it.scope == graph[state].scope && it.was.iter().any(|was| *was == old))
        {
            ensure!(
                heir.name == *name,
                "{} says that it was {}; remove that `was` first",
                Quoted(&heir.name),
                Quoted(old)
            );
            continue;
        }
        let declares = |layer: &&Span| {
            all.iter().any(|it| {
                it.usage == Usage::Declares
                    && it.span.identity().0 == layer.identity().0
                    && layer.bytes().contains(&it.span.bytes().start)
            })
        };
        let layer = index
            .study
            .layers
            .of_state(state)
            .iter()
            .rfind(declares)
            .context("the state's definition cannot be found")?;
        if seen.insert(layer.location()) {
            edits.push(add_was(workspace, layer, old).context("mend the syntax errors in the state first")?);
        }
    }
    Ok(edits)
}

fn add_was(workspace: &Workspace, key: &Span, old: &str) -> Option<Edit> {
    let outline = workspace.reader.outline(crate::workspace::graph_at(key.source().path())?)?;
    let tree = Tree::parse(key.source().clone());
    let body =
        spot::definition(&tree, outline.definitions[outline.definition_at(key.bytes().start)?].body.start)?;
    let old = quoted(old);
    Some(match spot::field(&tree, body, "was") {
        Some(list) if matches!(list.kind, Kind::List(_) | Kind::Tuple(_)) => append(&tree, list, &old),
        Some(one) => {
            let span = tree.source.span(one.range());
            Edit {
                text: if one.as_str().is_some() { format!("[{}, {old}]", span.text()) } else { old },
                span,
            }
        }
        None if matches!(body.kind, Kind::Struct(_)) => prepend(&tree, body, &format!("was: [{old}]")),
        None => return None,
    })
}
