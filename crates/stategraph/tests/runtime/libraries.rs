//! Many graphs on the same scripts.

use stategraph::{Change, Output, Runtime, Source};

use crate::support::{NOTHING, script, trace};

const GRAPH: &str = r#"(script: "lib", rules: [(on: "run", call: "run")], states: {"a": ()})"#;

/// The graphs `g0`, `g1` and so on, which all have the script `lib`.
fn project(graphs: usize, scripts: &[(&str, &str)]) -> Runtime {
    let graphs = (0..graphs).map(|number| (format!("graphs/g{number}.ron"), GRAPH.to_owned()));
    let scripts = scripts.iter().map(|(name, body)| (format!("scripts/{name}.lua"), script(body)));
    Runtime::builder(Source::memory(graphs.chain(scripts))).build().unwrap()
}

/// What a new instance of each graph in turn emits when it is sent `run`.
fn run(runtime: &mut Runtime, graphs: &[&str]) -> Vec<String> {
    for graph in graphs {
        let id = runtime.spawn(*graph).unwrap();
        runtime.send(id, "run", ()).unwrap();
    }
    trace(runtime).into_iter().filter(|line| line != "enter a").collect()
}

#[test]
fn each_graph_has_its_own_locals_and_globals() {
    let counter = "function M.bump() total, stats.n, math.n = total + 1, stats.n + 1, math.n + 1 end";
    let start = "total, stats, math.n = 0, { n = 0 }, 0";
    let lib = "require 'start' local counter, calls = require 'counter', 0
        function M.run(self)
          for _ = 1, 500 do counter.bump() end
          calls = calls + 1
          self:emit('saw', { calls, total, stats.n, math.n })
        end";
    let mut runtime = project(2, &[("lib", lib), ("counter", counter), ("start", start)]);
    let [once, twice] = ["emit saw [1,500,500,500]", "emit saw [2,1000,1000,1000]"];
    assert_eq!(run(&mut runtime, &["g0", "g1", "g0", "g1"]), [once, once, twice, twice]);
    runtime.reload();
    trace(&mut runtime);
    assert_eq!(run(&mut runtime, &["g1", "g0"]), ["emit saw [3,1500,1500,1500]"; 2]);
}

#[test]
fn a_module_can_start_for_one_graph_while_it_is_half_run_for_another() {
    let late = "local other = shared.require_late shared.require_late = nil
        if other then other() end
        function M.owner() return owner end";
    let lib = "function M.run(self)
          owner = owner or self:id()
          if self:id() == 1 then shared.require_late = function() require 'late' end return end
          self:emit('owner', require('late').owner())
        end";
    let mut runtime = project(2, &[("lib", lib), ("late", late)]);
    assert_eq!(run(&mut runtime, &["g0", "g1", "g0"]), ["emit owner 2", "emit owner 1"]);
}

#[test]
fn graphs_share_a_librarys_code() {
    let lib = format!("function M.run(self) {} end", "self.x = self.x * self.y + 1\n".repeat(5_000));
    let mut runtime = project(11, &[("lib", &lib)]);
    let mut growth = |graphs: std::ops::Range<usize>| {
        let held = |runtime: &Runtime| runtime.lua().gc_collect().map(|()| runtime.lua().used_memory());
        let before = held(&runtime).unwrap();
        graphs.for_each(|number| drop(runtime.load(format!("g{number}")).unwrap()));
        held(&runtime).unwrap() - before
    };
    let (first, next_ten) = (growth(0..1), growth(1..11));
    assert!(next_ten < 2 * first, "{first} bytes for the first graph, and {next_ten} for the next ten");
}

#[test]
fn a_graph_whose_reload_failed_still_requires_the_code_that_it_loaded() {
    let lib = "function M.run(self) self:emit('edition', require('late').edition) end";
    let mut runtime = project(2, &[("lib", lib), ("late", "M.edition = 1")]);
    runtime.load("g0").unwrap();
    runtime.load("g1").unwrap();
    runtime.set_file("graphs/g0.ron", "(").unwrap();
    runtime.set_file("scripts/late.lua", script("M.edition = 2")).unwrap();
    runtime.reload();
    assert_eq!(trace(&mut runtime), ["reload g0 failed", "reload g1 ok"]);
    assert_eq!(run(&mut runtime, &["g1", "g0"]), ["emit edition 2", "emit edition 1"]);
}

#[test]
fn a_reload_lists_the_graphs_own_files_that_changed_since_it_loaded() {
    let mut runtime =
        project(1, &[("lib", "function M.run() end"), ("same", ""), ("edited", ""), ("other", "")]);
    runtime.load("g0").unwrap();
    runtime.set_file("scripts/edited.lua", script("M.x = 1")).unwrap();
    runtime.set_file("scripts/other.lua", script("M.x = 1")).unwrap();
    runtime.tick(0.0).unwrap();
    runtime
        .set_file("scripts/lib.lua", script("require 'same' require 'edited' function M.run() end"))
        .unwrap();
    runtime.tick(0.0).unwrap();
    let Some(Output::Reload(reload)) = runtime.outputs().next() else { panic!("no reload") };
    assert_eq!(
        reload.changes,
        ["scripts/edited.lua", "scripts/lib.lua"].map(|path| Change::File(path.into()))
    );
}

/// LuaJIT lets Rust hold about 8,000 of its values.
#[test]
#[cfg(feature = "luajit")]
fn there_can_be_more_graphs_and_modules_than_handles() {
    const COUNT: usize = 8_500;
    let mut runtime = project(COUNT, &[("lib", "function M.run() end")]);
    let mut states = String::new();
    for number in 0..COUNT {
        runtime.load(format!("g{number}")).unwrap();
        runtime.set_file(&format!("scripts/m{number}.lua"), script("function M.run() end")).unwrap();
        states += &format!(r#""s{number}": (enter: "m{number}.run"),"#);
    }
    runtime.set_file("graphs/wide.ron", format!("(states: {{{states}}})")).unwrap();
    runtime.load("wide").unwrap();
    assert_eq!(runtime.loaded_graphs().count(), COUNT + 1);
}

#[test]
fn an_edit_reloads_only_the_graphs_that_now_require_the_script() {
    let mut runtime = project(2, &[("lib", "function M.run() require('la' .. 'te') end"), ("late", "")]);
    runtime.load("g0").unwrap();
    run(&mut runtime, &["g1"]);
    let mut edit = |body| {
        runtime.set_file("scripts/late.lua", script(body)).unwrap();
        runtime.tick(0.0).unwrap();
        trace(&mut runtime)
    };
    assert_eq!(edit("M.edition = 1"), ["reload g1 ok"]);
    assert_eq!(edit("M.edition = 2"), ["reload g1 ok"]);
}

#[test]
fn a_host_that_fetches_files_is_asked_for_both_places_of_a_module_until_it_has_one() {
    let mut runtime = project(1, &[("lib", "function M.run() require 'loot' require 'string' end")]);
    runtime.load("g0").unwrap();
    let [graph, lib, own, init] =
        ["graphs/g0.ron", "scripts/lib.lua", "scripts/loot.lua", "scripts/loot/init.lua"];
    assert_eq!(runtime.files_of("g0"), [graph, lib, own, init]);
    runtime.set_file(init, "").unwrap();
    runtime.tick(0.0).unwrap();
    assert_eq!(runtime.files_of("g0"), [graph, lib, init]);
}

#[test]
fn what_the_host_adds_later_shows_through_strict_globals_and_strings() {
    let lib = "setmetatable(_G, { __index = function(_, name) error(name) end })
        function M.run(self) self:emit('saw', ('x'):twice() .. gravity) end";
    let mut runtime = project(1, &[("lib", lib)]);
    runtime.load("g0").unwrap();
    runtime.lua().load("gravity = 10 function string.twice(text) return text .. text end").exec().unwrap();
    assert_eq!(run(&mut runtime, &["g0"]), [r#"emit saw "xx10""#]);
}

#[test]
fn the_library_has_what_the_backends_own_has() {
    let checks = if cfg!(feature = "lua54") {
        "assert(math.type(math.random(0)) == 'integer' and math.random(0) ~= math.random(0))
        assert(math.random(2^62, 2^62) == 1 << 62 and not pcall(math.random, 1.5))
        local closed
        local thread = coroutine.create(function()
          local _ <close> = setmetatable({}, { __close = function() closed = true end })
          error('late', 0)
        end)
        coroutine.resume(thread)
        assert(select(2, coroutine.close(thread)) == 'late' and closed)
        warn('@on')"
    } else {
        "assert(math.random(1.5) <= 2 and loadstring('return _G')() == _G)
        assert(getfenv() == _G and getfenv(0) == _G and getfenv(print) == _G and getfenv(M.run) == _G)
        assert(setfenv(function() return x end, { x = 1 })() == 1)
        assert((function() setfenv(1, { x = 2 }) return x end)() == 2)
        setmetatable({}, { __gc = error })
        assert(not pcall(setfenv, 0, {}) and not pcall(setfenv, pairs, {}))"
    };
    let mut runtime = project(1, &[("lib", &format!("function M.run() {checks} end"))]);
    assert_eq!(run(&mut runtime, &["g0"]), NOTHING);
}
