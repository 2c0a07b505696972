//! One instance with more timers or tags than fit in a short list.

use stategraph::{Output, Runtime};

use crate::support::{project, start, state, trace};

fn rung(runtime: &mut Runtime) -> Vec<i64> {
    runtime
        .outputs()
        .filter_map(|it| if let Output::Emit { data, .. } = it { data.as_i64() } else { None })
        .collect()
}

#[test]
fn many_timers_fire_by_time_and_then_as_they_were_set() {
    let graph =
        r#"(script: "s", rules: [(on: ["ring", "never"], emit: "rung")], states: {"a": (enter: "set")})"#;
    let body = "function M.set(self)
        for n = 1, 300 do self:after(n * 7 % 50 + 1, 'ring', n) self:after(1, 'never', -n) end
        self:after_frames(1, 'ring', 0)
        self:cancel('never')
    end";
    let (mut runtime, id) = start(project(graph, body));
    assert_eq!(runtime.instance(id).unwrap().timers().len(), 301);
    runtime.tick(0.5).unwrap();
    runtime.tick(20.0).unwrap();
    let mut fired = rung(&mut runtime);
    runtime.restore(&runtime.save().unwrap()).unwrap();
    runtime.tick(40.0).unwrap();
    fired.extend(rung(&mut runtime));
    let mut expected: Vec<i64> = (0..=300).collect();
    expected[1..].sort_by_key(|n| n * 7 % 50);
    assert_eq!(fired, expected);
    assert_eq!(runtime.instance(id).unwrap().timers(), []);
}

#[test]
fn among_many_timers_each_keeps_to_its_own_visit_task_and_block() {
    let graph = r#"(script: "s", enter: "set", rules: [(on: "ring", emit: "rung")], states: {
        "a": (tags: "atomic", enter: "set", task: "wait", rules: [(on: "free", untag: "atomic")]),
        "b": (),
    }, timers: [(after: 1, go: "b")])"#;
    let body = "function M.set(self) for n = 1, 40 do self:after(5, 'ring', n) end end
        function M.wait(self) self:wait_for('wake', 5) self:emit('woken') self:wait(99) end";
    let (mut runtime, id) = start(project(graph, body));
    runtime.tick(2.0).unwrap();
    runtime.send(id, "wake", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["emit woken null"]);
    assert_eq!(runtime.instance(id).unwrap().timers().len(), 82);
    runtime.send(id, "free", ()).unwrap();
    assert_eq!(state(&runtime, id), "b");
    runtime.tick(9.0).unwrap();
    assert_eq!(rung(&mut runtime), Vec::from_iter(1..=40));
}

#[test]
fn many_tags_come_and_go_within_the_budget() {
    let graph = r#"(script: "s", states: {"a": (tags: ["busy", "own"], enter: "tag"), "b": ()})"#;
    let body = "function M.tag(self)
        for n = 1, 5000 do self:add_tag('t' .. n) end
        for n = 2, 5000 do if self:has_tag('t' .. n) then self:remove_tag('t' .. n) end end
        self:remove_tag('busy') self:add_tag('nomove')
    end";
    let (mut runtime, id) = start(project(graph, body).time_budget(Some(std::time::Duration::from_secs(5))));
    for _ in 0..2 {
        let instance = runtime.instance(id).unwrap();
        assert_eq!(instance.tags(), ["nomove", "own", "t1"]);
        assert!(!instance.is_busy() && !instance.can_move());
        runtime.restore(&runtime.save().unwrap()).unwrap();
    }
    runtime.go(id, "b", ()).unwrap();
    assert_eq!(runtime.instance(id).unwrap().tags(), [""; 0]);
}
