//! Tokens to nodes. What to do about a token that does not fit is in [`recovery`](super::recovery).

use std::ops::Range;
use std::sync::Arc;

use super::lexer::{Bracket, Lexer, Symbol, Token};
use super::mistake::Mistake;
use super::recovery::{Census, Recovery};
use super::words::word;
use super::{Damage, Kind, Node, Tree};
use crate::diagnostic::{Problems, Quoted};
use crate::limits::{MAX_BRACKETS, MAX_DIAGNOSTICS, MAX_NESTING};
use crate::{SourceText, Value};

pub(super) struct Parser<'a> {
    source: &'a Arc<SourceText>,
    pub text: &'a str,
    lexer: Lexer<'a>,
    pub token: Token,
    pub next: Token,
    /// The end of the last token that was taken.
    pub end: usize,
    /// Outermost first.
    pub open: Vec<Group>,
    /// Counted at the first need.
    pub census: Option<Census>,
    problems: Problems,
    mistakes: usize,
    pub doubts: Vec<Range<usize>>,
    /// No comma has been passed since the last doubtful mistake, so a further one is most likely its echo.
    pub is_recovering: bool,
    has_given_up: bool,
}

/// An open bracket.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub bracket: Bracket,
    pub opened_at: usize,
    pub has_keys: bool,
    /// Where the item that is being read starts.
    pub item_start: usize,
    /// Its items are not of the sort that its bracket holds. That is said once.
    pub is_confused: bool,
}

pub(super) fn parse(source: Arc<SourceText>) -> Tree {
    let mut lexer = Lexer::new(source.text());
    let mut parser = Parser {
        source: &source,
        text: source.text(),
        token: lexer.next_token(),
        next: lexer.next_token(),
        lexer,
        end: 0,
        open: Vec::new(),
        census: None,
        problems: Problems::default(),
        mistakes: 0,
        doubts: Vec::new(),
        is_recovering: false,
        has_given_up: false,
    };
    let root = parser.file();
    let damage = (!parser.doubts.is_empty() || parser.has_given_up).then(|| {
        let is_whole = !parser.has_given_up && !parser.lexer.has_lost_text;
        Damage {
            keys: is_whole.then(|| std::mem::take(&mut parser.census().keys)),
            doubts: parser.doubts.clone(),
        }
    });
    let Parser { lexer: Lexer { comments, .. }, problems, .. } = parser;
    Tree { source, root, comments, damage, problems }
}

impl Parser<'_> {
    fn file(&mut self) -> Node {
        self.report_those_in_token();
        if self.token.symbol == Symbol::End {
            let help = "the smallest graph is `(states: {\"idle\": ()})`";
            self.report(Mistake::new(0..0, "the file holds no graph", help));
        }
        let root = self.value();
        if self.token.symbol != Symbol::End && self.doubts.is_empty() {
            let help = "a file holds one graph; look for a bracket above that closes it too early";
            self.report(Mistake::new(self.token.bytes.clone(), "text after the end of the graph", help));
            self.doubts.push(0..self.text.len());
        }
        if self.has_given_up { Node::new(root.range(), Kind::Broken) } else { root }
    }

    pub fn take(&mut self) -> Node {
        if self.token.symbol == Symbol::End {
            return Node::new(self.end..self.end, Kind::Broken);
        }
        let next = std::mem::replace(&mut self.next, self.lexer.next_token());
        let Token { bytes, kind, .. } = std::mem::replace(&mut self.token, next);
        self.end = bytes.end;
        self.report_those_in_token();
        Node::new(bytes, kind)
    }

    fn report_those_in_token(&mut self) {
        for mistake in std::mem::take(&mut self.token.mistakes) {
            self.report(mistake);
        }
    }

    pub fn report(&mut self, mistake: Mistake) {
        let is_echo = self.is_recovering || self.open.last().is_some_and(|group| group.is_confused);
        if !mistake.is_plain {
            self.is_recovering = true;
            self.doubt_around(&mistake);
        }
        if !is_echo && !self.has_given_up {
            let reported =
                self.problems.error(&self.source.span(mistake.bytes), mistake.message, mistake.help);
            if let Some(at) = mistake.opened_at {
                reported.note(&self.source.span(at..at + 1), "the innermost open bracket is here");
            }
        }
        // Finding the end of a broken string may take a search of the whole file.
        self.mistakes += 1;
        if self.mistakes > 2 * MAX_DIAGNOSTICS {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.has_given_up = true;
        self.token.symbol = Symbol::End;
    }

    /// The token in hand, for a message.
    pub fn found(&self) -> Quoted<'_> {
        Quoted(&self.text[self.token.bytes.clone()])
    }

    pub fn value(&mut self) -> Node {
        let start = self.token.bytes.start;
        match (self.token.symbol, self.next.symbol) {
            (Symbol::Word, Symbol::Open(Bracket::Round)) => {
                let name = self.take();
                let node = self.group(start, Bracket::Round);
                if &self.text[name.range()] == "Some" { self.unwrap_some(node) } else { node }
            }
            (Symbol::Word, _) if &self.text[self.token.bytes.clone()] == "Some" => {
                let name = self.take();
                self.unwrap_some(name)
            }
            (Symbol::Word | Symbol::Literal, _) => self.take(),
            (Symbol::Open(bracket), _) => self.group(start, bracket),
            _ => self.no_value(),
        }
    }

    fn unwrap_some(&mut self, node: Node) -> Node {
        let bytes = node.range();
        match node.kind {
            Kind::Tuple(mut items) if items.len() == 1 => items.remove(0),
            _ => {
                self.report(Mistake::new(
                    bytes.clone(),
                    "`Some` holds one value",
                    "write `Some(x)`, or only `x`",
                ));
                Node::new(bytes, Kind::Broken)
            }
        }
    }

    fn group(&mut self, start: usize, bracket: Bracket) -> Node {
        let opened_at = self.token.bytes.start;
        if self.open.len() == MAX_BRACKETS {
            let help = format!(
                "states nest at most {MAX_NESTING} levels deep, and values at most {}",
                Value::MAX_DEPTH
            );
            self.is_recovering = false;
            let message = format!("brackets nest more than {MAX_BRACKETS} deep");
            self.report(Mistake::new(opened_at..opened_at + 1, message, help));
            self.give_up();
            return self.take();
        }
        self.open.push(Group {
            bracket,
            opened_at,
            has_keys: false,
            item_start: opened_at,
            is_confused: false,
        });
        self.take();
        let starts_field = matches!(self.next.symbol, Symbol::Colon | Symbol::Equals | Symbol::Literal);
        let has_keys =
            bracket == Bracket::Curly || (bracket == Bracket::Round && self.is_at_word() && starts_field);
        self.innermost().has_keys = has_keys;
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        while self.has_item(entries.last()) {
            if has_keys {
                entries.push(self.entry(bracket));
            } else {
                items.push(self.value());
            }
            self.pass_comma();
        }
        self.open.pop();
        items.shrink_to_fit();
        entries.shrink_to_fit();
        let kind = match bracket {
            Bracket::Square => Kind::List(items),
            Bracket::Curly => Kind::Map(entries),
            Bracket::Round if items.is_empty() => Kind::Struct(entries),
            Bracket::Round => Kind::Tuple(items),
        };
        Node::new(start..self.end, kind)
    }

    pub fn innermost(&mut self) -> &mut Group {
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    /// `true` and `None` are literals, and can be the names of fields too.
    pub fn is_at_word(&self) -> bool {
        let text = &self.text[self.token.bytes.clone()];
        self.token.symbol == Symbol::Word || (self.token.symbol == Symbol::Literal && word(text) == text)
    }

    /// Goes to the next item of the innermost group, or past the group's end.
    fn has_item(&mut self, previous: Option<&(Node, Node)>) -> bool {
        loop {
            let group = *self.innermost();
            if self.token.symbol == Symbol::Close(group.bracket) {
                self.take();
                return false;
            }
            match self.before_item(group, previous) {
                Recovery::None => break,
                Recovery::Skipped => {}
                Recovery::Closed => return false,
            }
        }
        self.innermost().item_start = self.token.bytes.start;
        true
    }

    fn entry(&mut self, bracket: Bracket) -> (Node, Node) {
        let key = match bracket {
            Bracket::Curly => self.value(),
            _ => Node { kind: Kind::Word, ..self.take() },
        };
        if self.token.symbol == Symbol::Colon {
            self.take();
        } else if !self.no_colon() {
            return (key, Node::new(self.end..self.end, Kind::Broken));
        }
        (key, self.value())
    }

    pub fn pass_comma(&mut self) {
        match self.token.symbol {
            Symbol::Comma => {
                self.is_recovering = false;
                self.take();
            }
            Symbol::Close(_) | Symbol::End => {}
            _ => self.no_comma(),
        }
    }
}
