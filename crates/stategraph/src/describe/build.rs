use rustc_hash::FxHashMap;
use stategraph_graph::time::to_seconds;
use stategraph_graph::{Action, Delay, FunctionIx, Graph, Move, Name, Phase, Shape, StateIx};

use super::{GraphInfo, Movement, RuleInfo, ScriptMove, StateInfo, Trigger, Wait};
use crate::project::{File, ScriptMoveKind};

impl GraphInfo {
    /// `definition` gives the script and line where a handler is defined.
    pub(crate) fn new<'a>(graph: &Graph, definition: impl Fn(FunctionIx) -> Option<(&'a File, u32)>) -> Self {
        let mut moves_of: FxHashMap<FunctionIx, Vec<ScriptMove>> = FxHashMap::default();
        let states = (0..graph.states.len() as u16).map(StateIx).map(|ix| {
            let state = &graph[ix];
            let handlers = handlers(graph, ix);
            let actions = state.rules.iter().chain(&state.watches).map(|rule| &rule.action);
            let called =
                actions.chain(state.timers.iter().map(|timer| &timer.action)).flat_map(|action| &action.call);
            let mut script_moves: Vec<ScriptMove> = Vec::new();
            for &function in handlers.iter().map(|(_, function)| function).chain(called) {
                let found = || definition(function).and_then(|place| script_moves_at(graph, function, place));
                for found in moves_of.entry(function).or_insert_with(|| found().unwrap_or_default()) {
                    script_moves.extend((!script_moves.contains(found)).then(|| found.clone()));
                }
            }
            let full_name = |function: FunctionIx| {
                format!("{}.{}", graph[function].module.as_deref().unwrap_or(""), graph[function].text)
            };
            StateInfo {
                name: state.name.clone(),
                location: state.span.location(),
                parent: state.parent.map(StateIx::index),
                children: graph.children(ix).map(StateIx::index).collect(),
                initial: state
                    .initial
                    .or((state.shape == Shape::Compound).then(|| ix.next()))
                    .map(StateIx::index),
                parallel: state.shape == Shape::Parallel,
                is_final: state.is_final,
                history: state.history,
                tags: state.tags.clone(),
                data: state.data.clone(),
                can_enter: state.can_enter.map(|function| graph[function].text.clone()),
                handlers: handlers
                    .into_iter()
                    .map(|(field, function)| (field, full_name(function)))
                    .collect(),
                rules: rules(graph, ix),
                script_moves,
            }
        });
        Self { name: graph.name.clone(), states: states.collect(), vars: graph.vars.clone() }
    }
}

fn handlers(graph: &Graph, ix: StateIx) -> Vec<(&'static str, FunctionIx)> {
    let state = &graph[ix];
    let of_graph = |handlers| if ix == StateIx::ROOT { handlers } else { &[][..] };
    let fields = [
        ("enter", &state.enter[..]),
        ("task", state.task.as_slice()),
        ("fixed_update", &state.updates[Phase::Fixed as usize]),
        ("update", &state.updates[Phase::Update as usize]),
        ("late_update", &state.updates[Phase::Late as usize]),
        ("pause", &state.pause),
        ("resume", &state.resume),
        ("exit", &state.exit),
        ("transition", of_graph(&graph.transition)),
        ("reload", of_graph(&graph.reload)),
    ];
    fields.into_iter().flat_map(|(field, list)| list.iter().map(move |&function| (field, function))).collect()
}

fn rules(graph: &Graph, ix: StateIx) -> Vec<RuleInfo> {
    let text = |function: FunctionIx| graph[function].text.clone();
    let wait = |delay| match delay {
        Delay::Time(time) => Wait::Seconds(to_seconds(time)),
        Delay::Random(low, high) => Wait::Between(to_seconds(low), to_seconds(high)),
        Delay::Expression(expression) => Wait::Expression(text(expression)),
        Delay::Ticks(ticks) => Wait::Ticks(ticks),
    };
    let info = |trigger, action: &Action| RuleInfo {
        location: action.span.location(),
        trigger,
        when: action.when.map(text),
        with: action.with.clone(),
        without: action.without.clone(),
        untag: action.untag.clone(),
        tag: action.tag.clone(),
        call: action.call.iter().copied().map(text).collect(),
        emit: action.emit.clone(),
        send: action.send.clone(),
        movement: action.movement.map(|movement| match movement {
            Move::Go(target) => Movement::Go(target.index()),
            Move::Push(target) => Movement::Push(target.index()),
            Move::Pop => Movement::Pop,
        }),
        force: action.force,
        while_busy: action.while_busy,
    };
    let state = &graph[ix];
    let rules = state
        .rules
        .iter()
        .map(|rule| info(Trigger::On(rule.on.iter().map(ToString::to_string).collect()), &rule.action));
    let watches = state.watches.iter().map(|watch| info(Trigger::Watch, &watch.action));
    let timers = state
        .timers
        .iter()
        .map(|it| info(Trigger::Timer { first: wait(it.first), every: it.every.map(wait) }, &it.action));
    rules.chain(watches).chain(timers).collect()
}

fn script_moves_at(
    graph: &Graph,
    function: FunctionIx,
    (file, line): (&File, u32),
) -> Option<Vec<ScriptMove>> {
    let handler = &graph[function].text;
    let text = file.text().ok()?;
    let find = |name: &str| graph.find(&Name::new(name)).map(StateIx::index);
    let moves =
        file.literals().moves_from(text.line_span(line).bytes(), handler).into_iter().filter_map(|found| {
            let movement = match &found.kind {
                ScriptMoveKind::Go(state) => Movement::Go(find(state)?),
                ScriptMoveKind::Push(state) => Movement::Push(find(state)?),
                ScriptMoveKind::Pop => Movement::Pop,
            };
            Some(ScriptMove {
                location: text.span(found.bytes.clone()).location(),
                handler: handler.clone(),
                movement,
            })
        });
    Some(moves.collect())
}
