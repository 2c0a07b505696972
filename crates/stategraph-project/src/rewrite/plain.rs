//! The form in which every script runs: with cells and markers.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{Edits, line_breaks};
use crate::syntax::{
    Block, Chunk, Declaration, Expression, ExpressionKind, Form, Function, FunctionId, LUAJIT, LUAU, Local,
    LocalId, Operator, Statement, StatementKind, StepKind,
};

/// Before a local's name, it names the local's cell. The cell's one field has the local's name.
pub const CELL: &str = "__sg_";
/// Before a depth it names a marker, and then `_` and a bit name a part of the marker's number.
pub const MARKER: &str = "__sgm";

/// Tells a function from the others of its script. Its upvalues include those of the functions inside it, which are
/// deeper, so its own markers are those of the least depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marker {
    /// Where Lua says that it is defined.
    pub line: u32,
    /// How many functions are around it.
    pub depth: u32,
    /// Among those of that line and depth.
    pub number: u32,
}

/// A local that a function uses, of a function around it.
#[derive(Debug)]
pub struct Capture {
    /// That of the upvalue.
    pub name: String,
    /// The function that declares it, and which local it is.
    pub origin: (FunctionId, LocalId),
    /// If it is one of the module's own locals: its key among the marker's `locals`.
    pub export: Option<String>,
}

#[derive(Debug)]
pub(super) struct Plain {
    /// By function, with the last line that Lua may say. Backends differ if `function` and `(` are on two lines.
    markers: Vec<(Marker, u32)>,
    exports: FxHashMap<LocalId, String>,
    globals: OnceLock<FxHashSet<String>>,
}

pub(super) fn is_cell(local: &Local) -> bool {
    local.is_captured && local.is_assigned && local.name != "_ENV"
}

/// The name of the variable that holds a local, or its cell.
pub(super) fn variable(local: &Local) -> String {
    format!("{}{}", if is_cell(local) { CELL } else { "" }, local.name)
}

pub(super) fn parameters(chunk: &Chunk, function: &Function) -> String {
    let names = function.parameters.iter().map(|&local| chunk.local(local).name.as_str());
    Vec::from_iter(names.chain(function.has_varargs.then_some("..."))).join(",")
}

/// A chunk that gives a top level as a function.
pub(super) fn as_function(text: &str, body: &str) -> String {
    // LuaJIT skips a first line such as `#!/bin/luajit`.
    format!("return function(...) {}{body}\nend", if LUAJIT && text.starts_with('#') { "--" } else { "" })
}

fn marker_names(Marker { depth, number, .. }: Marker) -> impl Iterator<Item = String> {
    let bits = (0..u32::BITS - number.leading_zeros()).filter(move |bit| number >> bit & 1 == 1);
    std::iter::once(format!("{MARKER}{depth}")).chain(bits.map(move |bit| format!("{MARKER}{depth}_{bit}")))
}

/// A function and all that are inside it.
fn family(chunk: &Chunk, id: FunctionId) -> std::ops::Range<FunctionId> {
    let inner =
        chunk.functions[id as usize + 1..].iter().take_while(|it| it.depth > chunk.function(id).depth);
    id..id + 1 + inner.count() as FunctionId
}

fn statements_in(body: &Block) -> impl Iterator<Item = &Statement> {
    let mut pending = Vec::from_iter(&body.statements);
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.parts().1.into_iter().flat_map(|block| &block.statements));
        Some(next)
    })
}

impl Plain {
    pub fn new(text: &str, chunk: &Chunk, is_module: bool) -> Self {
        let (mut line, mut at, mut counts) = (1, 0, FxHashMap::default());
        let markers = chunk.functions.iter().map(|function| {
            line += line_breaks(&text[at..function.bytes.start]) as u32;
            at = function.bytes.start;
            let (depth, last) = (function.depth, line + line_breaks(&text[at..function.opening]) as u32);
            let number = counts.get(&(line, depth)).copied().unwrap_or(0);
            counts.insert((last, depth), number + 1);
            (Marker { line, depth, number }, last)
        });
        let (mut exports, mut repeats) = (FxHashMap::default(), FxHashMap::<_, usize>::default());
        for (id, local) in (0..).zip(&chunk.locals) {
            if is_module && local.function == 0 && local.is_captured && !local.is_in_loop {
                let earlier = repeats.entry(&local.name).or_default();
                exports.insert(id, variable(local) + &"'".repeat(*earlier));
                *earlier += 1;
            }
        }
        Self { markers: markers.collect(), exports, globals: OnceLock::new() }
    }

    pub fn markers(&self) -> impl Iterator<Item = (Marker, FunctionId)> {
        let all = (0..).zip(&self.markers).skip(1);
        all.flat_map(|(id, &(marker, last))| [(marker, id), (Marker { line: last, ..marker }, id)])
    }

    /// Those of a function and all inside it.
    pub fn declare_markers(&self, chunk: &Chunk, id: FunctionId, value: &str) -> String {
        let markers: FxHashSet<_> =
            family(chunk, id).map(|id| Marker { line: 0, ..self.markers[id as usize].0 }).collect();
        let names: BTreeSet<_> = markers.into_iter().flat_map(marker_names).collect();
        names.iter().map(|name| format!("local {name}={value} ")).collect()
    }

    pub fn captures(&self, chunk: &Chunk, id: FunctionId) -> Vec<Capture> {
        let used = chunk.references_in(&chunk.function(id).body.bytes).iter().map(|it| it.local);
        let outer: BTreeSet<_> = used.filter(|&local| chunk.local(local).function < id).collect();
        let capture = |local| Capture {
            name: variable(chunk.local(local)),
            origin: (chunk.local(local).function, local),
            export: self.exports.get(&local).cloned(),
        };
        outer.into_iter().map(capture).collect()
    }

    /// Those that the text assigns to.
    pub fn globals(&self, text: &str, chunk: &Chunk) -> &FxHashSet<String> {
        self.globals.get_or_init(|| {
            let targets =
                chunk.functions.iter().flat_map(|it| statements_in(&it.body)).flat_map(|it| match &it.kind {
                    StatementKind::Assign(targets, _) => &targets[..],
                    StatementKind::Function(target, _) | StatementKind::Update(target, ..) => {
                        std::slice::from_ref(target)
                    }
                    _ => &[],
                });
            let globals = targets.filter(|target| matches!(target.kind, ExpressionKind::Global));
            globals.map(|target| text[target.bytes.clone()].to_owned()).collect()
        })
    }

    pub fn chunk(&self, text: &str, chunk: &Chunk) -> String {
        let body = self.edits(text, chunk, 0, true).apply(text, &(0..text.len()));
        self.declare_markers(chunk, 0, "...") + &as_function(text, &body)
    }

    /// For the body of a function. Without `is_whole`, its own marker and declarations are left to the caller.
    pub fn edits(&self, text: &str, chunk: &Chunk, id: FunctionId, is_whole: bool) -> Edits {
        let (mut edits, family) = (Edits::default(), family(chunk, id));
        for reference in chunk.references_in(&chunk.function(id).body.bytes) {
            let local = chunk.local(reference.local);
            if is_cell(local) {
                edits.replace(
                    reference.start..reference.start + local.name.len(),
                    format!("{CELL}{0}.{0}", local.name),
                );
            }
        }
        let mut with_cells = BTreeSet::new();
        for (local_id, local) in
            (0..).zip(&chunk.locals).filter(|(_, local)| family.contains(&local.function))
        {
            with_cells.extend(is_cell(local).then_some(local.function));
            if local.is_captured && (is_whole || local.function != id) {
                self.declare(&mut edits, text, local_id, local);
            }
        }
        for function in with_cells {
            LateReads { chunk, function }.edit(&mut edits, text);
        }
        for inner in family.clone().filter(|&inner| inner != 0 && (is_whole || inner != id)) {
            self.mark(&mut edits, chunk, inner, inner != id);
        }
        if chunk.function(id).form == Form::ShortExpression && !is_whole {
            edits.wrap(&chunk.function(id).body.bytes, "return", "");
        }
        edits
    }

    fn declare(&self, edits: &mut Edits, text: &str, id: LocalId, local: &Local) {
        let (name, variable) = (&local.name, variable(local));
        let cell =
            if is_cell(local) { format!("local {variable}={{{name}={name}}};") } else { String::new() };
        let export = self
            .exports
            .get(&id)
            .map(|key| format!("{MARKER}0.locals[\"{key}\"]={variable};"))
            .unwrap_or_default();
        match &local.declaration {
            Declaration::Statement(bytes) => edits.wrap(bytes, "", cell + &export),
            Declaration::Body(bytes) => edits.wrap(bytes, cell, ""),
            Declaration::Function(bytes, name_end) => {
                if is_cell(local) {
                    edits.replace(
                        bytes.start..*name_end,
                        format!("local {variable}={{}} function {variable}.{name}"),
                    );
                }
                edits.wrap(bytes, "", export);
            }
        }
        // Lua 5.4 would make no upvalue of it.
        if let Some(attribute) = local.attribute.clone().filter(|bytes| text[bytes.clone()].contains("const"))
        {
            edits.replace(attribute, "");
        }
    }

    /// The marker is named in code that is never reached, and so costs a call nothing.
    fn mark(&self, edits: &mut Edits, chunk: &Chunk, id: FunctionId, with_header: bool) {
        let function = chunk.function(id);
        let (body, names) =
            (&function.body.bytes, Vec::from_iter(marker_names(self.markers[id as usize].0)).join(","));
        if function.form == Form::ShortExpression {
            edits.wrap(body, "return", "");
        }
        // Luau would see that it is never reached, unless a loop hides that. LuaJIT would take the loop for a hot one.
        // Luau also skips a value that goes nowhere, so there they go in a table.
        match LUAU {
            true => edits.wrap(body, "while true do do", format!("end return end local _={{{names}}}")),
            false => edits.wrap(body, "do", format!("end do return end local _={names}")),
        }
        if function.form != Form::Ordinary && with_header {
            edits.replace(
                function.bytes.start..body.start,
                format!("function({})", parameters(chunk, function)),
            );
            edits.wrap(body, "", if function.form == Form::ShortExpression { "end" } else { "" });
        }
    }
}

/// In `count + bump()` and `list[count] = bump()`, Lua reads a function's own local after the call. A cell must be too.
#[derive(Clone, Copy)]
pub(super) struct LateReads<'a> {
    pub chunk: &'a Chunk,
    pub function: FunctionId,
}

impl LateReads<'_> {
    pub fn is_own_cell(self, value: &Expression) -> bool {
        let local = if let ExpressionKind::Local(local) = value.kind {
            self.chunk.local(local)
        } else {
            return false;
        };
        is_cell(local) && local.function == self.function
    }

    fn has_call(value: &Expression) -> bool {
        value.descendants().flat_map(Expression::steps).any(|step| matches!(step.kind, StepKind::Call(_)))
    }

    /// The right operand, if a chain begins with such an operation.
    pub fn in_chain(self, chain: &Expression) -> Option<&Expression> {
        let ExpressionKind::Chain(first, steps) = &chain.kind else { return None };
        let StepKind::Binary(Operator::Equality | Operator::Other, right) = &steps[0].kind else {
            return None;
        };
        (self.is_own_cell(first) && Self::has_call(right)).then_some(right)
    }

    /// Whether it is such an assignment for its table, and for its key.
    pub fn in_assignment(self, targets: &[Expression], values: &[Expression]) -> [bool; 2] {
        let ([target], [value]) = (targets, values) else { return [false; 2] };
        let Some((first, steps, key)) = target.as_field() else { return [false; 2] };
        let is_simple =
            matches!(key.kind, ExpressionKind::Local(_) | ExpressionKind::String(_) | ExpressionKind::Other);
        let is_late = [steps.is_empty() && self.is_own_cell(first) && is_simple, self.is_own_cell(key)];
        is_late.map(|is_late| is_late && Self::has_call(value))
    }

    fn edit(self, edits: &mut Edits, text: &str) {
        for statement in statements_in(&self.chunk.function(self.function).body) {
            for chain in statement.parts().0.into_iter().flat_map(Expression::descendants) {
                if let Some(right) = self.in_chain(chain) {
                    edits.wrap(
                        &(chain.bytes.start..right.bytes.start),
                        "(function(__sgv) return",
                        "__sgv end)(",
                    );
                    edits.wrap(&(chain.bytes.start..right.bytes.end), "", ")");
                }
            }
            if let StatementKind::Update(target, operator, value) = &statement.kind
                && self.is_own_cell(target)
            {
                let (name, operator) = (&text[target.bytes.clone()], &text[operator.clone()]);
                edits.replace(target.bytes.start..value.bytes.start, "do local __sgv=");
                edits.wrap(
                    &(target.bytes.start..value.bytes.end),
                    "",
                    format!("{CELL}{name}.{name}{operator}__sgv end"),
                );
            }
            let StatementKind::Assign(targets, values) = &statement.kind else { continue };
            let (Some(target), Some(value)) = (targets.first(), values.first()) else { continue };
            let whole = target.bytes.start..value.bytes.end;
            match (self.in_assignment(targets, values), target.as_field(), target.steps().last()) {
                ([true, _], ..) => {
                    edits.wrap(&(whole.start..value.bytes.start), "do (function(__sgv)", "__sgv end)(");
                    edits.wrap(&whole, "", ") end");
                }
                ([_, true], Some((.., key)), Some(last)) => {
                    let key = &text[key.bytes.clone()];
                    edits.replace(last.bytes.start..value.bytes.start, ",");
                    edits.wrap(
                        &whole,
                        format!("do (function(__sgt,__sgv) __sgt[{CELL}{key}.{key}]=__sgv end)("),
                        ") end",
                    );
                }
                _ => {}
            }
        }
    }
}
