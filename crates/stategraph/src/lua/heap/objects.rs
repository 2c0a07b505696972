//! The classes of objects in play, across reloads and saves. `core/addresses.lua` says how they are known.

use std::fmt;

use mlua::{FromLuaMulti, IntoLuaMulti, LuaString, Table, Value};
use stategraph_graph::Name;
use stategraph_machine::GraphIx;

use super::Heap;
use crate::lua::raw::call_own;
use crate::platform::CLocale;

/// What scripts make, and objects refer to.
#[derive(Clone, Copy)]
pub(crate) enum Code {
    Classes,
    Functions,
}

/// Identifies a class or a function by where a graph's modules have it. It displays as a phrase.
pub(crate) struct Address(pub Vec<u8>);

/// Where play data refers to classes and functions, by their graph.
pub(crate) struct Uses {
    by_graph: Table,
    /// Objects hold functions that have no address.
    pub has_strays: bool,
}

impl Address {
    /// The graph whose modules have it, or `None` for the host's.
    pub fn graph(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.0);
        Some(text.split('\n').next()?.get(1..)?.to_owned()).filter(|graph| !graph.is_empty())
    }

    /// The modules that it can be reached from.
    pub fn modules(&self) -> impl Iterator<Item = String> {
        self.routes().into_iter().map(|mut route| route.swap_remove(0)).filter(|module| !module.is_empty())
    }

    fn routes(&self) -> Vec<Vec<String>> {
        let text = String::from_utf8_lossy(&self.0);
        text.split('\n').skip(1).map(|route| route.split('\t').map(str::to_owned).collect()).collect()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = self.routes().into_iter().next().unwrap_or_default();
        let Some((module, steps)) = route.split_first() else { return f.write_str("nameless code") };
        let written = |step: &String| match step.split_at_checked(1).unwrap_or_default() {
            ("#", place) => format!("[{place}]"),
            ("^", _) => "<metatable>".to_owned(),
            (":", name) => format!("<local {name}>"),
            _ => step.clone(),
        };
        let path: String = steps.iter().map(written).collect();
        match path.strip_prefix('=') {
            Some(local) => write!(f, "the local `{local}` of module `{module}`"),
            None if module.is_empty() => write!(f, "the global `{}`", path.trim_start_matches('.')),
            None if path.is_empty() => write!(f, "module `{module}`"),
            None => write!(f, "`{module}{path}`"),
        }
    }
}

impl Heap {
    /// Gives addresses to what a version's modules have made, or with `None` the host's.
    pub fn assign_addresses(&self, version: Option<(GraphIx, &str)>, code: Code) {
        let kind = match code {
            Code::Classes => "table",
            Code::Functions => "function",
        };
        if let Some(modules) = self.modules_of(version.map(|(graph, _)| graph)) {
            self.call_core::<()>("assign_addresses", (modules, version.map_or("", |(_, name)| name), kind));
        }
    }

    /// `None` for plain data, and for code that has no address.
    #[inline]
    pub fn address_of(&self, value: &Value, is_prototype: bool) -> Option<LuaString> {
        self.addresses.raw_get::<Option<LuaString>>(value).ok()??;
        call_own(&self.lua, &self.address_of, (value, is_prototype))?
    }

    /// What is at an address in a version's modules, or the host's, as far as those have run.
    pub fn look_up(&self, graph: Option<GraphIx>, address: &Address) -> Option<Value> {
        self.call_core("look_up", (self.modules_of(graph)?, self.lua.create_string(&address.0).ok()?))?
    }

    pub fn may_have_objects(&self) -> bool {
        self.call_core("may_have_objects", ()).unwrap_or(false)
    }

    pub fn find_uses(&self, reloading: &[&Name]) -> Option<Uses> {
        let reloading =
            self.lua.create_table_from(reloading.iter().map(|graph| (graph.as_str(), true))).ok()?;
        self.call_core("find_uses", reloading).map(|(by_graph, has_strays)| Uses { by_graph, has_strays })
    }

    /// Points the uses of a graph's code, or with `None` the host's, at what `find` gives for each address. Gives
    /// what objects use and `find` lacks.
    pub fn redirect(
        &self,
        uses: &Uses,
        graph: Option<&str>,
        mut find: impl FnMut(&Address) -> Option<Value>,
    ) -> Vec<Address> {
        let mut missing = Vec::new();
        let Ok(list) = uses.by_graph.raw_get::<Table>(graph.unwrap_or("")) else { return missing };
        for uses in list.sequence_values::<Table>().flatten() {
            let Ok(address) = uses.raw_get::<LuaString>("address") else { continue };
            let address = Address(address.as_bytes().to_vec());
            match find(&address) {
                Some(new) => drop(self.call_core::<()>("redirect", (uses, new))),
                None => missing.extend(uses.raw_get("is_in_play").unwrap_or(false).then_some(address)),
            }
        }
        missing
    }

    fn modules_of(&self, graph: Option<GraphIx>) -> Option<Table> {
        let part = |name: &str| self.core.raw_get::<Table>(name).ok();
        match graph {
            Some(graph) => part("programs")?.raw_get(graph.0 + 1).ok(),
            None => self
                .lua
                .create_table_from([("globals", self.lua.globals()), ("loaded", part("host_modules")?)])
                .ok(),
        }
    }

    fn call_core<T: FromLuaMulti>(&self, function: &str, args: impl IntoLuaMulti) -> Option<T> {
        // Addresses are sorted.
        let _locale = CLocale::enter();
        call_own(&self.lua, &self.core.raw_get(function).ok()?, args)
    }
}
