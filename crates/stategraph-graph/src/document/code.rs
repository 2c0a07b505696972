//! Reads handlers and expressions.

use super::reader::{Reader, items};
use super::{CodeDef, Form, Handlers};
use crate::diagnostic::Quoted;
use crate::syntax::Node;

impl Reader<'_> {
    pub fn expression(&mut self, node: &Node) -> Option<CodeDef> {
        let text = self.string(node, "a Lua expression")?;
        if text.trim().is_empty() {
            self.error(
                node,
                "an expression cannot be empty",
                "write Lua between the quotes, or remove the field",
            );
            return None;
        }
        Some(CodeDef {
            module: self.script.clone(),
            text: self.intern(text),
            form: Form::Written,
            span: self.span(node),
        })
    }

    /// A handler where no lower layer can give any.
    pub fn handler(&mut self, node: &Node) -> Option<CodeDef> {
        let code = self.handler_or_inherited(node)?;
        if code.form == Form::Inherited {
            let help =
                "it works in the lists of a state or the graph, such as `enter`; name the handlers here";
            self.error(node, "`\"...\"` has no lower layers to stand for here", help);
            return None;
        }
        Some(code)
    }

    fn handler_or_inherited(&mut self, node: &Node) -> Option<CodeDef> {
        let written = self.name(node, "a handler's name")?;
        if written == "..." || written.contains(['(', '=']) {
            let form = if written == "..." { Form::Inherited } else { Form::Written };
            return Some(CodeDef { module: self.script.clone(), text: written, form, span: self.span(node) });
        }
        let (module, text) = match written.rsplit_once('.') {
            Some(("", _) | (_, "")) => {
                let message = format!("{} is not a handler's name", Quoted(&written));
                self.error(node, message, "write \"function\" or \"module.function\"");
                return None;
            }
            Some((module, function)) => (self.intern(module), self.intern(function)),
            None if self.names_a_script => (self.script.clone()?, written),
            None => {
                let help = help_for_bare_lua(&written).map_or_else(
                    || format!("give this file a `script`, or write \"module.{:.80}\"", written.as_str()),
                    str::to_owned,
                );
                self.error(node, format_args!("the handler {} has no module", Quoted(&written)), help);
                return None;
            }
        };
        Some(CodeDef { module: Some(module), text, form: Form::Named, span: self.span(node) })
    }

    pub fn own_handlers(&mut self, node: Option<&Node>) -> Vec<CodeDef> {
        items(node).iter().filter_map(|item| self.handler(item)).collect()
    }

    /// A list that lower layers may have too.
    pub fn handlers(&mut self, node: Option<&Node>) -> Handlers {
        let mut list: Vec<CodeDef> =
            items(Some(node?)).iter().filter_map(|item| self.handler_or_inherited(item)).collect();
        let mut inherits = false;
        list.retain(|code| {
            let is_repeat = code.form == Form::Inherited && std::mem::replace(&mut inherits, true);
            if is_repeat {
                self.error_at(&code.span, "`\"...\"` is written twice in this list", "remove one");
            }
            !is_repeat
        });
        Some(list)
    }
}

/// For a handler that names no function, if it looks like a call that is written without parentheses.
pub fn help_for_bare_lua(handler: &str) -> Option<&'static str> {
    handler
        .contains([':', '\'', '"', '{'])
        .then_some("inline Lua has a `(` or `=` in it, so write calls with parentheses: `self:emit('hit')`")
}
