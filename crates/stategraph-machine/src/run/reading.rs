//! Reading expressions.

use stategraph_graph::time::Flicks;
use stategraph_graph::{Delay, FunctionIx, Graph, StateIx};

use super::Run;
use crate::choose::{Argument, Chooser};
use crate::instance::{Due, Instance};
use crate::{Call, GraphIx, Machine, Quantity, Scripts, Slot};

/// Why an expression gave no time.
#[derive(Clone, Copy)]
pub(super) enum Unreadable {
    Failed,
    Overran,
}

impl Run<'_> {
    #[inline]
    fn read<T>(
        &mut self,
        expression: FunctionIx,
        state: StateIx,
        event: Argument<'_>,
        read: impl FnOnce(&mut dyn Scripts, &mut Box<Machine>, Call<'_>) -> T,
    ) -> T {
        let stored;
        let payload = match event {
            Argument::Payload(payload) | Argument::Computed(payload) => payload,
            Argument::Constant(value) => {
                stored = self.scripts.store(self.machine, value);
                stored.as_ref()
            }
        };
        let call = self.call_of(expression, payload, [None; 2]);
        self.lend(state.into(), false, |scripts, machine| read(scripts, machine, call))
    }

    /// How long a delay of a state is this time.
    #[inline]
    pub(super) fn read_delay(&mut self, state: StateIx, delay: Delay) -> Result<Due, Unreadable> {
        self.read_delay_in(self.graph_ix, state, delay)
    }

    /// The same, where the delay's expression belongs to any version of the graph.
    #[inline]
    pub(super) fn read_delay_in(
        &mut self,
        version: GraphIx,
        state: StateIx,
        delay: Delay,
    ) -> Result<Due, Unreadable> {
        let code = match delay {
            Delay::Time(wait) => return Ok(Due::Time(wait)),
            Delay::Random(low, high) => return Ok(Due::Time(self.instance_mut().random.between(low, high))),
            Delay::Ticks(ticks) => return Ok(Due::Ticks(ticks.into())),
            Delay::Expression(code) | Delay::Frames(code) => code,
        };
        let (graph, args) = (self.graph, self.instance().visit(state).and_then(|visit| visit.args.clone()));
        let due = self.read(code, state, Argument::Payload(args.as_ref()), |scripts, machine, call| {
            let call = Call { graph: version, ..call };
            match delay {
                Delay::Frames(_) => {
                    Some(Due::frames(graph, scripts.number(machine, call, Quantity::Frames)?))
                }
                _ => scripts.time(machine, call).map(Due::Time),
            }
        });
        due.ok_or(if self.scripts.is_off(version, code) { Unreadable::Overran } else { Unreadable::Failed })
    }
}

impl<'g> Chooser<'g> for Run<'g> {
    #[inline(always)]
    fn graph(&self) -> &'g Graph {
        self.graph
    }

    #[inline(always)]
    fn instance(&self) -> &Instance {
        Run::instance(self)
    }

    #[inline(always)]
    fn now(&self) -> Flicks {
        self.now.time
    }

    fn test(&mut self, guard: FunctionIx, state: StateIx, event: Argument<'_>) -> bool {
        self.read(guard, state, event, |scripts, machine, call| scripts.test(machine, call))
    }

    fn weigh(&mut self, weight: FunctionIx, state: StateIx, event: Argument<'_>) -> f64 {
        self.read(weight, state, event, |scripts, machine, call| {
            scripts.number(machine, call, Quantity::Weight)
        })
        .unwrap_or(0.0)
    }

    fn compute(&mut self, pass: FunctionIx, state: StateIx, event: Argument<'_>) -> Option<Option<Slot>> {
        self.read(pass, state, event, |scripts, machine, call| scripts.compute(machine, call))
    }

    fn draw(&mut self) -> f64 {
        self.instance_mut().random.fraction()
    }

    fn is_explained(&self) -> bool {
        self.machine.explains(self.id)
    }

    #[inline(always)]
    fn takes_short_cuts(&self) -> bool {
        self.machine.settings.short_cuts
    }
}
