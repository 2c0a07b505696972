//! Follows values through a graph's Lua, without running it.
//!
//! Each handler's operations are carried out in order on [`Meaning`]s in place of values, into the
//! functions that it calls. So a parameter is an instance because one is passed to it, whatever its name,
//! and a class's own `self` is none. What cannot be followed is unknown, and raises nothing.

mod calls;
mod entries;
mod globals;
mod held;
mod instance;
mod meaning;
mod moves;
mod operations;
mod stand_in;
mod written;

use std::rc::Rc;
use std::sync::Arc;

use meaning::{Callable, Held, Meaning, Table};
pub(crate) use moves::{WrittenMove, WrittenMoves, written_moves};
use rustc_hash::{FxHashMap, FxHashSet};
pub use stand_in::Shape;
use stategraph_graph::syntax::StringMap;
use stategraph_graph::{Graph, Layers, Name, Role, SourceText, Span};

use crate::lua::{Code, Purpose, Slot, WordId};
use crate::{Compiled, Files, Group, HostNames, Mention, Outline, Owner, Scripts, Topic, Usage};

/// A compiled graph, and what surrounds it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub graph: &'a Graph,
    /// So it may lack some of what its files say.
    pub has_errors: bool,
    pub layers: &'a Layers,
    pub scripts: &'a Scripts,
    /// The files that it was compiled from, and all others.
    pub files: &'a Files,
    pub host: &'a HostNames,
}

impl<'a> Subject<'a> {
    pub fn new(compiled: &'a Compiled, files: &'a Files, host: &'a HostNames) -> Option<Self> {
        let Compiled { graph, layers, scripts, .. } = compiled;
        Some(Self {
            graph: graph.as_deref()?,
            has_errors: compiled.has_errors(),
            layers,
            scripts,
            files,
            host,
        })
    }
}

/// How much of the scripts is walked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// What the graph's handlers can call.
    Handlers,
    /// Every function, for a rename to miss nothing. A first parameter `self` is taken for an instance.
    Everything,
}

/// A module's table.
#[derive(Debug, Default)]
pub struct Module {
    /// Each with whether it may be a function.
    pub fields: Vec<(Name, bool)>,
    /// It may have more.
    pub is_open: bool,
}

/// Operations for one graph. It is enough for hundreds of handlers that each reach a large library.
const MAX_STEPS: usize = 3_000_000;

#[derive(Default)]
pub(crate) struct Walked {
    pub groups: Vec<Group>,
    pub suspects: Vec<Suspect>,
    /// Names that are computed: what is done with them, and what they start with.
    pub computed: FxHashSet<(Topic, Usage, Name)>,
    /// Names in what the graph does not run, or in code that the walk could not follow `self` into.
    pub unreached: FxHashSet<(Topic, Usage, Name)>,
    pub outlines: Vec<Arc<Outline>>,
    pub units: Vec<Unit>,
    pub modules: Vec<(Name, Module)>,
    /// Some code could not be read or walked.
    pub has_gaps: bool,
}

/// A script, or a string of Lua in a graph file.
pub(crate) struct Unit {
    pub code: Arc<Code>,
    origin: Origin,
    slots: FxHashMap<Slot, Meaning>,
    /// The names of the methods that were called on an instance.
    reached: FxHashSet<WordId>,
}

enum Origin {
    Script(Arc<SourceText>),
    /// With the table of the file's `script`.
    Inline(StringMap, Option<usize>),
}

impl Unit {
    pub fn span(&self, word: WordId) -> Span {
        let bytes = self.code.words[word as usize].bytes.clone();
        match &self.origin {
            Origin::Script(source) => source.span(bytes),
            Origin::Inline(map, _) => map.span(bytes),
        }
    }

    fn text(&self, word: WordId) -> &Name {
        &self.code.words[word as usize].text
    }
}

/// Something in Lua that may be a mistake, other than a mention.
pub(crate) struct Suspect {
    pub kind: SuspectKind,
    pub name: Name,
    pub span: Span,
}

pub(crate) enum SuspectKind {
    /// A global that nothing defines. `near` are the names that the code could use there.
    Global {
        purpose: Purpose,
        near: Vec<Name>,
        is_inline: bool,
    },
    /// A global that a function assigns to.
    SetGlobal {
        near: Vec<Name>,
    },
    /// A parameter that only other sorts of handler have.
    NoSuchParameter,
    /// A field that a table lacks. `is_hopeless` if it is called, and the table is a module with no more than `fields`.
    Field {
        fields: Vec<Name>,
        is_hopeless: bool,
    },
    /// A field that a standard library lacks.
    NotInLibrary(Name),
    /// A field that code tests for.
    TestedField,
    Method,
    Uncalled,
    DotCall,
    AssignedMethod,
    /// `is_direct` if it stands in the handler itself.
    Wait {
        in_task: bool,
        is_direct: bool,
    },
    Change,
    ChangedVar,
    /// `alias` is the sort of holder through which it is reached.
    ChangedData {
        alias: Option<Topic>,
    },
    NilEvent(Eventless),
    /// A key of play data that is given one.
    WeakTable,
}

/// What fires with no event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Eventless {
    Watch,
    Timer,
}

/// What a piece of code is run as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum RunAs {
    Handler(Role),
    Task,
    Expression,
    /// An expression in which `event` is nil.
    EventlessExpression(Eventless),
    /// A `call` that gets no `args` or `pass` either.
    EventlessCall(Eventless),
    TopLevel,
}

struct Walk<'a> {
    subject: Subject<'a>,
    reach: Reach,
    walked: Walked,
    tables: Vec<Table>,
    globals: FxHashMap<Name, Meaning>,
    /// What each script returns, by its address.
    loaded: FxHashMap<usize, Meaning>,
    /// Functions that are defined with a colon. `None` if several share the name.
    class_methods: FxHashMap<Name, Option<Callable>>,
    ever_called: FxHashSet<Callable>,
    /// Methods that were read with a dot, and have not been called with an instance.
    uncalled: FxHashMap<(usize, u32), Suspect>,
    flows: Vec<Flow>,
    /// The vars and keys of `mem` that code sets: whether it always sets them to `data` or a part of it.
    holds_only_data: FxHashMap<(Topic, Name), bool>,
    /// Where code changes a table that one of those holds.
    changed_holders: Vec<(Rc<Held>, Span)>,
    stand_in: Arc<Shape>,
    moves: WrittenMoves,
    /// The place that names the handler which is being walked.
    entry: (usize, u32),
    steps: usize,
    activation: Activation,
}

/// The state of walking one handler, or one module's top level.
struct Activation {
    run_as: RunAs,
    group: usize,
    /// By function and arguments. One that is still running has an unknown result.
    results: FxHashMap<(Callable, u64), Meaning>,
    /// The functions that were made or handed over, and may be called at any time.
    callbacks: Vec<Callable>,
    is_in_callback: bool,
    depth: usize,
}

/// The string in a var or a key of `data` is used as a name.
struct Flow {
    group: usize,
    holder: Rc<Held>,
    topic: Topic,
    usage: Usage,
    owner: Owner,
}

pub(crate) fn walk(subject: Subject<'_>, reach: Reach) -> Walked {
    let mut walk = Walk::new(subject, reach);
    if let Some(module) = &subject.host.stand_in {
        walk.stand_in = stand_in::of_module(subject, module);
    }
    walk.find_outlines();
    walk.graph_code();
    walk.note_changes_through_aliases();
    walk.note_unreached_calls();
    walk.graph_files();
    walk.walked.suspects.extend(walk.uncalled.into_values());
    walk.walked.has_gaps |= walk.steps > MAX_STEPS || subject.has_errors;
    walk.walked
}

impl Activation {
    fn new(run_as: RunAs, group: usize) -> Self {
        Self {
            run_as,
            group,
            results: FxHashMap::default(),
            callbacks: Vec::new(),
            is_in_callback: false,
            depth: 0,
        }
    }

    /// All top levels share the first group.
    fn top_level() -> Self {
        Self::new(RunAs::TopLevel, 0)
    }
}

impl<'a> Walk<'a> {
    fn new(subject: Subject<'a>, reach: Reach) -> Self {
        Self {
            subject,
            reach,
            walked: Walked { groups: vec![Group::default()], ..Walked::default() },
            tables: Vec::new(),
            globals: FxHashMap::default(),
            loaded: FxHashMap::default(),
            class_methods: FxHashMap::default(),
            ever_called: FxHashSet::default(),
            uncalled: FxHashMap::default(),
            flows: Vec::new(),
            holds_only_data: FxHashMap::default(),
            changed_holders: Vec::new(),
            stand_in: Arc::default(),
            moves: WrittenMoves::default(),
            entry: (0, 0),
            steps: 0,
            activation: Activation::top_level(),
        }
    }

    fn add_unit(&mut self, code: Arc<Code>, origin: Origin) -> usize {
        self.walked.has_gaps |= code.error.is_some();
        self.walked.units.push(Unit {
            code,
            origin,
            slots: FxHashMap::default(),
            reached: FxHashSet::default(),
        });
        self.walked.units.len() - 1
    }

    fn mention(&mut self, mention: Mention) {
        self.walked.groups[self.activation.group].mentions.push(mention);
    }

    fn suspect(&mut self, kind: SuspectKind, name: &Name, span: &Span) {
        self.walked.suspects.push(Suspect { kind, name: name.clone(), span: span.clone() });
    }
}
