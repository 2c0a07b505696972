//! The real binary, run on projects in temporary folders.

mod check;
mod explain;
mod lsp;
mod new;
mod real_time;
mod replay;
mod run;
mod support;
mod test;
mod view;
