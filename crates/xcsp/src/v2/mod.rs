//! XCSP 2.0 and 2.1: named domains, relations and predicates, and constraints that refer to them.

mod globals;

use std::sync::Arc;

use relsieve_model::{Domain, Expr, Model, Origin, Polarity, Relation, Rule, VarId};
use rustc_hash::FxHashMap;

use crate::builder::{Builder, Declared, as_variable, declared_twice, undeclared};
use crate::cursor::Cursor;
use crate::error::{Fault, Result, excerpt};
use crate::rows;
use crate::terms::{Bindings, Parser, Term};
use crate::xml::{Document, Element, required};
use globals::{Kind, Parameter};

enum Definition<'a> {
    Relation(Arc<Relation>),
    Predicate { parameters: Vec<String>, body: Element<'a> },
}

struct Reader<'a> {
    builder: Builder,
    domains: FxHashMap<String, Domain>,
    definitions: FxHashMap<String, Definition<'a>>,
}

pub fn read<'a>(document: &mut Document<'a>, root: &Element, first: Element<'a>) -> Result<Model> {
    let (domains, definitions) = Default::default();
    let mut reader = Reader { builder: Builder::new(), domains, definitions };
    check_attributes(root)?;
    let mut next = Some(first);
    while let Some(section) = next {
        match section.name {
            "presentation" => {
                if matches!(section.attribute("type"), Some("WCSP" | "COP")) {
                    return Err(section.blame(Fault::optimisation()));
                }
                section
                    .check_attributes(|key, value| key != "type" || matches!(value, "CSP" | "?"))?;
                document.complete(section)?;
            }
            "domains" | "variables" | "relations" | "predicates" | "constraints" => {
                check_attributes(&section)?;
                while let Some(item) = document.complete_child_of(&section)? {
                    let item_name = section.name.trim_end_matches('s');
                    if item.name != item_name {
                        return Err(item.unsupported());
                    }
                    check_attributes(&item)?;
                    let (name, offset) = (item.name, item.offset);
                    let line = document.line_of(&item);
                    reader.item(item, line).map_err(|fault| fault.at(Some(name), offset, 0))?;
                }
            }
            _ => return Err(section.unsupported()),
        }
        next = document.child_of(root)?;
    }
    Ok(reader.builder.finish())
}

fn check_attributes(element: &Element) -> Result<()> {
    element.check_attributes(|key, value| match key {
        "name" | "domain" | "arity" | "scope" | "reference" | "format" | "description" => true,
        "semantics" => matches!(value, "supports" | "conflicts"),
        "type" => value == "CSP",
        _ => key.starts_with("nb"),
    })
}

fn define<T>(known: &mut FxHashMap<String, T>, name: String, value: T) -> Result<()> {
    if known.contains_key(&name) {
        return Err(declared_twice(&name));
    }
    known.insert(name, value);
    Ok(())
}

impl<'a> Reader<'a> {
    fn item(&mut self, item: Element<'a>, line: usize) -> Result<()> {
        if item.name == "constraint" {
            return self.constraint(&item, line);
        }
        let name = item.required_attribute("name")?.to_owned();
        match item.name {
            "domain" => {
                let domain = item.scan(|cursor| self.builder.domain(cursor, false))?;
                define(&mut self.domains, name, domain)
            }
            "variable" => {
                item.parts([])?;
                let domain = item.required_attribute("domain")?;
                let domain = self.domains.get(domain).ok_or_else(|| undeclared(domain))?;
                self.builder.variable(&name, domain.clone(), false)
            }
            "relation" => {
                let relation = self.relation(&item)?;
                define(&mut self.definitions, name, Definition::Relation(relation))
            }
            _ => define(&mut self.definitions, name, predicate(item)?),
        }
    }

    fn relation(&mut self, item: &Element) -> Result<Arc<Relation>> {
        let arity = item.number_attribute("arity")?.filter(|&arity| arity > 0);
        let arity = arity.ok_or_else(|| Fault::malformed("it needs an arity of 1 or more"))?;
        let polarity = match item.required_attribute("semantics")? {
            "supports" => Polarity::Allowed,
            _ => Polarity::Forbidden,
        };
        let cells = item.scan(|cursor| rows::between_bars(cursor, arity, &mut self.builder))?;
        Ok(Relation::new(polarity, arity, cells))
    }

    fn variable(&self, name: &str) -> Result<VarId> {
        match self.builder.names.get(name) {
            Some(Declared::Variable(var)) => Ok(*var),
            _ => Err(undeclared(name)),
        }
    }

    /// Names may hold any character here, so only white space divides them.
    fn arguments(&mut self, parameters: &Element) -> Result<Vec<Expr>> {
        if let Some(child) = parameters.children.first() {
            return Err(child.unsupported());
        }
        let words = parameters.text.split_ascii_whitespace();
        self.builder.terms.spend(words.clone().count())?;
        let argument = |word| {
            self.builder.variable_or_number(word).ok_or_else(|| parameters.blame(undeclared(word)))
        };
        words.map(argument).collect()
    }

    fn constraint(&mut self, item: &Element, line: usize) -> Result<()> {
        let reference = item.required_attribute("reference")?;
        let global = reference.strip_prefix("global:").map(Kind::named).transpose()?;
        let names = item.required_attribute("scope")?.split_ascii_whitespace();
        let scope = names.map(|name| self.variable(name)).collect::<Result<Vec<_>>>()?;
        let in_scope = || scope.iter().map(|var| Expr::Arg(var.index()));
        let [parameters] = item.parts(["parameters"])?;
        self.builder.label = item.attribute("name").map(str::to_owned);
        if let Some(kind) = global {
            self.builder.origin = Some(Origin { name: Some(kind.name), line });
            let parameters = match parameters {
                Some(part) => globals::parameters(&mut self.builder, part)?,
                None => in_scope().map(Parameter::Term).collect(),
            };
            return self.builder.post_global(&scope, kind.read(&parameters)?);
        }
        let arguments = parameters.map(|parameters| self.arguments(parameters)).transpose()?;
        let arguments = arguments.unwrap_or_else(|| in_scope().collect());
        let variables: Option<Vec<_>> = arguments.iter().map(as_variable).collect();
        let builder = &mut self.builder;
        match (self.definitions.get(reference), variables) {
            (Some(Definition::Relation(relation)), Some(variables)) if variables == scope => {
                builder.origin = Some(Origin { name: Some("relation"), line });
                builder.post(scope, Rule::Table(relation.clone()))
            }
            (Some(Definition::Relation(_)), _) => {
                Err(Fault::malformed("a relation takes its scope, not parameters"))
            }
            (Some(Definition::Predicate { parameters, body }), _) => {
                if parameters.len() != arguments.len() {
                    let count = parameters.len();
                    return Err(Fault::malformed(format!(
                        "the predicate takes {count} parameters"
                    )));
                }
                let values: Vec<_> = arguments.into_iter().map(Term::Expr).collect();
                let bindings = Bindings { values: &values, rest: 0, names: parameters };
                let expr = Parser { builder, bindings }.expression(body)?;
                builder.origin = Some(Origin { name: Some("predicate"), line });
                builder.post_predicate_on(&scope, expr)
            }
            (None, _) => Err(undeclared(reference)),
        }
    }
}

fn predicate(mut item: Element) -> Result<Definition> {
    let [parameters, _] = item.parts(["parameters", "expression"])?;
    let typed_name = |cursor: &mut Cursor| match cursor.word()? {
        "int" => Ok(cursor.word()?.to_owned()),
        other => Err(Fault::unsupported(format!("the type `{}`", excerpt(other)))),
    };
    let parameters = required(parameters, "parameters")?.scan(|cursor| cursor.all(typed_name))?;
    // The forms inside <expression> all say the same, so the functional one is enough.
    let mut forms = item.children.drain(..).flat_map(|child| child.children);
    let body = forms.find(|form| form.name == "functional");
    let body = body.ok_or_else(|| Fault::unsupported("an expression with no <functional>"))?;
    Ok(Definition::Predicate { parameters, body })
}
