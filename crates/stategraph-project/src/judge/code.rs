//! Lua that can never work, and globals, fields and methods that do not exist.

use std::mem::discriminant;

use rustc_hash::FxHashSet;
use stategraph_graph::{Code, Name, Quoted, edit_distance, nearest};

use super::Judge;
use crate::host::LEFT_OUT;
use crate::lua::Purpose;
use crate::spelling::{first_few, is_garbled, slips_among};
use crate::walk::{Eventless, Suspect, SuspectKind};
use crate::{METHODS, Method, Topic};

struct Warning {
    code: Code,
    message: String,
    help: String,
    /// Names to suggest in place of the one that is written. They replace the help.
    meant: Vec<String>,
    /// Any other text to write in its place.
    fix: Option<String>,
}

fn warning(code: Code, message: String, help: impl Into<String>) -> Option<Warning> {
    Some(Warning { code, message, help: help.into(), meant: Vec::new(), fix: None })
}

fn not_in_sandbox(name: &str) -> Option<Warning> {
    let help = "scripts get only a part of Lua's library; if they need this, have the game give it to them";
    warning(Code::NotInSandbox, format!("the sandbox has no `{name}`"), help)
}

impl Judge<'_> {
    pub fn judge_code(&mut self) {
        let suspects = &self.walked.suspects;
        let waits = suspects.iter().filter(|it| matches!(it.kind, SuspectKind::Wait { in_task: true, .. }));
        let in_tasks: FxHashSet<_> = waits.map(|wait| wait.span.identity()).collect();
        let mut seen = FxHashSet::default();
        for suspect @ Suspect { kind, name, span } in suspects {
            let is_harmless = match *kind {
                // A helper that tasks use too may wait only for them.
                SuspectKind::Wait { in_task, is_direct } => {
                    in_task || (!is_direct && in_tasks.contains(&span.identity()))
                }
                _ => false,
            };
            if is_harmless || self.problems.is_full() || !seen.insert((span.identity(), discriminant(kind))) {
                continue;
            }
            let Some(Warning { code, message, help, meant, fix }) = self.warning_for(suspect) else {
                continue;
            };
            // The dot is part of what is wrong.
            let dot =
                span.bytes().start.checked_sub(1).map(|start| span.source().span(start..span.bytes().end));
            let span = dot
                .filter(|dot| {
                    fix.as_ref().is_some_and(|fix| fix.starts_with(':')) && dot.text().starts_with('.')
                })
                .unwrap_or_else(|| span.clone());
            self.problems.warning(code, &span, message, help).amend(|warning| {
                warning.suggest(&span, name, &Vec::from_iter(meant.iter().map(String::as_str)));
                warning
                    .suggestions
                    .extend(fix.filter(|fix| fix.starts_with(':') == span.text().starts_with('.')));
            });
        }
    }

    fn warning_for(&self, suspect: &Suspect) -> Option<Warning> {
        let name = &suspect.name;
        let with_fix =
            |warning: Option<Warning>, fix: String| warning.map(|it| Warning { fix: Some(fix), ..it });
        match &suspect.kind {
            SuspectKind::Global { purpose, near, is_inline } => {
                self.global(suspect, *purpose, near, *is_inline)
            }
            SuspectKind::SetGlobal { near } => self.set_global(suspect, near),
            SuspectKind::Field { fields, is_hopeless } => self.field(name, fields, *is_hopeless),
            SuspectKind::NotInLibrary(library) => {
                let is_known =
                    self.tested.contains(name) || self.tested.contains(library) || self.is_assigned(name);
                let misspelt = self.field(name, &self.subject.host.names(Some(library)), false);
                misspelt.or_else(|| not_in_sandbox(&format!("{library}.{name}")).filter(|_| !is_known))
            }
            SuspectKind::TestedField => None,
            SuspectKind::Method => self.method(suspect),
            SuspectKind::NoSuchParameter if self.is_assigned(name) => None,
            SuspectKind::NoSuchParameter => {
                let help = match name.as_str() {
                    "dt" => "only `update`, `fixed_update` and `late_update` get it",
                    "event" => "`self:args()` gives what the state was entered with",
                    _ => {
                        "only `transition` and a state's `enter` get `from`, and only `transition` and its `exit` get `to`"
                    }
                };
                warning(Code::UnknownGlobal, format!("there is no `{name}` here"), help)
            }
            SuspectKind::DotCall => {
                let message = format!("the method `{name}` is called with a dot");
                with_fix(
                    warning(Code::MissingColon, message, format!("write a colon: `self:{name}(...)`")),
                    format!(":{name}"),
                )
            }
            // Where it is assigned to, that is the mistake.
            SuspectKind::Uncalled if self.is_suspected(name, &SuspectKind::AssignedMethod) => None,
            SuspectKind::Uncalled => {
                let message = format!("`{name}` is a method, and is not called");
                with_fix(
                    warning(Code::MissingColon, message, format!("write `self:{name}()`")),
                    format!(":{name}()"),
                )
            }
            SuspectKind::AssignedMethod => {
                let help = match name.as_str() {
                    "state" => "to change state, call `self:go(..)`; for a var, pick another name".to_owned(),
                    _ => format!("pick another name, such as `my_{name}`"),
                };
                warning(Code::AssignedMethod, format!("this hides the method `self:{name}()`"), help)
            }
            SuspectKind::Wait { .. } => warning(
                Code::WaitOutsideTask,
                format!("`{name}` is called outside a task"),
                "make this the state's `task`, or use a timer",
            ),
            SuspectKind::Change => {
                let help = "an expression only asks; move this into a `call`";
                warning(Code::ChangeInExpression, format!("`{name}` is called from an expression"), help)
            }
            SuspectKind::ChangedVar => {
                let help = "an expression may be read any number of times; move this into a `call`";
                warning(
                    Code::ChangeInExpression,
                    format!("an expression changes the var {}", Quoted(name)),
                    help,
                )
            }
            SuspectKind::WeakTable => warning(
                Code::WeakTable,
                format!(
                    "{} is given a weak table, whose entries go whenever Lua collects garbage",
                    Quoted(name)
                ),
                "no restore or replay can repeat that; use a plain table, and remove its entries yourself",
            ),
            SuspectKind::ChangedData { alias } => {
                let through = alias.map(|holder| format!(", through the {} {}", holder.noun(), Quoted(name)));
                warning(
                    Code::ChangedData,
                    format!("this changes a state's `data`{}", through.unwrap_or_default()),
                    "all instances share it, and a reload or a restore undoes the change; copy it to a var or to `self:mem()`",
                )
            }
            SuspectKind::NilEvent(Eventless::Timer) => {
                let help = "`self:args()` gives what the state was entered with";
                warning(Code::EventInTimer, "`event` is always nil in a timer".to_owned(), help)
            }
            SuspectKind::NilEvent(Eventless::Watch) => {
                let help = "add `on` to make it a rule for an event, or read `self:args()`";
                warning(Code::EventInWatch, "`event` is always nil in a watch".to_owned(), help)
            }
        }
    }

    /// Whether any code assigns to a global or a field of this name.
    fn is_assigned(&self, name: &Name) -> bool {
        let find = || self.walked.units.iter().flat_map(|unit| &unit.code.assigned).collect();
        self.assigned.get_or_init(find).contains(name)
    }

    /// Whether there is a suspect of this name and this variant, whatever its fields.
    fn is_suspected(&self, name: &Name, kind: &SuspectKind) -> bool {
        self.suspected.contains(&(name, discriminant(kind)))
    }

    /// The same, for the code that may define a global.
    fn may_be_global(&self, name: &Name) -> bool {
        self.is_suspected(name, &SuspectKind::SetGlobal { near: Vec::new() })
            || (self.is_assigned(name) && self.has_unexplained(name) && !self.is_own_name(name))
    }

    fn is_own_name(&self, name: &Name) -> bool {
        [Topic::Var, Topic::DataKey].iter().any(|&topic| self.table(topic).made.exact.contains(name))
    }

    /// The host may define any global, so one is a warning only if the graph shows what was meant.
    fn global(
        &self,
        Suspect { name, .. }: &Suspect,
        purpose: Purpose,
        near: &[Name],
        is_inline: bool,
    ) -> Option<Warning> {
        let has = |topic| self.table(topic).made.exact.contains(name);
        let fix = match name.as_str() {
            _ if self.may_be_global(name) => return None,
            // Libraries look for these to tell the Luas apart, and each is like one that another Lua has.
            "jit" | "bit" | "bit32" => return None,
            left_out if LEFT_OUT.contains(&left_out) && !has(Topic::Var) => {
                return not_in_sandbox(name)
                    .filter(|_| purpose == Purpose::Call && !self.tested.contains(name));
            }
            "True" | "TRUE" | "False" | "FALSE" => Some(name.to_lowercase()),
            "None" | "null" | "NULL" => Some("nil".to_owned()),
            "this" => Some("self".to_owned()),
            _ if near.iter().any(|near| *near == "self") => Some("self".to_owned()),
            "self" => {
                let help = "give the function a first parameter `self`";
                return warning(Code::UnknownGlobal, "there is no `self` here".to_owned(), help);
            }
            _ if purpose == Purpose::Call => Method::named(name)
                .filter(|it| it.name != "emit" && it.name != "random")
                .map(|_| format!("self:{name}")),
            _ if has(Topic::Var) => Some(format!("self.{name}")),
            _ if has(Topic::DataKey) => {
                Some(format!("{}.{name}", if is_inline { "data" } else { "self:data()" }))
            }
            _ => None,
        };
        let message = format!("unknown global {}", Quoted(name));
        if let Some(fix) = fix {
            return warning(Code::UnknownGlobal, message, format!("did you mean `{fix}`?"))
                .map(|it| Warning { fix: Some(fix), ..it });
        }
        let provided = self.subject.host.names(None);
        let known = || near.iter().map(Name::as_str).chain(provided.iter().map(Name::as_str));
        let mut meant = slips_among(name, known());
        // A graph's own Lua seldom names the host's globals, and no host names one so like a library.
        if meant.is_empty() {
            let is_telling = |other: &&str| {
                is_inline || *other == "shared" || !self.subject.host.names(Some(other)).is_empty()
            };
            meant.extend(
                known().filter(|other| is_garbled(name, other)).filter(is_telling).map(str::to_owned).min(),
            );
        }
        warning(Code::UnknownGlobal, message, "")
            .filter(|_| !meant.is_empty())
            .map(|it| Warning { meant, ..it })
    }

    fn set_global(&self, Suspect { name, .. }: &Suspect, near: &[Name]) -> Option<Warning> {
        let message = format!("this sets a global {}", Quoted(name));
        if self.subject.host.has(None, name) {
            return None;
        }
        if self.table(Topic::Var).declared.exact.contains(name) {
            let fix = format!("self.{name}");
            return warning(Code::UnknownGlobal, message, format!("did you mean `{fix}`?"))
                .map(|it| Warning { fix: Some(fix), ..it });
        }
        let read = SuspectKind::Global { purpose: Purpose::Other, near: Vec::new(), is_inline: false };
        let is_read = self.is_suspected(name, &read);
        let meant = slips_among(
            name,
            near.iter().map(Name::as_str).filter(|_| !is_read && !self.has_unexplained(name)),
        );
        warning(Code::UnknownGlobal, message, "")
            .filter(|_| !meant.is_empty())
            .map(|it| Warning { meant, ..it })
    }

    /// A field that no code sets is nil, so even an ordinary word is taken for a slip.
    fn field(&self, name: &Name, fields: &[Name], is_hopeless: bool) -> Option<Warning> {
        if self.is_assigned(name) {
            return None;
        }
        let fields = || fields.iter().map(Name::as_str);
        let mut meant = slips_among(name, fields());
        if meant.is_empty() && !self.tested.contains(name) {
            let is_wordlike = |field: &&str| field.len() > 3 && !field.contains(char::is_numeric);
            meant = first_few(
                fields().filter(is_wordlike).filter(|field| edit_distance(name, field, 1).is_some()),
            );
        }
        let is_hopeless = is_hopeless && !self.tested.contains(name) && !self.walked.has_gaps;
        warning(
            Code::UnknownGlobal,
            format!("unknown field {}", Quoted(name)),
            "the module has no such function",
        )
        .filter(|_| is_hopeless || !meant.is_empty())
        .map(|it| Warning { meant, ..it })
    }

    fn method(&self, Suspect { name, span, .. }: &Suspect) -> Option<Warning> {
        let vars = &self.table(Topic::Var).made;
        // A var may hold a function.
        if vars.exact.contains(name) || self.is_var_of_another_graph(name, span) {
            return None;
        }
        let names = METHODS.iter().map(|method| method.name);
        let meant: Vec<String> = nearest(name, names).into_iter().map(str::to_owned).collect();
        let is_handler = self
            .walked
            .modules
            .iter()
            .any(|(_, module)| module.fields.iter().any(|(field, _)| field == name));
        let help = match is_handler {
            _ if vars.is_open && meant.is_empty() => return None,
            true => format!(
                "a module's function is no method of `self`; pass `self` to it, as in `M.{name}(self)`"
            ),
            false => "if it is a function that the host puts in a var, list that in `vars`".to_owned(),
        };
        let meant = if is_handler { Vec::new() } else { meant };
        warning(Code::UnknownMethod, format!("`self` has no method {}", Quoted(name)), help)
            .map(|it| Warning { meant, ..it })
    }
}
