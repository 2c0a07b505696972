//! Every kind of output has one word, wherever it is shown.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use serde_json::{Value, json};
use stategraph::{OutputKind, Runtime, Source};
use stategraph_scenario::{Report, Session};
use strum::VariantArray;

const GRAPH: &str = r#"(script: "all", states: {
    "idle": (enter: "begin", defer: ["later"], rules: [(on: "fail", call: "fail"), (on: "wave", emit: "wave")]),
    "stuck": (clip: "wriggle", tags: ["atomic"]),
})"#;
const SCRIPT: &str = r#"return { begin = function(self) print("hello") self:spawn_child("child") end, fail = function() error("no") end }"#;
const LINES: &str = "spawn all; @2 stop; send wave; send fail; send later; send other; push stuck; go idle; \
    force idle; reload";

#[test]
fn json_lines_serde_and_the_docs_agree_on_every_kind() {
    let files = [
        ("graphs/all.ron", GRAPH),
        ("scripts/all.lua", SCRIPT),
        ("graphs/child.ron", r#"(states: {"a": (), "b": ()})"#),
    ];
    let session = |limit| {
        Session::new(Runtime::builder(Source::memory(files)).output_limit(limit).build().unwrap(), 60.0)
    };
    let mut seen = BTreeSet::new();
    for mut session in [session(100).explaining(), session(1)] {
        for line in LINES.split(';').chain(["spawn child", "push b", "pop"]) {
            let _ = session.line(line, &mut |report| {
                if let Report::Output(output) = report {
                    let line: Value = report.to_json().unwrap().parse().unwrap();
                    assert_eq!([&line["type"], &json!(output)["type"]], [output.kind().as_str(); 2]);
                    assert_eq!(
                        [&line["id"], &line["time"]],
                        [&json!(output.id()), &json!(output.fields().time)]
                    );
                    seen.insert(output.kind().as_str());
                }
                ControlFlow::Continue(())
            });
        }
    }
    assert_eq!(seen, OutputKind::VARIANTS.iter().map(|kind| kind.as_str()).collect());

    let docs = include_str!("../../../../docs/cli.md").split("### JSON lines").nth(1).unwrap();
    let types = String::from_iter(docs.lines().filter_map(|row| row.split('|').nth(1)));
    assert_eq!(seen.iter().find(|kind| !types.contains(&format!("`{kind}`"))), None, "cli.md lacks it");
}
