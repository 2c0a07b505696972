//! What a file says, before names are resolved. A field that is `None` is left to lower layers.

use rustc_hash::FxHashSet;

use crate::time::Flicks;
use crate::{Buffer, EventPattern, History, Name, Span, Value};

/// Something with the place where it is written.
#[derive(Debug, Clone)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct FileDef {
    pub root: StateDef,
    pub script: Option<Spanned<Name>>,
    /// Where it says `partial: true`.
    pub partial: Option<Span>,
    pub include: Vec<Spanned<Name>>,
    pub templates: Vec<StateDef>,
    pub vars: Vec<(Name, Value)>,
    pub buffer: Option<Buffer>,
    pub fps: Option<f64>,
    pub transition: Handlers,
    pub reload: Handlers,
    pub events: Option<Vec<EventPattern>>,
    pub strict: Option<bool>,
    /// An error kept states or templates from being read, so a name that is unknown may be one of them.
    pub has_gaps: bool,
    /// After a syntax error: the names of all that may be states or templates, and may have been misread.
    pub misread_keys: Option<FxHashSet<Box<str>>>,
    /// Some state or template says `scope: true`.
    pub has_scopes: bool,
}

/// One definition of a state or template, or the graph's own fields.
#[derive(Debug)]
pub(crate) struct StateDef {
    pub name: Spanned<Name>,
    /// Lowest first.
    pub like: Vec<Spanned<Name>>,
    pub replace: bool,
    pub is_scope: bool,
    pub drop: Vec<Spanned<Name>>,
    pub tags: Vec<Name>,
    pub data: Option<Value>,
    pub clip: Option<Name>,
    pub enter: Handlers,
    pub exit: Handlers,
    pub pause: Handlers,
    pub resume: Handlers,
    /// Indexed by `Phase`.
    pub updates: [Handlers; 3],
    pub task: Option<CodeDef>,
    pub can_enter: Option<CodeDef>,
    pub cooldown: Option<DelayDef>,
    pub restart: Option<bool>,
    pub initial: Option<Spanned<Name>>,
    pub history: Option<Spanned<History>>,
    pub parallel: Option<Spanned<bool>>,
    pub is_final: Option<Spanned<bool>>,
    pub was: Vec<Spanned<Name>>,
    pub rules: Vec<RuleDef>,
    pub watches: Vec<ActionDef>,
    pub timers: Vec<TimerDef>,
    pub spans: Vec<SpanDef>,
    pub defer: Vec<EventPattern>,
    pub children: Vec<StateDef>,
    /// The length of its text without its children's.
    pub bytes: usize,
    /// The length of its `data` alone.
    pub data_bytes: usize,
}

impl StateDef {
    /// The `name` of each rule, timer and span that has one.
    pub fn part_names(&self) -> impl Iterator<Item = &Name> {
        let actions = self.rules.iter().map(|rule| &rule.action).chain(&self.watches);
        let actions = actions.chain(self.timers.iter().map(|timer| &timer.action));
        actions.map(|action| &action.name).chain(self.spans.iter().map(|span| &span.name)).flatten()
    }
}

pub(crate) type Handlers = Option<Vec<CodeDef>>;

/// A handler or an expression, with the module that its file gives it.
#[derive(Debug)]
pub(crate) struct CodeDef {
    pub module: Option<Name>,
    pub text: Name,
    pub form: Form,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// The name of a function.
    Named,
    /// Lua text.
    Written,
    /// `"..."`, which stands for the handlers of the lower layers.
    Inherited,
}

#[derive(Debug)]
pub(crate) struct SpanDef {
    pub name: Option<Name>,
    /// `None` after an error.
    pub ends: Option<[DelayDef; 2]>,
    pub when: Option<CodeDef>,
    pub tags: Vec<Name>,
    pub defer: Vec<EventPattern>,
    pub enter: Vec<CodeDef>,
    pub exit: Vec<CodeDef>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct RuleDef {
    pub on: Vec<EventPattern>,
    pub action: ActionDef,
    /// Earlier rules of this definition that between them take all its events, unless their moves are refused.
    pub shadowed_by: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct TimerDef {
    /// `after`, or each of `frames`.
    pub firsts: Vec<DelayDef>,
    pub every: Option<DelayDef>,
    pub action: ActionDef,
}

#[derive(Debug)]
pub(crate) enum DelayDef {
    Time(Flicks),
    Random(Flicks, Flicks),
    Expression(CodeDef),
    Frames(Spanned<u32>),
    FramesExpression(CodeDef),
}

#[derive(Debug)]
pub(crate) struct ActionDef {
    pub name: Option<Name>,
    pub when: Option<CodeDef>,
    pub with: Vec<Name>,
    pub without: Vec<Name>,
    pub with_any: Vec<Name>,
    pub untag: Vec<Name>,
    pub tag: Vec<Name>,
    pub call: Vec<CodeDef>,
    pub emit: Option<Name>,
    pub send: Option<Name>,
    pub command: Option<Name>,
    pub movement: Option<MoveDef>,
    pub args: Option<Value>,
    pub pass: Option<CodeDef>,
    pub force: bool,
    pub while_busy: bool,
    pub reenter: bool,
    pub history: Option<History>,
    pub span: Span,
    /// Some of it could not be read, so nothing is concluded from what it lacks.
    pub is_flawed: bool,
}

#[derive(Debug)]
pub(crate) enum MoveDef {
    Go(Spanned<Name>),
    Push(Spanned<Name>),
    Pop,
    Pick(Vec<(Spanned<Name>, WeightDef)>),
    Best(Vec<(Spanned<Name>, WeightDef)>),
}

#[derive(Debug)]
pub(crate) enum WeightDef {
    Fixed(f64),
    Expression(CodeDef),
}

impl DelayDef {
    pub fn is_in_frames(&self) -> bool {
        matches!(self, Self::Frames(_) | Self::FramesExpression(_))
    }
}
