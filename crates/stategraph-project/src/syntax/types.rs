//! Skips Luau's types and attributes, which mean nothing in play. Inside brackets, only the brackets are matched.

use super::parser::Parser;
use super::{Chunk, LUAU, TokenKind};

impl Parser<'_> {
    pub fn skip_annotation(&mut self) {
        if LUAU && self.take(":") {
            self.skip_type();
        }
    }

    pub fn skip_generics(&mut self) {
        if LUAU && self.is_at("<") {
            self.skip_brackets();
        }
    }

    /// As in `make<<number>>()`.
    pub fn skip_type_arguments(&mut self) {
        if LUAU && self.peek_second().text == "<" {
            self.skip_generics();
        }
    }

    pub fn skip_attributes(&mut self) {
        while LUAU && self.take("@") {
            if self.is_at("[") { self.skip_brackets() } else { _ = self.name() }
        }
    }

    /// After `type`.
    pub fn skip_type_alias(&mut self) {
        let opener = self.peek();
        let is_function = self.take("function");
        self.name();
        if is_function {
            let Chunk { functions, locals, references } = &self.chunk;
            let (functions, locals, references) = (functions.len(), locals.len(), references.len());
            self.function(opener, None);
            self.chunk.functions.truncate(functions);
            self.chunk.locals.truncate(locals);
            return self.chunk.references.truncate(references);
        }
        self.skip_generics();
        self.expect("=");
        self.skip_type();
    }

    pub fn skip_type(&mut self) {
        let _ = self.take("|") || self.take("&");
        loop {
            self.take("...");
            self.skip_generics();
            let token = self.peek();
            match token.text {
                "(" | "{" => self.skip_brackets(),
                "nil" | "true" | "false" => _ = self.advance(),
                _ if token.kind == TokenKind::String => _ = self.advance(),
                "typeof" if self.peek_second().text == "(" => {
                    self.advance();
                    self.skip_brackets();
                }
                _ => {
                    while self.name().is_some() && self.take(".") {}
                    self.skip_generics();
                    self.take("...");
                }
            }
            while self.take("?") {}
            let is_continued = self.take("->");
            if !(self.take("|") || self.take("&") || is_continued) {
                return;
            }
        }
    }

    fn skip_brackets(&mut self) {
        let opener = self.peek();
        let mut closers = Vec::new();
        loop {
            match self.advance().text {
                "(" => closers.push(")"),
                "{" => closers.push("}"),
                "[" => closers.push("]"),
                // Inside other brackets, it may be a comparison in `typeof`.
                "<" if closers.last().is_none_or(|closer| *closer == ">") => closers.push(">"),
                "" => return self.close(closers[0], opener),
                text => _ = closers.pop_if(|closer| *closer == text),
            }
            if closers.is_empty() {
                return;
            }
        }
    }
}
