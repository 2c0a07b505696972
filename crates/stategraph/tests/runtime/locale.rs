//! A host that has set a C locale.

#![allow(unsafe_code, reason = "this test plays such a host")]

use std::ffi::CStr;

use crate::budgets::runaway;
use crate::support::{alone, start, trace};

/// It writes `1,5`, and sorts `a` before `B`.
const LOCALE: &CStr = c"de_DE.UTF-8";

#[test]
fn scripts_do_not_follow_the_hosts_locale() {
    alone(|| {
        // SAFETY: no other test runs in this process.
        if unsafe { libc::setlocale(libc::LC_ALL, LOCALE.as_ptr()) }.is_null() {
            return eprintln!("skipped: the locale {LOCALE:?} is not installed");
        }
        let (mut runtime, _) = start(runaway(
            "local keys = '' for key in pairs({ a = 1, B = 1, c = 1 }) do keys = keys .. key end
             print(keys, 'B' < 'a', 1.5, 2.5 .. '', ('%.1f'):format(3.5), tonumber('4.5'), tonumber('5,5'))",
        ));
        runtime.tick(0.1).unwrap();
        assert_eq!(trace(&mut runtime), ["log Bac\ttrue\t1.5\t2.5\t3.5\t4.5\tnil"]);
        // SAFETY: both are C strings.
        assert!(unsafe { libc::strcoll(c"a".as_ptr(), c"B".as_ptr()) } < 0, "the host has lost its locale");
    });
}
