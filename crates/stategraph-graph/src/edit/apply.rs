//! Makes edits in a file's bytes.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::Edit;
use crate::decode;

/// The file with these edits made, and all else as it was: its encoding, its mark and its line ends.
///
/// `None` if some edits overlap, or were made for another text than the one that the bytes hold.
pub fn apply(bytes: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let decoded = decode("", bytes).ok()?;
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let old = encoding.decode_without_bom_handling(&bytes[mark..]).0;
    let (first_line, ends_in_cr) =
        (old.len() - decoded.text().len(), old.contains('\r') && !old.contains('\n'));
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| (edit.span.bytes().start, edit.span.bytes().end));
    let (mut new, mut done) = (String::new(), 0);
    for Edit { span, text } in edits {
        if span.source().text() != decoded.text() {
            return None;
        }
        // A `#!` line is not decoded.
        new += old.get(done..first_line + span.bytes().start)?;
        new += &if ends_in_cr { text.replace('\n', "\r") } else { text.clone() };
        done = first_line + span.bytes().end;
    }
    new += &old[done..];
    let encoded = match encoding {
        _ if encoding == UTF_16LE => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => new.into_bytes(),
    };
    Some([&bytes[..mark], &encoded].concat())
}
