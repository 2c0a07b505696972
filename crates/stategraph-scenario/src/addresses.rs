//! Lua prints a table or a function by its address, which no two runs share.
//!
//! That is `table: 0x5581c0` on most systems, and `table: 00000000005581C0` on Windows.

/// What an address becomes, with the colon before it. Recordings store this.
pub(crate) const BLANK: &str = ": 0x";

/// The text with each address blanked.
pub(crate) fn without_addresses(text: &str) -> String {
    let mut pieces = text.split(": ");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match after_address(piece) {
        Some(rest) => text + BLANK + rest,
        None => text + ": " + piece,
    })
}

/// Whether the word is an address, and too long to be a script's own number.
pub(crate) fn is_address(word: &str) -> bool {
    word.len() > 8 && after_address(word).is_some()
}

/// The rest of a text that starts with an address.
fn after_address(text: &str) -> Option<&str> {
    let digits = text.strip_prefix("0x");
    let rest = digits.unwrap_or(text).trim_start_matches(|letter: char| letter.is_ascii_hexdigit());
    let is_from_windows = text.starts_with("0000") && text.len() - rest.len() == 16;
    (digits.is_some() || is_from_windows).then_some(rest)
}
