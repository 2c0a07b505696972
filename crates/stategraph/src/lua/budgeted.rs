//! Runs script code under the budgets, and says why it failed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stategraph_machine::{FaultKind, Machine};

use super::budget::{Resource, cursor};
use super::failure::flatten;
use super::{Engine, Failure, raising};
use crate::platform::{self, CLocale};

impl Engine {
    /// Runs script code for the loader.
    pub(super) fn run_for_loader<T>(
        &mut self,
        machine: &mut Box<Machine>,
        body: impl FnOnce(&Self) -> mlua::Result<T>,
    ) -> Result<T, Failure> {
        let result = self.run_budgeted(machine, body);
        // Hosts set up their threads between loading and play.
        self.time_limit.recheck_thread();
        result
    }

    /// Runs script code. Whatever it does, the machine comes back and the budgets are lifted.
    #[inline]
    pub(super) fn run_budgeted<T>(
        &mut self,
        machine: &mut Box<Machine>,
        body: impl FnOnce(&Self) -> mlua::Result<T>,
    ) -> Result<T, Failure> {
        std::mem::swap(machine, &mut self.stage.lock().machine);
        self.memory_limit.set(&self.lua, self.memory_allowed());
        let locale = CLocale::enter();
        let (result, lacking) = platform::with_room_for_lua(|| {
            self.time_limit.run(|| catch_unwind(AssertUnwindSafe(|| body(self))))
        });
        drop(locale);
        self.memory_limit.set(&self.lua, 0);
        std::mem::swap(machine, &mut self.stage.lock().machine);
        machine.drop_questions();
        match result {
            Ok(Ok(value)) if lacking.is_none() => Ok(value),
            Ok(result) => Err(self.explain(result.err(), lacking)),
            Err(panic) => Err(Failure::from_panic(&*panic)),
        }
    }

    #[inline]
    fn memory_allowed(&self) -> usize {
        self.memory_budget.unwrap_or(0).saturating_add(self.spare_memory).max(1)
    }

    #[cold]
    pub(super) fn explain(&mut self, error: Option<mlua::Error>, lacking: Option<Resource>) -> Failure {
        let cursor = &self.tables.cursor;
        let lacking = lacking.or_else(|| raising::exhaustion(error.as_ref()?, cursor));
        let message = error.as_ref().map(flatten).unwrap_or_default();
        let message = raising::spell_out(&message, cursor).unwrap_or(message);
        let failure = Failure::from_message(&message, &self.files());
        for note in [cursor::STUCK_AT, cursor::RAISED] {
            let _ = cursor.raw_seti(note.into(), false);
        }
        let (kind, cause) = match lacking {
            None => return failure,
            Some(Resource::Time) => {
                let budget = self.time_budget.unwrap_or_default();
                (FaultKind::Time, format!("ran for more than {budget:?} without finishing"))
            }
            Some(Resource::Stack) => {
                (FaultKind::Memory, "overflowed the stack by recursing too deeply".to_owned())
            }
            Some(Resource::Memory) => {
                let limit = self.memory_budget.map(|bytes| format!(" (Lua may hold {} KiB)", bytes >> 10));
                (FaultKind::Memory, format!("ran out of memory or stack{}", limit.unwrap_or_default()))
            }
        };
        if let (FaultKind::Memory, Some(budget)) = (kind, self.memory_budget) {
            let _ = self.lua.gc_collect();
            self.spare_memory = (self.lua.used_memory() + budget / 8).saturating_sub(budget).min(budget);
        }
        Failure { kind, cause, ..failure }
    }
}
