//! RON text to a checked, compiled [`Graph`].
//!
//! **Internal.** This crate changes without notice; games depend on `stategraph`.

mod diagnostic;
mod model;
mod name;
mod source;
pub mod time;
mod value;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use model::{
    Action, BuiltinTags, Delay, EventPattern, Function, FunctionIx, FunctionKind, Graph, History, Move,
    Phase, Rule, Script, Shape, State, StateIx, Timer,
};
pub use name::{AsName, Name, NameRef};
pub use source::{Location, SourceText, Span};
pub use value::{Value, ValueError};
