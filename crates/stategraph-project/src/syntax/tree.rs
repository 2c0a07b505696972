//! The syntax tree. Each name in it is resolved to a local or a global, and Luau's types are left out.

#![allow(missing_docs, reason = "the rest are what Lua's manual calls them")]

use std::ops::Range;

/// A stretch of the text.
pub type Bytes = Range<usize>;
pub type Block = Vec<Statement>;
/// A place in [`Chunk::locals`].
pub type LocalId = u32;

#[derive(Debug)]
pub struct Chunk<'t> {
    pub block: Block,
    pub locals: Vec<Local<'t>>,
}

#[derive(Debug)]
pub struct Local<'t> {
    pub name: &'t str,
    pub is_constant: bool,
}

#[derive(Debug)]
pub struct Function {
    /// With `self`, if it is a method.
    pub parameters: Vec<LocalId>,
    /// Its name, if it is defined with a colon.
    pub method_name: Option<Bytes>,
    pub body: Block,
}

#[derive(Debug)]
pub enum Statement {
    Local(Vec<LocalId>, Vec<Expression>),
    /// Also `function a.b() end`.
    Assign(Vec<Expression>, Vec<Expression>),
    /// `+=` and the like.
    Update(Expression, Expression),
    Call(Expression),
    Do(Block),
    While(Expression, Block),
    Repeat(Block, Expression),
    /// An `else` has no condition.
    If(Vec<(Option<Expression>, Block)>),
    /// Numeric or generic.
    For(Vec<Expression>, Block),
    Return(Vec<Expression>),
}

#[derive(Debug)]
pub enum Expression {
    Nil,
    False,
    /// `true`, a number, `...`, or what could not be read.
    Other,
    /// What is between its quotes. A field's name is one too.
    String(Bytes),
    /// The values inside Luau's backquotes.
    Interpolated(Vec<Expression>),
    Local(LocalId),
    Global(Bytes),
    Function(Box<Function>),
    /// Each value with its key, if it has one.
    Table(Vec<(Option<Expression>, Expression)>),
    Parenthesized(Box<Expression>),
    Unary(Operator, Box<Expression>),
    /// A condition and its two results, as Luau's `if` and LuaJIT's `?:` have.
    Choice(Box<[Expression; 3]>),
    /// A value, and what is done to it from left to right. Lua sets no limit on their number, so they do not nest.
    Chain(Box<Expression>, Vec<Step>),
}

#[derive(Debug)]
pub enum Step {
    Index(Expression),
    Call(Vec<Expression>),
    CallMethod(Bytes, Vec<Expression>),
    Binary(Operator, Expression),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    /// Also LuaJIT's `??`.
    Or,
    Not,
    /// `==` or `~=`.
    Equality,
    Concatenate,
    Other,
}
