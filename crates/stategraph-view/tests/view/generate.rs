//! Large graphs, the same for the same seed.

/// `count` states in groups of `group` (or all at one level, for 1), with any-state rules, a state
/// that everything returns to, and two or three moves a state, some of which leave their group.
pub fn graph(count: usize, group: usize, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let name = |ix: usize| format!("\"{}_{ix}\"", ["walk", "heavy_attack_recovery", "待機中", "Ω"][ix % 4]);
    let mut text = "(rules: [".to_owned();
    for rule in 0..count / 10 {
        text += &format!("(on: \"any_{rule}\", go: {}),", name(random.usize(..count)));
    }
    text += "], states: {\n";
    for first in (0..count).step_by(group) {
        let members = first..count.min(first + group);
        let mut states = members.clone().map(|ix| {
            let [near, next, far] =
                [members.clone(), members.clone(), 0..count].map(|it| name(random.usize(it)));
            let leave =
                if group == 1 || ix % 7 == 0 { format!("(on: \"leave\", go: {far})") } else { String::new() };
            let back = if ix % 2 == 0 { name(0) } else { next };
            let tags = ["", "\"busy\"", "\"busy\", \"atomic\", \"nomove\""][ix % 3];
            format!(
                "{}: (tags: [{tags}], timers: [(after: 0.5, go: {back})], \
                 rules: [(on: \"hit\", when: \"self.hp ~= {ix}\", go: {near}), {leave}],",
                name(ix)
            )
        });
        text += &states.next().unwrap_or_default();
        let inner: String = states.map(|state| state + "),\n").collect();
        text += &if inner.is_empty() { "),\n".to_owned() } else { format!(" states: {{\n{inner}}}),\n") };
    }
    text + "})"
}
