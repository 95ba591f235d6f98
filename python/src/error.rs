//! The library's errors as `termbridge.Error`, with the arguments that carry out their advice.

use pyo3::PyErr;
use termbridge::{Error, ErrorKind, Remedy};

mod exception {
    pyo3::import_exception!(termbridge._errors, Error);
}

pub fn raised(error: Error) -> PyErr {
    let mut lines = vec![advised(&error, error.remedies())];
    lines.extend(error.conflicts().iter().skip(2).cloned());
    exception::Error::new_err((lines.join("\n"), kind_name(error.kind())))
}

pub fn invalid(message: impl Into<String>) -> PyErr {
    raised(Error::new(ErrorKind::InvalidInput, message))
}

/// Goes on from advice such as "name the file's encoding" with the means to follow it.
pub fn advised(advice: &impl ToString, remedies: &[Remedy]) -> String {
    match &Vec::from_iter(remedies.iter().filter_map(means))[..] {
        [] => advice.to_string(),
        means => format!("{} with {}", advice.to_string(), means.join(" or ")),
    }
}

fn means(remedy: &Remedy) -> Option<String> {
    let fixed = match remedy {
        Remedy::Column { header, meaning } => {
            return Some(format!("columns={{{header:?}: {meaning:?}}}"));
        }
        Remedy::Status(value) => return Some(format!("statuses={{{value:?}: \"admitted\"}}")),
        Remedy::Repair(index) => {
            return Some(format!("the command `termbridge check --repair {}`", index.display()));
        }
        Remedy::Encoding => "encoding=, such as encoding=\"windows-1252\"",
        Remedy::Languages | Remedy::Direction => "languages=[\"en\", \"fr\"]",
        Remedy::SourceFile => "source_file=",
        Remedy::NoHeader => "header=False",
        Remedy::WholeCells => "split_cells=False",
        Remedy::TermList => "Writer.import_terms",
        Remedy::Source => "source=",
        Remedy::Sync => "sync=True",
        Remedy::Prefer => "prefer=\"stored\" or prefer=\"file\"",
        Remedy::Format => "format=",
        Remedy::Pairs => "pairs=",
        Remedy::Ranking => "ranking=\"auto\"",
        Remedy::Model => "model=",
        Remedy::Cpu => "device=\"cpu\"",
        Remedy::Build => "Writer.create",
        Remedy::Import => "Writer.open",
        Remedy::Replace => "replace=True",
        Remedy::Missing => "missing=True",
        Remedy::Fetch { .. } => "download=True",
        Remedy::UpdateOrReplace => "update=True or replace=True",
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// `NotAnIndex` becomes `not_an_index`.
fn kind_name(kind: ErrorKind) -> String {
    let mut name = String::new();
    for letter in format!("{kind:?}").chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
