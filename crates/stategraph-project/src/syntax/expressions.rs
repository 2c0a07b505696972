//! Reads expressions.

use super::parser::Parser;
use super::{Expression, LUA54, LUAJIT, LUAU, Operator, Step, TokenKind};

const UNARY_PRIORITY: u8 = 12;

/// With how tightly it binds its left and its right.
fn binary_operator(symbol: &str) -> Option<(Operator, u8, u8)> {
    Some(match symbol {
        "or" | "||" | "??" => (Operator::Or, 1, 1),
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
        match self {
            _ if steps.is_empty() => self,
            Self::Chain(first, mut earlier) => {
                earlier.append(&mut steps);
                Self::Chain(first, earlier)
            }
            _ => Self::Chain(Box::new(self), steps),
        }
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Expression {
        self.ternary(true)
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
            let chosen = this.ternary(false);
            this.expect(":");
            Expression::Choice(Box::new([first, chosen, this.expression()]))
        });
        choice.unwrap_or(Expression::Other)
    }

    /// Stops at an operator that binds no tighter than `priority`.
    fn operations(&mut self, priority: u8, allows_methods: bool) -> Expression {
        let read = |this: &mut Self| {
            let (first, mut steps) = (this.operand(allows_methods), Vec::new());
            while let Some((operator, _, right)) =
                binary_operator(this.peek().text).filter(|it| it.1 > priority)
            {
                this.advance();
                steps.push(Step::Binary(operator, this.operations(right, allows_methods)));
            }
            first.then(steps)
        };
        self.nested(read).unwrap_or(Expression::Other)
    }

    fn operand(&mut self, allows_methods: bool) -> Expression {
        let operator = match self.peek().text {
            "not" => Operator::Not,
            "!" if LUAJIT => Operator::Not,
            "-" | "#" => Operator::Other,
            "~" if !LUAU => Operator::Other,
            _ => {
                let value = self.value(allows_methods);
                if LUAU && self.take("::") {
                    self.skip_type();
                }
                return value;
            }
        };
        self.advance();
        Expression::Unary(operator, Box::new(self.operations(UNARY_PRIORITY, allows_methods)))
    }

    fn value(&mut self, allows_methods: bool) -> Expression {
        self.skip_attributes();
        let token = self.peek();
        if LUAJIT
            && (matches!(token.text, "|" | "||")
                || (token.kind == TokenKind::Name && self.peek_second().text == "->"))
        {
            return self.short_function(allows_methods);
        }
        let start = self.at;
        match (self.advance().kind, token.text) {
            (_, "nil") => Expression::Nil,
            (_, "false") => Expression::False,
            (_, "...") if !self.function.has_varargs => {
                self.fail_at(token.bytes(), "cannot use '...' outside a vararg function".to_owned(), None);
                Expression::Other
            }
            (TokenKind::Number, _) | (_, "true" | "...") => Expression::Other,
            (TokenKind::String, _) => Expression::String(token.contents()),
            (TokenKind::Interpolation, piece) if piece.starts_with('`') => self.interpolated(piece),
            (_, "function") => self.function(token, None),
            (_, "if") if LUAU => self.choice(),
            (_, text) => {
                self.at = start;
                if text == "{" { self.table() } else { self.suffixed(allows_methods) }
            }
        }
    }

    fn interpolated(&mut self, first_piece: &str) -> Expression {
        let (mut values, mut is_open) = (Vec::new(), first_piece.ends_with('{'));
        while is_open {
            values.push(self.expression());
            if self.peek().kind != TokenKind::Interpolation || !self.peek().text.starts_with('}') {
                self.fail("'}' expected");
                break;
            }
            is_open = self.advance().text.ends_with('{');
        }
        Expression::Interpolated(values)
    }

    /// Luau's `if` expression, after the keyword.
    fn choice(&mut self) -> Expression {
        let condition = self.expression();
        self.expect("then");
        let chosen = self.expression();
        let otherwise = if self.take("elseif") {
            self.nested(Self::choice).unwrap_or(Expression::Other)
        } else {
            self.expect("else");
            self.expression()
        };
        Expression::Choice(Box::new([condition, chosen, otherwise]))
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
        Expression::Table(fields)
    }

    fn enclosed(&mut self, closer: &str) -> Expression {
        let (opener, inner) = (self.advance(), self.expression());
        self.close(closer, opener);
        inner
    }

    pub fn variable(&mut self) -> Expression {
        let Some(name) = self.name() else { return Expression::Other };
        self.local(name.text).map_or(Expression::Global(name.bytes()), Expression::Local)
    }

    pub fn field_name(&mut self) -> Expression {
        self.name().map_or(Expression::Other, |name| Expression::String(name.bytes()))
    }

    /// A name or parentheses, with the indexes and calls that follow.
    pub fn suffixed(&mut self, allows_methods: bool) -> Expression {
        let first = match self.peek() {
            token if token.kind == TokenKind::Name => self.variable(),
            token if token.text == "(" => Expression::Parenthesized(Box::new(self.enclosed(")"))),
            _ => {
                self.fail("unexpected symbol");
                return Expression::Other;
            }
        };
        let mut steps = Vec::new();
        loop {
            self.skip_type_arguments();
            let is_optional = self.take("?.");
            steps.push(if self.is_at("[") {
                Step::Index(self.enclosed("]"))
            } else if allows_methods && self.take(":") {
                let Some(name) = self.name() else { continue };
                self.skip_type_arguments();
                self.take("?.");
                let arguments = self.arguments().ok_or_else(|| self.fail("function arguments expected"));
                Step::CallMethod(name.bytes(), arguments.unwrap_or_default())
            } else if let Some(arguments) = self.arguments() {
                Step::Call(arguments)
            } else if is_optional || self.take(".") {
                Step::Index(self.field_name())
            } else {
                return first.then(steps);
            });
        }
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let opener = self.peek();
        match opener.text {
            _ if opener.kind == TokenKind::String => {
                Some(vec![Expression::String(self.advance().contents())])
            }
            "{" => Some(vec![self.table()]),
            "(" => {
                if !LUA54 && self.is_on_new_line() {
                    self.fail("ambiguous syntax (a call, or a new statement)");
                }
                self.advance();
                let arguments = if self.is_at(")") { Vec::new() } else { self.list() };
                self.close(")", opener);
                Some(arguments)
            }
            _ => None,
        }
    }
}
