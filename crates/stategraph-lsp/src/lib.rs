//! The language server for graphs, scripts and scenarios. It never runs a script.
//!
//! A workspace keeps a project's files and what has been found in them. Each feature is a function of a
//! workspace and a place in a file, and gives plain data. Only `protocol` knows JSON and editors' positions.
//!
//! **Internal.** This crate changes without notice; editors run `stategraph lsp`.

mod features;
mod protocol;
mod scenario;
mod spot;
mod symbols;
mod workspace;

pub use protocol::{Server, serve_stdio};
