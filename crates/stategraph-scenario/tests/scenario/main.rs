//! The scenario language and recordings, through the public API.

mod functions;
mod language;
mod mutation;
mod outputs;
mod recording;
mod session;
