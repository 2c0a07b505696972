//! The bytes of a graph or a script, as people save them, to text.

use std::sync::Arc;

use crate::syntax::skip_blanks;
use crate::{Diagnostic, MAX_FILE_BYTES, SourceText};

/// Reads a graph or script file as UTF-8, or as its byte order mark says, and without its `#!` line.
pub fn decode(path: &str, bytes: &[u8]) -> Result<Arc<SourceText>, Box<Diagnostic>> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        let problem = Diagnostic::error(&SourceText::new(path, "").span(0..0), message);
        return Err(Box::new(problem.with_help("split it into several files")));
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
    if has_bad_bytes {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let span = SourceText::new(path, text).span(at..at + char::REPLACEMENT_CHARACTER.len_utf8());
        let problem = Diagnostic::error(&span, "the file has bytes that are not valid text");
        return Err(Box::new(problem.with_help("save it as UTF-8")));
    }
    // Where lines end in CR alone, a RON comment would run to the end of the file.
    let mut text = if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") };
    // `#![enable(...)]` is RON's.
    if text.strip_prefix("#!").is_some_and(|rest| !skip_blanks(rest).starts_with('[')) {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    Ok(SourceText::new(path, text))
}
