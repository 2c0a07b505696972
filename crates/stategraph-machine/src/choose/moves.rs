//! Whether a move may be made, and where a `pick` leads.

use smallvec::SmallVec;
use stategraph_graph::{Action, Move, Weight};

use super::{Argument, Chooser, Context, refusal};
use crate::plan::{Plan, Route};
use crate::{Reason, Refusal, Slot};

/// Plans the action's move, if it has one and it would not be refused.
#[inline]
pub(crate) fn plan_for<'g>(
    chooser: &mut impl Chooser<'g>,
    action: &Action,
    context: Context,
    payload: Option<&Slot>,
) -> Result<Option<Plan>, Refusal> {
    let Some(route) = Route::of(action, context.state, context.origin) else { return Ok(None) };
    let args = action.args.as_ref().map_or(Argument::Payload(payload), Argument::Constant);
    if !action.pick.is_empty() {
        return pick(chooser, action, route, payload, args).map(Some);
    }
    let plan = Plan::new(chooser.graph(), chooser.instance(), route);
    check_move(chooser, &plan, route, args).map(|()| Some(plan))
}

#[inline]
pub(crate) fn check_move<'g>(
    chooser: &mut impl Chooser<'g>,
    plan: &Plan,
    route: Route,
    args: Argument<'_>,
) -> Result<(), Refusal> {
    let graph = chooser.graph();
    if let Some((reason, state)) = plan.refusal(graph, chooser.instance(), route, chooser.now()) {
        return Err(refusal(graph, reason, state));
    }
    match graph[plan.target].can_enter.filter(|_| plan.asks_target()) {
        Some(guard) if !chooser.test(guard, plan.target, args) => {
            Err(refusal(graph, Reason::CanEnter, plan.target))
        }
        _ => Ok(()),
    }
}

/// Draws among the targets that weigh more than 0 and would not be refused.
#[inline(never)]
fn pick<'g>(
    chooser: &mut impl Chooser<'g>,
    action: &Action,
    route: Route,
    payload: Option<&Slot>,
    args: Argument<'_>,
) -> Result<Plan, Refusal> {
    let graph = chooser.graph();
    let (mut open, mut total, mut first_refusal) = (SmallVec::<[(Plan, f64); 8]>::new(), 0.0, None);
    let try_target = |chooser: &mut _, target| {
        let route = Route { movement: Move::Go(target), ..route };
        let plan = Plan::new(graph, Chooser::instance(chooser), route);
        check_move(chooser, &plan, route, args).map(|()| plan)
    };
    for &(target, weight) in &action.pick {
        let weight = match weight {
            Weight::Fixed(weight) => weight,
            Weight::Expression(code) => chooser.weigh(code, route.owner, Argument::Payload(payload)),
        };
        match (weight > 0.0).then(|| try_target(chooser, target)) {
            Some(Ok(plan)) => {
                total += weight;
                open.push((plan, total));
            }
            Some(Err(refusal)) => drop(first_refusal.get_or_insert((target, refusal))),
            None => {}
        }
    }
    if let Some(last) = open.len().checked_sub(1) {
        let drawn = chooser.draw() * total;
        return Ok(open.swap_remove(open.partition_point(|&(_, up_to)| up_to <= drawn).min(last)).0);
    }
    let first = action.pick[0].0;
    Err(match first_refusal {
        None => Refusal { is_weightless: true, ..refusal(graph, Reason::CanEnter, first) },
        Some((target, refusal)) if target == first => refusal,
        Some((_, later)) => try_target(chooser, first).err().unwrap_or(later),
    })
}
