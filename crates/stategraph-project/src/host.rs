//! What scripts find without defining it.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::Name;

/// What the sandbox has on every backend. A name with a colon is a library, and its fields follow.
const STANDARD: [&str; 6] = [
    "_G _VERSION assert collectgarbage error getmetatable ipairs next pairs pcall print rawequal rawget rawset select \
     setmetatable shared tonumber tostring type xpcall",
    "coroutine: create isyieldable resume running status wrap yield",
    "math: abs acos asin atan ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min modf pi pow rad random \
     randomseed sin sinh sqrt tan tanh atan2",
    "os: clock time",
    "string: byte char find format gmatch gsub len lower match rep reverse sub upper",
    "table: concat insert move remove sort unpack",
];

/// What it has on the backend that is built. A test holds both lists to the runtime.
const OF_BACKEND: &[&str] = if cfg!(feature = "luau") {
    &[
        "gcinfo newproxy rawlen typeof unpack",
        "bit32: arshift band bnot bor btest bxor byteswap countlz countrz extract lrotate lshift replace rrotate rshift",
        "coroutine: close",
        "math: clamp e isfinite isinf isnan lerp map nan noise phi round sign sqrt2 tau",
        "buffer: copy create fill fromstring len readbits readf32 readf64 readi16 readi32 readi8 readstring readu16 readu32 \
         readu8 tostring writebits writef32 writef64 writei16 writei32 writei8 writestring writeu16 writeu32 writeu8",
        "vector: abs angle ceil clamp create cross dot floor lerp magnitude max min normalize one sign zero",
        "string: pack packsize split unpack",
        "table: clear clone create find foreach foreachi freeze getn isfrozen maxn pack",
        UTF8,
    ]
} else if cfg!(feature = "luajit") {
    &[
        "gcinfo unpack",
        "bit: arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex",
        "table: foreach foreachi getn maxn",
    ]
} else {
    &[
        "rawlen warn",
        "coroutine: close",
        "math: maxinteger mininteger tointeger type ult",
        "string: pack packsize unpack",
        "table: pack",
        UTF8,
    ]
};

const UTF8: &str = "utf8: char charpattern codepoint codes len offset";

/// The globals of other Luas that the sandbox lacks.
pub(crate) const LEFT_OUT: [&str; 7] =
    ["debug", "dofile", "io", "loadfile", "loadstring", "module", "package"];

const DEBUG: &str = "debug gethook getinfo getlocal getmetatable getregistry getupvalue info sethook setlocal setmetatable \
                     setupvalue traceback";

/// The globals and modules that the game and its Lua provide.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HostNames {
    /// Each with its fields, if it is a table that shows them all.
    pub globals: FxHashMap<Name, Option<FxHashSet<Name>>>,
    /// The modules that stand in for any script of the same name.
    pub modules: FxHashSet<Name>,
    /// The script that stands in for the game's functions, if one does.
    pub stand_in: Option<Name>,
}

impl HostNames {
    /// Those of a runtime to which the game has added nothing.
    pub fn standard() -> Self {
        let mut host = Self::default();
        for line in STANDARD.iter().chain(OF_BACKEND) {
            let names = |list: &'static str| list.split_whitespace().map(Name::new);
            match line.split_once(':') {
                Some((library, fields)) => {
                    host.globals
                        .entry(Name::new(library))
                        .or_default()
                        .get_or_insert_default()
                        .extend(names(fields));
                }
                None => host.globals.extend(names(line).map(|name| (name, None))),
            }
        }
        host
    }

    fn fields(&self, library: &str) -> Option<&FxHashSet<Name>> {
        self.globals.get(&Name::new(library))?.as_ref()
    }

    /// Whether there is a global of this name or, with a library, whether that may have such a field.
    pub(crate) fn has(&self, library: Option<&str>, name: &Name) -> bool {
        match library {
            Some(library) => self.fields(library).is_none_or(|fields| fields.contains(name)),
            None => self.globals.contains_key(name),
        }
    }

    /// The names of the globals, or of a library's fields.
    pub(crate) fn names(&self, library: Option<&str>) -> Vec<Name> {
        match library {
            Some(library) => self.fields(library).into_iter().flatten().cloned().collect(),
            None => self.globals.keys().cloned().collect(),
        }
    }

    /// Whether a standard library lacks a field that other Luas have, or that the sandbox has taken out.
    pub(crate) fn lacks(&self, library: &str, field: &Name) -> bool {
        let is_standard =
            || STANDARD.iter().any(|line| line.split_once(':').is_some_and(|(name, _)| name == library));
        match library {
            _ if self.globals.contains_key(&Name::new(library)) => {
                is_standard() && !self.has(Some(library), field)
            }
            // A game may well have a `debug` of its own.
            "debug" => DEBUG.split(' ').any(|name| *field == name),
            _ => LEFT_OUT.contains(&library),
        }
    }

    /// Whether `require` gives this without a file.
    pub(crate) fn provides(&self, module: &Name) -> bool {
        self.modules.contains(module) || module == "_G" || self.fields(module).is_some()
    }
}
