//! Reads XCSP3 and XCSP 2.x instances, and writes XCSP3.
//!
//! ```
//! let model = relsieve_xcsp::read(
//!     r#"<instance format="XCSP3" type="CSP">
//!          <variables> <array id="x" size="[2]"> 1..3 </array> </variables>
//!          <constraints> <intension> lt(x[0],x[1]) </intension> </constraints>
//!        </instance>"#,
//! )?;
//! assert!(model.check(&[1, 3]).is_ok() && model.check(&[3, 1]).is_err());
//! # Ok::<(), relsieve_xcsp::Error>(())
//! ```

mod builder;
mod cursor;
mod domains;
mod error;
pub mod limits;
mod operators;
mod rows;
mod terms;
mod v2;
mod v3;
mod write;
mod xml;

use relsieve_model::Model;

pub use error::{Error, ErrorKind};
use error::{Fault, Result};
pub use write::{instantiation, write};

/// Reads an instance of either version.
pub fn read(text: &str) -> std::result::Result<Model, Error> {
    read_document(xml::Document::new(text)).map_err(|fault| fault.locate(text))
}

fn read_document(mut document: xml::Document) -> Result<Model> {
    let root = document.root()?;
    if root.name != "instance" {
        return Err(root.blame(Fault::malformed("an XCSP file starts with <instance>")));
    }
    let first = document.child_of(&root)?;
    let first = first.ok_or_else(|| root.blame(Fault::malformed("it declares no variables")))?;
    let model = match first.name {
        "presentation" | "domains" => v2::read(&mut document, &root, first)?,
        _ => v3::read(&mut document, &root, first)?,
    };
    document.end()?;
    Ok(model)
}
