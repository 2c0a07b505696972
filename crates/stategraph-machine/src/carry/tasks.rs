//! Takes a visit's task into a new version.

use stategraph_graph::{Graph, Location, StateIx};

use super::mapping::{StateFate, TaskFate};
use crate::instance::Task;
use crate::run::Run;
use crate::{Loss, TaskEdit};

impl Run<'_> {
    /// Under the old version: cancels a task that the state no longer has, and starts one that is new.
    pub(super) fn replace_task(
        &mut self,
        state: StateIx,
        new: &Graph,
        fate: &StateFate,
        lost: &mut Vec<Loss>,
    ) {
        let Some(heir) = fate.heir.map(|heir| &new[heir]) else { return };
        let is_over = self.instance().visit_data(state).is_none_or(|own| own.task.is_none());
        match heir.task {
            None => self.cancel_task(state),
            Some(task) if is_over && matches!(fate.task, TaskFate::Added | TaskFate::Replaced) => {
                self.instance_mut().visit_data_mut(state).task = Some(Task::default());
                let why = "it had finished, but its state has another task now, which starts";
                let place = Some(new[task].spans[0].location());
                lost.extend(
                    (fate.task == TaskFate::Replaced)
                        .then(|| self.loss_of_task(new, fate.heir.unwrap_or(state), place, why.to_owned())),
                );
            }
            Some(_) => {}
        }
    }

    /// Under the new version: the task goes on from its wait, or else starts over.
    pub(super) fn carry_task(&mut self, state: StateIx, fate: TaskFate, lost: &mut Vec<Loss>) {
        let task = self.instance().visit_data(state).and_then(|own| own.task.as_ref());
        let (Some(function), Some((task, thread))) =
            (self.graph[state].task, task.and_then(|it| Some((it, it.thread.clone()?))))
        else {
            return;
        };
        let edit = TaskEdit { is_renamed: fate == TaskFate::Replaced, is_stalled: task.is_stalled() };
        let args = self.instance().visit(state).and_then(|visit| visit.args.clone());
        let (call, mut carried) = (self.call_of(function, args.as_ref(), [None; 2]), None);
        self.handle(state.into(), |scripts, machine| {
            carried.insert(scripts.carry_task(machine, call, &thread, edit)).goes_on
        });
        let Some(carried) = carried else { return };
        lost.extend(
            carried.losses.into_iter().map(|(place, why)| self.loss_of_task(self.graph, state, place, why)),
        );
        if !carried.goes_on {
            self.cancel_task(state);
            self.instance_mut().visit_data_mut(state).task = Some(Task::default());
        }
    }

    fn loss_of_task(&self, graph: &Graph, state: StateIx, location: Option<Location>, why: String) -> Loss {
        let location = location.or_else(|| Some(graph[graph[state].task?].spans[0].location()));
        Loss::new(Some(self.id), format!("the task of `{}`", graph[state].name), location, why)
    }
}
