//! Changing part of a file.

use std::ops::Range;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::SourceText;

/// A file's bytes, with some ranges of its text replaced and all else as it was: encoding, mark and line ends.
///
/// `decoded` must be what [`decode`](super::decode) gives for the bytes, and the ranges must not overlap.
pub fn splice(bytes: &[u8], decoded: &SourceText, mut edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let mut text = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    let first_line = text.len() - decoded.text().len(); // a `#!` line is not decoded
    edits.sort_by_key(|(range, _)| range.start);
    for (range, new) in edits.into_iter().rev() {
        text.replace_range(range.start + first_line..range.end + first_line, &new);
    }
    let encoded = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    [&bytes[..mark], &encoded].concat()
}
