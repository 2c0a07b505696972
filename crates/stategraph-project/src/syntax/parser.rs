//! The parser's state: its place among the tokens, the locals in scope, and the first mistake.

use rustc_hash::FxHashMap;
use stategraph_graph::{Name, lookalike_punctuation};

use super::functions::returning;
use super::{
    Block, Bytes, Chunk, Declaration, Function, FunctionId, LUA54, LUAJIT, LUAU, Local, LocalId, Token,
    TokenKind, tokens,
};

/// The backend refuses to nest deeper.
const MAX_DEPTH: usize = if LUAU { 1000 } else { 200 };

/// The habits of other languages, each with what Lua writes.
const SLIPS: [(&str, &str); 9] = [
    ("!=", "~="),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("+=", "x = x + y"),
    ("-=", "x = x - y"),
    ("*=", "x = x * y"),
    ("/=", "x = x / y"),
    ("=", "=="),
];

/// The first mistake in a text.
#[derive(Debug)]
pub struct SyntaxError {
    /// Where it shows.
    pub bytes: Bytes,
    /// In the words of Lua 5.4, where it has any.
    pub message: String,
    /// How to mend it, if that is known.
    pub help: Option<String>,
    /// A curly quote or the like, which LuaJIT would take for part of a name.
    pub is_lookalike: bool,
}

/// Reads statements.
pub fn parse(text: &str) -> (Chunk, Option<SyntaxError>) {
    let mut parser = Parser::new(text, true);
    let mut block = parser.statements();
    while parser.peek().kind != TokenKind::End {
        parser.fail("<eof> expected");
        parser.advance();
        block.statements.extend(parser.statements().statements);
    }
    parser.finish(block)
}

/// Reads one expression, as a chunk that returns it.
pub fn parse_expression(text: &str) -> (Chunk, Option<SyntaxError>) {
    let mut parser = Parser::new(text, false);
    let value = parser.expression();
    if parser.peek().kind != TokenKind::End {
        parser.fail("unexpected text");
    }
    parser.finish(returning(value))
}

pub(super) struct Parser<'t> {
    pub text: &'t str,
    tokens: Vec<Token<'t>>,
    pub at: usize,
    error: Option<SyntaxError>,
    pub chunk: Chunk,
    /// For each name, the locals that are in scope, innermost last.
    visible: FxHashMap<&'t str, Vec<LocalId>>,
    /// Their names, in the order in which they came into scope.
    declared: Vec<&'t str>,
    pub function: FunctionState<'t>,
    depth: usize,
}

/// What is allowed in the function that is being read.
#[derive(Default)]
pub(super) struct FunctionState<'t> {
    pub id: FunctionId,
    pub depth: u32,
    pub has_varargs: bool,
    pub is_in_loop: bool,
    pub labels: Vec<&'t str>,
    pub gotos: Vec<Token<'t>>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, has_varargs: bool) -> Self {
        let (error, visible, declared) = Default::default();
        let chunk = Chunk { functions: vec![Function::default()], ..Chunk::default() };
        let function = FunctionState { has_varargs, ..FunctionState::default() };
        Self { text, tokens: tokens(text), at: 0, error, chunk, visible, declared, function, depth: 0 }
    }

    fn finish(mut self, body: Block) -> (Chunk, Option<SyntaxError>) {
        self.leave_function(FunctionState::default());
        // Lua's own message would not name such a character.
        let lookalike = self.tokens.iter().filter(|token| token.kind == TokenKind::Name).find_map(|token| {
            let (offset, help) = lookalike_punctuation(token.text).filter(|_| !token.text.is_ascii())?;
            let bytes = token.start + offset..token.start + token.text.ceil_char_boundary(offset + 1);
            let message = format!("`{}` is not part of Lua", &self.text[bytes.clone()]);
            Some(SyntaxError { bytes, message, help: Some(help), is_lookalike: true })
        });
        self.chunk.functions[0] =
            Function { bytes: 0..self.text.len(), has_varargs: true, body, ..Function::default() };
        (self.chunk, lookalike.or(self.error))
    }

    pub fn peek(&self) -> Token<'t> {
        self.tokens[self.at]
    }

    pub fn peek_second(&self) -> Token<'t> {
        self.tokens[(self.at + 1).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token<'t> {
        let token = self.peek();
        self.at += usize::from(token.kind != TokenKind::End);
        token
    }

    /// Where the last token that was read ends.
    pub fn last_end(&self) -> usize {
        self.at.checked_sub(1).map_or(0, |last| self.tokens[last].bytes().end)
    }

    pub fn since(&self, start: usize) -> Bytes {
        start..self.last_end().max(start)
    }

    pub fn is_at(&self, symbol: &str) -> bool {
        self.peek().text == symbol
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let is_there = self.is_at(symbol);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, symbol: &str) {
        if !self.take(symbol) {
            self.fail(&format!("'{symbol}' expected"));
        }
    }

    pub fn close(&mut self, symbol: &str, opener: Token<'_>) {
        if !self.take(symbol) && self.error.is_none() {
            let line = self.text[..opener.start].matches('\n').count() + 1;
            let is_far = self.text[opener.start..self.peek().start].contains('\n');
            let closes =
                if is_far { format!(" (to close '{}' at line {line})", opener.text) } else { String::new() };
            self.fail(&format!("'{symbol}' expected{closes}"));
        }
    }

    pub fn name(&mut self) -> Option<Token<'t>> {
        let token = self.peek();
        if token.kind != TokenKind::Name {
            self.fail("<name> expected");
            return None;
        }
        if !LUAJIT && !token.text.is_ascii() {
            let help = r#"Lua's own names are ASCII; put any other in quotes, as in `self["größe"]`"#;
            self.fail_at(token.bytes(), format!("`{}` is not a name", token.text), Some(help.to_owned()));
        }
        Some(self.advance())
    }

    /// Whether a line ends between the last token and the next.
    pub fn is_on_new_line(&self) -> bool {
        self.text[self.last_end()..self.peek().start].contains('\n')
    }

    /// Blames the next token.
    pub fn fail(&mut self, problem: &str) {
        if self.error.is_some() {
            return;
        }
        let token = self.peek();
        let near = token.text.lines().next().map(|line| &line[..line.floor_char_boundary(40)]);
        let message = match (token.kind, near) {
            (_, None) => format!("{problem} near <eof>"),
            (TokenKind::Invalid(problem), Some(near)) => format!("{problem} near '{near}'"),
            (TokenKind::UnfinishedString, Some(near)) => format!("unfinished string near '{near}'"),
            (_, Some(near)) => format!("{problem} near '{near}'"),
        };
        // Lua 5.4 takes the first half of `&&` and `||` for an operator.
        let start = token.start - usize::from(LUA54 && self.text[..token.start].ends_with(['&', '|']));
        let slip = SLIPS.iter().find(|(wrong, _)| self.text[start..].starts_with(wrong));
        let slip = slip.filter(|(wrong, _)| {
            *wrong != "="
                || (token.text == "=" && (problem.starts_with('\'') || problem == "unexpected text"))
        });
        let help = slip.map(|(wrong, right)| format!("Lua writes `{wrong}` as `{right}`"));
        let last = self.tokens[self.at.saturating_sub(1)];
        let bytes = near.map_or(last.bytes(), |near| token.start..token.start + near.len());
        self.fail_at(bytes, message, help);
    }

    pub fn fail_at(&mut self, bytes: Bytes, message: String, help: Option<String>) {
        self.error.get_or_insert(SyntaxError { bytes, message, help, is_lookalike: false });
    }

    /// Reads something that can hold its own kind. Past the limit it skips a token, and gives `None`.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.fail("too many levels of nesting");
            self.advance();
            return None;
        }
        self.depth += 1;
        let result = crate::with_stack(|| read(self));
        self.depth -= 1;
        Some(result)
    }

    pub fn declare_in_body(&mut self, name: &'t str) -> LocalId {
        self.declare(name, Declaration::Body(0..0), false, None)
    }

    /// The declaration's bytes are filled in once its end is known.
    pub fn declare(
        &mut self,
        name: &'t str,
        declaration: Declaration,
        is_constant: bool,
        attribute: Option<Bytes>,
    ) -> LocalId {
        let id = self.chunk.locals.len() as LocalId;
        self.chunk.locals.push(Local {
            name: Name::new(name),
            function: self.function.id,
            declaration,
            is_constant: is_constant || attribute.is_some(),
            attribute,
            is_assigned: false,
            is_captured: false,
            is_in_loop: self.function.is_in_loop,
        });
        self.visible.entry(name).or_default().push(id);
        self.declared.push(name);
        id
    }

    pub fn local(&self, name: &str) -> Option<LocalId> {
        self.visible.get(name)?.last().copied()
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.declared.len();
        let result = read(self);
        for name in self.declared.drain(outer..) {
            self.visible.get_mut(name).and_then(Vec::pop);
        }
        result
    }

    pub fn leave_function(&mut self, outer: FunctionState<'t>) {
        let FunctionState { mut labels, gotos, .. } = std::mem::replace(&mut self.function, outer);
        labels.sort_unstable();
        if let Some(label) = gotos.iter().find(|label| labels.binary_search(&label.text).is_err()) {
            self.fail_at(label.bytes(), format!("no visible label '{}' for goto", label.text), None);
        }
    }
}
