//! The compiled graph: a tree of states in one array, with every name resolved.

mod absences;
mod rule;
mod state;

use std::ops::Index;

use rustc_hash::FxHashMap;

pub use rule::{Action, Delay, EventPattern, Move, Rule, Timer};
pub use state::{BuiltinTags, History, Phase, Shape, State, StateIx};

use crate::time::Flicks;
use crate::{Name, Span, Value};

/// A checked graph, with its includes and templates merged in.
#[derive(Debug)]
pub struct Graph {
    /// The file's path under `graphs/`, without `.ron`.
    pub name: Name,
    /// Parents before children, siblings in file order. The first is the graph itself.
    pub states: Vec<State>,
    /// Every state but the root.
    pub by_name: FxHashMap<Name, StateIx>,
    /// The blackboard's defaults, in file order.
    pub vars: Vec<(Name, Value)>,
    /// How long an unused command is held.
    pub buffer: Flicks,
    /// Animation frames a second, if frames are not ticks.
    pub fps: Option<f64>,
    /// Called between the exits and entries of every move.
    pub transition: Vec<FunctionIx>,
    /// Called after an instance was carried over.
    pub reload: Vec<FunctionIx>,
    /// Every handler and expression that the graph uses.
    pub functions: Vec<Function>,
    /// The `script` of each of the graph's files, used or not.
    pub scripts: Vec<Script>,
}

impl Graph {
    /// A graph of these states, with nothing else set.
    pub fn new(name: Name, states: Vec<State>) -> Self {
        let named = states.iter().enumerate().skip(1);
        Self {
            name,
            by_name: named.map(|(ix, state)| (state.name.clone(), StateIx(ix as u16))).collect(),
            states,
            vars: Vec::new(),
            buffer: 0,
            fps: None,
            transition: Vec::new(),
            reload: Vec::new(),
            functions: Vec::new(),
            scripts: Vec::new(),
        }
    }

    /// The state of this name.
    #[inline]
    pub fn find(&self, name: &Name) -> Option<StateIx> {
        self.by_name.get(name).copied()
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn contains(&self, outer: StateIx, inner: StateIx) -> bool {
        outer <= inner && inner < self[outer].end
    }

    /// The direct children, in file order.
    pub fn children(&self, parent: StateIx) -> impl Iterator<Item = StateIx> + '_ {
        let end = self[parent].end;
        let inside = move |state: StateIx| (state < end).then_some(state);
        std::iter::successors(inside(parent.next()), move |&child| inside(self[child].end))
    }

    /// The state, its parent, and so on up to the root.
    #[inline]
    pub fn lineage(&self, state: StateIx) -> impl Iterator<Item = StateIx> + '_ {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The child of `ancestor` that is or holds `descendant`.
    #[inline]
    pub fn child_toward(&self, ancestor: StateIx, descendant: StateIx) -> StateIx {
        let mut path = self.lineage(descendant);
        path.find(|&state| self[state].parent == Some(ancestor)).unwrap_or(descendant)
    }
}

impl Index<StateIx> for Graph {
    type Output = State;

    #[inline]
    fn index(&self, state: StateIx) -> &State {
        &self.states[state.index()]
    }
}

impl Index<FunctionIx> for Graph {
    type Output = Function;

    fn index(&self, function: FunctionIx) -> &Function {
        &self.functions[function.0 as usize]
    }
}

/// An index into [`Graph::functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionIx(pub u32);

/// Script code that a graph calls.
#[derive(Debug, Clone)]
pub struct Function {
    /// A handler's module; for an expression, the `script` of the file that wrote it, if any.
    pub module: Option<Name>,
    /// A handler's name within its module, or an expression's Lua text.
    pub text: Name,
    /// Which of the two it is.
    pub kind: FunctionKind,
    /// The string literals that name or spell it. Never empty.
    pub spans: Vec<Span>,
}

/// What a [`Function`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    /// A module's function; there is one entry for each, however often it is named.
    Handler,
    /// An expression; there is one entry for each use.
    Expression {
        /// The state whose `data` it sees.
        state: StateIx,
    },
}

/// A module named by a file's `script`.
#[derive(Debug, Clone)]
pub struct Script {
    /// The module's name, such as `lib.anim`.
    pub module: Name,
    /// Where it is named.
    pub span: Span,
}
