//! Holds the one reader of Lua to the backend: whatever that accepts must parse.
//!
//! `STATEGRAPH_LUA_LIBRARIES` names a folder of further scripts to try.

use std::path::Path;

use fastrand::Rng;
use stategraph::mlua::Lua;
use stategraph_project::syntax::{parse, tokens};

/// The forms of all three dialects, so that each backend refuses some. A capital letter stands for a further form.
const FORMS: [(char, &[&str]); 5] = [
    (
        'B',
        &[
            "",
            "S",
            "S S",
            "S ; S",
            "S\nS\nS",
            "S return",
            "S return E , E ;",
            "S --[==[ ]] ]==] S",
            "S -- [[\r\nS",
        ],
    ),
    (
        'S',
        &[
            "local a = E",
            "local a , b",
            "P . x = E",
            "a , P [ E ] = E , E",
            "P ( E )",
            "P : m ( )",
            "f { E }",
            "f 's'",
            "do B end",
            "while E do B end",
            "repeat B until E",
            "if E then B elseif E then B else B end",
            "for i = E , E , E do B end",
            "for k , v in E do B end",
            "while a do break end",
            "function a . b : c ( ) B end",
            "local function f ( a , ... ) B end",
            "do goto x :: x :: end",
            "local c <const> , d <close> = E",
            "a += E",
            "P . x ..= E",
            "a //= E",
            "a ~= E",
            "a <<= E",
            "for i = 1 , 2 do if a then continue end end",
            "const k = E",
            "const function g ( ) end",
            "type , const , continue , export = E",
            "type ( E )",
            "goto = 1",
            "continue ( )",
            "local a : T = E",
            "type A < X , Y ... = ... any > = T",
            "export type A = T",
            "type function t ( x ) B end",
            "@native function f < X > ( a : T , ... : T ) : T B end",
            "@[deprecated] local function f ( ) : ( T , T ) end",
            "for k : T , v : T in E do end",
            "a ?. b = E",
            "größe = 1",
        ],
    ),
    (
        'E',
        &[
            "L",
            "L",
            "L",
            "P",
            "P",
            "E + E",
            "E .. E",
            "E ^ - E",
            "not E == E",
            "E and E or E",
            "# E <= E",
            "E // E",
            "E & E | ~ E",
            "E << E >> E",
            "{ }",
            "{ E , x = E ; [ E ] = E , }",
            "function ( ... ) B return ... end",
            "if E then E elseif E then E else E",
            "( E :: T )",
            "`a{ E }b{ ( { } ) }\\{`",
            "`plain`",
            "E ? E : E",
            "E ?? E",
            "! E != E && E || E",
            "E ~>> E",
            "x -> E",
            "| x , y | -> do B end",
            "|| -> E",
            "f << T >> ( )",
        ],
    ),
    (
        'P',
        &[
            "a",
            "b",
            "a",
            "( E )",
            "P . x",
            "P [ E ]",
            "P ( )",
            "P : m ( E , E )",
            "P [[s]]",
            "P ?. x",
            "P ?. : m ?. ( )",
        ],
    ),
    (
        'T',
        &[
            "number",
            "m . N",
            "nil",
            "'on' | 'off'",
            "T ?",
            "| T | T",
            "T & T",
            "{ T }",
            "{ read x : T , [ T ] : T }",
            "( T , ... T ) -> ( )",
            "< X ... > ( X ... ) -> T",
            "M < M < T > >",
            "typeof ( a < b )",
        ],
    ),
];

const LITERALS: &[&str] = &[
    "nil",
    "true",
    "1",
    "3.",
    ".5e-3",
    "1E+9",
    "0xFFe",
    "0x.8p-1",
    "0xA.8",
    "1_000",
    "0b101",
    "12ULL",
    "2i",
    "''",
    "'é'",
    "\"a\\\"b\"",
    "'\\\r\nb'",
    "'\\\nb'",
    "'a\\z \r\n b'",
    "'\\x41\\65\\u{20AC}\\\\'",
    "'\\q'",
    "'\\u{7FFFFFFF}'",
    "[[\r\na]]",
    "[=[ ]] ]=]",
    "'--'",
    "'\\256'",
];

fn expand(kind: char, depth: usize, rng: &mut Rng, text: &mut String) {
    let Some((_, forms)) = FORMS.iter().find(|(letter, _)| *letter == kind) else {
        return text.push_str(LITERALS[rng.usize(..LITERALS.len())]);
    };
    // The first of each kind ends soon.
    let form = if depth > 4 { forms[0] } else { forms[rng.usize(..forms.len())] };
    for word in form.split_inclusive([' ', '\n']) {
        match word.trim_end() {
            letter @ ("B" | "S" | "E" | "P" | "T" | "L") => {
                expand(letter.chars().next().unwrap(), depth + 1, rng, text);
                text.push_str(&word[1..]);
            }
            _ => text.push_str(word),
        }
    }
}

/// Gives whether the backend accepts it, and whether the parser does.
fn verdicts(lua: &Lua, text: &str) -> (bool, bool) {
    let is_valid = lua.load(text).into_function().is_ok();
    let error = parse(text).1.filter(|error| !error.is_lookalike);
    assert!(!is_valid || error.is_none(), "{error:?} in:\n{text}");
    (is_valid, error.is_none())
}

#[test]
fn generated_programs_and_their_mutations_get_the_backends_verdict() {
    let (lua, mut valid, mut invalid, mut missed) = (Lua::new(), 0, 0, Vec::new());
    for seed in 0..std::env::var("STATEGRAPH_CASES").map_or(10_000, |count| count.parse().unwrap()) {
        let (mut rng, mut text) = (Rng::with_seed(seed), String::new());
        expand('S', rng.usize(1..5), &mut rng, &mut text);
        let all = tokens(&text);
        let [replaced, other] = [(); 2].map(|()| all[rng.usize(..all.len())]);
        let mutated = [&text[..replaced.start], other.text, &text[replaced.bytes().end..]].concat();
        for text in [&text, &mutated] {
            match verdicts(&lua, text) {
                (true, _) => valid += 1,
                (false, false) => invalid += 1,
                (false, true) => missed.push(text.clone()),
            }
        }
    }
    assert!(valid > 2_000 && invalid > 2_000, "{valid} were valid, and {invalid} were not");
    // It does not look inside the brackets of Luau's types, nor at where a label can be seen from.
    let allowed = invalid / if cfg!(feature = "luau") { 15 } else { 100 };
    assert!(missed.len() <= allowed, "it accepts {} mistakes, such as {:#?}", missed.len(), &missed[..20]);
}

fn try_scripts(lua: &Lua, folder: &Path) -> usize {
    let try_entry = |path: std::path::PathBuf| match std::fs::read_to_string(&path) {
        Ok(text) if path.extension().is_some_and(|ending| ending == "lua" || ending == "luau") => {
            verdicts(lua, &text.replace('\n', "\r\n"));
            usize::from(verdicts(lua, &text).0)
        }
        _ if path.is_dir() => try_scripts(lua, &path),
        _ => 0,
    };
    folder.read_dir().unwrap().map(|entry| try_entry(entry.unwrap().path())).sum()
}

#[test]
fn real_scripts_parse_with_either_line_end() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let own = [root.join("scripts"), root.join("crates/stategraph/src")];
    for folder in own.into_iter().chain(std::env::var_os("STATEGRAPH_LUA_LIBRARIES").map(Into::into)) {
        let count = try_scripts(&Lua::new(), &folder);
        println!("{count} scripts in {}", folder.display());
        assert!(count >= 10);
    }
}

#[test]
fn long_and_deep_text_is_read_without_overflowing_the_stack() {
    let lua = Lua::new();
    let parts = [
        ("", " + 1", ""),
        ("", ".x:m()", ""),
        ("", " .. a", ""),
        ("(", "", ")"),
        ("{", "", "}"),
        ("- ", "", ""),
    ];
    for (opening, step, closing) in
        parts.into_iter().chain([("function() return ", "", " end"), ("`{", "", "}`")])
    {
        for count in [50, 190, 990, 50_000] {
            let text =
                format!("return {}a{}{}", opening.repeat(count), step.repeat(count), closing.repeat(count));
            let file = stategraph_project::File::new("scripts/a.lua".into(), Ok(text.clone().into()));
            assert!(file.script().is_some());
            // Luau's own parser needs more stack than a test has.
            if count < 900 || !cfg!(feature = "luau") {
                verdicts(&lua, &text);
            }
        }
    }
}
