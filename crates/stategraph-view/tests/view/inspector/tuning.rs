//! Writing tuned values into files.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use stategraph::Runtime;
use stategraph_view::Inspector;
use tempfile::TempDir;

use super::Game;

const KNIGHT: &str = r#"// Ünïcode, and a comment with 0.5 in it.
(
    include: ["kit"],
    vars: { "hp": 3, "speed": 1.5, "bag": { "gold": [1, 2] } },
    states: {
        "idle": (
            timers: [(after: /* soon */ 0.5, go: "swing")], // 0.5
        ),
        "swing": (like: "blow", tags: ["busy", /* a, b */ "loud"], spans: [(frames: (2, 8), tags: "hot")]),
        "stab": (like: "blow", tags: "busy", data: { "power": 2 }, cooldown: 3),
    },
)"#;
const KIT: &str = r#"(templates: { "blow": (data: { "power": 1 }, timers: [(frames: 9, go: "idle")]) })"#;
const SQUIRE: &str = r#"(include: ["kit"], states: { "idle": (), "poke": (like: "blow") })"#;

struct Bench {
    game: Game,
    folder: TempDir,
    panel: Value,
}

impl Bench {
    fn new() -> Self {
        Self::with(KNIGHT.as_bytes(), true)
    }

    fn with(knight: &[u8], writable: bool) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("graphs")).unwrap();
        for (name, bytes) in [("knight", knight), ("kit", KIT.as_bytes()), ("squire", SQUIRE.as_bytes())] {
            fs::write(folder.path().join(format!("graphs/{name}.ron")), bytes).unwrap();
        }
        let mut runtime = Runtime::builder(folder.path()).build().unwrap();
        runtime.spawn("knight").unwrap();
        let mut game = Game::inspected(runtime, Inspector::new().writable(writable));
        Self { panel: game.ask(json!({ "knobs": "knight" })), game, folder }
    }

    fn path(&self, graph: &str) -> PathBuf {
        self.folder.path().join(format!("graphs/{graph}.ron"))
    }

    fn text(&self, graph: &str) -> String {
        fs::read_to_string(self.path(graph)).unwrap()
    }

    /// Each knob is named by its place in the panel.
    fn turn(&mut self, knobs: &[(&str, &str)]) -> Result<Value, String> {
        let place = |pointer| self.panel.pointer(pointer).unwrap().to_string();
        let knobs = Value::from_iter(knobs.iter().map(|&(pointer, text)| (place(pointer), text)));
        self.game.post(
            "change",
            json!({ "turn": { "graph": "knight", "stamp": self.panel["stamp"], "knobs": knobs } }),
        )
    }

    fn undo(&mut self) -> Result<Value, String> {
        self.game.post("change", json!("undo"))
    }
}

const IDLE_TIME: &str = "/states/1/timers/0/0/1";

#[test]
fn only_the_values_text_changes_and_undo_puts_it_back() {
    let mut bench = Bench::new();
    let span = [("/states/2/spans/0/0/1", "3"), ("/states/2/spans/0/1/1", "12")];
    let cases: [(&[_], _, _); _] = [
        (&[(IDLE_TIME, "2")], "*/ 0.5", "*/ 2.0"),
        (&[(IDLE_TIME, r#""self.speed""#)], "*/ 0.5", r#"*/ "self.speed""#),
        (&span, "(2, 8)", "(3, 12)"),
        (&[("/vars/0/1", " 40 ")], r#""hp": 3"#, r#""hp": 40"#),
        (&[("/vars/3/1", "5")], "[1, 2]", "[1, 5]"),
        (&[("/states/3/values/0/1", "4")], "cooldown: 3", "cooldown: 4"),
        (&[("/states/3/values/1/1", "7")], r#""power": 2"#, r#""power": 7"#),
        (&[("/states/2/tags/1", "say \"hi\"")], r#""loud""#, r#""say \"hi\"""#),
        (&[("/states/2/tags/0", "")], r#"["busy", /*"#, "[/*"),
        (&[("/states/2/tags/1", "")], r#""busy", /* a, b */ "loud""#, r#""busy"/* a, b */ "#),
        (&[("/states/3/tags/0", "")], r#"tags: "busy""#, "tags: []"),
        (&[("/states/2/new_tag", "x")], r#""loud"]"#, r#""loud", "x"]"#),
        (&[("/states/3/new_tag", "x")], r#"tags: "busy""#, r#"tags: ["busy", "x"]"#),
        (&[("/states/1/new_tag", "x")], "timers: [(after", "tags: [\"x\"],\n            timers: [(after"),
    ];
    for (knobs, old, new) in cases {
        bench.turn(knobs).unwrap();
        assert_eq!(bench.text("knight"), KNIGHT.replace(old, new));
        bench.undo().unwrap();
        assert_eq!(bench.text("knight"), KNIGHT);
    }
    assert_eq!(bench.undo().unwrap_err(), "there is nothing to undo");
    assert_eq!(fs::read_dir(bench.folder.path().join("graphs")).unwrap().count(), 3);
}

#[test]
fn the_encoding_the_mark_and_the_line_ends_stay() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let mut bench = Bench::with(&encode(KNIGHT), true);
        bench.turn(&[(IDLE_TIME, "0.25"), ("/states/1/new_tag", "é")]).unwrap();
        let expected = KNIGHT.replace(
            "timers: [(after: /* soon */ 0.5",
            "tags: [\"é\"],\n            timers: [(after: /* soon */ 0.25",
        );
        assert_eq!(fs::read(bench.path("knight")).unwrap(), encode(&expected));
    }
}

#[test]
fn a_templates_value_names_all_its_users_and_is_written_where_it_is_defined() {
    let mut bench = Bench::new();
    let users = |pointer| {
        &bench.panel["knobs"][bench.panel.pointer(pointer).unwrap().as_u64().unwrap() as usize]["users"]
    };
    let frames = "/states/2/timers/0/0/1";
    assert_eq!(users(frames), &json!([["knight", "swing"], ["knight", "stab"], ["squire", "poke"]]));
    assert_eq!(users("/states/2/values/0/1"), &json!([["knight", "swing"], ["squire", "poke"]]));
    assert_eq!(bench.turn(&[(frames, "11")]).unwrap(), "Wrote 9 → 11 in graphs/kit.ron:1");
    assert_eq!([bench.text("kit"), bench.text("knight")], [&KIT.replace('9', "11"), KNIGHT]);
}

#[test]
fn what_would_not_load_is_refused() {
    let mut bench = Bench::new();
    let refusals = [
        (IDLE_TIME, "-1", "would no longer load"),
        (IDLE_TIME, r#""self.hp +""#, "would no longer load"),
        ("/states/2/spans/0/0/1", "9", "would no longer load"),
        (IDLE_TIME, "1, every: 2", "is not one value"),
        (IDLE_TIME, "1 // rest", "is not one value"),
        (IDLE_TIME, "", "is not one value"),
        ("/states/3/values/0/1", "true", "would no longer load"),
    ];
    for (knob, text, reason) in refusals {
        let refusal = bench.turn(&[(knob, text)]).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
    assert_eq!(bench.text("knight"), KNIGHT);
}

#[test]
fn a_file_that_has_changed_meanwhile_is_left_alone() {
    let mut bench = Bench::new();
    bench.turn(&[(IDLE_TIME, "2")]).unwrap();
    let edited = format!("// mine\n{KNIGHT}");
    fs::write(bench.path("knight"), &edited).unwrap();
    assert!(bench.undo().unwrap_err().contains("has changed meanwhile"));
    assert!(bench.turn(&[(IDLE_TIME, "3")]).unwrap_err().contains("has changed meanwhile"));

    bench.game.runtime.reload();
    bench.game.ask(json!({ "knobs": "knight" }));
    assert!(bench.turn(&[(IDLE_TIME, "3")]).unwrap_err().contains("has changed since this page read it"));
    assert_eq!(bench.text("knight"), edited);
}

#[test]
fn nothing_is_written_unless_the_game_allows_it() {
    let mut bench = Bench::with(KNIGHT.as_bytes(), false);
    assert_eq!(
        bench.turn(&[(IDLE_TIME, "2")]).unwrap_err(),
        "this game does not let the inspector write files"
    );
    assert_eq!(bench.text("knight"), KNIGHT);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut bench = Bench::new();
    let real = bench.folder.path().join("real.ron");
    fs::rename(bench.path("knight"), &real).and_then(|()| symlink(&real, bench.path("knight"))).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(bench.turn(&[(IDLE_TIME, "2")]).unwrap_err().contains("read-only"));
    fs::set_permissions(&real, PermissionsExt::from_mode(0o664)).unwrap();
    bench.turn(&[(IDLE_TIME, "2")]).unwrap();
    assert!(bench.path("knight").is_symlink() && bench.text("knight").contains("2.0"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}
