//! Mangled lines and files get an error, never a panic or a hang.

use std::ops::ControlFlow;

use fastrand::Rng;
use stategraph::{Runtime, Source};
use stategraph_scenario::{Project, Report, Scenario, Session};

use crate::language::PREAMBLE;

const LINES: &str = r#"tick 3 0.5
@1 send echo {"a": [1, 2.5, null], "é": "\u00e9"}
reply 2 use
push "wide open" [[]]
pop
scale 0.5 2
spawn door {"hp": 1} args 2 clock slow stopped
clock slow step 0.25
save one
load one
set hp -1e308
show"#;

const CHECKS: &str = r#"
send echo {1: b"\x00", inf: NaN}
> 0 @1 emit echo *
expect var path[1] 4 within 1
edit graphs/door.ron "after: 1" "after: 2"
"#;

const PIECES: &[&[u8]] = &[
    b"\"",
    b"\\",
    b"@",
    b"[",
    b"{",
    b"-",
    b"9",
    b"e999",
    b"NaN",
    b" ",
    b"\n",
    b"\0",
    b"\xff",
    b"\xc2\xa0",
    b">",
    b"|",
];

fn mangle(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..4));
        bytes.splice(start..end, rng.choice(PIECES).unwrap().repeat(rng.usize(..3)));
    }
    bytes
}

#[test]
fn mangled_input_lines_leave_the_session_usable() {
    let door = r#"(states: {"shut": (rules: [(on: "echo", emit: "echo")]), "wide open": ()})"#;
    let (mut errors, mut outputs) = (0, 0);
    for seed in 0..100 {
        let runtime = Runtime::builder(Source::memory([("graphs/door.ron", door)])).build().unwrap();
        let (mut session, mut rng) = (Session::new(runtime, 60.0).saving_in_memory(), Rng::with_seed(seed));
        let lines = LINES.lines().cycle().take(60);
        let lines = lines.map(|line| if rng.bool() { mangle(&mut rng, line) } else { line.into() });
        for line in std::iter::once("spawn door".into()).chain(lines) {
            let _ = session.line(&line, &mut |report| {
                errors += usize::from(matches!(report, Report::Error(_)));
                outputs += usize::from(matches!(report, Report::Output(_)));
                let json = report.to_json().unwrap_or("{}".to_owned());
                assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok() && !json.contains('\n'));
                if matches!(report, Report::Ticked(_)) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        assert!(session.runtime().spawn("door").is_ok(), "seed {seed}");
    }
    assert!(errors > 1000 && outputs > 1000, "{errors} errors and {outputs} outputs");
}

#[test]
fn mangled_scenarios_fail_at_one_of_their_lines() {
    let whole = format!("{PREAMBLE}{CHECKS}{LINES}");
    let play = |text: &str| {
        Scenario::parse("test", text)?.iter().try_for_each(|scenario| scenario.play(&Project::default()))
    };
    assert_eq!(play(&whole), Ok(()));
    let failures = (0..500).filter_map(|seed| {
        let text = String::from_utf8_lossy(&mangle(&mut Rng::with_seed(seed), &whole)).into_owned();
        let failure = play(&text).err()?;
        assert!((1..=text.lines().count()).contains(&failure.line), "seed {seed}: {failure}");
        Some(failure)
    });
    assert!(failures.count() > 250);
}
