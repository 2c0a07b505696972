//! Random scripts in which every value is a small whole number, and every effect is printed.

use fastrand::Rng;

const IS_LUAU: bool = cfg!(feature = "luau");
const IS_LUA54: bool = !IS_LUAU && !cfg!(feature = "luajit");

/// In a form, `E` is an expression, `C` a condition, `V` a variable and `I` a new id. The first few end soon.
const EXPRESSIONS: &[&str] = &[
    "7",
    "V",
    "V",
    "self.hp",
    "lib.count",
    "bump()",
    "lib.count_call()",
    "(self:wait_for('e'))",
    "note(I, E)",
    "note(I, E)",
    "pause(self, E)",
    "lib.pause(self, E)",
    "(E + E) % 97",
    "(V + E * E) % 97",
    "(C and E or E)",
    "({ E, E })[2]",
    "({ a = E, [E % 2 + 1] = E }).a",
    "#{ E, lib.both(self, E) }",
    "lib.sum(E, lib.both(self, E))",
    "math.max(E, E)",
    "tonumber(E .. '' .. E) % 97",
    "purse:add(self, E)",
    "self.purse:add(self, E)",
    "lib.descend(self, 2)",
    "select(2, pcall(pause, self, E))",
    "select(2, xpcall(function() return E end, print))",
    "(function(...) return lib.sum(pause(self, 1), ...) end)(E, E)",
    "(function() return E end)() + (function() return E end)()",
    "try(function() return E + (C and {} or 1) end)",
];
const CONDITIONS: &[&str] =
    &["V % 2 == 0", "self.kind == lib.Kind.fire", "E < E", "E % 3 ~= 0", "not (C)", "(C and C)", "(C or C)"];
const STATEMENTS: &[&str] = &[
    "note(I, E);",
    "note(I, E);",
    "self:wait(1);",
    "self:wait_frames(E % 2 + 1);",
    "self:wait(1); note(I, V); self:wait(1);",
    "V = E;",
    // Luau may assign a local before it has worked out the next value.
    if IS_LUAU { "bag[1], self.hp = E, E;" } else { "V, self.hp = E, E;" },
    "self.hp = (self.hp + E) % 97;",
    "lib.count = E;",
    "bag[E % 3 + 1] = E; note(I, bag[2]);",
    "self.kind = C and lib.Kind.fire or lib.Kind.ice;",
    if IS_LUA54 { "V = V + E;" } else { "V += E;" },
    if IS_LUA54 { "self.hp = E;" } else { "self.hp += E;" },
];
/// Each has a block in place of `B`, in which `N` is a new variable.
const BLOCKS: &[&str] = &[
    "do local N = E;B end",
    "if C then B end",
    "if C then B elseif C then B else B end",
    "try(function(N) B return E end, 3);",
    "try(function() B if C then error('boom') end B return 1 end);",
    "note(I, (function(N) B return E end)(4));",
    "do local function inner(N) B return E end note(I, inner(5)); end",
];
/// The same, where a statement may run twice.
const LOOPS: &[&str] = &[
    "for N = 1, 2 do B end",
    "for place = E % 2 + 1, 1, -1 do local N = place; B if C then break end end",
    "for _, N in ipairs({ 4, 5 }) do B end",
    "for key in pairs({ E, 1 }) do local N = key; B end",
    "for word in ('1 2'):gmatch('%d') do local N = tonumber(word); B end",
    "for step in lib.slow_range(self, 2) do local N = step; B end",
    "do local turn = 0; while pause(self, turn) < 2 do turn = turn + 1; B end end",
    "do local turn = 0; repeat turn = turn + 1; local last = turn; B until pause(self, last) > 1 end",
    "lib.each({ 1, 2 }, function(N) B end);",
    "do local N = 1; self.callback = function() B return E end end self:wait(1); note(I, self.callback());",
    "do local all = {}; for at = 1, 2 do local N = at; all[at] = function() return E end end self:wait(1); \
     note(I, all[1]() + all[2]() + all[1]()); end",
    if IS_LUAU {
        "for N = 1, 2 do if C then continue end B end"
    } else {
        "for N = 1, 2 do if C then goto again end do B end ::again:: end"
    },
];

/// One line of a task.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// Whether it is whole statements that declare nothing.
    pub is_simple: bool,
}

pub struct Generator {
    pub rng: Rng,
    has_loops: bool,
    /// Those in scope.
    variables: Vec<String>,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64, has_loops: bool) -> Self {
        Self { rng: Rng::with_seed(seed), has_loops, variables: vec!["a".into(), "b".into()], names: 0 }
    }

    fn pick(&mut self, forms: &[&'static str]) -> &'static str {
        forms[self.rng.usize(..forms.len())]
    }

    fn new_name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    /// Fills in a form, and adds it to the last line.
    fn expand(&mut self, form: &str, depth: usize, lines: &mut Vec<Line>) {
        let (outer, mut declared) = (self.variables.len(), None);
        let is_in_word = |at: Option<char>| at.is_some_and(|it| it.is_alphanumeric() || it == '_');
        for (at, letter) in form.char_indices() {
            let is_alone =
                !is_in_word(form[..at].chars().next_back()) && !is_in_word(form[at + 1..].chars().next());
            // A variable is in scope once its statement or its list of parameters has ended.
            if matches!(letter, ';' | 'B') {
                self.variables.extend(declared.take());
            }
            let text = match letter {
                'E' if is_alone => {
                    let form = self.pick(if depth > 2 { &EXPRESSIONS[..8] } else { EXPRESSIONS });
                    self.expand(form, depth + 1, lines);
                    continue;
                }
                'C' if is_alone => {
                    let form = self.pick(if depth > 2 { &CONDITIONS[..2] } else { CONDITIONS });
                    self.expand(form, depth + 1, lines);
                    continue;
                }
                'B' if is_alone => {
                    self.block(depth + 1, lines);
                    lines.push(Line { text: String::new(), is_simple: false });
                    continue;
                }
                'V' if is_alone => self.variables[self.rng.usize(..self.variables.len())].clone(),
                'I' if is_alone => format!("'{}'", self.new_name('n')),
                'N' if is_alone => declared.insert(self.new_name('v')).clone(),
                other => other.to_string(),
            };
            lines.last_mut().unwrap().text += &text;
            // What follows an inner function's `end` cannot see its variables.
            if form[..=at].ends_with("return E end") || form[..=at].ends_with("end end") {
                self.variables.truncate(outer);
            }
        }
        self.variables.truncate(outer);
    }

    /// Outside a block, it uses only the variables that all lines can see.
    pub fn simple_line(&mut self) -> Line {
        let (mut lines, form) = (vec![Line { text: String::new(), is_simple: true }], self.pick(STATEMENTS));
        self.expand(form, 1, &mut lines);
        lines.remove(0)
    }

    fn block(&mut self, depth: usize, lines: &mut Vec<Line>) {
        let outer = self.variables.len();
        for _ in 0..self.rng.usize(if depth == 0 { 3..7 } else { 1..3 }) {
            let kind = if depth > 2 { 0 } else { self.rng.usize(..6) };
            if kind < 3 {
                lines.push(self.simple_line());
                continue;
            }
            lines.push(Line { text: String::new(), is_simple: false });
            if kind == 3 {
                // It may shadow another.
                let name = if self.rng.bool() { self.new_name('v') } else { "b".to_owned() };
                self.expand(&format!("local {name} = E;"), depth, lines);
                self.variables.push(name);
            } else {
                let form = self.pick(if kind == 4 && self.has_loops { LOOPS } else { BLOCKS });
                self.expand(form, depth, lines);
            }
        }
        self.variables.truncate(outer);
    }

    pub fn task(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        self.block(0, &mut lines);
        lines
    }
}

pub fn script(lines: &[Line]) -> String {
    let body: String = lines.iter().map(|line| format!("{}\n", line.text)).collect();
    format!(
        "local lib = require('library')
local M, note, pause, try = {{}}, lib.note, lib.pause, lib.try
function M.task(self)
local a, b, bag, purse = 1, 2, {{ 0, 0, 0 }}, lib.purse()
local function bump() a = (a + 5) % 97 return a end
self.hp, self.purse, self.kind = 3, lib.purse(), lib.Kind.fire
{body}note('end', a + b + self.hp + purse.coins)
end
return M
"
    )
}
