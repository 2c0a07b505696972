//! The event workload's rings in statig, which compiles a state machine to Rust.

use std::hint::black_box;

use anyhow::Result;
use statig::prelude::*;

use crate::race::{Side, Work, time_each};

pub struct Next;

mod flat {
    use super::{Next, Outcome, Transition, state_machine};

    pub struct Ring;

    #[state_machine(initial = "State::first()")]
    impl Ring {
        #[state]
        fn first(event: &Next) -> Outcome<State> {
            let Next = event;
            Transition(State::second())
        }

        #[state]
        fn second() -> Outcome<State> {
            Transition(State::third())
        }

        #[state]
        fn third() -> Outcome<State> {
            Transition(State::first())
        }
    }
}

mod deep {
    use super::{Next, Outcome, Super, Transition, state_machine};

    pub struct Ring;

    #[state_machine(initial = "State::a()")]
    impl Ring {
        #[state(superstate = "around_a")]
        fn a(event: &Next) -> Outcome<State> {
            let Next = event;
            Transition(State::b())
        }

        #[state(superstate = "around_b")]
        fn b() -> Outcome<State> {
            Transition(State::c())
        }

        #[state(superstate = "around_c")]
        fn c() -> Outcome<State> {
            Transition(State::a())
        }

        #[superstate(superstate = "top_a")]
        fn around_a() -> Outcome<State> {
            Super
        }

        #[superstate]
        fn top_a() -> Outcome<State> {
            Super
        }

        #[superstate(superstate = "top_b")]
        fn around_b() -> Outcome<State> {
            Super
        }

        #[superstate]
        fn top_b() -> Outcome<State> {
            Super
        }

        #[superstate(superstate = "top_c")]
        fn around_c() -> Outcome<State> {
            Super
        }

        #[superstate]
        fn top_c() -> Outcome<State> {
            Super
        }
    }
}

/// Each of `machines` has `send` make a move and `place` say where in the ring it is.
struct Rings<M, S, P> {
    machines: Vec<M>,
    send: S,
    place: P,
    moves: u64,
}

pub fn rings(count: usize, is_flat: bool) -> Box<dyn Side> {
    macro_rules! rings {
        ($module:ident: $first:ident, $second:ident, $third:ident) => {{
            type Machine = statig::blocking::InitializedStateMachine<$module::Ring>;
            Box::new(Rings {
                machines: (0..count).map(|_| $module::Ring.uninitialized_state_machine().init()).collect(),
                send: |machine: &mut Machine| machine.handle(&Next),
                place: |machine: &Machine| match machine.state() {
                    $module::State::$first { .. } => 1,
                    $module::State::$second { .. } => 2,
                    $module::State::$third { .. } => 3,
                },
                moves: 0,
            })
        }};
    }
    if is_flat { rings!(flat: First, Second, Third) } else { rings!(deep: A, B, C) }
}

impl<M, S: Fn(&mut M), P: Fn(&M) -> u8> Side for Rings<M, S, P> {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        time_each(steps, || {
            for machine in &mut self.machines {
                let before = (self.place)(machine);
                (self.send)(black_box(machine));
                self.moves += u64::from((self.place)(machine) != before);
            }
            Ok(())
        })
    }

    fn work(&self) -> Result<Work> {
        let checksum = self.machines.iter().map(|machine| f64::from((self.place)(machine))).sum();
        Ok(Work { moves: self.moves, checksum })
    }
}
