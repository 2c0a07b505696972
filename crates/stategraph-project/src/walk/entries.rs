//! Starts a walk at each of a graph's handlers and expressions.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::syntax::StringMap;
use stategraph_graph::{Function, FunctionIx, FunctionKind, Graph, Name, Role, Span, StateIx, Weight};

use super::meaning::Meaning;
use super::{Activation, Eventless, Module, Origin, Reach, RunAs, Walk};
use crate::{Group, Mention, Owner, Topic, Usage};

/// A piece of code as it is run in one way, with the states that it serves.
struct Use<'a> {
    function: &'a Function,
    run_as: RunAs,
    states: Vec<StateIx>,
}

/// A template's code is in the graph once for each state, and here once for all.
fn uses(graph: &Graph) -> Vec<Use<'_>> {
    let (mut uses, mut places) = (Vec::<Use<'_>>::new(), FxHashMap::default());
    let mut add = |ix: FunctionIx, run_as, state| {
        let function = &graph[ix];
        let place = *places.entry((function.spans[0].identity(), run_as)).or_insert(uses.len());
        match uses.get_mut(place) {
            Some(known) => known.states.push(state),
            None => uses.push(Use { function, run_as, states: vec![state] }),
        }
    };
    let mut lacks_event = vec![None; graph.functions.len()];
    for (ix, state) in (0..).map(StateIx).zip(&graph.states) {
        let mut all =
            |list: &[FunctionIx], run_as| list.iter().for_each(|&function| add(function, run_as, ix));
        all(&state.enter, RunAs::Handler(Role::Enter));
        all(&state.exit, RunAs::Handler(Role::Exit));
        all(state.task.as_slice(), RunAs::Task);
        state.updates.iter().for_each(|list| all(list, RunAs::Handler(Role::Update)));
        state
            .spans
            .iter()
            .flat_map(|span| [&span.enter, &span.exit])
            .for_each(|list| all(list, RunAs::Handler(Role::Plain)));
        let reactions = state.rules.iter().map(|rule| &rule.action.call).chain([&state.pause, &state.resume]);
        reactions.for_each(|list| all(list, RunAs::Handler(Role::Reaction)));
        let watches = state.watches.iter().map(|watch| (&watch.action, Eventless::Watch));
        for (action, sort) in
            watches.chain(state.timers.iter().map(|timer| (&timer.action, Eventless::Timer)))
        {
            let has_args = action.args.is_some() || action.pass.is_some();
            all(
                &action.call,
                if has_args { RunAs::Handler(Role::Reaction) } else { RunAs::EventlessCall(sort) },
            );
            let weights = action.pick.iter().filter_map(|(_, weight)| match weight {
                Weight::Expression(code) if !has_args => Some(code),
                _ => None,
            });
            action
                .when
                .iter()
                .chain(&action.pass)
                .chain(weights)
                .for_each(|code| lacks_event[code.0 as usize] = Some(sort));
        }
    }
    graph
        .transition
        .iter()
        .for_each(|&function| add(function, RunAs::Handler(Role::Transition), StateIx::ROOT));
    graph.reload.iter().for_each(|&function| add(function, RunAs::Handler(Role::Plain), StateIx::ROOT));
    for (ix, function) in (0..).map(FunctionIx).zip(&graph.functions) {
        if let FunctionKind::Expression { state } = function.kind {
            add(ix, lacks_event[ix.0 as usize].map_or(RunAs::Expression, RunAs::EventlessExpression), state);
        }
    }
    uses
}

impl RunAs {
    /// What a named handler is called with.
    fn arguments(self) -> Vec<Meaning> {
        let state = || Meaning::NameOf(Topic::State);
        let rest = match self {
            Self::Handler(Role::Enter | Role::Exit) => vec![state()],
            Self::Handler(Role::Transition) => vec![state(), state()],
            Self::Handler(Role::Reaction) => vec![Meaning::NameOf(Topic::Event)],
            _ => Vec::new(),
        };
        let second = if self.parameters().contains(&"event") { Meaning::PAYLOAD } else { Meaning::Unknown };
        [Meaning::Instance, second].into_iter().chain(rest).collect()
    }
}

impl Walk<'_> {
    pub fn graph_code(&mut self) {
        let graph = self.subject.graph;
        let left_out = if self.reach == Reach::Everything { self.code_left_out() } else { Vec::new() };
        let named = graph.functions.iter().chain(&left_out).filter_map(|function| function.module.as_ref());
        let (mut modules, mut names) = (FxHashMap::default(), Vec::new());
        for name in graph.scripts.iter().map(|script| &script.module).chain(named) {
            modules.entry(name).or_insert_with(|| {
                names.push(name);
                if let Meaning::Table(table) = self.require(name) { Some(table) } else { None }
            });
        }
        self.walked.modules =
            names.into_iter().map(|name| (name.clone(), self.module(modules[name]))).collect();
        let of_no_state =
            |function| Use { function, run_as: RunAs::Handler(Role::Transition), states: Vec::new() };
        for Use { function, run_as, states } in
            uses(graph).into_iter().chain(left_out.iter().map(of_no_state))
        {
            let module = function.module.as_ref().and_then(|name| modules[name]);
            self.entry = function.spans[0].identity();
            self.enter(run_as, states, function.spans.clone(), |walk| match function.kind {
                FunctionKind::Handler => walk.handler(function, module),
                FunctionKind::Inline { .. } | FunctionKind::Expression { .. } => {
                    let code = walk.subject.scripts.inline_code(function);
                    let unit = walk
                        .add_unit(code, Origin::Inline(StringMap::new(function.spans[0].clone()), module));
                    let value = walk.call(&Meaning::Function((unit, 0)), &[]);
                    // Only a `pass` gives a table.
                    walk.note_payload(Some(&value));
                }
            });
        }
        if self.reach == Reach::Everything {
            self.enter(
                RunAs::Task,
                (0..graph.states.len() as u16).map(StateIx).collect(),
                Vec::new(),
                Self::remaining_functions,
            );
        }
    }

    /// What the graph's files have in templates that it does not use, and in layers that it overrides.
    fn code_left_out(&self) -> Vec<Function> {
        let used: FxHashSet<_> =
            self.subject.graph.functions.iter().flat_map(|it| &it.spans).map(Span::identity).collect();
        let mut left_out = Vec::new();
        for outline in &self.walked.outlines {
            for (text, span, is_expression) in
                outline.code.iter().filter(|(_, span, _)| !used.contains(&span.identity()))
            {
                let (mut module, mut text, state) = (outline.script.clone(), text.clone(), StateIx::ROOT);
                let kind = match text
                    .rsplit_once('.')
                    .map(|(module, name)| (Name::new(module), Name::new(name)))
                {
                    _ if *is_expression => FunctionKind::Expression { state },
                    _ if text.contains(['(', '=']) => FunctionKind::Inline { state, role: Role::Transition },
                    Some((own, name)) => {
                        (module, text) = (Some(own), name);
                        FunctionKind::Handler
                    }
                    None => FunctionKind::Handler,
                };
                left_out.push(Function { module, text, kind, spans: vec![span.clone()] });
            }
        }
        left_out
    }

    fn enter(
        &mut self,
        run_as: RunAs,
        states: Vec<StateIx>,
        origins: Vec<Span>,
        walk: impl FnOnce(&mut Self),
    ) {
        self.activation = Activation::new(run_as, self.walked.groups.len());
        self.walked.groups.push(Group { states, origins, mentions: Vec::new() });
        walk(self);
        self.call_callbacks();
    }

    fn handler(&mut self, function: &Function, module: Option<usize>) {
        let Some((handler, definition)) = module.and_then(|module| self.field(module, &function.text)) else {
            // It may be there all the same.
            self.walked.has_gaps = true;
            return;
        };
        self.walked.has_gaps |= !matches!(handler, Meaning::Function(_));
        for literal in &function.spans {
            let Some(start) =
                literal.text().rfind(function.text.as_str()).map(|at| literal.bytes().start + at)
            else {
                continue;
            };
            let span = literal.source().span(start..start + function.text.len());
            let mention = Mention::new(Topic::Function, Usage::Uses, function.text.clone(), span);
            self.mention(Mention { owner: Owner::Definition(definition.clone()), ..mention });
        }
        self.call(&handler, &self.activation.run_as.arguments());
    }

    fn remaining_functions(&mut self) {
        let mut unit = 0;
        // A function may require a further script.
        while let Some(code) = self.walked.units.get(unit).map(|unit| unit.code.clone()) {
            for (id, body) in (0..).zip(&code.bodies) {
                if !self.ever_called.contains(&(unit, id)) {
                    let arguments = if body.takes_self { &[Meaning::Instance][..] } else { &[] };
                    self.call(&Meaning::Function((unit, id)), arguments);
                }
            }
            unit += 1;
        }
    }

    fn module(&self, table: Option<usize>) -> Module {
        let may_be_function =
            |meaning: &Meaning| !matches!(meaning, Meaning::Text(_) | Meaning::Table(_) | Meaning::Nothing);
        let tables = || table.into_iter().flat_map(|table| self.lineage(table));
        let fields = tables().flat_map(|table| &table.fields);
        let mut fields: Vec<(Name, bool)> =
            fields.map(|(name, field)| (name.clone(), may_be_function(&field.0))).collect();
        fields.sort();
        Module {
            fields,
            is_open: table.is_none() || self.walked.has_gaps || tables().any(|table| table.is_open),
        }
    }
}
