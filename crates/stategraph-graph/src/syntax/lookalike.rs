//! Punctuation that word processors, chat programs and input methods put in place of ASCII.

/// A character that passes for ASCII punctuation.
#[derive(Clone, Copy)]
pub(super) struct Lookalike {
    found: char,
    kind: &'static str,
    /// What was meant; a space for what is invisible.
    pub plain: char,
}

impl Lookalike {
    pub fn of(found: char) -> Option<Self> {
        let (kind, plain) = match found {
            '“' | '”' | '„' | '‟' | '″' => ("a curly quote", '"'),
            '‘' | '’' | '‚' | '‛' | '′' => ("a curly quote", '\''),
            '«' | '»' | '「' | '」' | '『' | '』' => ("a typographic quote", '"'),
            '＂' => ("a full-width quote", '"'),
            '＇' => ("a full-width quote", '\''),
            '，' | '、' => ("a full-width comma", ','),
            '：' => ("a full-width colon", ':'),
            '。' => ("a full-width period", '.'),
            '【' => ("a full-width bracket", '['),
            '】' => ("a full-width bracket", ']'),
            '‐'..='—' | '−' => ("a typographic dash", '-'),
            '\u{A0}' | '\u{202F}' => ("a no-break space", ' '),
            '\u{3000}' => ("a full-width space", ' '),
            '\u{2000}'..='\u{200A}' => ("a typographic space", ' '),
            '\u{200B}' | '\u{2060}' | '\u{FEFF}' => ("a zero-width space", ' '),
            // This block mirrors printable ASCII.
            '！'..='～' => {
                let plain = char::from_u32(u32::from(found) - 0xFEE0).filter(char::is_ascii_punctuation)?;
                (if "()[]{}".contains(plain) { "a full-width bracket" } else { "a full-width sign" }, plain)
            }
            _ => return None,
        };
        Some(Self { found, kind, plain })
    }

    pub fn kind(self) -> &'static str {
        self.kind
    }

    pub fn help(self) -> String {
        let Self { found, kind, plain } = self;
        let code = u32::from(found);
        match plain {
            ' ' => format!("this is {kind} (U+{code:04X}); delete it or type a plain space"),
            _ => format!("`{found}` is {kind} (U+{code:04X}); type a plain `{plain}`"),
        }
    }
}

/// The byte offset of the first character that only looks like ASCII punctuation, and a help that names it.
pub fn lookalike_punctuation(text: &str) -> Option<(usize, String)> {
    text.char_indices().find_map(|(at, found)| Some((at, Lookalike::of(found)?.help())))
}
