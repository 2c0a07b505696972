//! The script code that a graph calls.

use super::StateIx;
use crate::{Name, Span};

/// An index into [`Graph::functions`](super::Graph::functions).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FunctionIx(pub u32);

/// Script code that a graph calls.
#[derive(Debug, Clone)]
pub struct Function {
    /// A handler's module; for inline code or an expression, the `script` of the file that wrote it, if any.
    pub module: Option<Name>,
    /// A handler's name within its module, or else the Lua text.
    pub text: Name,
    /// Which of the three it is.
    pub kind: FunctionKind,
    /// The string literals that name or spell it. Never empty.
    pub spans: Vec<Span>,
}

/// What a [`Function`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    /// A module's function; there is one entry for each, however often it is named.
    Handler,
    /// A handler that is written out in the graph; there is one entry for each use.
    Inline {
        /// The state whose `data` it sees.
        state: StateIx,
        /// What it is called with.
        role: Role,
    },
    /// An expression; there is one entry for each use.
    Expression {
        /// The state whose `data` it sees.
        state: StateIx,
    },
}

/// The sorts of handler, by what they are called with after `self`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// The args and `from`.
    Enter,
    /// The args and `to`.
    Exit,
    /// The args, `from` and `to`.
    Transition,
    /// `dt`
    Update,
    /// The payload or the args.
    Reaction,
    /// Nothing.
    Plain,
}

/// A module named by a file's `script`.
#[derive(Debug, Clone)]
pub struct Script {
    /// The module's name, such as `lib.anim`.
    pub module: Name,
    /// Where it is named.
    pub span: Span,
}
