//! The one reader of Lua: text to a [`Chunk`].
//!
//! It reads the dialect of the backend that is built, and a property test holds it to that backend. It notes the first
//! mistake and reads on, so that an editor still knows the names in a script that is half typed.

mod expressions;
mod functions;
mod lexer;
mod parser;
mod statements;
mod tree;
mod types;

pub use lexer::{Token, TokenKind, is_name, tokens};
pub use parser::{SyntaxError, parse, parse_expression};
pub use tree::*;

pub(crate) const LUAU: bool = cfg!(feature = "luau");
pub(crate) const LUAJIT: bool = cfg!(feature = "luajit");
pub(crate) const LUA54: bool = !LUAU && !LUAJIT;
