//! Finds where a waiting function goes on after an edit, and where its locals come from.

use stategraph_graph::likeness::pair_best;

use super::outline::{Call, Holds, Kind, Outline, Position, Slot, Statement};

/// Beyond so many comparisons, only equal statements are paired.
const MAX_COMPARISONS: usize = 4_000_000;

/// How a stored frame becomes one of the new version. Slots count from 1.
#[derive(Debug, Default)]
pub struct Plan {
    /// Where it goes on.
    pub to: u32,
    /// If false, its call is gone, and it goes on with what followed.
    pub is_at_call: bool,
    /// The slots that keep their values.
    pub sources: Vec<Source>,
    /// The starts of the statements to run for their locals, each with the slots that it fills.
    pub fresh_statements: Vec<(u32, Vec<usize>)>,
    /// The slots of the operands to work out.
    pub fresh_operands: Vec<usize>,
    /// The positions at which new generic loops call their iterators.
    pub fresh_iterators: Vec<u32>,
    /// The slots of the locals that can get no value.
    pub missing: Vec<usize>,
    /// Code that has run, and now lies ahead.
    pub repeated: Vec<u32>,
}

/// Where a slot's value is stored.
#[derive(Debug)]
pub struct Source {
    /// The new slot.
    pub slot: usize,
    /// Its key in the stored frame.
    pub key: String,
    /// The field of the cell that it was in, if it was in one.
    pub old_cell: Option<String>,
    /// The field of the cell that it is to be in.
    pub new_cell: Option<String>,
}

struct Pairing<'a> {
    old: &'a Outline,
    new: &'a Outline,
    at: Position,
    /// By old statement.
    heirs: Vec<Option<usize>>,
    /// By new statement.
    origins: Vec<Option<usize>>,
}

pub(super) fn plan(old: &Outline, at: Position, new: &Outline) -> Option<Plan> {
    let heirs = align(&old.statements, &new.statements);
    let mut origins = vec![None; new.statements.len()];
    heirs
        .iter()
        .enumerate()
        .for_each(|(origin, heir)| heir.iter().for_each(|&heir| origins[heir] = Some(origin)));
    if !heirs.is_empty() && heirs.iter().all(Option::is_none) {
        return None;
    }
    let pairing = Pairing { old, new, at, heirs, origins };
    let mut plan = pairing.place()?;
    pairing.fill_slots(&mut plan);
    for (statement, heir) in old.statements.iter().zip(&pairing.heirs) {
        let heir = heir.map(|heir| &new.statements[heir]).filter(|heir| heir.kind == Kind::Simple);
        plan.repeated
            .extend(heir.map(|heir| heir.start).filter(|&start| statement.start < at && start >= plan.to));
    }
    plan.repeated.retain(|&start| start != plan.to || pairing.has_run_before_wait(start));
    Some(plan)
}

/// How sure it is that one became the other.
fn score(old: &Statement, new: &Statement) -> Option<f64> {
    let is_condition = |kind| matches!(kind, Kind::If | Kind::Branch);
    let shares_call = old.callees & new.callees != 0;
    let bonus = match old.kind == new.kind || (is_condition(old.kind) && is_condition(new.kind)) {
        _ if old.print == new.print => return Some(3.0),
        true if old.kind != Kind::Simple => 0.3,
        false if !shares_call => return None,
        _ => 0.0,
    };
    Some(old.print.likeness(new.print) + bonus + if shares_call { 0.5 } else { 0.0 })
        .filter(|&score| score >= 0.3)
}

/// The pairs in order that score most in all, and then equal statements that have moved.
fn align(old: &[Statement], new: &[Statement]) -> Vec<Option<usize>> {
    let is_same = |(a, b): &(&Statement, &Statement)| a.print == b.print;
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let mut heirs = vec![None; old.len()];
    (0..head).for_each(|place| heirs[place] = Some(place));
    (1..=tail).for_each(|back| heirs[old.len() - back] = Some(new.len() - back));

    let (rows, columns) = (old.len() - head - tail, new.len() - head - tail);
    if rows * columns <= MAX_COMPARISONS {
        // The best total for the statements from each row and column on.
        let mut best = vec![vec![0.0_f64; columns + 1]; rows + 1];
        let paired = |best: &[Vec<f64>], row: usize, column: usize| {
            Some(score(&old[head + row], &new[head + column])? + best[row + 1][column + 1])
        };
        for (row, column) in
            (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column)))
        {
            best[row][column] = paired(&best, row, column)
                .unwrap_or(0.0)
                .max(best[row + 1][column])
                .max(best[row][column + 1]);
        }
        let (mut row, mut column) = (0, 0);
        while row < rows && column < columns {
            if paired(&best, row, column) == Some(best[row][column]) {
                heirs[head + row] = Some(head + column);
                (row, column) = (row + 1, column + 1);
            } else if best[row + 1][column] == best[row][column] {
                row += 1;
            } else {
                column += 1;
            }
        }
    }
    // An equal statement elsewhere is a better heir than a similar one in order.
    let is_exact =
        |origin: usize| heirs[origin].is_some_and(|heir: usize| old[origin].print == new[heir].print);
    let mut is_free = vec![true; new.len()];
    (0..old.len())
        .filter(|&origin| is_exact(origin))
        .flat_map(|origin| heirs[origin])
        .for_each(|heir| is_free[heir] = false);
    let left = Vec::from_iter(
        (0..old.len()).filter(|&origin| !is_exact(origin) && old[origin].kind != Kind::Branch),
    );
    let free = Vec::from_iter((0..new.len()).filter(|&heir| is_free[heir]));
    for (origin, heir) in pair_best(&left, &free, |a, b| (old[a].print == new[b].print).then_some(1.0)) {
        heirs.iter_mut().for_each(|other| _ = other.take_if(|other| *other == heir));
        heirs[origin] = Some(heir);
    }
    heirs
}

impl Pairing<'_> {
    fn place(&self) -> Option<Plan> {
        let (old, new, at) = (self.old, self.new, self.at);
        let at_start = |to| Plan { to, ..Plan::default() };
        if let Some(call) = old.calls.iter().find(|call| call.position == at) {
            let Some(heir) = self.heirs[call.statement] else {
                return Some(at_start(self.after(call.statement)));
            };
            let (before, after) =
                (Vec::from_iter(old.calls_of(call.statement)), Vec::from_iter(new.calls_of(heir)));
            let Some(to) = pair_call(&before, at, &after) else {
                return (new.statements[heir].kind != Kind::Branch)
                    .then(|| at_start(new.statements[heir].start));
            };
            let count = |calls: &[&Call], hash, until| {
                calls.iter().filter(|it| it.hash == hash && it.position < until).count()
            };
            let has_moved = |later: &&&Call| {
                later.position > to && count(&before, later.hash, at) > count(&after, later.hash, to)
            };
            return Some(Plan {
                to,
                is_at_call: true,
                repeated: after.iter().filter(has_moved).map(|it| it.position).collect(),
                ..Plan::default()
            });
        }
        if let Some(statement) = old.statements.iter().position(|it| it.start == at) {
            return Some(at_start(self.following(statement, old.statements[statement].parent)));
        }
        let block = old.statements.iter().position(|it| it.block_end == at);
        (block.is_some() || at == old.end).then(|| at_start(self.following(old.past(block), block)))
    }

    /// For the statement that the new place is the start of: whether it had done anything when it came to wait.
    fn has_run_before_wait(&self, start: Position) -> bool {
        let heir = self.new.statements.iter().position(|it| it.start == start);
        let origin = heir.and_then(|heir| self.origins[heir]);
        let is_waiting = |origin| self.old.calls_of(origin).any(|call| call.position == self.at);
        origin.is_some_and(|origin| {
            !is_waiting(origin) || self.old.calls_of(origin).any(|call| call.position < self.at)
        })
    }

    /// Where to go on once an old statement is over.
    fn after(&self, statement: usize) -> Position {
        self.following(self.old.past(Some(statement)), self.old.statements[statement].parent)
    }

    /// Where the first of a block's statements from `next` on has gone, or else the block's end.
    fn following(&self, next: usize, block: Option<usize>) -> Position {
        let (old, new) = (self.old, self.new);
        let is_on_the_way = |&later: &usize| {
            let within = old.lineage(later).take_while(|&outer| Some(outer) != block);
            within.map(|outer| old.statements[outer].kind).all(|kind| kind != Kind::Branch)
        };
        let mut survivors =
            (next..old.past(block)).filter(is_on_the_way).filter_map(|later| self.heirs[later]);
        let (end, heir_block, position) =
            match (survivors.find(|&heir| new.statements[heir].kind != Kind::Branch), block) {
                (Some(heir), _) => (heir, new.statements[heir].parent, new.statements[heir].start),
                (None, None) => (new.statements.len(), None, new.end),
                (None, Some(block)) => {
                    match self.heirs[block].filter(|&heir| new.statements[heir].kind != Kind::Simple) {
                        Some(heir) => (new.past(Some(heir)), Some(heir), new.end_of(Some(heir))),
                        None => return self.after(block),
                    }
                }
            };
        // New statements just before that place run too, unless they may be old ones from above the wait, reworded.
        let has_run = |&earlier: &usize| {
            old.statements[earlier].start < self.at && old.calls_of(earlier).all(|it| it.position != self.at)
        };
        let lost_above =
            (0..next).rev().take_while(|&earlier| self.heirs[earlier].is_none()).any(|it| has_run(&it));
        let added = (0..end).rev().take_while(|&earlier| {
            !lost_above && self.origins[earlier].is_none() && new.statements[earlier].kind != Kind::Branch
        });
        let leads_there = |&earlier: &usize| {
            let parent = new.statements[earlier].parent;
            parent == heir_block || (end < new.past(heir_block) && new.is_inside(end, parent))
        };
        added.filter(leads_there).last().map_or(position, |first| new.statements[first].start)
    }

    fn fill_slots(&self, plan: &mut Plan) {
        let (old, new) = (&self.old.slots, &self.new.slots);
        let (stored, needed) = (self.old.live_at(self.at), self.new.live_at(plan.to));
        let pairs = pair_best(&stored, &needed, |from, to| self.slot_score(&old[from], &new[to]));
        let is_paired = |slot: usize| pairs.iter().any(|pair| pair.1 == slot);
        let of_statement =
            |statement| needed.iter().copied().filter(move |&slot| new[slot].statement == statement);
        let is_new_loop = |statement| {
            of_statement(statement).any(|slot| new[slot].holds == Holds::Loop && !is_paired(slot))
        };
        for &slot in &needed {
            let (own, source) =
                (&new[slot], pairs.iter().find(|pair| pair.1 == slot).map(|pair| &old[pair.0]));
            if let Some(source) = source.filter(|_| !is_new_loop(own.statement)) {
                let cell = |slot: &Slot| (slot.holds == Holds::Cell).then(|| slot.name().to_owned());
                plan.sources.push(Source {
                    slot: slot + 1,
                    key: source.key.clone(),
                    old_cell: cell(source),
                    new_cell: cell(own),
                });
                continue;
            }
            let is_generic = |&statement: &usize| {
                own.holds == Holds::Loop && self.new.statements[statement].kind == Kind::GenericFor
            };
            plan.fresh_iterators.extend(
                own.statement
                    .filter(is_generic)
                    .and_then(|it| self.new.calls_of(it).last())
                    .map(|it| it.position),
            );
            let can_run = |&statement: &usize| {
                let (callees, origin) = (
                    self.new.statements[statement].callees,
                    self.origins[statement].map(|it| &self.old.statements[it]),
                );
                let has_run = origin.is_some_and(|it| it.start < self.at && it.callees & callees != 0);
                let is_partly_known = callees != 0 && of_statement(own.statement).any(is_paired);
                let is_simple = self.new.statements[statement].kind == Kind::Simple;
                is_new_loop(own.statement) || (is_simple && !has_run && !is_partly_known)
            };
            match (own.holds, own.statement.filter(can_run)) {
                (Holds::Varargs, _) => {}
                (Holds::Operand | Holds::Result | Holds::Loop, _) => plan.fresh_operands.push(slot + 1),
                (_, None) => plan.missing.push(slot + 1),
                (_, Some(statement)) => {
                    match (self.new.statements[statement].start, plan.fresh_statements.last_mut()) {
                        (start, Some((known, slots))) if *known == start => slots.push(slot + 1),
                        (start, _) => plan.fresh_statements.push((start, vec![slot + 1])),
                    }
                }
            }
        }
    }

    fn slot_score(&self, old: &Slot, new: &Slot) -> Option<f64> {
        let kind = |outline: &Outline, slot: &Slot| {
            slot.statement.map(|statement| outline.statements[statement].kind)
        };
        let same_statement = old.statement.map(|statement| self.heirs[statement]) == new.statement.map(Some);
        let same_text = old.hash == new.hash;
        if old.is_local() && new.is_local() {
            let is_renamed = same_statement && same_text;
            let by_name = (old.name() == new.name())
                .then(|| 2.0 + 2.0 * f64::from(same_statement) + f64::from(old.key == new.key));
            return by_name.or(is_renamed.then_some(1.0));
        }
        let fits = match old.holds {
            _ if old.holds != new.holds => false,
            Holds::Loop => same_statement && kind(self.old, old) == kind(self.new, new),
            // It must not run again, even if it was reworded.
            Holds::Result => same_statement,
            _ => same_statement && same_text,
        };
        fits.then(|| f64::from(same_text))
    }
}

/// Which of a statement's new calls the one at a position has become.
fn pair_call(old: &[&Call], at: Position, new: &[&Call]) -> Option<Position> {
    let places = |calls: &[&Call]| Vec::from_iter(0..calls.len());
    let score = |from: usize, to: usize| {
        let (old, new) = (old[from], new[to]);
        let likeness = [old.hash == new.hash, old.callee == new.callee, old.is_wait && new.is_wait];
        // A wait may stand for another call, but it cannot give that call's result.
        let fits = !(old.is_wait && new.is_result_used) || old.callee == new.callee;
        fits.then(|| likeness.into_iter().map(f64::from).sum())
    };
    let pairs = pair_best(&places(old), &places(new), score);
    pairs.into_iter().find(|&(from, _)| old[from].position == at).map(|(_, to)| new[to].position)
}
