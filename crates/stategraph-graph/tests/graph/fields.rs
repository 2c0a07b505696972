//! What sound files compile to.

use expect_test::expect;
use stategraph_graph::{BuiltinTags, Shape};

use crate::project::{check, load};

pub const EVERYTHING: &str = include_str!("everything.ron");

#[test]
fn every_field() {
    check(
        EVERYTHING,
        expect![[r#"
        main initial=walk scripts=knight vars=hp:100,target:null,spot:{"x":1.5,"y":-2} buffer=0.25 transition=knight:trace reload=knight:rebuild,lib.anim:refresh
          - rule on=hit.*,burn with=alive without=dead call=knight:hurt,knight:flash
          - rule on=* untag=a tag=b emit=heard send=echo args=null while_busy
          - watch when=knight@main{self.hp <= 0} go=death force
          ground no-restart history=Deep fixed=knight:physics update=knight:steer late=knight:camera
            idle no-restart was=stand,wait enter=knight:rest exit=knight:rise
              - rule on=menu push=menu
            walk pause=knight:halt resume=knight:resume task=knight:patrol
              - timer first=9 go=idle
          menu parallel can_enter=knight@menu{self.mode ~= "cutscene"}
            - rule on=close pop
            - rule on=reset go=ground reenter history=Off
            - timer first=2,4.5 every=knight@menu{data.pace} emit=blink
            - timer first=0.5 every=0.5 call=knight:poll args=[1,"two"]
            - timer first=3ticks tag=ready
            - timer first=0
            list tags=busy,nomove
            preview data={"zoom":2}
          death final
    "#]],
    );
}

#[test]
fn values() {
    check(
        r#"(states: {"a": ()}, vars: (
    numbers: [0.1, 1e3, -0x10, 1_000, 9223372036854775807, -9223372036854775808, 0xef, -inf, NaN],
    text: ["a\n\u{e9}", r"c:\dir", 'x', b"\xff"],
    wrapped: [Some(Some(1)), Some(None), Vec2(x: 1), Vec2(1, 2), (1,), Vec2(r#a.b: true)],
    empty: [(), ( ), [], {}],
))"#,
        expect![[r#"
            main vars=numbers:[0.1,1000.0,-16,1000,9223372036854775807,-9223372036854775808,239,-inf,NaN],text:["a\né","c:\\dir","x",b"\xff"],wrapped:[1,null,{"x":1},[1,2],[1],{"a.b":true}],empty:[{},{},[],{}]
              a
        "#]],
    );
}

#[test]
fn frames_become_time_under_fps() {
    check(
        r#"(fps: 24, states: {"a": (timers: [(frames: 12), (frames: 6.0)])})"#,
        expect![[r#"
        main fps=24
          a
            - timer first=0.5
            - timer first=0.25
    "#]],
    );
}

#[test]
fn odd_but_meaningful_files_load() {
    check(
        r#"(states: (
    main: (parallel: false, history: Off, was: ["main", "second"], rules: [(go: "second"), (on: "x", force: false)]),
    second: (tags: [], states: {}, timers: [(every: (0, 1), while_busy: true)]),
))"#,
        expect![[r#"
            main
              main was=main,second
                - rule on=x
                - watch go=second
              second
                - timer first=0,1 every=0,1 while_busy
        "#]],
    );
}

#[test]
fn the_tree_is_in_file_order() {
    let graph = load(&[("main", EVERYTHING)]).graph.unwrap();
    let tree: Vec<_> =
        graph.states.iter().map(|state| (state.name.as_str(), state.end.0, state.shape)).collect();
    let (compound, leaf) = (Shape::Compound, Shape::Leaf);
    let expected = [
        ("main", 8, compound),
        ("ground", 4, compound),
        ("idle", 3, leaf),
        ("walk", 4, leaf),
        ("menu", 7, Shape::Parallel),
        ("list", 6, leaf),
        ("preview", 7, leaf),
        ("death", 8, leaf),
    ];
    assert_eq!(tree, expected);
    let list = &graph[graph.find(&"list".into()).unwrap()];
    assert_eq!(list.builtin_tags, BuiltinTags::among(&["busy".into(), "nomove".into()]));
    assert_eq!(graph.find(&"main".into()), None);
}

#[test]
fn functions_keep_their_places_despite_errors() {
    let text = r#"(script: "m", bogus: 1,
templates: {"t": (enter: "f", can_enter: "ok")},
states: {"a": (like: "t"), "b": (like: "t", exit: "m.f", timers: [(call: "g", go: "nowhere")])})"#;
    let graph = load(&[("main", text)]).graph.unwrap();
    let lines = graph
        .functions
        .iter()
        .map(|function| format!("{} {:?} {:?}\n", function.text, function.kind, function.spans));
    expect![[r#"
        f Handler [graphs/main.ron:2:26, graphs/main.ron:3:51]
        ok Expression { state: StateIx(1) } [graphs/main.ron:2:42]
        ok Expression { state: StateIx(2) } [graphs/main.ron:2:42]
        g Handler [graphs/main.ron:3:74]
    "#]]
    .assert_eq(&lines.collect::<String>());
}
