//! Says what is wrong with a token that does not fit, and finds the way back into the file.
//!
//! A bracket that is missing or extra shows only later, and often looks like the other. Counting the whole
//! file's brackets tells which it is.

use rustc_hash::FxHashSet;

use super::lexer::{Bracket, Lexer, Symbol};
use super::mistake::Mistake;
use super::parser::{Group, Parser};
use super::{Kind, Node};
use crate::limits::MAX_DIAGNOSTICS;

/// What a pass over the whole file shows.
#[derive(Default)]
pub(super) struct Census {
    /// By [`Bracket`]: how many more are opened than closed, less those that have been accounted for.
    unclosed: [isize; 3],
    pub keys: FxHashSet<Box<str>>,
}

impl Census {
    fn of(text: &str) -> Self {
        let (mut census, mut lexer) = (Self::default(), Lexer::new(text));
        let (mut token, mut mistakes) = (lexer.next_token(), 0);
        while token.symbol != Symbol::End && mistakes <= 2 * MAX_DIAGNOSTICS {
            let next = lexer.next_token();
            let may_be_key = !matches!(next.symbol, Symbol::Close(_) | Symbol::Comma);
            match (token.symbol, &token.kind) {
                (Symbol::Open(bracket), _) => census.unclosed[bracket as usize] += 1,
                (Symbol::Close(bracket), _) => census.unclosed[bracket as usize] -= 1,
                (_, Kind::Literal(key)) if may_be_key => census.keys.extend(key.as_str().map(Box::from)),
                (Symbol::Word | Symbol::Literal, Kind::Word | Kind::Broken) => {
                    census.keys.insert(text[token.bytes].trim_matches(['"', '\'']).into());
                }
                _ => {}
            }
            mistakes += next.mistakes.len();
            token = next;
        }
        census
    }
}

pub(super) enum Recovery {
    /// An item starts here.
    None,
    Skipped,
    /// The innermost group is taken to end here.
    Closed,
}

impl Parser<'_> {
    pub fn census(&mut self) -> &mut Census {
        self.census.get_or_insert_with(|| Census::of(self.text))
    }

    /// Accounts for a missing closer, if the file lacks one.
    fn supply_closer(&mut self, bracket: Bracket) -> bool {
        let unclosed = &mut self.census().unclosed[bracket as usize];
        let lacks_one = *unclosed > 0;
        *unclosed -= isize::from(lacks_one);
        lacks_one
    }

    /// Accounts for an extra closer, if the file has one.
    fn discard_closer(&mut self, bracket: Bracket) -> bool {
        let unclosed = &mut self.census().unclosed[bracket as usize];
        let has_extra = *unclosed < 0;
        *unclosed += isize::from(has_extra);
        has_extra
    }

    /// Marks what a mistake may have caused to be misread.
    pub fn doubt_around(&mut self, mistake: &Mistake) {
        let end = self.token.bytes.end;
        let Some(group) = self.open.last() else { return self.doubts.push(mistake.bytes.clone()) };
        let is_of_brackets = mistake.opened_at.is_some() || group.is_confused;
        let start = if is_of_brackets && self.token.symbol != Symbol::End {
            group.opened_at
        } else {
            group.item_start
        };
        // What a group lacks is reported at its bracket.
        self.doubts.extend([group.opened_at..group.opened_at + 1, start..end]);
    }

    /// Deals with anything but an item, or the group's own closer.
    pub fn before_item(&mut self, group: Group, previous: Option<&(Node, Node)>) -> Recovery {
        let (here, closer) = (self.token.bytes.clone(), group.bracket.closer());
        let is_key =
            matches!(self.token.symbol, Symbol::Word | Symbol::Literal) && self.next.symbol == Symbol::Colon;
        let is_struct = group.has_keys && group.bracket == Bracket::Round;
        let unclosed = || {
            Mistake::new(
                here.clone(),
                format!("a `{closer}` is missing before this"),
                "close the bracket above",
            )
        };
        let symbol = self.token.symbol;
        let mistake = match symbol {
            Symbol::End => return self.early_end(group),
            Symbol::Close(other) => return self.wrong_closer(group, other),
            Symbol::Literal
                if is_struct && matches!(self.token.kind, Kind::Literal(ref it) if it.as_str().is_some()) =>
            {
                let help = "a field's name has no quotes; if this is the next state, a `)` is missing above";
                Mistake::new(here.start..here.start + 1, "expected a field's name, found a string", help)
            }
            Symbol::Open(_) if is_struct && self.census().unclosed[Bracket::Round as usize] > 0 => unclosed(),
            _ if is_struct && !self.is_at_word() => {
                self.report(Mistake::not_ron(here, &ron::Error::ExpectedIdentifier));
                self.innermost().is_confused |= matches!(self.token.symbol, Symbol::Open(_));
                return self.skip_item();
            }
            _ if is_key && !group.has_keys => unexpected_colon(group, self.next.bytes.start),
            // A field after quoted keys.
            Symbol::Word
                if is_key
                    && previous.is_some_and(|(key, _)| key.as_str().is_some())
                    && self.census().unclosed[Bracket::Curly as usize] > 0 =>
            {
                unclosed()
            }
            _ => return Recovery::None,
        };
        self.report(mistake.in_bracket(group.opened_at));
        if self.open.len() > 1 && self.supply_closer(group.bracket) {
            return Recovery::Closed;
        }
        self.innermost().is_confused = true;
        self.skip_item()
    }

    /// Always takes a token.
    fn skip_item(&mut self) -> Recovery {
        let start = self.token.bytes.start;
        while !matches!(self.token.symbol, Symbol::Comma | Symbol::Close(_) | Symbol::End) {
            match self.token.symbol {
                Symbol::Open(_) => drop(self.value()),
                _ => drop(self.take()),
            }
        }
        self.doubts.push(start..self.end.max(start));
        self.pass_comma();
        Recovery::Skipped
    }

    fn early_end(&mut self, group: Group) -> Recovery {
        // After another mistake, it is more likely that the guess about that one was wrong.
        self.is_recovering |= !self.doubts.is_empty();
        let help = format!("a `{}` is missing", group.bracket.closer());
        let end = self.end - usize::from(self.text[..self.end].ends_with(','));
        self.report(Mistake::new(end..end, "the file ends too early", help).in_bracket(group.opened_at));
        Recovery::Closed
    }

    fn wrong_closer(&mut self, group: Group, found: Bracket) -> Recovery {
        let message = format!("expected `{}`, found {}", group.bracket.closer(), self.found());
        let help = "a bracket is missing here, or there is one too many";
        self.report(Mistake::new(self.token.bytes.clone(), message, help).in_bracket(group.opened_at));
        let is_extra = self.discard_closer(found) || self.open.iter().all(|outer| outer.bracket != found);
        let is_unclosed = self.supply_closer(group.bracket);
        if is_extra {
            self.take();
        }
        if is_unclosed || !is_extra {
            return Recovery::Closed;
        }
        self.pass_comma();
        Recovery::Skipped
    }

    /// Gives a broken node, and leaves what may end the item.
    pub fn no_value(&mut self) -> Node {
        let Some(first) =
            self.text[self.token.bytes.clone()].chars().next().filter(|_| self.token.symbol != Symbol::End)
        else {
            return self.take();
        };
        self.report(Mistake::not_ron(self.token.bytes.clone(), &ron::Error::UnexpectedChar(first)));
        match self.token.symbol {
            Symbol::Comma | Symbol::Close(_) => Node::new(self.end..self.token.bytes.start, Kind::Broken),
            _ => self.take(),
        }
    }

    /// Whether a value follows all the same.
    pub fn no_colon(&mut self) -> bool {
        let (here, symbol) = (self.token.bytes.clone(), self.token.symbol);
        let help = match symbol {
            Symbol::End => return false,
            Symbol::Equals => "RON puts `:` between a name and its value",
            _ => "put `:` between a name and its value",
        };
        self.report(Mistake::new(here, format!("expected `:`, found {}", self.found()), help));
        if matches!(symbol, Symbol::Equals | Symbol::Stray) {
            self.take();
        }
        let starts_next_entry = self.next.symbol == Symbol::Colon;
        matches!(self.token.symbol, Symbol::Open(_) | Symbol::Word | Symbol::Literal) && !starts_next_entry
    }

    pub fn no_comma(&mut self) {
        let (group, here) = (*self.innermost(), self.token.bytes.clone());
        let is_apart = here.start > self.end || !self.text[here.start..].starts_with(char::is_alphanumeric);
        match self.token.symbol {
            Symbol::Open(_) | Symbol::Word | Symbol::Literal if is_apart => {
                return self
                    .report(Mistake::new(self.end..self.end, "a comma is missing", "add `,` here").plain());
            }
            Symbol::Colon => {
                self.report(unexpected_colon(group, here.start).in_bracket(group.opened_at));
                self.innermost().is_confused = true;
            }
            Symbol::Equals => drop(self.no_colon()),
            _ => {
                let message = format!("expected `,` or `{}`, found {}", group.bracket.closer(), self.found());
                let help =
                    "items are set apart by commas; numbers have no units, and text goes in double quotes";
                self.report(Mistake::new(here, message, help));
            }
        }
        let stands_for_comma =
            self.token.symbol == Symbol::Stray && self.text[self.token.bytes.clone()] == *";";
        if stands_for_comma {
            self.take();
            self.is_recovering = false;
        } else {
            self.skip_item();
        }
    }
}

fn unexpected_colon(group: Group, at: usize) -> Mistake {
    let help = match group.bracket {
        Bracket::Square => {
            "a rule or timer goes in `( )`, and named states go in `{ }`; or a `]` is missing above"
        }
        _ => "fields have bare names in `( )`, and quoted names go in `{ }`",
    };
    Mistake::new(at..at + 1, "unexpected `:`", help)
}
