//! RON's blanks, comments and identifiers.

pub(super) fn is_blank(letter: char) -> bool {
    matches!(letter, ' ' | '\t'..='\r' | '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')
}

/// The text after any white space and comments.
pub(crate) fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        if !starts_comment(text) {
            return text;
        }
        text = &text[comment_length(text).unwrap_or(text.len())..];
    }
}

pub(super) fn starts_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

/// Of the comment that the text starts with; `None` if it is never closed. Block comments nest.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(first_line(text).len());
    }
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

/// Whether the text starts with a raw string, a byte string or a byte.
pub(super) fn starts_prefixed_literal(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'r', b'"', ..]
            | [b'b', b'"' | b'\'', ..]
            | [b'r', b'#', b'"' | b'#', ..]
            | [b'b', b'r', b'"' | b'#', ..]
    )
}

/// The identifier that the text starts with, or nothing.
pub(crate) fn word(text: &str) -> &str {
    let starts_word = text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first));
    if !starts_word || starts_prefixed_literal(text) {
        return "";
    }
    let is_in_raw = |letter| ".+-".contains(letter) || unicode_ident::is_xid_continue(letter);
    let rest = match text.strip_prefix("r#").filter(|raw| raw.starts_with(is_in_raw)) {
        Some(raw) => raw.trim_start_matches(is_in_raw),
        None => text.trim_start_matches(unicode_ident::is_xid_continue),
    };
    &text[..text.len() - rest.len()]
}
