use std::collections::BTreeSet;

use stategraph_graph::time::{NEVER, to_seconds};
use stategraph_graph::{
    Action, Delay, FunctionIx, FunctionKind, Graph, Move, Name, Phase, Shape, StateIx, VisitSpan,
};

use super::{GraphInfo, Movement, RuleInfo, ScriptMove, SpanInfo, StateInfo, Trigger, Wait, Weight};
use crate::Files;
use crate::walk::{WrittenMove, WrittenMoves, written_moves};

/// Describes a graph that was compiled from these files, and spawns these children.
pub fn graph_info(graph: &Graph, children: &BTreeSet<Name>, files: &Files) -> GraphInfo {
    let moves = written_moves(graph, files);
    let states = (0..graph.states.len() as u16).map(StateIx).map(|ix| {
        let state = &graph[ix];
        let handlers = handlers(graph, ix);
        let of_spans = state.spans.iter().flat_map(|span| span.enter.iter().chain(&span.exit));
        let called = state.actions().flat_map(|action| &action.call).chain(of_spans);
        let functions = handlers.iter().map(|(_, function)| function).chain(called).copied();
        let script_moves = script_moves(graph, ix, functions, &moves);
        let full_name = |function: FunctionIx| match (&graph[function], &graph[function].module) {
            (code, Some(module)) if code.kind == FunctionKind::Handler => {
                format!("{module}.{}", code.text)
            }
            (code, _) => code.text.to_string(),
        };
        StateInfo {
            name: state.name.clone(),
            own_name: state.own_name.clone(),
            is_scope: state.is_scope,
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
            clip: state.clip.clone(),
            can_enter: state.can_enter.map(|function| graph[function].text.clone()),
            handlers: handlers.into_iter().map(|(field, function)| (field, full_name(function))).collect(),
            rules: rules(graph, ix),
            spans: state.spans.iter().map(|span| span_info(graph, span)).collect(),
            defer: state.defer.iter().map(ToString::to_string).collect(),
            cooldown: state.cooldown.map(|delay| wait(graph, delay, false)),
            script_moves,
        }
    });
    let slots = graph.buffer.slots.iter().filter(|(command, time)| command.is_some() || *time > 0);
    GraphInfo {
        name: graph.name.clone(),
        states: states.collect(),
        vars: graph.vars.clone(),
        buffer: slots.map(|(command, time)| (command.clone(), to_seconds(*time))).collect(),
        child_graphs: children.iter().cloned().collect(),
    }
}

fn script_moves(
    graph: &Graph,
    state: StateIx,
    functions: impl Iterator<Item = FunctionIx>,
    written: &WrittenMoves,
) -> Vec<ScriptMove> {
    let find = |name| graph.look_up(state, name).map(StateIx::index);
    let mut moves = Vec::new();
    for function in functions.map(|function| &graph[function]) {
        for (span, found) in written.get(&function.spans[0].identity()).into_iter().flatten() {
            let movement = match found {
                WrittenMove::Go(target) => find(target).map(Movement::Go),
                WrittenMove::Push(target) => find(target).map(Movement::Push),
                WrittenMove::Pop => Some(Movement::Pop),
            };
            let found = movement.map(|movement| ScriptMove {
                location: span.location(),
                handler: function.text.clone(),
                movement,
            });
            moves.extend(found.filter(|found| !moves.contains(found)));
        }
    }
    moves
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
    let weight = |weight| match weight {
        stategraph_graph::Weight::Fixed(weight) => Weight::Fixed(weight),
        stategraph_graph::Weight::Expression(expression) => Weight::Expression(text(expression)),
    };
    let info = |trigger, action: &Action| RuleInfo {
        location: action.span.location(),
        name: action.name.clone(),
        trigger,
        when: action.when.map(text),
        with: action.with.clone(),
        without: action.without.clone(),
        with_any: action.with_any.clone(),
        pass: action.pass.map(text),
        untag: action.untag.clone(),
        tag: action.tag.clone(),
        call: action.call.iter().copied().map(text).collect(),
        emit: action.emit.clone(),
        send: action.send.clone(),
        command: action.command.clone(),
        movement: action.movement.map(|movement| match movement {
            _ if action.picks_best => Movement::Best,
            _ if !action.pick.is_empty() => Movement::Pick,
            Move::Go(target) => Movement::Go(target.index()),
            Move::Push(target) => Movement::Push(target.index()),
            Move::Pop => Movement::Pop,
        }),
        pick: action.pick.iter().map(|&(target, chance)| (target.index(), weight(chance))).collect(),
        force: action.force,
        while_busy: action.while_busy,
    };
    let state = &graph[ix];
    let rules = state
        .rules
        .iter()
        .map(|rule| info(Trigger::On(rule.on.iter().map(ToString::to_string).collect()), &rule.action));
    let watches = state.watches.iter().map(|watch| info(Trigger::Watch, &watch.action));
    let timers = state.timers.iter().map(|timer| {
        let every = timer.every.map(|every| wait(graph, every, false));
        info(Trigger::Timer { first: wait(graph, timer.first, timer.is_in_frames), every }, &timer.action)
    });
    rules.chain(watches).chain(timers).collect()
}

fn span_info(graph: &Graph, span: &VisitSpan) -> SpanInfo {
    let text = |&function: &FunctionIx| graph[function].text.clone();
    SpanInfo {
        location: span.span.location(),
        name: span.name.clone(),
        from: wait(graph, span.ends[0], span.is_in_frames),
        to: wait(graph, span.ends[1], span.is_in_frames),
        when: span.when.as_ref().map(text),
        tags: span.tags.clone(),
        defer: span.defer.iter().map(ToString::to_string).collect(),
        enter: span.enter.iter().map(text).collect(),
        exit: span.exit.iter().map(text).collect(),
    }
}

fn wait(graph: &Graph, delay: Delay, is_in_frames: bool) -> Wait {
    let of_data = |expression: FunctionIx| {
        let FunctionKind::Expression { state } = graph[expression].kind else { return None };
        let key = graph[expression].text.trim().strip_prefix("data.")?;
        Some(Wait::Data { key: Name::new(key), value: graph[state].data.get(key)?.as_f64()?, is_in_frames })
    };
    match delay {
        Delay::Time(NEVER) => Wait::Never,
        Delay::Time(time) if is_in_frames => {
            let seconds = to_seconds(time);
            graph.fps.map_or(Wait::Ticks(0), |fps| Wait::AnimationFrames {
                count: (seconds * fps).round() as u32,
                seconds,
            })
        }
        Delay::Time(time) => Wait::Seconds(to_seconds(time)),
        Delay::Random(low, high) => Wait::Between(to_seconds(low), to_seconds(high)),
        Delay::Ticks(ticks) => Wait::Ticks(ticks),
        Delay::Expression(code) => {
            of_data(code).unwrap_or_else(|| Wait::Expression(graph[code].text.clone()))
        }
        Delay::Frames(code) => of_data(code).unwrap_or_else(|| Wait::Frames(graph[code].text.clone())),
    }
}
