//! Bytes to text.

use std::sync::Arc;

use crate::{Diagnostic, MAX_FILE_BYTES, SourceText};

/// Reads a graph or script file as UTF-8, without its byte order mark and its `#!` line.
pub fn decode(path: &str, bytes: &[u8]) -> Result<Arc<SourceText>, Box<Diagnostic>> {
    let whole_file = |message: String, help: &str| {
        Box::new(Diagnostic::error(&SourceText::new(path, "").span(0..0), message).with_help(help))
    };
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(whole_file(message, "split it into several files"));
    }
    if let Some(encoding) = wide_encoding(bytes) {
        return Err(whole_file(format!("the file is saved as {encoding}"), "save it as UTF-8"));
    }
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let text = std::str::from_utf8(bytes).map_err(|error| not_utf8(path, bytes, error.valid_up_to()))?;
    // Where lines end in CR alone, a RON comment would run to the end of the file.
    let mut text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start_matches(' ').starts_with('[')) {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    Ok(SourceText::new(path, text))
}

/// Without a byte order mark, the zeros give it away: both languages start with an ASCII character.
fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [1..=255, 0, 0, 0, ..] | [0, 0, 0, 1..=255, ..] => {
            Some("UTF-32")
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=255, 0, ..] | [0, 1..=255, ..] => Some("UTF-16"),
        _ => None,
    }
}

fn not_utf8(path: &str, bytes: &[u8], at: usize) -> Box<Diagnostic> {
    let source = SourceText::new(path, String::from_utf8_lossy(bytes));
    let span = source.span(at..at + char::REPLACEMENT_CHARACTER.len_utf8());
    let message = format!("the file is not UTF-8: the byte 0x{:02X} cannot stand here", bytes[at]);
    let help = "it seems to be in another encoding, such as Windows-1252, Shift JIS or GBK; save it as UTF-8";
    Box::new(Diagnostic::error(&span, message).with_help(help))
}
