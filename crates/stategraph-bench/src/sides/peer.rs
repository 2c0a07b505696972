//! A side in another process, which takes its turns when told to and times itself.
//!
//! Each line to and from it is JSON. It gets its setup, and answers with its version. Then it gets numbers of steps, and
//! answers each with their `times` and its `work`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::plan::Plan;
use crate::race::{Side, Work};

pub const XSTATE: &str = "XState";

pub struct Peer {
    pub version: String,
    child: Child,
    answers: BufReader<ChildStdout>,
    work: Option<Work>,
}

impl Peer {
    /// The inner error says why it has to be skipped.
    pub fn start(command: &mut Command, setup: &Value) -> Result<Result<Self, &'static str>> {
        let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
            return Ok(Err("its program is missing"));
        };
        let answers = BufReader::new(child.stdout.take().context("the peer has no output")?);
        let mut peer = Self { version: String::new(), child, answers, work: None };
        peer.version = peer.ask(setup)?;
        Ok(Ok(peer))
    }

    pub fn xstate(plan: Plan, workload: &str, setup: &Value) -> Result<Result<Self, &'static str>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers");
        if !plan.peers {
            return Ok(Err("peers are off"));
        }
        if !folder.join("node_modules/xstate").is_dir() {
            return Ok(Err("XState is missing: run `npm ci` in crates/stategraph-bench/peers"));
        }
        Self::start(
            Command::new("node").arg(folder.join("xstate.js")).arg(workload).env("NODE_ENV", "production"),
            setup,
        )
    }

    fn ask<T: DeserializeOwned>(&mut self, question: &Value) -> Result<T> {
        let input = self.child.stdin.as_mut().context("the peer has no input")?;
        input.write_all(format!("{question}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).context("the peer gave no answer")
    }
}

impl Side for Peer {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        #[derive(Deserialize)]
        struct Reply {
            times: Vec<f64>,
            work: Work,
        }
        let Reply { times, work } = self.ask(&steps.into())?;
        self.work = Some(work);
        Ok(times)
    }

    fn work(&self) -> Result<Work> {
        self.work.context("the peer has not run")
    }
}

impl Drop for Peer {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
