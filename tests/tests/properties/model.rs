//! A graph as the tests know it, apart from the compiler's reading of it.

use std::fmt::Write;

/// The handlers through which every state reports to the ledger.
pub const REPORTERS: &str = r#"enter: "enter", exit: "leave", pause: "leave""#;

/// One state; the outermost is the graph. What an edit has made invalid is left out of the text.
#[derive(Clone, Default)]
pub struct State {
    pub name: String,
    pub was: Vec<String>,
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
    /// `go`, `push` or `pop`.
    pub verb: &'static str,
    pub target: String,
    pub force: bool,
    pub options: Vec<&'static str>,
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

    /// The graph's file.
    pub fn to_ron(&self) -> String {
        let mut text = String::from("(script: \"random\", buffer: 0.2, vars: {\"n\": 0, \"visits\": 0},\n ");
        self.write(self, 1, &mut text);
        text + ")"
    }

    fn write(&self, graph: &State, depth: usize, text: &mut String) {
        let mut fields = vec![format!("data: (name: {:?}), tags: {:?}", self.name, self.tags)];
        fields.push(REPORTERS.to_owned());
        fields.extend(self.fields.iter().cloned());
        fields.extend((!self.was.is_empty()).then(|| format!("was: {:?}", self.was)));
        if self.children.is_empty() {
            fields.push(format!("final: {}", self.is_final));
        } else {
            let can_start_in = |name: &&String| self.parent_of(name).is_some_and(|parent| !parent.parallel);
            fields.push(format!("parallel: {}", self.parallel));
            fields.extend(self.history.map(|history| format!("history: {history}")));
            fields.extend(self.initial.iter().filter(can_start_in).map(|name| format!("initial: {name:?}")));
        }
        let indent = "  ".repeat(depth);
        *text += &fields.join(", ");
        for (field, actions) in [("rules", &self.rules), ("timers", &self.timers)] {
            let actions: Vec<_> = actions.iter().map(|action| action.to_ron(self, graph)).collect();
            if !actions.is_empty() {
                write!(text, ",\n{indent}{field}: [{}]", actions.join(&format!(",\n{indent}  "))).unwrap();
            }
        }
        if !self.children.is_empty() {
            *text += ", states: {";
            for child in &self.children {
                write!(text, "\n{indent}{:?}: (", child.name).unwrap();
                child.write(graph, depth + 1, text);
                *text += "),";
            }
            *text += "}";
        }
    }
}

impl Action {
    /// A move's args say where it comes from, so that the states it leaves can tell.
    fn to_ron(&self, owner: &State, graph: &State) -> String {
        let mut fields: Vec<String> = self.fields.clone();
        fields.extend((!self.trigger.is_empty()).then(|| self.trigger.clone()));
        let movement = self.movement.as_ref().filter(|movement| graph.find(&movement.target).is_some());
        if let Some(Movement { verb, target, force, options }) = movement {
            fields.push(if *verb == "pop" { "pop: true".to_owned() } else { format!("{verb}: {target:?}") });
            fields.push(format!("force: {force}, args: (by: {:?}, force: {force})", owner.name));
            fields.extend(options.iter().map(|&option| option.to_owned()));
        }
        format!("({})", fields.join(", "))
    }
}
