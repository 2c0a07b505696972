//! Files in, whole rendered diagnostics and outlines out. `UPDATE_EXPECT=1` rewrites the expectations.

mod errors;
mod fields;
mod limits;
mod mutation;
mod outline;
mod project;
mod reuse;
mod saving;
mod suggestions;
mod syntax;
mod values;
mod warnings;
