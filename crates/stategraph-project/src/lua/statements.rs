//! Lowers statements, and keeps track of which local a name means.

use rustc_hash::FxHashMap;
use stategraph_graph::Name;
use tree_sitter::Node;

use super::{Body, BodyId, Code, Operand, Operation, Purpose, Slot, Word, WordId};

/// Lua itself refuses to nest much deeper.
const MAX_DEPTH: usize = 200;

pub(super) struct Lowering<'t> {
    text: &'t str,
    start: usize,
    pub code: Code,
    /// The function that is being lowered.
    body: usize,
    /// For each name, the locals that are in scope, innermost last.
    locals: FxHashMap<&'t str, Vec<Slot>>,
    /// Their names, in the order in which they came into scope.
    declared: Vec<&'t str>,
    slots: Slot,
    depth: usize,
}

/// A node's children, but for punctuation and comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn child<'n>(node: Node<'n>, kind: &str) -> Option<Node<'n>> {
    node.named_children(&mut node.walk()).find(|child| child.kind() == kind)
}

/// What stands before the `=` or `in` of a statement, without Luau's types.
fn targets(node: Node<'_>) -> Vec<Node<'_>> {
    let Some(list) = child(node, "variable_list") else { return Vec::new() };
    list.children_by_field_name("name", &mut list.walk()).collect()
}

impl<'t> Lowering<'t> {
    pub fn lower(root: Node<'_>, text: &'t str, start: usize) -> Code {
        let code = Code { bodies: vec![Body::default()], has_gaps: root.has_error(), ..Code::default() };
        let mut lowering = Self {
            text,
            start,
            code,
            body: 0,
            locals: FxHashMap::default(),
            declared: Vec::new(),
            slots: 0,
            depth: 0,
        };
        lowering.statement(root);
        lowering.code
    }

    pub fn text(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub fn word(&mut self, node: Node<'_>) -> WordId {
        let (id, text) = (self.code.words.len() as WordId, Name::new(self.text(node)));
        let bytes = node.start_byte().saturating_sub(self.start)..node.end_byte().saturating_sub(self.start);
        self.code.places.entry(text.clone()).or_default().push(id);
        self.code.words.push(Word { text, bytes });
        id
    }

    pub fn push(&mut self, operation: Operation) {
        self.code.bodies[self.body].operations.push(operation);
    }

    /// Adds an operation that has a result.
    pub fn compute(&mut self, operation: impl FnOnce(Slot) -> Operation) -> Operand {
        self.slots += 1;
        self.push(operation(self.slots));
        Operand::Slot(self.slots)
    }

    pub fn local(&self, name: &str) -> Option<Slot> {
        self.locals.get(name)?.last().copied()
    }

    fn declare(&mut self, name: &'t str) -> Slot {
        self.slots += 1;
        self.locals.entry(name).or_default().push(self.slots);
        self.declared.push(name);
        self.code.locals.insert(Name::new(name));
        self.slots
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.declared.len();
        inside(self);
        for name in self.declared.split_off(outer) {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    /// Gives `None` for what is nested too deep.
    pub fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.code.has_gaps |= self.depth == MAX_DEPTH;
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| inside(self));
        self.depth -= 1;
        result
    }

    pub fn statement(&mut self, node: Node<'_>) {
        self.nested(|this| match node.kind() {
            "chunk" | "block" | "do_statement" | "else_statement" | "ERROR" => {
                this.scoped(|this| this.statements(node))
            }
            "if_statement" | "elseif_statement" | "while_statement" => this.conditional(node),
            "repeat_statement" => this.scoped(|this| {
                // Its condition sees its locals.
                node.child_by_field_name("body").into_iter().for_each(|body| this.statements(body));
                this.field(node, "condition", Purpose::Test);
            }),
            "for_statement" => this.scoped(|this| this.for_loop(node)),
            "variable_declaration" => this.declaration(child(node, "assignment_statement").unwrap_or(node)),
            "assignment_statement" => this.assignment(node),
            "update_statement" => this.update(node),
            "function_declaration" => this.function_declaration(node),
            "return_statement" => {
                let first = this.values(node).first().copied();
                this.push(Operation::Return(first.unwrap_or(Operand::Nil)));
            }
            "function_call" => _ = this.expression(node, Purpose::Other),
            _ => {}
        });
    }

    fn statements(&mut self, node: Node<'_>) {
        children(node).into_iter().for_each(|child| self.statement(child));
    }

    fn conditional(&mut self, node: Node<'_>) {
        let condition = node.child_by_field_name("condition");
        self.field(node, "condition", Purpose::Test);
        children(node)
            .into_iter()
            .filter(|&child| Some(child) != condition)
            .for_each(|child| self.statement(child));
    }

    fn for_loop(&mut self, node: Node<'_>) {
        if let Some(clause) = node.child_by_field_name("clause") {
            self.values(clause);
            ["start", "end", "step"]
                .into_iter()
                .for_each(|field| _ = self.field(clause, field, Purpose::Other));
            for name in targets(clause).into_iter().chain(clause.child_by_field_name("name")) {
                self.declare(self.text(name));
            }
        }
        node.child_by_field_name("body").into_iter().for_each(|body| self.statement(body));
    }

    /// Those after the `=`, `in` or `return`.
    fn values(&mut self, node: Node<'_>) -> Vec<Operand> {
        let list = child(node, "expression_list").map(children).unwrap_or_default();
        list.into_iter().map(|value| self.expression(value, Purpose::Other)).collect()
    }

    fn declaration(&mut self, node: Node<'_>) {
        let values = self.values(node);
        let rest = if values.is_empty() { Operand::Nil } else { Operand::Unknown };
        for (place, name) in targets(node).into_iter().enumerate() {
            let slot = self.declare(self.text(name));
            self.push(Operation::Local(slot, values.get(place).copied().unwrap_or(rest)));
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let values = self.values(node);
        for (place, target) in targets(node).into_iter().enumerate() {
            self.assign(target, values.get(place).copied().unwrap_or(Operand::Unknown));
        }
    }

    /// Luau's `+=` and the like.
    fn update(&mut self, node: Node<'_>) {
        self.values(node);
        targets(node).into_iter().for_each(|target| self.assign(target, Operand::Unknown));
    }

    fn assign(&mut self, target: Node<'_>, value: Operand) {
        if target.kind() != "identifier" {
            let [table, key] = self.table_and_key(target);
            return self.set(table, key, value);
        }
        match self.local(self.text(target)) {
            Some(slot) => self.push(Operation::Assign(slot, value)),
            None => {
                let name = self.word(target);
                self.code.assigned.insert(self.code.words[name as usize].text.clone());
                self.push(Operation::SetGlobal(name, value));
            }
        }
    }

    pub fn set(&mut self, table: Operand, key: Operand, value: Operand) {
        if let Operand::Word(key) = key {
            self.code.assigned.insert(self.code.words[key as usize].text.clone());
        }
        self.push(Operation::Set([table, key, value]));
    }

    fn function_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.child_by_field_name("name") else { return };
        if self.text(node).starts_with("local") {
            let slot = self.declare(self.text(name));
            let function = self.function(node, None);
            return self.push(Operation::Local(slot, function));
        }
        let method_name = name.child_by_field_name("method").map(|method| Name::new(self.text(method)));
        let function = self.function(node, method_name);
        self.assign(name, function);
    }

    pub fn function(&mut self, node: Node<'_>, method_name: Option<Name>) -> Operand {
        let written = node.child_by_field_name("parameters").map(children).unwrap_or_default();
        // On Luau, a parameter is a name and a type.
        let name = |node: Node<'_>| self.text(node.named_child(0).unwrap_or(node));
        let names: Vec<&str> = written.into_iter().map(name).collect();
        let takes_self = method_name.is_none() && names.first() == Some(&"self");
        let (outer, own) = (self.body, self.code.bodies.len());
        self.scoped(|this| {
            let implied = method_name.is_some().then_some("self");
            let parameters = implied.into_iter().chain(names).map(|name| this.declare(name)).collect();
            this.code.bodies.push(Body { parameters, method_name, takes_self, operations: Vec::new() });
            this.body = own;
            node.child_by_field_name("body").into_iter().for_each(|body| this.statements(body));
        });
        self.body = outer;
        self.compute(|slot| Operation::Function(slot, own as BodyId))
    }
}
