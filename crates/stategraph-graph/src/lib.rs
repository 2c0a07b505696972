//! RON text to a checked, compiled [`Graph`].
//!
//! A file goes through [`decode`] and [`Document::parse`], which need no other file. [`compile`]
//! then joins the documents of a graph. No step stops at an error that it can read past.
//!
//! **Internal.** This crate changes without notice; games depend on `stategraph`.

mod decode;
mod diagnostic;
mod document;
pub mod edit;
pub mod likeness;
mod limits;
mod methods;
mod model;
mod name;
mod passes;
pub mod schema;
mod source;
pub mod syntax;
pub mod time;
mod topic;
mod value;

pub use decode::decode;
pub use diagnostic::{
    Code, Diagnostic, Note, Problems, Quoted, Reported, Severity, did_you_mean, edit_distance, nearest, tidy,
};
pub use document::{Document, help_for_bare_lua, near_builtin};
pub use limits::MAX_FILE_BYTES;
pub use methods::{Effect, METHODS, Method, is_method};
pub use model::{
    Action, Buffer, BuiltinTags, Delay, EventPattern, Function, FunctionIx, FunctionKind, Graph, History,
    Move, Names, Phase, Role, Rule, Script, Shape, State, StateIx, Timer, VisitSpan, Weight,
};
pub use name::{AsName, Name, NameRef};
pub use passes::{Compiled, Layers, Library, compile, unreachable_states};
pub use source::{Location, SourceText, Span};
pub use syntax::lookalike_punctuation;
pub use topic::{Topic, Usage};
pub use value::{TaggedValue, Value, ValueError};
