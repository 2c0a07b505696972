use serde_json::json;

use crate::support::Folder;

#[test]
fn for_plays_an_exact_number_of_ticks_past_the_end_of_input() {
    let folder = Folder::empty();
    folder.write("graphs/lamp.ron", r#"(script: "lamp", exit: "beat", states: {"on": (update: "beat")})"#);
    folder.write("scripts/lamp.lua", r#"return { beat = function(self, dt) self:emit("beat", dt) end }"#);
    let run = folder.run("run lamp --json --hz 100 --for 0.07", "");
    assert_eq!(run.each("emit", "data"), [0.01; 7]);
    assert_eq!(folder.run("run lamp --json --hz 100 --for 0.07 --manual", "tick 50"), run);
}

#[test]
fn edits_are_taken_up_while_it_plays() {
    for args in ["run door --json", "run door --json --poll"] {
        let folder = Folder::with_door();
        let mut run = folder.start(args);
        run.send("send use");
        run.next("emit");

        folder.edit("scripts/door.lua", "return M", "return M +");
        let broken = run.next("reload");
        assert_eq!(
            (&broken["ok"], &broken["diagnostics"][0]["file"]),
            (&json!(false), &json!("scripts/door.lua"))
        );

        folder.write(
            "scripts/door.lua",
            "return { count = function(self) self.uses = self.uses + 10 end, kick = print }",
        );
        assert_eq!(run.next("reload")["ok"], true);
        run.send("go open\nshow\nquit");
        assert_eq!(run.next("show")["vars"], json!({"uses": 11}));
        assert!(run.wait().success());
    }
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_it_quietly_even_at_rest() {
    use std::io::{BufRead, BufReader};
    let folder = Folder::with_door();
    let mut child = folder.command("run door").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_it_quietly_and_completes_the_recording() {
    for args in ["run door --json --record bug.rec", "run door --json --record bug.rec --manual"] {
        let folder = Folder::with_door();
        let mut run = folder.start(args);
        run.next("enter");
        let interrupt =
            std::process::Command::new("sh").arg("-c").arg(format!("kill -INT {}", run.child.id())).status();
        assert!(interrupt.unwrap().success());
        assert_eq!(run.wait().code(), Some(0));
        let replay = folder.run("replay bug.rec", "");
        assert_eq!(replay, crate::support::ended(0, &replay.out, ""));
    }
}
