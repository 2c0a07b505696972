use std::ops::ControlFlow;

use stategraph::{Interest, Observer, Runtime, Source};
use stategraph_scenario::{Report, Session};

struct Pause;

impl Observer for Pause {
    fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        interest.pause = true;
        interest
    }
}

fn seconds_played(session: &mut Session, line: &str) -> f64 {
    let mut played = 0.0;
    let _ = session.line(line, &mut |report| {
        if let Report::Ticked(dt) = report {
            played += dt;
        }
        ControlFlow::Continue(())
    });
    played
}

#[test]
fn ticks_that_a_pause_skips_do_not_count_as_play() {
    let runtime = Runtime::builder(Source::memory([("graphs/none.ron", "")])).build().unwrap();
    let mut session = Session::new(runtime, 4.0);
    assert_eq!(seconds_played(&mut session, "tick 2"), 0.5);
    session.runtime().add_observer(Pause);
    assert_eq!(seconds_played(&mut session, "tick 2"), 0.0);
}
