//! Reads functions.

use super::parser::{FunctionState, Parser};
use super::{
    Block, Bytes, Expression, ExpressionKind, Form, Function, FunctionId, Statement, StatementKind, Token,
};

impl Parser<'_> {
    /// From its parameters on.
    pub fn function(&mut self, opener: Token<'_>, method_name: Option<Bytes>) -> Expression {
        self.in_function(opener.start, |this, function| {
            function.parameters.extend(method_name.is_some().then(|| this.declare_in_body("self")));
            function.method_name = method_name;
            this.skip_generics();
            this.expect("(");
            this.parameters(function, ")");
            this.skip_annotation();
            this.block_to_end(opener)
        })
    }

    /// LuaJIT's `x -> x + 1` and `|x, y| -> do … end`.
    pub fn short_function(&mut self, allows_methods: bool) -> Expression {
        self.in_function(self.peek().start, |this, function| {
            match this.advance().text {
                "|" => this.parameters(function, "|"),
                "||" => {}
                name => function.parameters.push(this.declare_in_body(name)),
            }
            this.expect("->");
            let opener = this.peek();
            if this.take("do") {
                function.form = Form::ShortBlock;
                return this.block_to_end(opener);
            }
            function.form = Form::ShortExpression;
            returning(this.ternary(allows_methods))
        })
    }

    fn in_function(
        &mut self,
        start: usize,
        read: impl FnOnce(&mut Self, &mut Function) -> Block,
    ) -> Expression {
        let (id, parent, depth) =
            (self.chunk.functions.len() as FunctionId, self.function.id, self.function.depth + 1);
        let outer =
            std::mem::replace(&mut self.function, FunctionState { id, depth, ..FunctionState::default() });
        self.chunk.functions.push(Function::default());
        let mut function = Function { opening: self.peek().start, parent, depth, ..Function::default() };
        function.body = self.scoped(|this| read(this, &mut function));
        self.leave_function(outer);
        self.note_declaration(&function.parameters, &function.body.bytes);
        function.bytes = self.since(start);
        self.chunk.functions[id as usize] = function;
        self.expression_since(start, ExpressionKind::Function(id))
    }

    fn parameters(&mut self, function: &mut Function, closer: &str) {
        let mut has_more = !self.is_at(closer);
        while has_more {
            function.has_varargs = self.take("...");
            if !function.has_varargs {
                function.parameters.extend(self.name().map(|name| self.declare_in_body(name.text)));
            }
            self.skip_annotation();
            has_more = !function.has_varargs && self.take(",");
        }
        self.function.has_varargs = function.has_varargs;
        self.expect(closer);
    }
}

pub(super) fn returning(value: Expression) -> Block {
    let bytes = value.bytes.clone();
    Block {
        statements: vec![Statement { bytes: bytes.clone(), kind: StatementKind::Return(vec![value]) }],
        bytes,
    }
}
