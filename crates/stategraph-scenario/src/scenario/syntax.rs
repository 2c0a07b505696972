//! What an editor needs to know of one line of a scenario, from the parser that reads it for play.
//!
//! ```
//! use stategraph_scenario::syntax::{Role, keywords_after, mentions, role_after, words};
//!
//! assert_eq!(mentions(r#"@2 go "on guard" 5"#), [(Role::State, 7..15)]);
//! assert_eq!(words("> 0.5 @2 enter idle"), [0..1, 9..14, 15..19]);
//! assert_eq!(role_after(&["answer", "anim", r#""a swing""#, "with"]), Some(Role::Event));
//! assert!(keywords_after(&[">"]).contains(&"emit"));
//! ```

use std::ops::Range;

use strum::VariantNames;

use super::expect::Subject;
use super::parse::{Directive, action};
use super::trace::{self, Pattern};
pub use crate::input::Role;
use crate::input::{Keyword, Mentions, Words};

/// The names in a line, up to its first mistake. Their bytes are without any quotes.
pub fn mentions(line: &str) -> Vec<(Role, Range<usize>)> {
    let mentions = Mentions::default();
    let mut words = Words::noting(line, &mentions);
    if words.take("scenario") {
        drop(words.mention(Role::Title));
    } else if words.take_sign('>') {
        drop(Pattern::parse(words));
    } else {
        drop(action(words));
    }
    mentions.take()
}

/// A line's words, but for addresses and a trace's time. One whose quote is still open begins after that.
pub fn words(line: &str) -> Vec<Range<usize>> {
    let (mut words, mut found) = (Words::of_scenario(line), Vec::new());
    let place = |mut words: Words<'_>| line.trim_end().len() - words.rest().len();
    let start = place(words);
    if words.take_sign('>') {
        found.push(start..start + 1);
        if words.peek().parse::<f64>().is_ok() {
            words.word();
        }
    }
    while !words.is_empty() {
        let (start, is_address) = (place(words), words.peek().starts_with('@'));
        if words.text("").is_err() {
            found.push(start + 1..line.len());
            break;
        }
        found.extend((!is_address).then(|| start..line[..place(words)].trim_end().len()));
    }
    found
}

/// What a name after these [`words`] would stand for.
pub fn role_after(words: &[&str]) -> Option<Role> {
    let line = format!("{} _", words.join(" "));
    mentions(&line).pop().filter(|(_, bytes)| bytes.end == line.len()).map(|(role, _)| role)
}

/// The keywords that can follow these [`words`].
pub fn keywords_after(words: &[&str]) -> Vec<&'static str> {
    match words {
        [] => [Keyword::VARIANTS, Directive::VARIANTS].concat(),
        ["expect"] => Subject::VARIANTS.to_vec(),
        [">"] => trace::keywords(),
        _ => Vec::new(),
    }
}
