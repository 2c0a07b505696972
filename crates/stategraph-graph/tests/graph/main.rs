//! Files in, whole rendered diagnostics and outlines out. `UPDATE_EXPECT=1` rewrites the expectations.

mod edits;
mod errors;
mod fields;
mod limits;
mod mutation;
mod outline;
mod overrides;
mod project;
mod recovery;
mod reuse;
mod ron_agreement;
mod saving;
mod scopes;
mod suggestions;
mod syntax;
mod timelines;
mod values;
mod variants;
mod warnings;
