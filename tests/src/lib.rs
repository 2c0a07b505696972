//! Has the compiler check the Rust in the docs.

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
mod embedding {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/saves.md")]
mod saves {}
