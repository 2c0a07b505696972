//! Reads statements.

use super::parser::Parser;
use super::{
    Block, Bytes, Declaration, Expression, ExpressionKind, LUA54, LUAJIT, LUAU, LocalId, Statement,
    StatementKind, StepKind, Token, TokenKind,
};

impl<'t> Parser<'t> {
    fn is_at_block_end(&self) -> bool {
        matches!(self.peek().text, "" | "end" | "else" | "elseif" | "until")
    }

    /// Their locals stay in scope.
    pub fn statements(&mut self) -> Block {
        let (start, mut statements) = (self.last_end(), Vec::new());
        while !self.is_at_block_end() {
            let (at, start) = (self.at, self.peek().start);
            if let Some(kind) = self.nested(Self::statement).flatten() {
                self.take(";");
                let bytes = self.since(start);
                if let StatementKind::Local(locals, _) = &kind {
                    self.note_declaration(locals, &bytes);
                }
                statements.push(Statement { bytes, kind });
            }
            if self.at == at {
                self.advance();
            }
        }
        Block { bytes: start..self.peek().start, statements }
    }

    pub fn note_declaration(&mut self, locals: &[LocalId], whole: &Bytes) {
        for &local in locals {
            let (Declaration::Statement(bytes) | Declaration::Function(bytes, _) | Declaration::Body(bytes)) =
                &mut self.chunk.locals[local as usize].declaration;
            bytes.clone_from(whole);
        }
    }

    fn block(&mut self) -> Block {
        self.scoped(Self::statements)
    }

    pub fn block_to_end(&mut self, opener: Token<'_>) -> Block {
        let block = self.block();
        self.close("end", opener);
        block
    }

    fn in_loop<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.function.is_in_loop, true);
        let result = self.scoped(read);
        self.function.is_in_loop = outer;
        result
    }

    /// `None` for what does nothing in play.
    fn statement(&mut self) -> Option<StatementKind> {
        self.skip_attributes();
        let start = self.at;
        let first = self.advance();
        let is_before_name = self.peek().kind == TokenKind::Name || self.is_at("function");
        Some(match first.text {
            ";" => return None,
            "if" => self.conditional(first),
            "do" => StatementKind::Do(self.block_to_end(first)),
            "while" => {
                let condition = self.expression();
                self.expect("do");
                StatementKind::While(condition, self.in_loop(|this| this.block_to_end(first)))
            }
            "repeat" => self.in_loop(|this| {
                let body = this.statements();
                this.close("until", first);
                StatementKind::Repeat(body, this.expression())
            }),
            "for" => self.for_loop(first),
            "function" => self.function_statement(first),
            "local" => self.declaration(false),
            "const" if !LUA54 && is_before_name => self.declaration(true),
            "return" => {
                let values = if self.is_at_block_end() || self.is_at(";") { Vec::new() } else { self.list() };
                self.end_block();
                StatementKind::Return(values)
            }
            "break" => self.leave_loop(first),
            "continue" if !LUA54 && (self.is_at_block_end() || self.is_at(";")) => self.leave_loop(first),
            "goto" if LUA54 || (LUAJIT && is_before_name) => {
                let label = self.name();
                self.function.gotos.extend(label);
                StatementKind::Jump
            }
            "::" if !LUAU => {
                let label = self.name();
                self.function.labels.extend(label.map(|label| label.text));
                self.expect("::");
                StatementKind::Label
            }
            "type" | "export" if LUAU && is_before_name && (first.text == "type" || self.take("type")) => {
                self.skip_type_alias();
                return None;
            }
            _ => {
                self.at = start;
                self.call_or_assignment()
            }
        })
    }

    /// After a statement that must be the last of its block.
    fn end_block(&mut self) {
        self.take(";");
        if !self.is_at_block_end() {
            self.fail("'end' expected");
        }
    }

    fn leave_loop(&mut self, keyword: Token<'_>) -> StatementKind {
        if !self.function.is_in_loop {
            self.fail_at(keyword.bytes(), format!("{} outside a loop", keyword.text), None);
        } else if !LUA54 {
            self.end_block();
        }
        StatementKind::Jump
    }

    fn conditional(&mut self, opener: Token<'_>) -> StatementKind {
        let mut branches = Vec::new();
        while branches.is_empty() || self.take("elseif") {
            let condition = self.expression();
            self.expect("then");
            branches.push((Some(condition), self.block()));
        }
        if self.take("else") {
            branches.push((None, self.block()));
        }
        self.close("end", opener);
        StatementKind::If(branches)
    }

    /// Names that are being declared, each with its attribute.
    fn bindings(&mut self) -> Vec<(&'t str, Option<Bytes>)> {
        let mut names = Vec::new();
        while let Some(name) = self.name() {
            self.skip_annotation();
            let start = self.peek().start;
            let attribute = (LUA54 && self.take("<")).then(|| {
                if !self.take("const") && !self.take("close") {
                    self.fail("unknown attribute");
                }
                self.expect(">");
                self.since(start)
            });
            names.push((name.text, attribute));
            if !self.take(",") {
                break;
            }
        }
        names
    }

    fn for_loop(&mut self, opener: Token<'_>) -> StatementKind {
        let names = self.bindings();
        let is_numeric = names.len() == 1 && self.take("=");
        if !is_numeric && !self.take("in") {
            self.fail("'=' or 'in' expected");
        }
        let values = self.list();
        if is_numeric && !(2..=3).contains(&values.len()) {
            self.fail("a start, a limit and at most a step expected");
        }
        self.expect("do");
        self.in_loop(|this| {
            let locals = Vec::from_iter(names.into_iter().map(|(name, _)| this.declare_in_body(name)));
            let body = this.block_to_end(opener);
            this.note_declaration(&locals, &body.bytes);
            if is_numeric {
                StatementKind::NumericFor(locals, values, body)
            } else {
                StatementKind::GenericFor(locals, values, body)
            }
        })
    }

    fn declaration(&mut self, is_constant: bool) -> StatementKind {
        if self.is_at("function") {
            let opener = self.advance();
            let declare = |name: Token<'t>| (name.text, Declaration::Function(0..0, name.bytes().end));
            let local =
                self.name().map(declare).map(|(name, kind)| self.declare(name, kind, is_constant, None));
            return StatementKind::Local(Vec::from_iter(local), vec![self.function(opener, None)]);
        }
        let names = self.bindings();
        let values = if self.take("=") { self.list() } else { Vec::new() };
        let declare =
            |(name, attribute)| self.declare(name, Declaration::Statement(0..0), is_constant, attribute);
        StatementKind::Local(names.into_iter().map(declare).collect(), values)
    }

    fn function_statement(&mut self, opener: Token<'_>) -> StatementKind {
        let (start, mut steps, mut method_name) = (self.peek(), Vec::new(), None);
        let table = self.variable();
        while method_name.is_none() && (self.is_at(".") || self.is_at(":")) {
            let (start, is_method) = (self.last_end(), self.advance().text == ":");
            let name = self.field_name();
            method_name = is_method.then(|| name.bytes.clone());
            steps.push(self.step(start, StepKind::Index(name)));
        }
        let target = self.assignable(table.then(steps), start);
        StatementKind::Function(target, self.function(opener, method_name))
    }

    fn call_or_assignment(&mut self) -> StatementKind {
        let start = self.peek();
        let first = self.suffixed(true);
        if first.is_call() {
            return StatementKind::Call(first);
        }
        let operator = self.peek().start;
        if self.take_update_operator() {
            return StatementKind::Update(
                self.assignable(first, start),
                self.since(operator),
                self.expression(),
            );
        }
        if !self.is_at("=") && !self.is_at(",") {
            self.fail("syntax error");
            return StatementKind::Call(first);
        }
        let mut targets = vec![self.assignable(first, start)];
        while self.take(",") {
            let (start, target) = (self.peek(), self.suffixed(true));
            targets.push(self.assignable(target, start));
        }
        self.expect("=");
        StatementKind::Assign(targets, self.list())
    }

    fn take_update_operator(&mut self) -> bool {
        let (operator, next) = (self.peek(), self.peek_second());
        let can_update = match operator.text {
            "+" | "-" | "*" | "/" | "%" | ".." => !LUA54,
            "//" | "^" => LUAU,
            "&" | "|" | "<<" | ">>" | "~>>" => LUAJIT,
            _ => return LUAJIT && self.take("~="),
        };
        // LuaJIT looks only at the next character, and then skips a whole token.
        let is_equals = next.text == "=" || (LUAJIT && next.text == "==");
        let is_update = can_update && is_equals && next.start == operator.bytes().end;
        self.at += 2 * usize::from(is_update);
        is_update
    }

    fn assignable(&mut self, target: Expression, start: Token<'_>) -> Expression {
        match target.kind {
            ExpressionKind::Local(local) if self.chunk.local(local).is_constant => {
                self.fail_at(
                    start.bytes(),
                    format!("attempt to assign to const variable '{}'", start.text),
                    None,
                );
            }
            ExpressionKind::Local(local) => self.chunk.locals[local as usize].is_assigned = true,
            ExpressionKind::Global => {}
            _ if target.as_field().is_some() => {}
            _ => self.fail("syntax error"),
        }
        target
    }
}
