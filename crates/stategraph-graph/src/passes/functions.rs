//! The graph's table of handlers and expressions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{CodeDef, Form};
use crate::{Function, FunctionIx, FunctionKind, Name, Role, StateIx};

#[derive(Default)]
pub(super) struct Functions<'a> {
    pub all: Vec<Function>,
    handlers: FxHashMap<(Option<&'a Name>, &'a Name), FunctionIx>,
    /// The mentions whose spans are recorded: a template's come by once for each use.
    recorded: FxHashSet<*const CodeDef>,
}

impl<'a> Functions<'a> {
    pub fn handler(&mut self, code: &'a CodeDef, state: StateIx, role: Role) -> FunctionIx {
        if code.form == Form::Written {
            return self.add(code, FunctionKind::Inline { state, role });
        }
        let is_new_mention = self.recorded.insert(code);
        let key = (code.module.as_ref(), &code.text);
        if let Some(&known) = self.handlers.get(&key) {
            if is_new_mention {
                self.all[known.0 as usize].spans.push(code.span.clone());
            }
            return known;
        }
        let added = self.add(code, FunctionKind::Handler);
        self.handlers.insert(key, added);
        added
    }

    pub fn handlers(
        &mut self,
        list: impl IntoIterator<Item = &'a CodeDef>,
        state: StateIx,
        role: Role,
    ) -> Vec<FunctionIx> {
        list.into_iter().map(|code| self.handler(code, state, role)).collect()
    }

    pub fn expression(&mut self, code: &CodeDef, state: StateIx) -> FunctionIx {
        self.add(code, FunctionKind::Expression { state })
    }

    fn add(&mut self, code: &CodeDef, kind: FunctionKind) -> FunctionIx {
        let (module, text) = (code.module.clone(), code.text.clone());
        self.all.push(Function { module, text, kind, spans: vec![code.span.clone()] });
        FunctionIx(self.all.len() as u32 - 1)
    }
}
