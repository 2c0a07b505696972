//! Puts the paths and routes of `core/keeping` into words.

use mlua::Table;
use stategraph_graph::Location;
use stategraph_machine::InstanceId;
use stategraph_project::Files;
use stategraph_project::rewrite::CELL;

use super::failure::places::location;

/// Names the roots that a path can start from.
pub(crate) trait RootNames {
    /// The instance at an index, which counts from 1.
    fn instance(&self, index: u32) -> Option<InstanceId>;
    /// Whose value is in a slot, and words for it, such as "chase's mem".
    fn slot(&self, slot: u32) -> Option<(InstanceId, &str)>;
}

/// Where a value is: a `stategraph.Path`.
pub(crate) struct Path {
    pub id: Option<InstanceId>,
    /// Such as "`self.bag[2]`".
    pub text: String,
    pub location: Option<Location>,
}

impl Path {
    pub fn read(path: &Table, names: &impl RootNames, files: &Files) -> mlua::Result<Self> {
        let text = |key: &str| {
            path.raw_get::<Option<mlua::LuaString>>(key).map(|it| it.map(|it| it.to_string_lossy()))
        };
        let (steps, index) =
            (text("steps")?.unwrap_or_default(), path.raw_get::<Option<u32>>("index")?.unwrap_or(0));
        let root = text("root")?;
        let steps = tidy_steps(&steps, root.as_deref() == Some("slot"));
        let within = |whole: &str| match steps.trim_start_matches('.') {
            "" => whole.to_owned(),
            steps => format!("`{steps}` of {whole}"),
        };
        let (id, mut words) = match root.as_deref() {
            Some("self") => (names.instance(index), format!("`self{steps}`")),
            Some("shared") => (None, format!("`shared{steps}`")),
            Some("slot") => {
                names.slot(index).map_or((None, within("a payload")), |(id, whole)| (Some(id), within(whole)))
            }
            _ => (None, within(&text("what")?.unwrap_or_default())),
        };
        if path.raw_get("is_key")? {
            words.insert_str(0, "a key of ");
        }
        let place = text("chunk")?.zip(path.raw_get("line")?);
        Ok(Self { id, text: words, location: place.and_then(|(chunk, line)| location(&chunk, line, files)) })
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)?;
        self.id.map_or(Ok(()), |id| write!(f, " of instance {id}"))
    }
}

/// Leaves out the steps that a script does not write: into a cell and, from a task's record, to its locals.
pub(crate) fn tidy_steps(steps: &str, may_be_task: bool) -> String {
    let name_length =
        |text: &str| text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
    let mut steps = steps.to_owned();
    if let Some(frame) = steps.strip_prefix(".frames[").filter(|_| may_be_task) {
        let local = frame
            .split_once(".locals.")
            .or_else(|| frame.split_once(".unused."))
            .map_or("", |(_, local)| local);
        let (name, rest) = local.split_at(name_length(local));
        let after_cell = rest.strip_prefix('.').filter(|rest| &rest[..name_length(rest)] == name);
        steps = format!(".{name}{}", after_cell.map_or(rest, |rest| &rest[name.len()..]));
    }
    while let Some(start) = steps.find(CELL) {
        steps.replace_range(start..start + CELL.len(), "");
        let end = start + name_length(&steps[start..]);
        let field = format!(".{}", &steps[start..end]);
        let end = end + usize::from(steps[end..].starts_with('>'));
        if steps[end..].starts_with(&field) {
            steps.replace_range(end..end + field.len(), "");
        }
    }
    steps
}

/// A route of `core/keeping/routes.lua` in words, such as "`items.sword`".
pub(crate) fn phrase(route: &str) -> String {
    let (root, steps) = route.split_once('\t').unwrap_or((route, ""));
    let step =
        |step: &str| match step.split_at_checked(1).map(|(mark, key)| (mark, key.trim_start_matches(CELL))) {
            Some(("#", label)) => format!("[{}]", label.split('~').next().unwrap_or(label)),
            Some(("%", key)) if key.starts_with('"') => format!("[{key}\"]"),
            Some(("%", key)) => format!("[{key}]"),
            Some(("@", _)) => "[…]".to_owned(),
            Some(("^", _)) => "<metatable>".to_owned(),
            Some((":", name)) => format!("<local {name}>"),
            Some((mark, key)) => format!("{mark}{key}"),
            None => String::new(),
        };
    let path: String = steps.split('\t').map(step).collect();
    match (root, root.strip_prefix('/'), path.strip_prefix('=')) {
        ("/", ..) => format!("the graph's `data{path}`"),
        (_, Some(state), _) => format!("`data{path}` of state `{state}`"),
        (_, _, Some(local)) => format!("the local `{local}` of module `{root}`"),
        ("", ..) if path.is_empty() => "the globals".to_owned(),
        ("", ..) => format!("the global `{}`", path.trim_start_matches('.')),
        _ if path.is_empty() => format!("module `{root}`"),
        _ => format!("`{root}{path}`"),
    }
}
