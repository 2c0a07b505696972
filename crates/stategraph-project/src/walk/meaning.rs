//! What the walk knows of a value.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stategraph_graph::{Name, Span};

use super::Shape;
use crate::lua::BodyId;
use crate::outline::HeldPart;
use crate::{Method, Owner, Topic};

#[derive(Debug, Clone, Default)]
pub(super) enum Meaning {
    #[default]
    Unknown,
    /// Nil or false.
    Nothing,
    Text(Rc<Texts>),
    /// The handler's own `self`.
    Instance,
    /// Another instance's.
    Stranger,
    /// What `visit_of` gives.
    Visit(Option<Name>),
    /// `data`, `mem`, `shared` or a payload.
    Keys(Topic, Owner),
    Held(Rc<Held>),
    /// The name of some state or event.
    NameOf(Topic),
    /// A method of `self`, read with a dot.
    Method(&'static Method, Span),
    /// One of Lua's or the host's globals, or `library.field`.
    Provided(Name),
    /// What the module that stands in for the game gives.
    Given(Arc<Shape>),
    Function(Callable),
    Table(usize),
}

/// What a var or a key of `data` or `mem` holds, or a part of that.
#[derive(Debug, Clone)]
pub(super) struct Held {
    pub topic: Topic,
    pub owner: Owner,
    /// It is not sure if the value may be another.
    pub key: Text,
    pub part: HeldPart,
}

/// A function, by its unit and its body.
pub(super) type Callable = (usize, BodyId);

/// The strings that a value may be.
#[derive(Debug, Clone, Default)]
pub(super) struct Texts {
    pub written: Vec<Text>,
    /// It may also be one that starts with any of these. The empty one stands for any string.
    pub prefixes: Vec<Name>,
}

#[derive(Debug, Clone)]
pub(super) struct Text {
    pub name: Name,
    pub span: Span,
    pub is_sure: bool,
}

/// With more choices than this, a string counts as computed.
const MAX_TEXTS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Table {
    /// Each with the place where its key is first written.
    pub fields: FxHashMap<Name, (Meaning, Span)>,
    /// Those without a key.
    pub items: Vec<Meaning>,
    /// Its metatable's `__index`.
    pub parent: Option<usize>,
    /// It may have fields that the walk has not seen.
    pub is_open: bool,
    /// It has a `__mode`, or holds a table that has.
    pub is_weak: bool,
}

impl Meaning {
    pub const PAYLOAD: Self = Self::Keys(Topic::PayloadField, Owner::Own);

    /// A value that may be either.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, one) | (one, Self::Nothing) => one,
            (Self::Text(a), Self::Text(b))
                if a.written.len() + b.written.len() + a.prefixes.len() <= MAX_TEXTS =>
            {
                let mut both = Rc::unwrap_or_clone(a);
                both.written.extend_from_slice(&b.written);
                both.prefixes.extend_from_slice(&b.prefixes);
                Self::Text(Rc::new(both))
            }
            (Self::Text(_), Self::Text(_)) => Self::Unknown,
            (Self::Text(texts), _) | (_, Self::Text(texts)) => {
                Self::Text(Rc::new(Texts { written: texts.written.clone(), prefixes: vec![Name::new("")] }))
            }
            // As in `M = M or {}`, and `self.next or self:state()`.
            (Self::Unknown, table @ Self::Table(_)) => table,
            (held @ Self::Held(_), Self::Unknown) => held.doubted(),
            // As in `args or {}`.
            (payload @ Self::Keys(Topic::PayloadField, _), Self::Table(_) | Self::Unknown) => payload,
            (a, b) if a.signature() == b.signature() => a,
            _ => Self::Unknown,
        }
    }

    /// The same, with strings that may never get to where they seem to.
    pub fn doubted(mut self) -> Self {
        match &mut self {
            Self::Text(texts) => Rc::make_mut(texts).written.iter_mut().for_each(|text| text.is_sure = false),
            Self::Held(held) => Rc::make_mut(held).key.is_sure = false,
            _ => {}
        }
        self
    }

    /// What is still true of it once it is kept, and read by some other call.
    pub fn lasting(self) -> Self {
        match self {
            Self::Instance | Self::Stranger | Self::Visit(_) | Self::Held(..) | Self::Method(..) => {
                Self::Unknown
            }
            Self::Keys(topic, _) if topic != Topic::SharedKey => Self::Unknown,
            lasting => lasting,
        }
    }

    /// The string that it is, if there is no other choice.
    pub fn only_text(&self) -> Option<&Text> {
        match self {
            Self::Text(texts) if texts.written.len() == 1 && texts.prefixes.is_empty() => {
                texts.written.first()
            }
            _ => None,
        }
    }

    /// Equal for values of which a function would say the same.
    pub fn signature(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        std::mem::discriminant(self).hash(&mut hasher);
        match self {
            Self::Text(texts) => {
                texts.written.iter().for_each(|text| text.span.identity().hash(&mut hasher));
                texts.prefixes.hash(&mut hasher);
            }
            Self::Keys(topic, Owner::State(state)) => (topic, state).hash(&mut hasher),
            Self::Keys(topic, _) | Self::NameOf(topic) => topic.hash(&mut hasher),
            Self::Held(held) => (held.topic, &held.key.name, held.key.is_sure, &held.part).hash(&mut hasher),
            Self::Given(shape) => Arc::as_ptr(shape).hash(&mut hasher),
            Self::Visit(state) => state.hash(&mut hasher),
            Self::Method(_, span) => span.identity().hash(&mut hasher),
            Self::Provided(name) => name.hash(&mut hasher),
            Self::Function(callable) => callable.hash(&mut hasher),
            Self::Table(table) => table.hash(&mut hasher),
            Self::Unknown | Self::Nothing | Self::Instance | Self::Stranger => {}
        }
        hasher.finish()
    }
}
