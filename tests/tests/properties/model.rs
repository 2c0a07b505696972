//! A graph as the tests know it, apart from the compiler's reading of it.

/// One state; the outermost is the graph. What an edit has made invalid is left out of the text.
#[derive(Clone, Default)]
pub struct State {
    /// What the model knows it by, through every edit. No two states share one.
    pub name: String,
    /// What the file calls it.
    pub own_name: String,
    pub was: Vec<String>,
    pub is_scope: bool,
    /// Whether, as a scope, it gets its children from a template. Scopes that read alike share one.
    pub uses_template: bool,
    /// Whether it gets its reporters from a template, and drops a timer that comes with them.
    pub is_layered: bool,
    /// Whether, outside all scopes, it gets its rules and timers from the top of a higher file.
    pub is_extended: bool,
    pub children: Vec<State>,
    pub parallel: bool,
    pub is_final: bool,
    pub history: Option<&'static str>,
    pub initial: Option<String>,
    pub tags: Vec<&'static str>,
    /// Fields that are valid on any state, as RON.
    pub fields: Vec<String>,
    pub rules: Vec<Action>,
    pub timers: Vec<Action>,
    pub spans: Vec<Span>,
    pub defer: Vec<&'static str>,
    pub cooldown: Option<Cooldown>,
}

#[derive(Clone)]
pub struct Span {
    /// What its handlers report.
    pub label: String,
    pub is_named: bool,
    /// Its `frames` or `seconds`, as RON.
    pub ends: String,
    pub when: Option<&'static str>,
    pub tags: Vec<&'static str>,
    pub defer: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Cooldown {
    pub ron: &'static str,
    pub least_seconds: f64,
}

/// A rule or a timer.
#[derive(Clone, Default)]
pub struct Action {
    pub trigger: String,
    /// Its guard and effects, as RON.
    pub fields: Vec<String>,
    pub movement: Option<Movement>,
}

#[derive(Clone)]
pub struct Movement {
    pub verb: Verb,
    /// Each with its weight, as RON. Only a `pick` or a `best` has more than one.
    pub targets: Vec<(String, &'static str)>,
    pub force: bool,
    /// Whether its args come from `pass`.
    pub is_computed: bool,
    pub options: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verb {
    Go,
    Push,
    Pop,
    Pick,
    Best,
    /// `self:go` in an inline handler.
    InlineGo,
}

impl State {
    /// This state and all below it, in file order.
    pub fn all(&self) -> Vec<&State> {
        std::iter::once(self).chain(self.children.iter().flat_map(State::all)).collect()
    }

    /// The names of the states below it.
    pub fn names(&self) -> Vec<String> {
        self.all()[1..].iter().map(|state| state.name.clone()).collect()
    }

    pub fn find(&self, name: &str) -> Option<&State> {
        if self.name == name { Some(self) } else { self.children.iter().find_map(|child| child.find(name)) }
    }

    /// Those of this state and all below it that have this own name.
    pub fn namesakes(&self, own_name: &str) -> Vec<&State> {
        self.all().into_iter().filter(|state| state.own_name == own_name).collect()
    }

    pub fn parent_of(&self, name: &str) -> Option<&State> {
        self.all().into_iter().find(|state| state.children.iter().any(|child| child.name == name))
    }

    pub fn for_each(&mut self, change: &mut impl FnMut(&mut State)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.for_each(change));
    }

    pub fn change(&mut self, name: &str, mut change: impl FnMut(&mut State)) {
        self.for_each(&mut |state| {
            if state.name == name {
                change(state);
            }
        });
    }
}
