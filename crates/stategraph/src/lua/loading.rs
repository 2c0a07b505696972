//! What loading asks of several of the engine's parts at once.

use mlua::{Function, Table, Value};
use stategraph_machine::{GraphIx, Machine};

use super::guard::Guard;
use super::{Address, Engine, Failure, Heap, Program, Programs, Uses};

impl Engine {
    /// Runs a module's top level, under the budgets.
    pub fn require(
        &mut self,
        machine: &mut Box<Machine>,
        program: &Program,
        module: &str,
    ) -> Result<Value, Failure> {
        self.dispatcher.entered = None;
        program.require(&mut self.guard, machine, module)
    }

    /// A module's field, which it may inherit.
    pub fn field(&mut self, machine: &mut Box<Machine>, module: &Table, name: &str) -> Value {
        self.dispatcher.entered = None;
        self.programs.field(&mut self.guard, machine, module, name)
    }

    /// Gives compiled code its `data`. Under the budgets, since stray parentheses can make code run here.
    pub fn bind_data(
        &mut self,
        machine: &mut Box<Machine>,
        maker: &Function,
        data: Option<Value>,
    ) -> Result<(Function, Option<Function>), Failure> {
        self.dispatcher.entered = None;
        self.guard.run_for_loader(machine, || maker.call(data))
    }

    /// How often code that the loader ran has overrun the time budget.
    pub fn loads_out_of_time(&self) -> u64 {
        self.guard.loads_out_of_time()
    }

    /// Makes a program the one that a version's calls go to.
    pub fn install(&mut self, graph: GraphIx, program: &Program) {
        self.dispatcher.add_graph(graph);
        self.programs.install(graph, program);
    }

    pub fn uninstall(&mut self, graph: GraphIx) {
        self.dispatcher.remove_graph(graph);
    }

    /// What a version's modules, or the host's, have at an address.
    pub fn look_up(
        &mut self,
        machine: &mut Box<Machine>,
        graph: Option<GraphIx>,
        address: &Address,
    ) -> Option<Value> {
        self.dispatcher.entered = None;
        look_up(&self.heap, &self.programs, &mut self.guard, machine, graph, address)
    }

    /// Points the uses of a graph's code, or the host's, at its new version. Gives what objects use and that lacks.
    pub fn redirect(
        &mut self,
        machine: &mut Box<Machine>,
        uses: &Uses,
        version: Option<(GraphIx, &str)>,
    ) -> Vec<Address> {
        let (Self { heap, programs, guard, dispatcher, .. }, (graph, name)) = (self, version.unzip());
        dispatcher.entered = None;
        heap.redirect(uses, name, |address| look_up(heap, programs, guard, machine, graph, address))
    }
}

/// Requires the modules on the address's routes, if it is not in those that have run.
fn look_up(
    heap: &Heap,
    programs: &Programs,
    guard: &mut Guard,
    machine: &mut Box<Machine>,
    graph: Option<GraphIx>,
    address: &Address,
) -> Option<Value> {
    heap.look_up(graph, address).or_else(|| {
        for module in address.modules() {
            // One that fails has nothing to find.
            programs.require_in(guard, machine, graph?, &module);
        }
        heap.look_up(graph, address)
    })
}
