//! Reads statements and functions.

use super::parser::{FunctionState, Parser};
use super::{
    Block, Bytes, Expression, Function, LUA54, LUAJIT, LUAU, LocalId, Statement, Step, Token, TokenKind,
};

impl<'t> Parser<'t> {
    fn is_at_block_end(&self) -> bool {
        matches!(self.peek().text, "" | "end" | "else" | "elseif" | "until")
    }

    /// Their locals stay in scope.
    pub fn statements(&mut self) -> Block {
        let mut block = Vec::new();
        while !self.is_at_block_end() {
            let start = self.at;
            self.nested(|this| this.statement(&mut block));
            if self.at == start {
                self.advance();
            }
        }
        block
    }

    fn block(&mut self) -> Block {
        self.scoped(Self::statements)
    }

    fn block_to_end(&mut self, opener: Token<'_>) -> Block {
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

    fn statement(&mut self, block: &mut Block) {
        self.skip_attributes();
        let start = self.at;
        let first = self.advance();
        let is_before_name = self.peek().kind == TokenKind::Name || self.is_at("function");
        let statement = match first.text {
            ";" => return,
            "if" => self.conditional(first),
            "do" => Statement::Do(self.block_to_end(first)),
            "while" => {
                let condition = self.expression();
                self.expect("do");
                Statement::While(condition, self.in_loop(|this| this.block_to_end(first)))
            }
            "repeat" => self.in_loop(|this| {
                let body = this.statements();
                this.close("until", first);
                Statement::Repeat(body, this.expression())
            }),
            "for" => self.for_loop(first),
            "function" => self.function_statement(first),
            "local" => self.declaration(false),
            "const" if !LUA54 && is_before_name => self.declaration(true),
            "return" => {
                let values = if self.is_at_block_end() || self.is_at(";") { Vec::new() } else { self.list() };
                self.end_block();
                Statement::Return(values)
            }
            "break" => return self.leave_loop(first),
            "continue" if !LUA54 && (self.is_at_block_end() || self.is_at(";")) => {
                return self.leave_loop(first);
            }
            "goto" if LUA54 || (LUAJIT && is_before_name) => {
                let label = self.name();
                return self.function.gotos.extend(label);
            }
            "::" if !LUAU => {
                let label = self.name();
                self.function.labels.extend(label.map(|label| label.text));
                return self.expect("::");
            }
            "type" if LUAU && is_before_name => return self.skip_type_alias(),
            "export" if LUAU && self.take("type") => return self.skip_type_alias(),
            _ => {
                self.at = start;
                self.call_or_assignment()
            }
        };
        block.push(statement);
    }

    /// After a statement that must be the last of its block.
    fn end_block(&mut self) {
        self.take(";");
        if !self.is_at_block_end() {
            self.fail("'end' expected");
        }
    }

    fn leave_loop(&mut self, keyword: Token<'_>) {
        if !self.function.is_in_loop {
            self.fail_at(keyword.bytes(), format!("{} outside a loop", keyword.text), None);
        } else if !LUA54 {
            self.end_block();
        }
    }

    fn conditional(&mut self, opener: Token<'_>) -> Statement {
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
        Statement::If(branches)
    }

    /// Names that are being declared, each with whether it has one of Lua 5.4's attributes.
    fn bindings(&mut self) -> Vec<(&'t str, bool)> {
        let mut names = Vec::new();
        while let Some(name) = self.name() {
            self.skip_annotation();
            let has_attribute = LUA54 && self.take("<");
            if has_attribute {
                if !self.take("const") && !self.take("close") {
                    self.fail("unknown attribute");
                }
                self.expect(">");
            }
            names.push((name.text, has_attribute));
            if !self.take(",") {
                break;
            }
        }
        names
    }

    fn for_loop(&mut self, opener: Token<'_>) -> Statement {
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
            names.into_iter().for_each(|(name, _)| _ = this.declare(name, false));
            Statement::For(values, this.block_to_end(opener))
        })
    }

    fn declaration(&mut self, is_constant: bool) -> Statement {
        if self.is_at("function") {
            let opener = self.advance();
            let local = self.name().map(|name| self.declare(name.text, is_constant));
            return Statement::Local(Vec::from_iter(local), vec![self.function(opener, None)]);
        }
        let names = self.bindings();
        let values = if self.take("=") { self.list() } else { Vec::new() };
        let declare = |(name, has_attribute)| self.declare(name, is_constant || has_attribute);
        Statement::Local(names.into_iter().map(declare).collect(), values)
    }

    fn function_statement(&mut self, opener: Token<'_>) -> Statement {
        let (start, mut steps) = (self.peek(), Vec::new());
        let table = self.variable();
        while self.take(".") {
            steps.push(Step::Index(self.field_name()));
        }
        let method_name = self.take(":").then(|| self.name()).flatten().map(|name| name.bytes());
        steps.extend(method_name.clone().map(|name| Step::Index(Expression::String(name))));
        let target = self.assignable(table.then(steps), start);
        Statement::Assign(vec![target], vec![self.function(opener, method_name)])
    }

    /// From its parameters on.
    pub fn function(&mut self, opener: Token<'_>, method_name: Option<Bytes>) -> Expression {
        self.in_function(method_name, |this, parameters| {
            this.skip_generics();
            this.expect("(");
            this.parameters(parameters, ")");
            this.skip_annotation();
            this.block_to_end(opener)
        })
    }

    /// LuaJIT's `x -> x + 1` and `|x, y| -> do … end`.
    pub fn short_function(&mut self, allows_methods: bool) -> Expression {
        self.in_function(None, |this, parameters| {
            match this.advance().text {
                "|" => this.parameters(parameters, "|"),
                "||" => {}
                name => parameters.push(this.declare(name, false)),
            }
            this.expect("->");
            let opener = this.peek();
            if this.take("do") {
                return this.block_to_end(opener);
            }
            vec![Statement::Return(vec![this.ternary(allows_methods)])]
        })
    }

    fn in_function(
        &mut self,
        method_name: Option<Bytes>,
        read: impl FnOnce(&mut Self, &mut Vec<LocalId>) -> Block,
    ) -> Expression {
        let outer: FunctionState<'_> = std::mem::take(&mut self.function);
        let function = self.scoped(|this| {
            let mut parameters = Vec::from_iter(method_name.is_some().then(|| this.declare("self", false)));
            Function { body: read(this, &mut parameters), parameters, method_name }
        });
        self.leave_function(outer);
        Expression::Function(Box::new(function))
    }

    fn parameters(&mut self, parameters: &mut Vec<LocalId>, closer: &str) {
        let mut has_more = !self.is_at(closer);
        while has_more {
            self.function.has_varargs = self.take("...");
            if !self.function.has_varargs {
                parameters.extend(self.name().map(|name| self.declare(name.text, false)));
            }
            self.skip_annotation();
            has_more = !self.function.has_varargs && self.take(",");
        }
        self.expect(closer);
    }

    fn call_or_assignment(&mut self) -> Statement {
        let start = self.peek();
        let first = self.suffixed(true);
        if let Expression::Chain(_, steps) = &first
            && let Some(Step::Call(_) | Step::CallMethod(..)) = steps.last()
        {
            return Statement::Call(first);
        }
        if self.take_update_operator() {
            return Statement::Update(self.assignable(first, start), self.expression());
        }
        if !self.is_at("=") && !self.is_at(",") {
            self.fail("syntax error");
            return Statement::Call(first);
        }
        let mut targets = vec![self.assignable(first, start)];
        while self.take(",") {
            let (start, target) = (self.peek(), self.suffixed(true));
            targets.push(self.assignable(target, start));
        }
        self.expect("=");
        Statement::Assign(targets, self.list())
    }

    fn take_update_operator(&mut self) -> bool {
        let (operator, next) = (self.peek(), self.peek_second());
        let can_update = match operator.text {
            "+" | "-" | "*" | "/" | "%" | ".." => !LUA54,
            "//" | "^" => LUAU,
            "&" | "|" | "<<" | ">>" | "~>>" => LUAJIT,
            _ => return LUAJIT && self.take("~="),
        };
        let is_update = can_update && next.text == "=" && next.start == operator.bytes().end;
        self.at += 2 * usize::from(is_update);
        is_update
    }

    fn assignable(&mut self, target: Expression, start: Token<'_>) -> Expression {
        match &target {
            Expression::Local(local) if self.locals[*local as usize].is_constant => {
                self.fail_at(
                    start.bytes(),
                    format!("attempt to assign to const variable '{}'", start.text),
                    None,
                );
            }
            Expression::Local(_) | Expression::Global(_) => {}
            Expression::Chain(_, steps) if matches!(steps.last(), Some(Step::Index(_))) => {}
            _ => self.fail("syntax error"),
        }
        target
    }
}
