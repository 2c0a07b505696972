//! Mistakes within one file that parses.

mod coherence;
mod content;
mod shape;
