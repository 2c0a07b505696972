//! What may be typed next in Lua, from the line so far. A parser would not help: the line is unfinished.

use stategraph_project::{Method, Topic};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Name(Topic),
    Method,
    /// A name that stands alone.
    Global,
}

fn is_in_name(letter: char) -> bool {
    letter == '_' || letter.is_alphanumeric()
}

/// What is wanted at the end of a line, and how many bytes of it have been typed.
pub(super) fn wanted(line: &str) -> Option<(Wanted, usize)> {
    let mut open_quote = None;
    for (at, letter) in line.char_indices() {
        match open_quote {
            Some((_, quote)) if quote == letter => open_quote = None,
            None if letter == '"' || letter == '\'' => open_quote = Some((at, letter)),
            None if line[at..].starts_with("--") => return None,
            _ => {}
        }
    }
    if let Some((at, _)) = open_quote {
        // In a graph file, a quote may be escaped.
        return Some((
            Wanted::Name(topic_of_string(line[..at].trim_end_matches('\\').trim_end())?),
            line.len() - at - 1,
        ));
    }
    let before = line.trim_end_matches(is_in_name);
    let ends_in = |word: &str| {
        before.strip_suffix(word).is_some_and(|rest| !rest.ends_with(is_in_name) && !rest.ends_with('.'))
    };
    let ends_in_call = |method: &str| {
        before.ends_with(").") && before.rsplit_once('(').is_some_and(|(rest, _)| rest.ends_with(method))
    };
    let wanted = match () {
        () if ends_in("self:") => Wanted::Method,
        () if ends_in("self.") => Wanted::Name(Topic::Var),
        () if ends_in("shared.") => Wanted::Name(Topic::SharedKey),
        () if ends_in("data.") || ends_in_call(":data") => Wanted::Name(Topic::DataKey),
        () if ends_in_call(":mem") => Wanted::Name(Topic::MemKey),
        () if before.ends_with(['.', ':']) => return None,
        () => Wanted::Global,
    };
    Some((wanted, line.len() - before.len()))
}

/// What a string names that starts after this text.
fn topic_of_string(before: &str) -> Option<Topic> {
    if let Some(compared) = before.strip_suffix("==").or_else(|| before.strip_suffix("~=")) {
        let is_state =
            [":state()", ":previous()", "from", "to"].iter().any(|name| compared.trim_end().ends_with(name));
        return is_state.then_some(Topic::State);
    }
    let (mut depth, mut commas) = (0, 0);
    let opens_call = |letter: char| {
        match letter {
            ')' | '}' | ']' => depth += 1,
            '(' | '{' | '[' => depth -= 1,
            ',' if depth == 0 => commas += 1,
            _ => {}
        }
        depth < 0
    };
    let callee = if before.ends_with(is_in_name) {
        before
    } else {
        before[..=before.rfind(opens_call)?].strip_suffix('(')?.trim_end()
    };
    let before_name = callee.trim_end_matches(is_in_name);
    match &callee[before_name.len()..] {
        "require" => Some(Topic::Module),
        name if before_name.ends_with(':') => {
            Method::named(name)?.argument.filter(|it| it.0 == commas).map(|it| it.1)
        }
        _ => None,
    }
}
