//! Keeping observers informed.

use stategraph_machine::{Explain, Output};

use super::Runtime;
use crate::journal::Input;
use crate::{HandlerTime, Interest, Observer, ObserverId};

#[derive(Default)]
pub(super) struct Observers {
    all: Vec<Seat>,
    added: u64,
    wants_inputs: bool,
    wants_pause: bool,
    /// An observer is having its turn, so a tick that it makes gives nobody another.
    in_turn: bool,
}

struct Seat {
    id: ObserverId,
    /// `None` during its turn.
    observer: Option<Box<dyn Observer>>,
    interest: Interest,
    /// What it caused during its turn.
    missed: Vec<Output>,
}

impl Runtime {
    /// Adds an observer, which stays until it is removed or the runtime is dropped.
    pub fn add_observer(&mut self, observer: impl Observer) -> ObserverId {
        self.observers.added += 1;
        let id = ObserverId(self.observers.added);
        let interest = observer.interest();
        self.observers.all.push(Seat {
            id,
            observer: Some(Box::new(observer)),
            interest,
            missed: Vec::new(),
        });
        self.follow_interests();
        id
    }

    /// Drops an observer, if it is still there.
    pub fn remove_observer(&mut self, id: ObserverId) {
        self.observers.all.retain(|seat| seat.id != id);
        self.follow_interests();
    }

    /// Takes the time spent in each state's code since the last call, by graph and state. Handlers are
    /// timed only while an observer's [`Interest`] asks for it.
    pub fn take_handler_times(&mut self) -> Vec<HandlerTime> {
        self.engine.take_handler_times()
    }

    fn follow_interests(&mut self) {
        let interests = || self.observers.all.iter().map(|seat| &seat.interest);
        self.machine.outbox.keep_copies(interests().any(|it| it.outputs));
        self.machine.explain = Explain {
            all: interests().any(|it| it.causes),
            only: interests().flat_map(|it| &it.causes_of).copied().collect(),
        };
        self.engine.is_timing = interests().any(|it| it.timings);
        (self.observers.wants_inputs, self.observers.wants_pause) =
            (interests().any(|it| it.inputs), interests().any(|it| it.pause));
    }

    /// Whether an observer, such as the inspector, has paused the game, so that the latest tick was
    /// skipped. A game can stop its physics with it. Ticks that an observer makes in its turn still run.
    pub fn is_held(&self) -> bool {
        self.observers.wants_pause && !self.observers.in_turn
    }

    /// Tells recorders of a call; `input` gives `None` if a native value is in it.
    #[inline]
    pub(super) fn note(&mut self, input: impl FnOnce() -> Option<Input>) {
        if self.observers.wants_inputs {
            self.observers.tell_input(&input().unwrap_or(Input::Unrecordable));
        }
    }

    #[inline]
    pub(super) fn tell_observers(&mut self) {
        if !self.observers.all.is_empty() || !self.engine.overruns.is_empty() {
            self.tell_news();
        }
    }

    fn tell_news(&mut self) {
        for overrun in self.engine.overruns.drain(..) {
            self.observers.tell_input(&Input::Overrun(overrun));
        }
        for output in self.machine.outbox.drain_copies() {
            for seat in self.observers.all.iter_mut().filter(|seat| seat.interest.outputs) {
                match &mut seat.observer {
                    Some(observer) => observer.output(&output),
                    None => seat.missed.push(output.clone()),
                }
            }
        }
    }

    pub(super) fn give_observers_their_turn(&mut self) {
        if self.observers.all.is_empty() || std::mem::replace(&mut self.observers.in_turn, true) {
            return;
        }
        let mut last = 0;
        // By id, since an observer may add or remove others.
        while let Some(seat) = self.observers.all.iter_mut().find(|seat| seat.id.0 > last) {
            last = seat.id.0;
            let Some(mut observer) = seat.observer.take() else { continue };
            observer.before_tick(self);
            let Some(seat) = self.observers.all.iter_mut().find(|seat| seat.id.0 == last) else { continue };
            seat.missed.drain(..).for_each(|output| observer.output(&output));
            let interest = observer.interest();
            seat.observer = Some(observer);
            if interest != seat.interest {
                seat.interest = interest;
                self.follow_interests();
            }
        }
        self.observers.in_turn = false;
    }
}

impl Observers {
    fn tell_input(&mut self, input: &Input) {
        let recorders = self.all.iter_mut().filter(|seat| seat.interest.inputs);
        recorders.filter_map(|seat| seat.observer.as_mut()).for_each(|observer| observer.input(input));
    }
}
