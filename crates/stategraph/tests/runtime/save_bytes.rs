//! Equal contents give equal bytes, whatever order Lua keeps them in.

use stategraph::{Error, Runtime, Save};

use crate::support::{NOTHING, project, start, trace};

const GRAPH: &str = r#"(script: "s", states: {"a": (rules: [(on: "build", call: "build")])})"#;

/// Runs code in which `each(n, f)` calls `f` with 1 to `n` and `nodes(n)` lists new tables, both made in an
/// order that depends on the seed.
fn build(code: &str, seed: u64) -> Runtime {
    let body = format!(
        "function M.build(self, ranks)
          local function each(count, visit)
            for _, rank in ipairs(ranks) do if rank <= count then visit(rank) end end
          end
          local function nodes(count)
            local list = {{}}
            each(count, function(n) list[n] = {{}} end)
            return list
          end
          {code}
        end"
    );
    let (mut runtime, id) = start(project(GRAPH, &body).time_budget(None));
    let mut ranks: Vec<i64> = (1..=60).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut ranks);
    runtime.send(id, "build", stategraph::Value::of(&ranks).unwrap()).unwrap();
    assert_eq!(trace(&mut runtime), NOTHING);
    runtime
}

#[track_caller]
fn assert_one_save(code: &str) {
    let first = build(code, 0).save().unwrap();
    for seed in 1..8 {
        assert!(build(code, seed).save().unwrap() == first, "seed {seed} gives other bytes for: {code}");
    }
    let mut restored = build("", 0);
    restored.restore(&first).unwrap();
    assert!(restored.save().unwrap() == first, "a restore changes the bytes for: {code}");
}

#[test]
fn keys_of_every_kind_have_one_order() {
    assert_one_save(
        "each(30, function(n)
          self['k' .. n], self[n * 7 - 50], shared[n + 0.5], self:mem()[n % 2 == 0] = { n }, 'v' .. n, { 'w' .. n }, {}
        end)",
    );
}

#[test]
fn equal_long_strings_are_one_string() {
    let save = |code| build(code, 0).save().unwrap();
    let one = save("self.a = ('long'):rep(30) self.b = self.a");
    assert!(save("self.a, self.b = ('long'):rep(30), ('long'):rep(30)") == one);
}

#[test]
fn keys_that_are_tables_have_one_order() {
    let cases = [
        // Reached by another way as well.
        "self.list = nodes(20) each(20, function(n) shared[self.list[n]] = { n % 3 } end)",
        // Told apart by their contents, their values, or something further in.
        "each(20, function(n) shared[{ n }] = true end)",
        "each(20, function(n) shared[{}] = n end)",
        "each(20, function(n) shared[{ { { [{ 'deep' .. n }] = 1 } } }] = {} end)",
        // By the other sets that they are in.
        "local t = nodes(20) each(20, function(n) shared[t[n]] = 1 if n % 3 == 0 then self[t[n]] = 1 end end)",
        // All alike, but in pairs, in squads, and in a ring.
        "local t = nodes(20) each(20, function(n) shared[t[n]], t[n].partner = 1, t[21 - n] end)",
        "local t, squads = nodes(20), nodes(4) each(20, function(n) shared[t[n]], t[n].squad = 1, squads[n % 4 + 1] end)",
        "local t = nodes(20) each(20, function(n) shared[t[n]], t[n].next = 1, t[n % 20 + 1] end)",
        // A grid whose cells each have a set of neighbours.
        "local t = nodes(48) each(48, function(n)
          shared[t[n]] = true
          if n % 8 > 0 then t[n][t[n + 1]], t[n + 1][t[n]] = 1, 1 end
          if n <= 40 then t[n][t[n + 8]], t[n + 8][t[n]] = 1, 1 end
        end)",
    ];
    cases.into_iter().for_each(assert_one_save);
}

#[test]
fn a_long_chain_under_a_key_comes_back_whole() {
    let code = "local chain = {} for _ = 1, 5000 do chain = { chain } end shared.set = { [chain] = true }";
    let mut restored = build("", 0);
    restored.restore(&build(code, 0).save().unwrap()).unwrap();
    let length =
        "local n, chain = 0, next(shared.set) while chain[1] do n, chain = n + 1, chain[1] end return n";
    assert_eq!(restored.lua().load(length).eval::<u32>().unwrap(), 5000);
}

#[test]
fn of_many_values_that_cannot_be_saved_the_same_one_is_named() {
    for seed in 0..8 {
        let save: Result<Save, Error> = build(
            "each(30, function(n) self['k' .. n] = { f = coroutine.create(function() end) } end)",
            seed,
        )
        .save();
        let message = save.unwrap_err().to_string();
        assert!(message.starts_with("cannot save: `self.k1.f` of instance 1 is a coroutine"), "{message}");
    }
}
