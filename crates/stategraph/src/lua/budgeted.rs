//! Runs script code under the budgets, and says why it failed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stategraph_machine::{FaultKind, Machine};

use super::budget::{Resource, Verdict, cursor};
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
        self.loads_out_of_time += u64::from(result.as_ref().is_err_and(|it| it.kind == FaultKind::Time));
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
        self.entered = None;
        let mut used_before = self.lua.used_memory();
        if self.allowance.needs_collection(used_before) {
            used_before = self.collect();
            self.allowance.after_collection(used_before);
        }
        self.memory_limit.set(&self.lua, self.allowance.limit());
        let locale = CLocale::enter();
        let (result, lacking) = self.stage.play(machine, || {
            platform::with_room_for_lua(|| {
                self.time_limit.run(|| catch_unwind(AssertUnwindSafe(|| body(self))))
            })
        });
        drop(locale);
        self.memory_limit.set(&self.lua, 0);
        machine.drop_questions();
        match result {
            Ok(Ok(value)) if lacking.is_none() => Ok(value),
            Ok(result) => Err(self.explain(machine, result.err(), lacking, used_before)),
            Err(panic) => Err(Failure::from_panic(&*panic)),
        }
    }

    /// Gives the bytes that are left.
    #[cold]
    fn collect(&self) -> usize {
        let _ = self.lua.gc_collect();
        self.lua.used_memory()
    }

    #[cold]
    fn explain(
        &mut self,
        machine: &Machine,
        error: Option<mlua::Error>,
        lacking: Option<Resource>,
        used_before: usize,
    ) -> Failure {
        let cursor = &self.tables.cursor;
        let lacking = lacking.or_else(|| raising::exhaustion(error.as_ref()?, cursor));
        let message = error.as_ref().map(flatten).unwrap_or_default();
        let message = raising::spell_out(&self.lua, &message, cursor).unwrap_or(message);
        let failure = Failure::from_message(&message, &self.files());
        for note in [cursor::STUCK_AT, cursor::RAISED] {
            let _ = cursor.raw_seti(note.into(), false);
        }
        let Some(lacking) = lacking else { return failure };
        let failure = Failure { place: failure.place, traceback: failure.traceback, ..self.overrun(lacking) };
        if lacking != Resource::Memory || self.memory_budget.is_none() {
            return failure;
        }
        let kept = self.collect();
        let holder = match self.allowance.after_failure(used_before, kept) {
            Verdict::Runaway => return failure,
            Verdict::Crowded => self.describe_holder(machine, false),
            Verdict::Full => self.describe_holder(machine, true),
        };
        let cause =
            format!("a call failed because Lua's {} KiB are full; {holder}", self.allowance.budget >> 10);
        Failure { is_blameless: true, ..Failure::new(FaultKind::Memory, cause) }
    }

    /// The failure that a replay gives to a call that overran in the recorded play.
    #[cold]
    pub(super) fn overrun_as_recorded(&mut self, kind: FaultKind) -> Failure {
        if kind == FaultKind::Time {
            return self.overrun(Resource::Time);
        }
        // As after a real one, so that what the handler kept does not crowd out the next.
        let kept = self.collect();
        self.allowance.after_failure(0, kept);
        self.leak_search = None;
        self.overrun(Resource::Memory)
    }

    fn overrun(&self, lacking: Resource) -> Failure {
        match lacking {
            Resource::Time => {
                let budget = self.time_budget.unwrap_or_default();
                Failure::new(FaultKind::Time, format!("ran for more than {budget:?} without finishing"))
            }
            Resource::Stack => {
                Failure::new(FaultKind::Memory, "overflowed the stack by recursing too deeply")
            }
            Resource::Memory => {
                let limit = self.memory_budget.map(|bytes| format!(" (Lua may hold {} KiB)", bytes >> 10));
                Failure::new(
                    FaultKind::Memory,
                    format!("ran out of memory or stack{}", limit.unwrap_or_default()),
                )
            }
        }
    }
}
