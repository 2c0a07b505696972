//! The server as an editor sees it. `$` in a text marks the cursor.

mod completion;
mod diagnostics;
mod editing;
mod editor;
mod navigation;
mod protocol;
mod robustness;
