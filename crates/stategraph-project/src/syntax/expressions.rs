//! Reads expressions.

use super::parser::Parser;
use super::{
    Call, Expression, ExpressionKind, LUA54, LUAJIT, LUAU, Operator, Reference, Step, StepKind, TokenKind,
};

const UNARY_PRIORITY: u8 = 12;

/// With how tightly it binds its left and its right.
fn binary_operator(symbol: &str) -> Option<(Operator, u8, u8)> {
    Some(match symbol {
        "or" | "||" => (Operator::Or, 1, 1),
        "??" => (Operator::OrIfNil, 1, 1),
        "and" | "&&" => (Operator::And, 2, 2),
        "==" | "~=" | "!=" => (Operator::Equality, 3, 3),
        "<" | ">" | "<=" | ">=" => (Operator::Other, 3, 3),
        "|" if !LUAU => (Operator::Other, 4, 4),
        "~" if !LUAU => (Operator::Other, 5, 5),
        "&" if !LUAU => (Operator::Other, 6, 6),
        "<<" | ">>" | "~>>" => (Operator::Other, 7, 7),
        ".." => (Operator::Concatenate, 9, 8),
        "+" | "-" => (Operator::Other, 10, 10),
        "*" | "/" | "//" | "%" => (Operator::Other, 11, 11),
        "^" => (Operator::Other, 14, 13),
        _ => return None,
    })
}

impl Expression {
    pub(super) fn then(self, mut steps: Vec<Step>) -> Self {
        let Some(last) = steps.last() else { return self };
        let bytes = self.bytes.start..last.bytes.end;
        let kind = match self.kind {
            ExpressionKind::Chain(first, mut earlier) => {
                earlier.append(&mut steps);
                ExpressionKind::Chain(first, earlier)
            }
            _ => ExpressionKind::Chain(Box::new(self), steps),
        };
        Self { bytes, kind }
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Expression {
        self.ternary(true)
    }

    pub fn expression_since(&self, start: usize, kind: ExpressionKind) -> Expression {
        Expression { bytes: self.since(start), kind }
    }

    pub fn step(&self, start: usize, kind: StepKind) -> Step {
        Step { bytes: self.since(start), kind, is_optional: false }
    }

    fn unreadable(&self) -> Expression {
        self.expression_since(self.last_end(), ExpressionKind::Other)
    }

    pub fn list(&mut self) -> Vec<Expression> {
        let mut values = vec![self.expression()];
        while self.take(",") {
            values.push(self.expression());
        }
        values
    }

    /// Between LuaJIT's `?` and `:`, a colon calls no method.
    pub fn ternary(&mut self, allows_methods: bool) -> Expression {
        let first = self.operations(0, allows_methods);
        if !(LUAJIT && self.take("?")) {
            return first;
        }
        let choice = self.nested(|this| {
            let (start, chosen) = (first.bytes.start, this.ternary(false));
            this.expect(":");
            let parts = Box::new([first, chosen, this.expression()]);
            this.expression_since(start, ExpressionKind::Choice(parts))
        });
        choice.unwrap_or_else(|| self.unreadable())
    }

    /// Stops at an operator that binds no tighter than `priority`.
    fn operations(&mut self, priority: u8, allows_methods: bool) -> Expression {
        let read = |this: &mut Self| {
            let (first, mut steps) = (this.operand(allows_methods), Vec::new());
            while let Some((operator, _, right)) =
                binary_operator(this.peek().text).filter(|it| it.1 > priority)
            {
                let start = this.last_end();
                this.advance();
                let right = this.operations(right, allows_methods);
                steps.push(this.step(start, StepKind::Binary(operator, right)));
            }
            first.then(steps)
        };
        self.nested(read).unwrap_or_else(|| self.unreadable())
    }

    fn operand(&mut self, allows_methods: bool) -> Expression {
        let start = self.peek().start;
        let operator = match self.peek().text {
            "not" => Operator::Not,
            "!" if LUAJIT => Operator::Not,
            "-" | "#" => Operator::Other,
            "~" if !LUAU => Operator::Other,
            _ => {
                let value = self.value(allows_methods);
                if !(LUAU && self.take("::")) {
                    return value;
                }
                self.skip_type();
                return self.expression_since(start, ExpressionKind::Parenthesized(Box::new(value)));
            }
        };
        self.advance();
        let operand = self.operations(UNARY_PRIORITY, allows_methods);
        self.expression_since(start, ExpressionKind::Unary(operator, Box::new(operand)))
    }

    fn value(&mut self, allows_methods: bool) -> Expression {
        let start = self.peek().start;
        self.skip_attributes();
        let (at, token) = (self.at, self.peek());
        if LUAJIT
            && (matches!(token.text, "|" | "||")
                || (token.kind == TokenKind::Name && self.peek_second().text == "->"))
        {
            return self.short_function(allows_methods);
        }
        let kind = match (self.advance().kind, token.text) {
            (_, "nil") => ExpressionKind::Nil,
            (_, "false") => ExpressionKind::False,
            (_, "...") if !self.function.has_varargs => {
                self.fail_at(token.bytes(), "cannot use '...' outside a vararg function".to_owned(), None);
                ExpressionKind::Other
            }
            (TokenKind::Number, _) | (_, "true" | "...") => ExpressionKind::Other,
            (TokenKind::String, _) => ExpressionKind::String(token.contents()),
            (TokenKind::Interpolation, piece) if piece.starts_with('`') => self.interpolated(piece),
            (_, "function") => self.function(token, None).kind,
            (_, "if") if LUAU => self.choice(),
            (_, text) => {
                self.at = at;
                return if text == "{" { self.table() } else { self.suffixed(allows_methods) };
            }
        };
        self.expression_since(start, kind)
    }

    fn interpolated(&mut self, first_piece: &str) -> ExpressionKind {
        let (mut values, mut is_open) = (Vec::new(), first_piece.ends_with('{'));
        while is_open {
            values.push(self.expression());
            if self.peek().kind != TokenKind::Interpolation || !self.peek().text.starts_with('}') {
                self.fail("'}' expected");
                break;
            }
            is_open = self.advance().text.ends_with('{');
        }
        ExpressionKind::Interpolated(values)
    }

    /// Luau's `if` expression, after the keyword.
    fn choice(&mut self) -> ExpressionKind {
        let condition = self.expression();
        self.expect("then");
        let (chosen, start) = (self.expression(), self.peek().start);
        let otherwise = if self.take("elseif") {
            let kind = self.nested(Self::choice).unwrap_or(ExpressionKind::Other);
            self.expression_since(start, kind)
        } else {
            self.expect("else");
            self.expression()
        };
        ExpressionKind::Choice(Box::new([condition, chosen, otherwise]))
    }

    fn table(&mut self) -> Expression {
        let (opener, mut fields) = (self.advance(), Vec::new());
        while !self.is_at("}") {
            let is_named = self.peek().kind == TokenKind::Name && self.peek_second().text == "=";
            let key =
                if is_named { Some(self.field_name()) } else { self.is_at("[").then(|| self.enclosed("]")) };
            if key.is_some() {
                self.expect("=");
            }
            fields.push((key, self.expression()));
            if !self.take(",") && !self.take(";") {
                break;
            }
        }
        self.close("}", opener);
        self.expression_since(opener.start, ExpressionKind::Table(fields))
    }

    fn enclosed(&mut self, closer: &str) -> Expression {
        let (opener, inner) = (self.advance(), self.expression());
        self.close(closer, opener);
        inner
    }

    pub fn variable(&mut self) -> Expression {
        let Some(name) = self.name() else { return self.unreadable() };
        let local = self.local(name.text);
        if let Some(local) = local {
            self.chunk.references.push(Reference { start: name.start, local });
            let local = &mut self.chunk.locals[local as usize];
            local.is_captured |= local.function != self.function.id;
        }
        self.expression_since(name.start, local.map_or(ExpressionKind::Global, ExpressionKind::Local))
    }

    pub fn field_name(&mut self) -> Expression {
        let Some(name) = self.name() else { return self.unreadable() };
        self.expression_since(name.start, ExpressionKind::String(name.bytes()))
    }

    /// A name or parentheses, with the indexes and calls that follow.
    pub fn suffixed(&mut self, allows_methods: bool) -> Expression {
        let first = match self.peek() {
            token if token.kind == TokenKind::Name => self.variable(),
            token if token.text == "(" => {
                let inner = self.enclosed(")");
                self.expression_since(token.start, ExpressionKind::Parenthesized(Box::new(inner)))
            }
            _ => {
                self.fail("unexpected symbol");
                return self.unreadable();
            }
        };
        let mut steps = Vec::new();
        loop {
            let start = self.last_end();
            self.skip_type_arguments();
            let (mut is_optional, colon) = (self.take("?."), self.peek().start);
            let kind = if self.is_at("[") {
                StepKind::Index(self.enclosed("]"))
            } else if allows_methods && self.take(":") {
                let Some(name) = self.name() else { continue };
                self.skip_type_arguments();
                is_optional |= self.take("?.");
                let (parenthesis, arguments) = self
                    .arguments()
                    .ok_or_else(|| self.fail("function arguments expected"))
                    .unwrap_or_default();
                StepKind::Call(Call { method: Some((colon, name.bytes())), parenthesis, arguments })
            } else if let Some((parenthesis, arguments)) = self.arguments() {
                StepKind::Call(Call { method: None, parenthesis, arguments })
            } else if is_optional || self.take(".") {
                StepKind::Index(self.field_name())
            } else {
                return first.then(steps);
            };
            steps.push(Step { is_optional, ..self.step(start, kind) });
        }
    }

    /// With the place of their opening parenthesis.
    fn arguments(&mut self) -> Option<(Option<usize>, Vec<Expression>)> {
        let opener = self.peek();
        match opener.text {
            _ if opener.kind == TokenKind::String => {
                let kind = ExpressionKind::String(self.advance().contents());
                Some((None, vec![self.expression_since(opener.start, kind)]))
            }
            "{" => Some((None, vec![self.table()])),
            "(" => {
                if !LUA54 && self.is_on_new_line() {
                    self.fail("ambiguous syntax (a call, or a new statement)");
                }
                self.advance();
                let arguments = if self.is_at(")") { Vec::new() } else { self.list() };
                self.close(")", opener);
                Some((Some(opener.start), arguments))
            }
            _ => None,
        }
    }
}
