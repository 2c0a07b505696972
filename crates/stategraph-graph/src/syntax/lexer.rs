//! Text to tokens. A character that only looks like punctuation is read as what it looks like.

use std::ops::Range;

use super::Kind;
use super::literal::{self, Literal};
use super::lookalike::Lookalike;
use super::mistake::Mistake;
use super::words::{comment_length, first_line, is_blank, skip_blanks, starts_comment, word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    pub fn closer(self) -> char {
        [')', ']', '}'][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbol {
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
    Equals,
    Word,
    Literal,
    Stray,
    End,
}

pub(super) struct Token {
    pub symbol: Symbol,
    pub bytes: Range<usize>,
    /// What it is as a value.
    pub kind: Kind,
    /// Those in it, and in the blanks before it.
    pub mistakes: Vec<Mistake>,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The end of the `#![enable(..)]` lines. They change nothing, since `Some` is optional anyway.
    header_end: usize,
    mistakes: Vec<Mistake>,
    pub comments: Vec<Range<u32>>,
    /// A comment or a raw string has swallowed the rest of the file.
    pub has_lost_text: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self {
            text,
            at: 0,
            header_end: 0,
            mistakes: Vec::new(),
            comments: Vec::new(),
            has_lost_text: false,
        };
        let header = skip_blanks(text);
        if header.starts_with('#') {
            let start = text.len() - header.len();
            lexer.header_end = match ron::Deserializer::from_str(text) {
                Ok(parser) => text.len() - parser.remainder().len(),
                Err(error) if error.code == ron::Error::UnclosedBlockComment => text.len(),
                Err(_) => {
                    let message = "this is not an attribute that RON knows";
                    let help = "a graph needs no `#![...]` line, and a comment starts with `//`";
                    lexer.mistakes.push(Mistake::new(start..start + 1, message, help));
                    start + first_line(header).len()
                }
            };
        }
        lexer
    }

    pub fn next_token(&mut self) -> Token {
        while self.skip_one_blank() {}
        let start = self.at;
        let (symbol, length, kind) = self.read(&self.text[start..]);
        self.at += length;
        Token { symbol, bytes: start..self.at, kind, mistakes: std::mem::take(&mut self.mistakes) }
    }

    /// Whether there was anything to skip.
    fn skip_one_blank(&mut self) -> bool {
        let rest = self.text[self.at..].trim_start_matches(is_blank);
        let start = self.text.len() - rest.len();
        self.at = start;
        let Some(first) = rest.chars().next() else { return false };
        if starts_comment(rest) {
            self.at += comment_length(rest).unwrap_or_else(|| {
                self.note(Mistake::new(start..start + 1, "this comment is never closed", "end it with `*/`"));
                self.has_lost_text = true;
                rest.len()
            });
            self.comments.push(start as u32..self.at as u32);
        } else if start < self.header_end {
            self.at += first.len_utf8();
        } else if first == '#' || rest.starts_with("--") {
            self.note(Mistake::new(
                start..start + 1,
                "this is not a RON comment",
                "a comment starts with `//`",
            ));
            self.at += first_line(rest).len();
        } else if !first.is_ascii()
            && let Some(space) = Lookalike::of(first).filter(|it| it.plain == ' ')
        {
            self.at += first.len_utf8();
            self.note(Mistake::lookalike(start..self.at, space).plain());
        }
        self.at > start
    }

    /// A run of bad blanks is one mistake.
    fn note(&mut self, mistake: Mistake) {
        if self.mistakes.last().is_none_or(|last| last.message != mistake.message) && self.mistakes.len() < 8
        {
            self.mistakes.push(mistake);
        }
    }

    fn read(&mut self, rest: &str) -> (Symbol, usize, Kind) {
        let Some(first) = rest.chars().next() else { return (Symbol::End, 0, Kind::Broken) };
        if let Some(symbol) = punctuation(first) {
            return (symbol, 1, Kind::Broken);
        }
        let (word, width) = (word(rest), first.len_utf8());
        if literal::starts_literal(rest, word) {
            return self.literal(literal::read(rest), rest);
        }
        match Lookalike::of(first) {
            _ if !word.is_empty() => (Symbol::Word, word.len(), Kind::Word),
            Some(quote) if matches!(quote.plain, '"' | '\'') => {
                self.literal(literal::read_curly(rest, width, quote), rest)
            }
            Some(lookalike) => {
                let symbol = punctuation(lookalike.plain);
                let mistake = Mistake::lookalike(self.at..self.at + width, lookalike);
                self.mistakes.push(Mistake { is_plain: symbol.is_some(), ..mistake });
                (symbol.unwrap_or(Symbol::Stray), width, Kind::Broken)
            }
            None => (Symbol::Stray, width, Kind::Broken),
        }
    }

    fn literal(&mut self, Literal { length, kind, mistake }: Literal, rest: &str) -> (Symbol, usize, Kind) {
        if let Some(mistake) = mistake {
            self.has_lost_text |= length == rest.len();
            let bytes = self.at + mistake.bytes.start..self.at + mistake.bytes.end;
            self.mistakes.push(Mistake { bytes, ..mistake });
        }
        (Symbol::Literal, length, kind)
    }
}

fn punctuation(letter: char) -> Option<Symbol> {
    Some(match letter {
        '(' => Symbol::Open(Bracket::Round),
        '[' => Symbol::Open(Bracket::Square),
        '{' => Symbol::Open(Bracket::Curly),
        ')' => Symbol::Close(Bracket::Round),
        ']' => Symbol::Close(Bracket::Square),
        '}' => Symbol::Close(Bracket::Curly),
        ',' => Symbol::Comma,
        ':' => Symbol::Colon,
        '=' => Symbol::Equals,
        _ => return None,
    })
}
