//! Changes to a text that leave every line where it was.

use crate::syntax::{Bytes, LUAU};

#[derive(Default)]
pub(super) struct Edits(Vec<Edit>);

struct Edit {
    at: usize,
    /// Among those at one offset: closing comes before opening, and small stretches go inside large ones.
    order: (Role, isize, isize),
    text: String,
    /// Where the original goes on.
    until: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Close,
    Open,
    Replace,
}

/// As the backend counts them.
pub(super) fn line_breaks(text: &str) -> usize {
    let returns = if LUAU { 0 } else { text.matches('\r').count() };
    let pairs = || text.replace("\r\n", "\n.").replace("\n\r", "\n").matches('\r').count();
    text.bytes().filter(|&byte| byte == b'\n').count() + if returns > 0 { pairs() } else { 0 }
}

impl Edits {
    /// Of two around one stretch, the later goes outside.
    pub fn wrap(&mut self, bytes: &Bytes, before: impl Into<String>, after: impl Into<String>) {
        let (size, turn) = (bytes.len() as isize, self.0.len() as isize);
        let closing = if size == 0 { (Role::Open, 0, turn + 1) } else { (Role::Close, size, turn) };
        for (at, order, text) in
            [(bytes.start, (Role::Open, -size, -turn), before.into()), (bytes.end, closing, after.into())]
        {
            self.0.push(Edit { at, order, text, until: at });
        }
    }

    /// The edits inside the stretch are dropped with it.
    pub fn replace(&mut self, bytes: Bytes, text: impl Into<String>) {
        let order = (Role::Replace, -(bytes.len() as isize), 0);
        self.0.push(Edit { at: bytes.start, order, text: text.into(), until: bytes.end });
    }

    /// All edits must lie within the part.
    pub fn apply(mut self, text: &str, part: &Bytes) -> String {
        self.0.sort_unstable_by_key(|edit| (edit.at, edit.order));
        let (mut result, mut at) = (String::with_capacity(part.len() * 2), part.start);
        for edit in self.0 {
            if edit.at >= at {
                result += &text[at..edit.at];
                if !edit.text.is_empty() {
                    result.extend([" ", &edit.text, " "]);
                }
                if edit.until > edit.at {
                    result.extend(std::iter::repeat_n('\n', line_breaks(&text[edit.at..edit.until])));
                }
                at = edit.until;
            }
        }
        result + &text[at..part.end]
    }
}
