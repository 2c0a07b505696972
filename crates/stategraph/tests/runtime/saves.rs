use std::path::Path;

use stategraph::{Error, InstanceId, Runtime, Save, SaveError, Spawn};

use crate::support::{NOTHING, project, start, state, trace, vars};

const GRAPH: &str = r#"(script: "s", vars: {"hp": 3, "_cache": 1}, rules: [(on: "run", call: "run"), (on: "ping", emit: "pong")], states: {
    "idle": (exit: "bye", timers: [(after: 1, go: "walk")]),
    "walk": (),
})"#;
const BODY: &str = "function M.run(self, code) load('local self = ... ' .. code)(self) end function M.bye(self) self:emit('bye') end";

fn game() -> (Runtime, InstanceId) {
    start(project(GRAPH, BODY))
}

#[track_caller]
fn run(runtime: &mut Runtime, id: InstanceId, code: &str) {
    runtime.send(id, "run", code).unwrap();
    assert_eq!(trace(runtime), NOTHING);
}

#[test]
fn values_come_back_exactly_through_a_games_own_json() {
    let (mut before, id) = game();
    let other = before.spawn("g").unwrap();
    trace(&mut before);
    run(&mut before, other, "shared.other = self");
    run(
        &mut before,
        id,
        r"self.int, self.float, self.tiny, self.nan, self.inf = 7, 7.0, 0.1 + 0.2, 0 / 0, -1 / 0
        self.bytes, self.sparse = '\255\0\1', { [1] = 1, [5] = 5, [2.5] = true, [false] = 0 }
        self.a = { self } self.a.me, self.b, shared.a, self:mem().a = self.a, self.a, self.a, self.a
        self.keyed, self.shared = { [self.a] = 1 }, shared
        local deep = {} for _ = 1, 100000 do deep = { deep } end self.deep = deep",
    );
    let json = serde_json::to_string(&("slot 1", before.save().unwrap())).unwrap();
    let (_, save): (String, Save) = serde_json::from_str(&json).unwrap();
    let mut after = project(GRAPH, BODY).build().unwrap();
    after.restore(&save).unwrap();
    run(
        &mut after,
        id,
        r"assert(self.int == 7 and self.tiny == 0.1 + 0.2 and self.nan ~= self.nan and self.inf == -1 / 0)
        assert(not math.type or math.type(self.int) == 'integer' and math.type(self.float) == 'float')
        assert(self.bytes == '\255\0\1' and self.sparse[5] == 5 and self.sparse[2.5] and self.sparse[false] == 0)
        assert(self.a[1] == self and self.a.me == self.a and self.b == self.a and shared.a == self.a)
        assert(self:mem().a == self.a and self.keyed[self.a] == 1 and self.shared == shared)
        assert(shared.other:id() == 2 and shared.other:state() == 'idle')
        local depth, deep = 0, self.deep while deep[1] do depth, deep = depth + 1, deep[1] end assert(depth == 100000)",
    );
}

#[test]
fn what_is_not_plain_data_is_named_by_its_path() {
    let rebuild = "; keep what it is made from as plain data, and make it from that where it is needed";
    let thread = "is a coroutine; write it as a state's `task`, which is saved";
    let cases = [
        (
            "self.bag = { {}, { use = function() end } }",
            format!("`self.bag[2].use` of instance 1 is a function that `load` or the host made{rebuild}"),
        ),
        ("shared['a b'] = coroutine.create(function() end)", format!("`shared[\"a b\"]` {thread}")),
        (
            "self:mem().co = coroutine.create(function() end)",
            format!("`co` of g's mem of instance 1 {thread}"),
        ),
        (
            "self:after(1, 'x', coroutine.create(function() end))",
            format!("x's payload of instance 1 {thread}"),
        ),
        (
            "self.set = { [coroutine.create(function() end)] = 1 }",
            format!("a key of `self.set` of instance 1 {thread}"),
        ),
    ];
    for (code, message) in cases {
        let (mut runtime, id) = game();
        run(&mut runtime, id, code);
        assert_eq!(runtime.save().unwrap_err().to_string(), format!("cannot save: {message}"));
    }
}

#[test]
fn underscored_vars_are_left_out_and_get_their_defaults() {
    let (mut runtime, id) = game();
    run(&mut runtime, id, "self._cache, self._code, shared._code, shared.n = print, print, 1, 1");
    let save = runtime.save().unwrap();
    run(&mut runtime, id, "shared._code, shared.n, shared.later = 2, 2, 2");
    runtime.restore(&save).unwrap();
    assert_eq!(vars(&runtime, id), r#"{"_cache":1,"hp":3}"#);
    run(&mut runtime, id, "assert(shared._code == 2 and shared.n == 1 and shared.later == nil)");
}

#[test]
fn a_restore_replaces_instances_without_running_their_handlers() {
    let (mut runtime, id) = game();
    let save = runtime.save().unwrap();
    let later = runtime.spawn("g").unwrap();
    runtime.tick(0.5).unwrap();
    trace(&mut runtime);
    runtime.restore(&save).unwrap();
    assert!(matches!(runtime.instance(later), Err(Error::StaleId(_))));
    runtime.tick(0.9).unwrap();
    assert_eq!((trace(&mut runtime), state(&runtime, id)), (vec![], "idle".to_owned()));
    assert_eq!(runtime.spawn("g").unwrap(), later);
}

#[test]
fn a_save_opens_after_edits_and_says_what_moved() {
    let (runtime, id) = game();
    let edited = GRAPH.replace(r#""idle": ("#, r#""rest": ("#).replace(r#""hp": 3"#, r#""hp": 5, "mana": 1"#);
    let mut after = project(&edited, BODY).build().unwrap();
    let reloads = after.restore(&runtime.save().unwrap()).unwrap();
    let moved = &reloads[0].moved[0];
    assert_eq!((moved.id, &moved.left, &moved.entered), (id, &vec!["idle".into()], &vec!["rest".into()]));
    assert_eq!(trace(&mut after), ["exit idle", "enter rest"], "a save holds no code, so `bye` is skipped");
    assert_eq!(vars(&after, id), r#"{"_cache":1,"hp":5,"mana":1}"#);
}

#[test]
fn one_instance_goes_on_from_where_it_was_on_a_clock_that_has_moved() {
    let mut runtime = project(GRAPH, BODY).build().unwrap();
    let id = runtime.spawn_with(Spawn::new("g").clock("dream").var("hp", 9)).unwrap();
    runtime.tick(0.75).unwrap();
    trace(&mut runtime);
    run(&mut runtime, id, "self:send_to(self:id(), 'ping', 1) shared.n = 1");
    let save = runtime.save_instance(id).unwrap();
    runtime.tick(5.0).unwrap();
    trace(&mut runtime);
    run(&mut runtime, id, "self.hp, shared.n = 0, 2");

    runtime.restore_instance(id, &save).unwrap();
    let (twin, _) = runtime.spawn_saved(&save).unwrap();
    run(&mut runtime, twin, "assert(self.hp == 9 and self:id() == 2 and shared.n == 2)");
    assert_eq!(runtime.instance(twin).unwrap().clock(), "dream");
    runtime.tick(0.24).unwrap();
    assert_eq!(trace(&mut runtime), ["emit pong 1", "emit pong 1"]);
    runtime.tick(0.01).unwrap();
    assert_eq!([state(&runtime, id), state(&runtime, twin)], ["walk", "walk"]);
    assert!(matches!(runtime.restore(&save), Err(Error::Save(SaveError::OneInstance))));
    assert!(matches!(
        runtime.spawn_saved(&runtime.save().unwrap()),
        Err(Error::Save(SaveError::WholeRuntime))
    ));
}

#[test]
fn a_cut_damaged_or_newer_file_is_refused() {
    let save = game().0.save().unwrap();
    let bytes = save.as_bytes();
    for length in 0..bytes.len() {
        assert!(matches!(Save::from_bytes(&bytes[..length]), Err(SaveError::CutShort)), "{length}");
    }
    for place in 0..bytes.len() {
        let mut damaged = bytes.to_vec();
        damaged[place] ^= 1;
        assert!(Save::from_bytes(&damaged).map_or(true, |it| game().0.restore(&it).is_err()), "{place}");
    }
    let newer = [&bytes[..8], &[4], &bytes[9..]].concat();
    let message = "the save has format version 4, and this release reads up to version 3";
    assert_eq!(Save::from_bytes(&newer).unwrap_err().to_string(), message);
    assert!(matches!(Save::from_bytes(b"{\"hp\": 3}"), Err(SaveError::NotASave)));
}

#[test]
fn a_save_that_needs_a_missing_graph_leaves_the_runtime_as_it_was() {
    let (mut saved, _) = game();
    saved.set_file("graphs/extra.ron", r#"(states: {"a": ()})"#).unwrap();
    saved.spawn("extra").unwrap();
    let (mut runtime, id) = game();
    runtime.set(id, "hp", 1).unwrap();
    runtime.tick(0.5).unwrap();
    let error = runtime.restore(&saved.save().unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the save needs a graph that is not at hand: there is no graph `extra`: the project has `g`"
    );
    runtime.tick(0.5).unwrap();
    assert_eq!(trace(&mut runtime), ["emit bye null", "exit idle", "enter walk"]);
    assert_eq!(vars(&runtime, id), r#"{"_cache":1,"hp":1}"#);
}

#[test]
fn a_file_is_replaced_whole_and_never_written_in_place() {
    let (dir, (mut runtime, _)) = (tempfile::tempdir().unwrap(), game());
    let (path, witness) = (dir.path().join("slot.save"), dir.path().join("witness"));
    let first = runtime.save().unwrap();
    first.write(&path).unwrap();
    std::fs::hard_link(&path, &witness).unwrap();
    runtime.tick(0.5).unwrap();
    let second = runtime.save().unwrap();
    second.write(&path).unwrap();
    assert_eq!([Save::read(&witness).unwrap(), Save::read(&path).unwrap()], [first, second.clone()]);
    assert!(second.write(dir.path()).is_err() && second.write(dir.path().join("no/folder")).is_err());
    assert_eq!(dir.path().read_dir().unwrap().count(), 2, "nothing is left behind");
}

/// A frozen save, with a runtime of its graphs.
fn sample(version: &str) -> (Runtime, Save) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves").join(version);
    (Runtime::builder(&folder).build().unwrap(), Save::read(folder.join("game.save")).unwrap())
}

/// Every release must pass this, with the files in `tests/saves/v1` as they are. `expected.txt` is what
/// the runtime that made the save went on to do.
#[test]
fn a_version_1_save_goes_on_as_it_would_have() {
    let (mut runtime, save) = sample("v1");
    let reloads = runtime.restore(&save).unwrap();
    assert!(reloads.iter().all(|reload| reload.moved.is_empty()));
    assert!(reloads[0].lost[0].why.contains("the save is from an earlier release"), "{reloads:?}");
    assert_eq!(play_on(&mut runtime), include_str!("../saves/v1/expected.txt").lines().collect::<Vec<_>>());
}

/// The same for version 2.
#[test]
fn a_version_2_save_goes_on_as_it_would_have() {
    let (mut runtime, save) = sample("v2");
    assert!(runtime.restore(&save).unwrap().iter().all(|it| it.moved.is_empty() && it.changes.is_empty()));
    assert_eq!(report_on(&mut runtime), include_str!("../saves/v2/expected.txt").lines().collect::<Vec<_>>());
}

/// The same for version 3, which has a waiting task, closures and a module's state.
#[test]
fn a_version_3_save_goes_on_as_it_would_have() {
    let (mut runtime, save) = sample("v3");
    assert!(runtime.restore(&save).unwrap().iter().all(|it| it.lost.is_empty() && it.changes.is_empty()));
    assert_eq!(report_on(&mut runtime), include_str!("../saves/v3/expected.txt").lines().collect::<Vec<_>>());
}

#[test]
fn damage_to_a_version_3_save_never_panics() {
    damage(sample("v3"));
}

/// The save that would have been made if a var had had another name.
fn with_var_renamed(save: &Save, old: &str, new: &str) -> Save {
    let stored = |name: &str| [&[name.len() as u8], name.as_bytes()].concat();
    let (old, new, (header, body)) = (stored(old), stored(new), save.as_bytes().split_at(24));
    let mut body = body.to_vec();
    while let Some(at) = body.windows(old.len()).position(|bytes| bytes == old) {
        body.splice(at..at + old.len(), new.iter().copied());
    }
    let (checksum, length) = (crc32fast::hash(&body), body.len() as u64);
    Save::from_bytes(&[&header[..12], &checksum.to_le_bytes(), &length.to_le_bytes(), &body].concat())
        .unwrap()
}

/// Release 0.1 let a var have one of these names.
#[test]
fn a_saved_var_with_a_methods_name_comes_back() {
    let values = |runtime: &Runtime, var: &str| -> Vec<_> {
        runtime.instances().map(|instance| instance.get::<Option<f64>>(var).unwrap()).collect()
    };
    for (version, var) in [("v1", "hp"), ("v2", "life")] {
        let (mut runtime, save) = sample(version);
        runtime.restore(&save).unwrap();
        let saved = values(&runtime, var);
        assert!(saved.iter().any(Option::is_some));
        for name in ["can_take", "cooldown_of", "visit_of", "spawn_child", "despawn_child", "find_instance"] {
            let reloads = runtime.restore(&with_var_renamed(&save, var, name)).unwrap();
            assert!(reloads.iter().all(|reload| reload.ok && reload.moved.is_empty()));
            runtime.restore(&runtime.save().unwrap()).unwrap();
            assert_eq!(values(&runtime, name), saved, "{version} {name}");
        }
    }
}

#[test]
fn a_reload_handler_moves_a_saved_var_off_a_methods_name() {
    let (mut before, id) = game();
    before.set(id, "hp", 7).unwrap();
    let graph = GRAPH.replace("vars:", r#"reload: "rename", vars:"#);
    let rename = "function M.rename(self) self.hp = rawget(self, 'can_take') or self.hp rawset(self, 'can_take', nil) end";
    let mut after = project(&graph, &format!("{BODY} {rename}")).build().unwrap();
    after.restore(&with_var_renamed(&before.save().unwrap(), "hp", "can_take")).unwrap();
    run(&mut after, id, "assert(self.hp == 7 and self:can_take('ping'))");
}

#[test]
fn damage_to_a_version_2_save_never_panics() {
    damage(sample("v2"));
}

#[test]
fn a_version_2_save_gives_objects_their_classes() {
    let (mut runtime, save) = sample("v2-objects");
    runtime.restore(&save).unwrap();
    runtime.send(InstanceId::from_number(1), "report", ()).unwrap();
    assert_eq!(trace(&mut runtime), [r#"emit report "11 22 4 2 1 with a bow""#]);
    let (mut other, _) = sample("v2-objects");
    other.spawn("hero").unwrap();
    assert!(other.save().unwrap() == runtime.save().unwrap(), "the same objects give other bytes");
    damage((runtime, save));
}

fn report_on(runtime: &mut Runtime) -> Vec<String> {
    for _ in 0..6 {
        runtime.send(InstanceId::from_number(1), "report", ()).unwrap();
        runtime.tick(0.4).unwrap();
    }
    runtime
        .outputs()
        .map(|output| format!("{} {}", output.id().unwrap(), crate::support::line(&output)))
        .collect()
}

/// Its count of ticks would run backwards, and then the next save could not be restored.
#[test]
fn an_instance_whose_time_scale_changed_in_a_future_tick_is_damage() {
    const TICK_OF_THE_CHANGE: usize = 519;
    let (mut runtime, save) = sample("v1");
    let mut bytes = save.as_bytes().to_vec();
    bytes[TICK_OF_THE_CHANGE] += 2;
    let checksum = crc32fast::hash(&bytes[24..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    let error = runtime.restore(&Save::from_bytes(&bytes).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "the save is damaged: an instance cannot be right");
}

/// Draws out every part of the version 1 save.
fn play_on(runtime: &mut Runtime) -> Vec<String> {
    let mut seen = Vec::new();
    for event in ["report", "", "", "done", "", "nap", "wake", "", "secret"] {
        for id in runtime.instances().map(|instance| instance.id()).collect::<Vec<_>>() {
            runtime.send(id, event, ()).unwrap();
        }
        runtime.tick(0.25).unwrap();
        seen.extend(
            runtime
                .outputs()
                .map(|output| format!("{} {}", output.id().unwrap(), crate::support::line(&output))),
        );
    }
    seen.extend(runtime.clocks().map(|clock| format!("clock {} {}", clock.name, clock.now)));
    seen.push(format!("next id {}", runtime.spawn("hero").unwrap()));
    seen
}

#[test]
fn a_save_with_a_true_checksum_and_false_contents_never_panics() {
    damage(sample("v1"));
}

fn damage((mut runtime, save): (Runtime, Save)) {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut opened, mut refused) = (0, 0);
    for _ in 0..1_500 {
        let mut bytes = save.as_bytes().to_vec();
        let place = random.usize(24..bytes.len());
        bytes[place] = if random.bool() { random.u8(..) } else { random.u8(..12) };
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if runtime.restore(&Save::from_bytes(&bytes).unwrap()).is_err() {
            refused += 1;
            continue;
        }
        opened += 1;
        for id in runtime.instances().map(|instance| instance.id()).collect::<Vec<_>>() {
            // A child may be gone by its turn.
            let _ = runtime.send(id, "done", ());
            runtime.tick(0.5).unwrap();
            let _ = runtime.despawn(id);
        }
        assert_eq!(runtime.instance_count(), 0);
        runtime.outputs().for_each(drop);
    }
    assert!(opened > 100 && refused > 100, "{opened} opened, {refused} refused");
}

#[test]
fn a_despawned_instance_is_saved_without_its_underscored_vars() {
    let (mut runtime, id) = game();
    let player = runtime.spawn("g").unwrap();
    trace(&mut runtime);
    run(&mut runtime, player, "shared.player, self._body = self, print");
    runtime.despawn(player).unwrap();
    trace(&mut runtime);
    run(&mut runtime, id, "self:send_to(self:id(), 'ping', { killer = shared.player })");
    runtime.restore(&runtime.save().unwrap()).unwrap();
    run(&mut runtime, id, "assert(shared.player.hp == 3 and shared.player._body == nil)");
}

/// The sample has a right checksum, and a task's deadline that does not count down.
#[test]
fn a_save_whose_task_has_a_stuck_deadline_is_refused() {
    let mut runtime =
        Runtime::builder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saves/v3")).build().unwrap();
    let save = Save::from_bytes(include_bytes!("../saves/v3/stuck_deadline.bin")).map_err(Error::from);
    let error = save.and_then(|save| runtime.restore(&save)).unwrap_err();
    assert!(error.to_string().contains("timers cannot be right"), "{error}");
}
