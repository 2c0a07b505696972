//! The game's side of the inspector, which exists only while a page is open.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use stategraph::{Diagnostic, Input, InstanceId, Interest, Name, Outcome, Output, Runtime, Value};

use super::detail::Detail;
use super::hold::Hold;
use super::page::Page;
use super::protocol::{Answer, Ask, Focus, Frame, PageRequest, Timing};
use super::timeline::{Narrator, Problem};
use super::tuning::Playing;

const MAX_PAGES: usize = 8;
/// Of each graph's diagnostics, and of faults.
const MAX_PROBLEMS: usize = 30;

pub(super) struct Session {
    pages: BTreeMap<u32, Page>,
    hold: Hold,
    narrator: Narrator,
    /// Starts from the time of day, since graphs may have changed unseen between two sessions.
    revision: u128,
    /// From each graph's latest load.
    diagnostics: BTreeMap<Name, Vec<Problem>>,
    timings: BTreeMap<(Name, Option<Name>), Duration>,
    timed_ticks: u64,
}

impl Session {
    pub fn new() -> Self {
        Self {
            pages: BTreeMap::new(),
            hold: Hold::default(),
            narrator: Narrator::default(),
            revision: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos(),
            diagnostics: BTreeMap::new(),
            timings: BTreeMap::new(),
            timed_ticks: 0,
        }
    }

    pub fn is_deserted(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        interest.outputs = true;
        interest.causes_of = self.pages.values().filter_map(|page| page.focus.instance).collect();
        interest.timings = self.wants_timings();
        interest.pause = self.hold.is_still;
        interest
    }

    pub fn output(&mut self, output: &Output) {
        if let Output::Reload(reload) = output {
            self.revision += u128::from(reload.ok);
            self.narrator = Narrator::default();
            self.diagnostics.insert(reload.graph.clone(), problems(&reload.diagnostics));
        }
        for (&number, page) in &mut self.pages {
            if let Some(state) = page.output(output) {
                self.hold.pause(number, format!("Paused on entering {state}"));
            }
        }
    }

    pub fn catch_up(&mut self, runtime: &Runtime) {
        self.pages.values_mut().for_each(|page| page.catch_up(runtime, &mut self.narrator));
    }

    pub fn answer(
        &mut self,
        runtime: &mut Runtime,
        PageRequest { page, ask, view }: PageRequest,
    ) -> Result<Answer, String> {
        if self.pages.len() >= MAX_PAGES && !self.pages.contains_key(&page) {
            return Err(format!("{MAX_PAGES} pages are open already; close one"));
        }
        self.pages.entry(page).or_insert_with(Page::new).last_heard = Instant::now();
        match ask {
            Ask::Frame(focus) => return Ok(Answer::Frame(Box::new(self.frame(runtime, page, focus)))),
            Ask::Drawing(graph) => {
                return runtime
                    .describe(&graph)
                    .map(|info| Answer::Graph(info, view))
                    .ok_or(format!("`{graph}` has not loaded"));
            }
            Ask::Knobs(graph) => return Ok(Answer::Files(Playing::of(runtime, graph))),
            Ask::Order { id, verb, name, value } => {
                return order(runtime, id, &verb, &name, &value).map(Answer::Done);
            }
            Ask::Pause => self.hold.pause(page, "Paused".to_owned()),
            Ask::Resume => self.hold.release_if(|_| true),
            Ask::Step => self.hold.step(page),
            Ask::Leave => drop(self.pages.remove(&page)),
        }
        Ok(Answer::Done("done".to_owned()))
    }

    pub fn end_turn(&mut self, runtime: &mut Runtime) {
        self.pages.retain(|_, page| page.is_open());
        self.hold.release_if(|page| !self.pages.contains_key(&page));
        self.hold.begin_tick();
        if self.wants_timings() {
            self.timed_ticks += u64::from(!self.hold.is_still);
            for time in runtime.take_handler_times() {
                *self.timings.entry((time.graph, time.state)).or_default() += time.total;
            }
        } else {
            (self.timings, self.timed_ticks) = Default::default();
        }
    }

    fn wants_timings(&self) -> bool {
        self.pages.values().any(|page| page.focus.timings)
    }

    fn frame(&mut self, runtime: &mut Runtime, page: u32, focus: Focus) -> Frame {
        let graphs: Vec<Name> = runtime.loaded_graphs().cloned().collect();
        for graph in &graphs {
            // Loading a graph that has loaded only gives the diagnostics of its latest attempt.
            let earlier = || problems(&runtime.load(graph).unwrap_or_default());
            self.diagnostics.entry(graph.clone()).or_insert_with(earlier);
        }
        let mut problems: Vec<Problem> = self.diagnostics.values().flatten().cloned().collect();
        let faults = runtime.fault_counts();
        problems.extend(faults.iter().take(MAX_PROBLEMS).map(|fault| self.narrator.fault(runtime, fault)));
        let timings = self.timings.iter().map(|((graph, state), total)| Timing {
            graph: graph.clone(),
            state: state.clone(),
            seconds: total.as_secs_f64(),
            ticks: self.timed_ticks,
        });
        let page = self.pages.entry(page).or_insert_with(Page::new);
        page.look_at(focus);
        Frame {
            revision: self.revision.to_string(),
            paused: self.hold.reason(),
            graphs,
            tally: page.take_tally(runtime),
            instance: page.focus.instance.and_then(|id| runtime.instance(id).ok()).map(Detail::with_vars),
            timeline: page.take_timeline(),
            moments: page.past.take(),
            tick_seconds: page.past.tick_seconds(),
            problems,
            timings: timings.collect(),
        }
    }
}

fn problems(diagnostics: &[Diagnostic]) -> Vec<Problem> {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| it.is_error());
    errors.into_iter().chain(warnings).take(MAX_PROBLEMS).map(Problem::of).collect()
}

/// Says what came of it.
fn order(
    runtime: &mut Runtime,
    id: InstanceId,
    verb: &str,
    name: &str,
    json: &str,
) -> Result<String, String> {
    let value: Value = match json.trim() {
        "" if verb != "set" => Value::Nil,
        json => {
            serde_json::from_str(json).map_err(|error| format!("not JSON (text goes in quotes): {error}"))?
        }
    };
    let order = Value::Map(vec![(verb.into(), Value::List(vec![name.into(), value]))]);
    let order = order.to().map_err(|error| format!("not an order: {error}"))?;
    let applied = runtime.apply(Input::To(id, order)).map_err(|error| error.to_string())?;
    Ok(match applied.outcome.unwrap_or(Outcome::Taken) {
        Outcome::Taken => "taken".to_owned(),
        Outcome::Held => "held".to_owned(),
        Outcome::Refused(refusal) => format!("refused: {refusal}"),
        _ => "ignored".to_owned(),
    })
}
