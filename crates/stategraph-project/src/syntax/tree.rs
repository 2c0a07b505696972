//! The syntax tree. Each name in it is resolved to a local or a global, and Luau's types are left out.

#![allow(missing_docs, reason = "the rest are what Lua's manual calls them")]

use std::ops::Range;

use stategraph_graph::Name;

/// A stretch of the text.
pub type Bytes = Range<usize>;
/// A place in [`Chunk::locals`].
pub type LocalId = u32;
/// A place in [`Chunk::functions`].
pub type FunctionId = u32;

#[derive(Debug, Default)]
pub struct Chunk {
    /// In the order in which they begin. The first is the top level.
    pub functions: Vec<Function>,
    pub locals: Vec<Local>,
    /// Each use of a local, in the order of the text.
    pub references: Vec<Reference>,
}

#[derive(Debug)]
pub struct Local {
    pub name: Name,
    pub function: FunctionId,
    pub declaration: Declaration,
    /// Lua 5.4's `<const>` or `<close>`.
    pub attribute: Option<Bytes>,
    pub is_constant: bool,
    /// It is given a value after its declaration.
    pub is_assigned: bool,
    /// An inner function uses it.
    pub is_captured: bool,
    pub is_in_loop: bool,
}

#[derive(Debug, Clone)]
pub enum Declaration {
    /// A `local` statement.
    Statement(Bytes),
    /// A `local function` statement, and the end of its name.
    Function(Bytes, usize),
    /// The body that has it as a parameter or a loop's variable.
    Body(Bytes),
}

#[derive(Debug)]
pub struct Reference {
    pub start: usize,
    pub local: LocalId,
}

#[derive(Debug, Default)]
pub struct Function {
    pub bytes: Bytes,
    /// Where its parameters begin.
    pub opening: usize,
    pub parent: FunctionId,
    /// How many functions are around it, with the top level.
    pub depth: u32,
    /// With `self`, if it is a method.
    pub parameters: Vec<LocalId>,
    pub has_varargs: bool,
    /// Its name, if it is defined with a colon.
    pub method_name: Option<Bytes>,
    pub form: Form,
    pub body: Block,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Form {
    #[default]
    Ordinary,
    /// LuaJIT's `x -> do … end`.
    ShortBlock,
    /// LuaJIT's `x -> x + 1`. Its body returns the expression.
    ShortExpression,
}

#[derive(Debug, Default)]
pub struct Block {
    /// All that is between the words around it.
    pub bytes: Bytes,
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    /// With its semicolon.
    pub bytes: Bytes,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    /// Also `local function`.
    Local(Vec<LocalId>, Vec<Expression>),
    Assign(Vec<Expression>, Vec<Expression>),
    /// `function a.b() end`, and what it assigns to.
    Function(Expression, Expression),
    /// `+=` and the like: the target, the operator with its `=`, and the value.
    Update(Expression, Bytes, Expression),
    Call(Expression),
    Do(Block),
    While(Expression, Block),
    Repeat(Block, Expression),
    /// An `else` has no condition.
    If(Vec<(Option<Expression>, Block)>),
    NumericFor(Vec<LocalId>, Vec<Expression>, Block),
    GenericFor(Vec<LocalId>, Vec<Expression>, Block),
    Return(Vec<Expression>),
    /// `break`, `continue` or `goto`.
    Jump,
    Label,
}

#[derive(Debug)]
pub struct Expression {
    pub bytes: Bytes,
    pub kind: ExpressionKind,
}

#[derive(Debug)]
pub enum ExpressionKind {
    Nil,
    False,
    /// `true`, a number, `...`, or what could not be read.
    Other,
    /// What is between its quotes. A field's name is one too.
    String(Bytes),
    /// The values inside Luau's backquotes.
    Interpolated(Vec<Expression>),
    Local(LocalId),
    Global,
    Function(FunctionId),
    /// Each value with its key, if it has one.
    Table(Vec<(Option<Expression>, Expression)>),
    /// Also Luau's `value :: Type`.
    Parenthesized(Box<Expression>),
    Unary(Operator, Box<Expression>),
    /// A condition and its two results, as Luau's `if` and LuaJIT's `?:` have.
    Choice(Box<[Expression; 3]>),
    /// A value, and what is done to it from left to right. Lua sets no limit on their number, so they do not nest.
    Chain(Box<Expression>, Vec<Step>),
}

#[derive(Debug)]
pub struct Step {
    /// From the end of what it is done to.
    pub bytes: Bytes,
    pub kind: StepKind,
    /// It has LuaJIT's `?.`.
    pub is_optional: bool,
}

#[derive(Debug)]
pub enum StepKind {
    Index(Expression),
    Call(Call),
    Binary(Operator, Expression),
}

#[derive(Debug)]
pub struct Call {
    /// The colon, and the method's name.
    pub method: Option<(usize, Bytes)>,
    /// `None` for `f "text"` and `f {}`.
    pub parenthesis: Option<usize>,
    pub arguments: Vec<Expression>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    Or,
    /// LuaJIT's `??`.
    OrIfNil,
    Not,
    /// `==` or `~=`.
    Equality,
    Concatenate,
    Other,
}

impl Chunk {
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id as usize]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id as usize]
    }

    pub fn references_in(&self, bytes: &Bytes) -> &[Reference] {
        let place = |offset| self.references.partition_point(|it| it.start < offset);
        &self.references[place(bytes.start)..place(bytes.end)]
    }
}

impl Statement {
    /// Its own expressions and its blocks.
    pub fn parts(&self) -> (Vec<&Expression>, Vec<&Block>) {
        use StatementKind::*;
        match &self.kind {
            Local(_, values) | Return(values) => (values.iter().collect(), Vec::new()),
            Assign(targets, values) => (targets.iter().chain(values).collect(), Vec::new()),
            Function(target, value) | Update(target, _, value) => (vec![target, value], Vec::new()),
            Call(call) => (vec![call], Vec::new()),
            Do(body) => (Vec::new(), vec![body]),
            While(condition, body) | Repeat(body, condition) => (vec![condition], vec![body]),
            If(branches) => {
                (branches.iter().flat_map(|it| &it.0).collect(), branches.iter().map(|it| &it.1).collect())
            }
            NumericFor(_, values, body) | GenericFor(_, values, body) => {
                (values.iter().collect(), vec![body])
            }
            Jump | Label => Default::default(),
        }
    }
}

impl Expression {
    /// It and all that are inside it, but not inside its functions.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            match &next.kind {
                ExpressionKind::Interpolated(values) => pending.extend(values),
                ExpressionKind::Table(fields) => {
                    pending.extend(fields.iter().flat_map(|it| it.0.iter().chain([&it.1])))
                }
                ExpressionKind::Parenthesized(inner) | ExpressionKind::Unary(_, inner) => pending.push(inner),
                ExpressionKind::Choice(parts) => pending.extend(parts.iter()),
                ExpressionKind::Chain(first, steps) => {
                    pending.push(first);
                    pending.extend(steps.iter().flat_map(|step| match &step.kind {
                        StepKind::Index(value) | StepKind::Binary(_, value) => std::slice::from_ref(value),
                        StepKind::Call(call) => &call.arguments,
                    }));
                }
                _ => {}
            }
            Some(next)
        })
    }

    pub fn steps(&self) -> &[Step] {
        if let ExpressionKind::Chain(_, steps) = &self.kind { steps } else { &[] }
    }

    pub fn is_call(&self) -> bool {
        matches!(self.steps().last(), Some(Step { kind: StepKind::Call(_), .. }))
    }

    /// For `table[key]` or `table.key`: the start of the chain, the steps that lead to the table, and the key.
    pub fn as_field(&self) -> Option<(&Self, &[Step], &Self)> {
        match (&self.kind, self.steps()) {
            (ExpressionKind::Chain(first, _), [steps @ .., Step { kind: StepKind::Index(key), .. }]) => {
                Some((first, steps, key))
            }
            _ => None,
        }
    }
}
