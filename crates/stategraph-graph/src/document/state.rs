//! Reads the graph, its states and its templates.

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::reader::Reader;
use super::values::Entry;
use super::{FileDef, Spanned, StateDef};
use crate::Name;
use crate::diagnostic::Quoted;
use crate::limits::{self, MAX_NESTING, MAX_PARTS, MAX_STATES};
use crate::schema::Struct;
use crate::syntax::{Damage, Node};

impl Reader<'_> {
    pub fn file(mut self, node: &Node, damage: Option<&Damage>) -> Option<FileDef> {
        let fields = self.fields(node, Struct::Graph)?;
        let has_lost = |field: &str| {
            damage.is_some_and(|Damage { doubts, keys }| match fields.get(field).map(Node::range) {
                Some(value) => doubts.iter().any(|doubt| doubt.start < value.end && value.start < doubt.end),
                None => keys.as_ref().is_none_or(|keys| keys.contains(field)),
            })
        };
        self.names_a_script |= has_lost("script");
        let script = fields.get("script").and_then(|node| self.spanned_name(node, "a module's name"));
        self.names_a_script |= fields.get("script").is_some();
        self.script = script.as_ref().map(|script| script.value.clone());
        self.variants.key = fields.get("variant_key").and_then(|node| self.name(node, "a key"));
        let start = node.range().start;
        let opening = self.source.span(start..start + self.word(node).len().max(1));
        let name = Spanned { value: Name::new(""), span: opening };
        Some(FileDef {
            root: self.state(name, node, &fields, 0, &mut 0),
            script,
            partial: self.flag(fields.get("partial")).filter(|flag| flag.value).map(|flag| flag.span),
            include: self.spanned_names(fields.get("include"), "a graph's name"),
            templates: fields.get("templates").map(|node| self.templates(node)).unwrap_or_default(),
            vars: fields.get("vars").map(|node| self.vars(node)).unwrap_or_default(),
            buffer: fields.get("buffer").and_then(|node| self.buffer(node)),
            fps: fields.get("fps").and_then(|node| self.fps(node)),
            transition: self.handlers(fields.get("transition")),
            reload: self.handlers(fields.get("reload")),
            events: fields.get("events").map(|node| self.patterns(Some(node))),
            strict: self.flag(fields.get("strict")).map(|flag| flag.value),
            has_gaps: damage.map_or(self.has_gaps, |damage| damage.keys.is_none() || has_lost("include")),
            misread_keys: damage.and_then(|damage| damage.keys.clone()),
            has_scopes: self.has_scopes,
        })
        .filter(|_| self.parts <= MAX_PARTS)
    }

    fn templates(&mut self, node: &Node) -> Vec<StateDef> {
        let entries = self.unique_entries(node, "template", "{\"attack\": (tags: [\"busy\"])}");
        self.has_gaps |= entries.is_none();
        entries.iter().flatten().filter_map(|entry| self.named_state(entry, 0, &mut 0)).collect()
    }

    /// `count` is of the states in the graph's own tree, or in one template's.
    fn children(&mut self, node: &Node, depth: usize, count: &mut usize) -> Vec<StateDef> {
        let entries = self.entries(node, "a map of states", "{\"idle\": (), \"walk\": ()}");
        self.has_gaps |= entries.is_none();
        let (mut children, mut seen) = (Vec::new(), FxHashMap::default());
        for entry in entries.iter().flatten() {
            if *count > MAX_STATES {
                break;
            }
            *count += 1;
            // Whether states further apart may share a name hangs on `scope`, which any file can set.
            // A repeat is read all the same, and later joined to the first, so that it is checked too.
            let first = *seen.entry(entry.name).or_insert(entry.key);
            if !std::ptr::eq(first, entry.key) {
                let message = format!("two states are named {}", Quoted(entry.name));
                self.clash(entry.key, message, limits::UNIQUE_NAMES, first, "the first is here");
            }
            if depth > MAX_NESTING || *count > MAX_STATES {
                let (message, help) =
                    if depth > MAX_NESTING { limits::too_deep() } else { limits::too_many_states() };
                self.error(entry.key, message, help);
                self.has_gaps = true;
                break;
            }
            children.extend(self.named_state(entry, depth, count));
        }
        children
    }

    fn named_state(&mut self, entry: &Entry<'_>, depth: usize, count: &mut usize) -> Option<StateDef> {
        if entry.name.is_empty() {
            self.error(entry.key, "a state's name cannot be empty", "write some text between the quotes");
        }
        self.count_part(entry.key)?;
        let name = Spanned { value: self.intern(entry.name), span: self.span(entry.key) };
        let fields = self.fields(entry.value, Struct::State).unwrap_or_default();
        Some(self.state(name, entry.value, &fields, depth, count))
    }

    /// Gives `None` once the file alone has too many parts, so that no memory is spent on the rest.
    pub fn count_part(&mut self, node: &Node) -> Option<()> {
        self.parts += 1;
        if self.parts == MAX_PARTS + 1 {
            let (message, help) = limits::too_many_parts();
            self.error(node, message, help);
        }
        (self.parts <= MAX_PARTS).then_some(())
    }

    fn state(
        &mut self,
        name: Spanned<Name>,
        node: &Node,
        fields: &Fields<'_>,
        depth: usize,
        count: &mut usize,
    ) -> StateDef {
        let children =
            fields.get("states").map(|node| self.children(node, depth + 1, count)).unwrap_or_default();
        let nested: usize = ["states", "templates"]
            .iter()
            .filter_map(|name| fields.get(name))
            .map(|node| node.bytes.len())
            .sum();
        let (rules, watches) = self.rules(fields.get("rules"));
        let is_scope = self.is_true(fields.get("scope"));
        self.has_scopes |= is_scope;
        StateDef {
            name,
            like: self.spanned_names(fields.get("like"), "a template's name"),
            is_scope,
            drop: self.spanned_names(fields.get("drop"), "the name of a rule, timer or span"),
            replace: self.is_true(fields.get("replace")),
            tags: self.compatible_tags(fields.get("tags")),
            data: fields.get("data").map(|node| self.value(node)),
            clip: fields.get("clip").and_then(|node| self.name(node, "a clip's name")),
            enter: self.handlers(fields.get("enter")),
            exit: self.handlers(fields.get("exit")),
            pause: self.handlers(fields.get("pause")),
            resume: self.handlers(fields.get("resume")),
            updates: ["fixed_update", "update", "late_update"].map(|phase| self.handlers(fields.get(phase))),
            task: fields.get("task").and_then(|node| self.handler(node)),
            can_enter: fields.get("can_enter").and_then(|node| self.expression(node)),
            cooldown: fields.get("cooldown").and_then(|node| self.delay(node)),
            restart: self.flag(fields.get("restart")).map(|flag| flag.value),
            initial: fields.get("initial").and_then(|node| self.spanned_name(node, "a state's name")),
            history: self.history(fields.get("history")),
            parallel: self.flag(fields.get("parallel")),
            is_final: self.flag(fields.get("final")),
            was: self.spanned_names(fields.get("was"), "a state's name"),
            rules,
            watches,
            timers: self.timers(fields.get("timers")),
            spans: self.visit_spans(fields.get("spans")),
            defer: self.patterns(fields.get("defer")),
            children,
            bytes: node.bytes.len() - nested,
            data_bytes: fields.get("data").map_or(0, |node| node.bytes.len()),
        }
    }
}
