//! `<var>` and `<array>`.

use std::fmt::Write;

use relsieve_model::{Domain, Variable};

use crate::builder::{Array, Builder, Declared, undeclared};
use crate::cursor::Cursor;
use crate::error::{Fault, Result, excerpt};
use crate::limits;
use crate::terms::Slice;
use crate::xml::Element;

pub fn declare(builder: &mut Builder, element: &Element) -> Result<()> {
    if !matches!(element.name, "var" | "array") {
        return Err(element.unsupported());
    }
    let id = element.required_attribute("id")?;
    let mut cursor = Cursor::new(id);
    if cursor.is_at_integer() || !cursor.word().is_ok_and(|word| word == id) {
        return Err(Fault::malformed(format!("`{}` is not an identifier", excerpt(id))));
    }
    let symbolic = element.attribute("type") == Some("symbolic");
    if element.name == "var" {
        let (domain, symbolic) = common_domain(builder, element, symbolic)?;
        return builder.variable(id, domain, symbolic);
    }

    let sizes = sizes(element.required_attribute("size")?)?;
    let count = sizes.iter().fold(1_usize, |count, &size| count.saturating_mul(size));
    builder.variables.spend(count)?;
    builder.name_bytes.spend(count.saturating_mul(id.len() + 3 * sizes.len()))?;
    let (domains, symbolic) = if element.children.is_empty() {
        let (domain, symbolic) = common_domain(builder, element, symbolic)?;
        (vec![Some(domain); count], symbolic)
    } else {
        let mut domains = vec![None; count];
        mixed_domains(builder, element, &sizes, symbolic, &mut domains)?;
        (domains, symbolic)
    };
    let cells = domains.into_iter().enumerate().map(|(offset, domain)| {
        let variable = Variable { domain: domain?, name: cell_name(id, &sizes, offset), symbolic };
        Some(builder.model.declare(variable))
    });
    let cells = cells.collect();
    builder.name(id, Declared::Array(Box::new(Array { sizes, cells })))
}

fn sizes(text: &str) -> Result<Vec<usize>> {
    let sizes = Cursor::new(text).all(|cursor| {
        cursor.expect("[")?;
        let size = usize::try_from(cursor.integer()?).ok().filter(|&size| size > 0);
        cursor.expect("]")?;
        size.ok_or_else(|| Fault::malformed("a size must be 1 or more"))
    })?;
    limits::check_depth(sizes.len())?;
    if sizes.is_empty() { Err(Fault::malformed("the size is empty")) } else { Ok(sizes) }
}

fn cell_name(id: &str, sizes: &[usize], offset: usize) -> String {
    let mut name = String::with_capacity(id.len() + 6 * sizes.len());
    name.push_str(id);
    let mut stride: usize = sizes.iter().product();
    for size in sizes {
        stride /= size;
        write!(name, "[{}]", offset / stride % size).expect("a String takes any text");
    }
    name
}

/// The domain in the element's text or behind its `as`, and whether it is symbolic.
fn common_domain(
    builder: &mut Builder,
    element: &Element,
    symbolic: bool,
) -> Result<(Domain, bool)> {
    let Some(other) = element.attribute("as") else {
        return Ok((element.scan(|cursor| builder.domain(cursor, symbolic))?, symbolic));
    };
    element.parts([])?;
    let cells = match builder.names.get(other).ok_or_else(|| undeclared(other))? {
        Declared::Domain(domain, symbolic) => return Ok((domain.clone(), *symbolic)),
        Declared::Variable(var) => &[Some(*var)],
        Declared::Array(array) => array.cells.as_slice(),
    };
    builder.terms.spend_in_file(cells.len())?;
    // Equal domains share their storage, so one address stands for one domain.
    let storage = |cell: &Option<_>| cell.map(|var| builder.model.domain(var).values().as_ptr());
    match cells[0] {
        Some(var) if cells.iter().all(|cell| storage(cell) == storage(&cells[0])) => {
            Ok((builder.model.domain(var).clone(), builder.is_symbolic(var)))
        }
        _ => Err(Fault::unsupported("`as` an array of mixed domains")),
    }
}

fn mixed_domains(
    builder: &mut Builder,
    array: &Element,
    sizes: &[usize],
    symbolic: bool,
    domains: &mut [Option<Domain>],
) -> Result<()> {
    let id = array.required_attribute("id")?;
    let mut others = None;
    for part in array.only_children()? {
        if part.name != "domain" {
            return Err(part.unsupported());
        }
        let (domain, is_symbolic) =
            common_domain(builder, part, symbolic).map_err(|f| part.blame(f))?;
        if is_symbolic != symbolic {
            return Err(part.blame(Fault::malformed("its type is not that of the array")));
        }
        if let Some(name) = part.attribute("id") {
            builder.name(name, Declared::Domain(domain.clone(), symbolic))?;
        }
        let assign = |cursor: &mut Cursor| {
            let is_repeated = match cursor.word()? {
                "others" => others.replace(domain.clone()).is_some(),
                name if name == id => {
                    let Slice { offsets, .. } = Slice::parse(cursor, id, sizes)?;
                    offsets.into_iter().any(|at| domains[at].replace(domain.clone()).is_some())
                }
                name => {
                    return Err(Fault::malformed(format!("`{}` is not this array", excerpt(name))));
                }
            };
            if is_repeated { Err(Fault::malformed("a cell is given two domains")) } else { Ok(()) }
        };
        Cursor::new(part.required_attribute("for")?).all(assign).map_err(|f| part.blame(f))?;
    }
    domains.iter_mut().filter(|cell| cell.is_none()).for_each(|cell| cell.clone_from(&others));
    Ok(())
}
