//! Lowers expressions.

use tree_sitter::Node;

use super::statements::{Lowering, children};
use super::{Operand, Operation, Purpose};
use crate::Method;

impl Lowering<'_> {
    /// The expression in a field of a node, if it has one.
    pub fn field(&mut self, node: Node<'_>, field: &str, purpose: Purpose) -> Operand {
        node.child_by_field_name(field).map_or(Operand::Unknown, |child| self.expression(child, purpose))
    }

    pub fn expression(&mut self, node: Node<'_>, purpose: Purpose) -> Operand {
        let operand = self.nested(|this| match node.kind() {
            "nil" | "false" => Operand::Nil,
            "string" => this.string(node),
            "identifier" => this.name(node, purpose),
            "dot_index_expression" | "bracket_index_expression" => {
                let parts = this.table_and_key(node);
                this.compute(|slot| Operation::Get(slot, parts, purpose))
            }
            "function_call" => this.call(node),
            "function_definition" => this.function(node, None),
            "table_constructor" => this.table(node),
            "binary_expression" => this.binary(node, purpose),
            "parenthesized_expression" | "cast_expression" => {
                children(node).first().map_or(Operand::Unknown, |&inner| this.expression(inner, purpose))
            }
            "if_expression" | "elseif_clause" | "else_clause" => this.choice(node, purpose),
            _ => {
                let purpose = if this.text(node).starts_with("not") { Purpose::Test } else { Purpose::Other };
                children(node).into_iter().for_each(|child| _ = this.expression(child, purpose));
                Operand::Unknown
            }
        });
        operand.unwrap_or(Operand::Unknown)
    }

    fn name(&mut self, node: Node<'_>, purpose: Purpose) -> Operand {
        if let Some(slot) = self.local(self.text(node)) {
            return Operand::Slot(slot);
        }
        let name = self.word(node);
        self.compute(|slot| Operation::Global(slot, name, purpose))
    }

    /// One with escapes or interpolations counts as computed.
    fn string(&mut self, node: Node<'_>) -> Operand {
        match children(node)[..] {
            [content] if content.kind() == "string_content" && !self.text(content).contains('\\') => {
                Operand::Word(self.word(content))
            }
            ref parts => {
                parts.iter().for_each(|&part| _ = self.expression(part, Purpose::Other));
                Operand::Unknown
            }
        }
    }

    pub fn table_and_key(&mut self, node: Node<'_>) -> [Operand; 2] {
        let table = self.field(node, "table", Purpose::Other);
        if node.kind() == "bracket_index_expression" {
            return [table, self.field(node, "field", Purpose::Other)];
        }
        let key = node.child_by_field_name("field").or_else(|| node.child_by_field_name("method"));
        [
            table,
            key.filter(|key| !key.is_missing()).map_or(Operand::Unknown, |key| Operand::Word(self.word(key))),
        ]
    }

    fn arguments(&mut self, call: Node<'_>) -> Vec<Operand> {
        let list = call.child_by_field_name("arguments").map(children).unwrap_or_default();
        list.into_iter().map(|argument| self.expression(argument, Purpose::Other)).collect()
    }

    fn call(&mut self, node: Node<'_>) -> Operand {
        let Some(callee) = node.child_by_field_name("name") else { return Operand::Unknown };
        if callee.kind() != "method_index_expression" {
            let (function, arguments) = (self.expression(callee, Purpose::Call), self.arguments(node));
            if let ("require", [Operand::Word(module)]) = (self.text(callee), &arguments[..]) {
                self.code.requires.push(self.code.words[*module as usize].text.clone());
            }
            return self.compute(|slot| Operation::Call(slot, function, arguments));
        }
        let ([receiver, name], arguments) = (self.table_and_key(callee), self.arguments(node));
        let Operand::Word(name) = name else { return Operand::Unknown };
        if let Some((place, ..)) =
            Method::named(&self.code.words[name as usize].text).and_then(|it| it.argument)
        {
            self.code.method_calls.extend(arguments.get(place).map(|&argument| (name, argument)));
        }
        self.compute(|slot| Operation::CallMethod(slot, receiver, name, arguments))
    }

    fn table(&mut self, node: Node<'_>) -> Operand {
        let table = self.compute(Operation::Table);
        for field in children(node) {
            let key = match field.child_by_field_name("name") {
                Some(key) if self.text(field).starts_with('[') => self.expression(key, Purpose::Other),
                Some(name) => Operand::Word(self.word(name)),
                None => Operand::Nil,
            };
            let value = self.field(field, "value", Purpose::Other);
            self.set(table, key, value);
        }
        table
    }

    fn binary(&mut self, node: Node<'_>, purpose: Purpose) -> Operand {
        let operator =
            node.children(&mut node.walk()).find(|child| !child.is_named()).map_or("", |it| it.kind());
        let is_nil = |field| node.child_by_field_name(field).is_some_and(|side| side.kind() == "nil");
        let purposes = match operator {
            "and" | "or" => [Purpose::Test, purpose],
            "==" | "~=" if is_nil("left") || is_nil("right") => [Purpose::Test; 2],
            _ => [Purpose::Other; 2],
        };
        let sides = [self.field(node, "left", purposes[0]), self.field(node, "right", purposes[1])];
        match operator {
            "and" => sides[1],
            "or" => self.compute(|slot| Operation::Either(slot, sides)),
            ".." => self.compute(|slot| Operation::Extend(slot, sides[0])),
            "==" | "~=" if purposes[0] != Purpose::Test => {
                self.push(Operation::Compare(sides));
                Operand::Unknown
            }
            _ => Operand::Unknown,
        }
    }

    /// Luau's `if` expression, or a clause of one.
    fn choice(&mut self, node: Node<'_>, purpose: Purpose) -> Operand {
        self.field(node, "condition", Purpose::Test);
        let mut result = self.field(node, "consequence", purpose);
        for clause in children(node).into_iter().filter(|child| child.kind().ends_with("_clause")) {
            let sides = [result, self.expression(clause, purpose)];
            result = self.compute(|slot| Operation::Either(slot, sides));
        }
        result
    }
}
