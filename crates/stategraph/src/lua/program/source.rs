//! Answers `core/keeping`'s questions about a script's text.

use std::sync::Arc;

use mlua::{IntoLuaMulti, Lua, LuaString, Table, UserData, UserDataMethods};
use stategraph_project::rewrite::{Plan, Resumable, Rewritten};

use super::chunks::compile_in;
use crate::lua::heap::reflection::unpack_marker;

/// The `source` of a `stategraph.Script`.
pub(super) struct Source {
    pub rewritten: Arc<Rewritten>,
    /// The chunk's name, and the globals that Luau must not take for constants.
    pub name: String,
    pub mutable: Vec<String>,
}

impl Source {
    /// `None` if it is past one of Lua's limits.
    fn compile(&self, lua: &Lua, text: &str) -> mlua::Result<Option<mlua::Function>> {
        match compile_in(lua, text.as_bytes(), &self.name, &lua.globals(), &self.mutable) {
            Err(mlua::Error::SyntaxError { .. }) => Ok(None),
            chunk => chunk.map(Some),
        }
    }

    /// A `stategraph.Code`.
    fn code(&self, lua: &Lua, index: u32) -> mlua::Result<Table> {
        let (code, captures) = (lua.create_table()?, lua.create_table()?);
        for capture in self.rewritten.captures(index) {
            let own = lua.create_table_from([("owner", capture.origin.0), ("id", capture.origin.1)])?;
            own.raw_set("name", capture.name)?;
            own.raw_set("export", capture.export)?;
            captures.raw_push(own)?;
        }
        code.raw_set("index", index)?;
        code.raw_set("line", self.rewritten.line_of(index))?;
        code.raw_set("hash", hex(self.rewritten.hash_of(index)))?;
        code.raw_set("captures", captures).map(|()| code)
    }

    /// A `stategraph.Resumable`, and its chunk.
    fn resumable(&self, lua: &Lua, index: u32) -> mlua::Result<mlua::MultiValue> {
        let mut resumable = self.rewritten.resumable(index);
        let text = std::mem::take(&mut resumable.text);
        let Some(chunk) = resumable.has_calls().then(|| self.compile(lua, &text)).transpose()?.flatten()
        else {
            return ().into_lua_multi(lua);
        };
        let form = lua.create_table()?;
        form.raw_set("outline", lua.create_string(resumable.outline())?)?;
        form.raw_set("parameters", resumable.parameters)?;
        form.raw_set(
            "slot_of",
            lua.create_table_from(resumable.slot_of.iter().map(|(id, slot)| (*id, *slot)))?,
        )?;
        form.raw_set("places", Places(resumable))?;
        (form, chunk).into_lua_multi(lua)
    }
}

pub(super) fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

impl UserData for Source {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("hash", |_, this, ()| Ok(hex(this.rewritten.hash_of(0))));
        methods.add_method("assigns", |_, this, name: LuaString| {
            Ok(this.rewritten.assigns(&name.to_string_lossy()))
        });
        methods.add_method("function_at", |_, this, marker| {
            Ok(this.rewritten.function_at(unpack_marker(marker)))
        });
        methods.add_method("code", |lua, this, index| this.code(lua, index));
        methods.add_method("maker", |lua, this, index| this.compile(lua, &this.rewritten.maker(index)));
        methods.add_method("resumable", |lua, this, index| this.resumable(lua, index));
        methods.add_method("signatures", |lua, this, ()| lua.create_string(this.rewritten.signatures()));
        methods
            .add_method("likeness", |_, this, old: LuaString| Ok(this.rewritten.likeness(&old.as_bytes())));
        methods.add_method("pair_functions", |lua, this, old: LuaString| {
            let heirs = this.rewritten.pair_functions(&old.as_bytes()).into_iter().enumerate().skip(1);
            lua.create_table_from(heirs.filter_map(|(old, new)| Some((old, new?))))
        });
    }
}

/// The `places` of a `stategraph.Resumable`.
struct Places(Resumable);

impl UserData for Places {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("line_at", |_, this, position| Ok(this.0.line_at(position)));
        methods.add_method("stored_at", |lua, this, position| {
            let list = lua.create_table()?;
            for stored in this.0.stored_at(position) {
                let flags =
                    [("is_needed", stored.is_needed), ("is_cell", stored.is_cell), ("closes", stored.closes)];
                let own = lua.create_table_from(flags)?;
                own.raw_set("slot", stored.slot)?;
                own.raw_set("key", stored.key)?;
                list.raw_push(own)?;
            }
            Ok(list)
        });
        methods.add_method("plan", |lua, this, (outline, position): (LuaString, u32)| {
            this.0.plan(&outline.as_bytes(), position).map(|plan| plan_table(lua, plan)).transpose()
        });
    }
}

fn plan_table(lua: &Lua, plan: Plan) -> mlua::Result<Table> {
    let set = |slots: Vec<usize>| lua.create_table_from(slots.into_iter().map(|slot| (slot, true)));
    let (table, sources, fresh) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
    for source in plan.sources {
        let texts = [("key", Some(source.key)), ("old_cell", source.old_cell), ("new_cell", source.new_cell)];
        let own = lua.create_table_from(texts)?;
        own.raw_set("slot", source.slot)?;
        sources.raw_push(own)?;
    }
    plan.fresh_statements.into_iter().try_for_each(|(start, slots)| fresh.raw_set(start, set(slots)?))?;
    plan.fresh_operands.into_iter().try_for_each(|slot| fresh.raw_set(-(slot as i64), true))?;
    plan.fresh_iterators.into_iter().try_for_each(|position| fresh.raw_set(position, true))?;
    table.raw_set("to", plan.to)?;
    table.raw_set("is_at_call", plan.is_at_call)?;
    table.raw_set("sources", sources)?;
    table.raw_set("fresh", fresh)?;
    table.raw_set("missing", set(plan.missing)?)?;
    table.raw_set("repeated", plan.repeated).map(|()| table)
}
