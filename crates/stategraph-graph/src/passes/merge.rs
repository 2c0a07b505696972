//! How the layers of a state's tags, data and handlers become one.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::templates::Layer;
use crate::document::{CodeDef, Form, Handlers};
use crate::{BuiltinTags, Name, Value};

/// The items whose key has not come before.
pub(super) fn first_of_each<'a, T: Clone + 'a, K: Hash + Eq>(
    items: impl Iterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.filter(|item| seen.insert(key(item))).cloned().collect()
}

pub(super) fn tags(layers: &[Layer]) -> Vec<Name> {
    let mut tags = first_of_each(layers.iter().flat_map(|layer| &layer.def.tags), |tag| tag);
    for (no, can) in BuiltinTags::OPPOSITES {
        // Of two opposites, the first comes from the higher layer.
        let position = |wanted| tags.iter().position(|tag| *tag == wanted);
        if let Some((no, can)) = position(no).zip(position(can)) {
            tags.remove(no.max(can));
        }
    }
    tags
}

/// Maps merge by key. Any other value stands alone, if it is the highest. `scopes` is the data of the
/// scopes around the state, nearest first, of which only maps count.
pub(super) fn data<'a>(layers: &[Layer<'a>], scopes: impl Iterator<Item = &'a Value> + Clone) -> Value {
    let own = layers.iter().filter_map(|layer| layer.def.data.as_ref());
    // A scope's data already has the keys of those around it.
    let all = own.chain(scopes.filter(|data| matches!(data, Value::Map(_))).take(1));
    match (all.clone().next(), all.clone().nth(1)) {
        (Some(Value::Map(_)), Some(_)) => {
            let entries =
                all.flat_map(|data| if let Value::Map(entries) = data { entries.as_slice() } else { &[] });
            Value::Map(first_of_each(entries, |(key, _)| (key.as_str(), key.as_i64(), key.as_bool())))
        }
        (highest, _) => highest.cloned().unwrap_or_default(),
    }
}

/// The highest of the lists, with what the lower ones give in place of its `"..."`.
pub(super) fn handlers<'a>(lists: impl Iterator<Item = &'a Handlers>) -> Vec<&'a CodeDef> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for list in lists.flatten() {
        let gap = list.iter().position(|code| code.form == Form::Inherited);
        before.extend(&list[..gap.unwrap_or(list.len())]);
        let Some(gap) = gap else { break };
        after.extend(list[gap + 1..].iter().rev());
    }
    before.extend(after.into_iter().rev());
    before
}
