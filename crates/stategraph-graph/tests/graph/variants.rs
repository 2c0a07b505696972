//! Bare words, keys that are not strings, and the names before parentheses.

use expect_test::expect;

use crate::project::{check, check_each};

#[test]
fn words_and_keys() {
    check(
        r#"(vars: {"a": Fire, "b": {1: [Ice], true: 2, Key: 3, "1": 4}, "c": inff32}, states: {"s": ()})"#,
        expect![[r#"
            main vars=a:"Fire",b:{1:["Ice"],true:2,"Key":3,"1":4},c:inf
              s
        "#]],
    );
}

#[test]
fn a_variant_key_keeps_the_names() {
    check(
        r#"(variant_key: "kind", vars: {"a": [Heal(5), Hurt(by: 2), Rest(), Some(Stun(1, 2)), (3, 4), Fire]}, states: {"s": ()})"#,
        expect![[r#"
            main vars=a:[{1:5,"kind":"Heal"},{"by":2,"kind":"Hurt"},{"kind":"Rest"},{1:1,2:2,"kind":"Stun"},[3,4],"Fire"]
              s
        "#]],
    );
}

#[test]
fn mistakes() {
    check_each(
        &[
            r#"(vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})"#,
            r#"(variant_key: "kind", vars: {"a": Heal(kind: 1)}, states: {"s": ()})"#,
            r#"(vars: {"a": [Heal(5), Hurt(5)], "b": [V(1), V(2)]}, states: {"s": (data: {"e": A(1)}), "s2": (data: {"e": B(1)})})"#,
        ],
        expect![[r#"
            error: expected a value, found a bare word
             --> graphs/main.ron:1:15
              |
            1 | (vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})
              |               ^^^^
              = help: write `true`, or put text in double quotes

            error: expected a value, found a bare word
             --> graphs/main.ron:1:21
              |
            1 | (vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})
              |                     ^^^
              = help: write `None`, or put text in double quotes

            error: the key `1` is written twice
             --> graphs/main.ron:1:39
              |
            1 | (vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})
              |                                       ^
            note: it is first written here
             --> graphs/main.ron:1:33
              |
            1 | (vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})
              |                                 ^
              = help: remove or rename one of them

            error: expected a key, found a number
             --> graphs/main.ron:1:45
              |
            1 | (vars: {"a": [True, nil], "b": {1: 1, 1: 2, 0.5: 3}}, states: {"s": ()})
              |                                             ^^^
              = help: write a string, an integer, `true` or `false`
            ----
            error: this value has a field `kind`, where its name would go
             --> graphs/main.ron:1:35
              |
            1 | (variant_key: "kind", vars: {"a": Heal(kind: 1)}, states: {"s": ()})
              |                                   ^^^^
              = help: rename the field, or choose another `variant_key`
            ----
            error: scripts cannot tell `Hurt` from `Heal`: a name before parentheses is dropped
             --> graphs/main.ron:1:24
              |
            1 | (vars: {"a": [Heal(5), Hurt(5)], "b": [V(1), V(2)]}, states: {"s": (data: {"e": A(1)}), "s2": (data: {"e": B(1)})})
              |                        ^^^^
            note: the other is here
             --> graphs/main.ron:1:15
              |
            1 | (vars: {"a": [Heal(5), Hurt(5)], "b": [V(1), V(2)]}, states: {"s": (data: {"e": A(1)}), "s2": (data: {"e": B(1)})})
              |               ^^^^
              = help: add `variant_key: "kind"` to this file, which keeps each name under that key

            error: scripts cannot tell `B` from `A`: a name before parentheses is dropped
             --> graphs/main.ron:1:108
              |
            1 | (vars: {"a": [Heal(5), Hurt(5)], "b": [V(1), V(2)]}, states: {"s": (data: {"e": A(1)}), "s2": (data: {"e": B(1)})})
              |                                                                                                            ^
            note: the other is here
             --> graphs/main.ron:1:81
              |
            1 | (vars: {"a": [Heal(5), Hurt(5)], "b": [V(1), V(2)]}, states: {"s": (data: {"e": A(1)}), "s2": (data: {"e": B(1)})})
              |                                                                                 ^
              = help: add `variant_key: "kind"` to this file, which keeps each name under that key
        "#]],
    );
}

#[test]
fn numbers_may_name_their_type() {
    check(
        r#"(
            vars: {"a": [1u128, -2i128, 0xffu128, 3u8, 1.5f32, 2f64], "b": (inff32, -inff32, +inff64, NaNf32), "c": (x: inff32)},
            states: {"s": (data: Some(inff32))},
        )"#,
        expect![[r#"
            main vars=a:[1,-2,255,3,1.5,2.0],b:[inf,-inf,inf,NaN],c:{"x":inf}
              s data=inf
        "#]],
    );
}
