//! XState, in a Node process that takes its turns when told to and times itself.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::plan::Plan;
use crate::race::{Side, Work};

pub struct XState {
    pub version: String,
    child: Child,
    answers: BufReader<ChildStdout>,
    work: Option<Work>,
}

impl XState {
    pub const NAME: &str = "XState";

    /// The inner error says why it has to be skipped.
    pub fn start(plan: Plan, workload: &str, setup: &Value) -> Result<Result<Self, &'static str>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers");
        if !plan.peers {
            return Ok(Err("peers are off"));
        }
        if !folder.join("node_modules/xstate").is_dir() {
            return Ok(Err("XState is missing: run `npm ci` in crates/stategraph-bench/peers"));
        }
        let mut node = Command::new("node");
        node.arg(folder.join("xstate.js")).arg(workload).env("NODE_ENV", "production");
        let Ok(mut child) = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
            return Ok(Err("XState needs `node`, which is missing"));
        };
        let answers = BufReader::new(child.stdout.take().context("node has no output")?);
        let mut peer = Self { version: String::new(), child, answers, work: None };
        peer.version = peer.ask(setup)?;
        Ok(Ok(peer))
    }

    fn ask<T: DeserializeOwned>(&mut self, question: &Value) -> Result<T> {
        let input = self.child.stdin.as_mut().context("node has no input")?;
        input.write_all(format!("{question}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).context("XState gave no answer")
    }
}

impl Side for XState {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        #[derive(Deserialize)]
        struct Answer {
            times: Vec<f64>,
            work: Work,
        }
        let Answer { times, work } = self.ask(&steps.into())?;
        self.work = Some(work);
        Ok(times)
    }

    fn work(&self) -> Result<Work> {
        self.work.context("XState has not run")
    }
}

impl Drop for XState {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
