//! Finds the moves that handlers make by a literal name.

use rustc_hash::FxHashMap;
use stategraph_graph::{FunctionIx, FunctionKind, Graph, Location, Name, StateIx};

use super::{Movement, ScriptMove};
use crate::project::{File, Literals, ScriptMoveKind};

/// Gives the script and line where a handler is defined.
type Definition<'a, 'f> = &'f dyn Fn(FunctionIx) -> Option<(&'a File, u32)>;

pub(super) struct ScriptMoves<'a, 'f> {
    graph: &'a Graph,
    definition: Definition<'a, 'f>,
    /// With the names unresolved, since they mean other states in other scopes.
    found: FxHashMap<FunctionIx, Vec<(ScriptMoveKind, Location)>>,
}

impl<'a, 'f> ScriptMoves<'a, 'f> {
    pub fn new(graph: &'a Graph, definition: Definition<'a, 'f>) -> Self {
        Self { graph, definition, found: FxHashMap::default() }
    }

    /// Those of a state's handlers.
    pub fn of(&mut self, state: StateIx, handlers: impl Iterator<Item = FunctionIx>) -> Vec<ScriptMove> {
        let (graph, mut moves) = (self.graph, Vec::new());
        let find = |name: &str| graph.look_up(state, &Name::new(name)).map(StateIx::index);
        for function in handlers {
            let found = self
                .found
                .entry(function)
                .or_insert_with(|| scan(graph, function, self.definition).unwrap_or_default());
            for (kind, location) in found {
                let movement = match kind {
                    ScriptMoveKind::Go(state) => find(state).map(Movement::Go),
                    ScriptMoveKind::Push(state) => find(state).map(Movement::Push),
                    ScriptMoveKind::Pop => Some(Movement::Pop),
                };
                let found = movement.map(|movement| ScriptMove {
                    location: location.clone(),
                    handler: graph[function].text.clone(),
                    movement,
                });
                moves.extend(found.filter(|found| !moves.contains(found)));
            }
        }
        moves
    }
}

fn scan(
    graph: &Graph,
    function: FunctionIx,
    definition: Definition<'_, '_>,
) -> Option<Vec<(ScriptMoveKind, Location)>> {
    let code = &graph[function];
    if matches!(code.kind, FunctionKind::Inline { .. }) {
        let moves = Literals::scan(&code.text).moves.into_iter();
        return Some(moves.map(|found| (found.kind, code.spans[0].location())).collect());
    }
    let (file, line) = definition(function)?;
    let text = file.text().ok()?;
    let moves = file.literals().moves_from(text.line_span(line).bytes(), &code.text).into_iter();
    Some(moves.map(|found| (found.kind.clone(), text.span(found.bytes.clone()).location())).collect())
}
