use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::Value as Json;
use tempfile::TempDir;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub const DOOR: &str = r#"(
    script: "door",
    vars: { "uses": 0 },
    states: {
        "shut": (rules: [(on: "use", go: "open"), (on: "kick", call: "kick")]),
        "open": (tags: ["nomove"], enter: "count", timers: [(after: 0.5, emit: "creak")]),
    },
)
"#;

const DOOR_SCRIPT: &str = r#"local M = {}
function M.count(self) self.uses = self.uses + 1 end
function M.kick(self, how) print(how.noise) self:emit("dent", self:random(1000000)) end
return M
"#;

pub struct Folder(TempDir);

/// A run that has ended.
#[derive(Debug, PartialEq)]
pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_door() -> Self {
        let folder = Self::empty();
        folder.write("graphs/door.ron", DOOR);
        folder.write("scripts/door.lua", DOOR_SCRIPT);
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// In one step, so that a watcher never sees half of it.
    pub fn write(&self, path: &str, contents: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path("draft"), contents).unwrap();
        fs::rename(self.path("draft"), self.path(path)).unwrap();
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old));
        self.write(path, &self.read(path).replace(old, new));
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stategraph"));
        command.args(args.split_whitespace()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &str, input: impl AsRef<[u8]>) -> Ended {
        finish(&mut self.command(args), input.as_ref())
    }

    pub fn start(&self, args: &str) -> Running {
        let mut child = self.command(args).spawn().unwrap();
        let (out, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Running { child, lines }
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ended {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ended { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn ended(status: i32, out: &str, err: &str) -> Ended {
    Ended { status, out: out.to_owned(), err: err.to_owned() }
}

impl Ended {
    /// Fails unless every line is JSON.
    pub fn json(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of every line of one type.
    pub fn each(&self, kind: &str, field: &str) -> Vec<Json> {
        self.json().into_iter().filter(|line| line["type"] == kind).map(|line| line[field].clone()).collect()
    }
}

/// A run with `--json` that is still going.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// The next line of this type.
    pub fn next(&mut self, kind: &str) -> Json {
        let lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        let mut objects = lines.map(|line| serde_json::from_str::<Json>(&line).unwrap());
        objects.find(|object| object["type"] == kind).unwrap_or_else(|| panic!("no `{kind}` line came"))
    }

    pub fn wait(&mut self) -> ExitStatus {
        while self.lines.recv_timeout(PATIENCE).is_ok() {}
        self.child.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
