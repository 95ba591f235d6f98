//! Lists with two cells a line: seed dictionaries, lemma tables and counts.

use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::term::key;

/// Calls `visit` with each line's two cells, which are parted by a tab or, on a line with none, by
/// a space.
pub(crate) fn read(input: &Input, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    input.for_each_line(|_, line| {
        let separator = if line.contains('\t') { '\t' } else { ' ' };
        let cells = line.split(separator).map(|cell| cell.trim_matches(' '));
        let mut cells = cells.filter(|cell| !cell.is_empty());
        match (cells.next(), cells.next(), cells.next()) {
            _ if key::is_blank(line) => Ok(()),
            (Some(first), Some(second), rest) if separator == '\t' || rest.is_none() => {
                visit(first, second)
            }
            _ => Err(Error::invalid(
                "expected two words with a tab or a space between; mend or remove the line",
            )),
        }
    })
}

/// The pairs of a seed dictionary, without any header that names its languages.
pub(crate) fn read_dictionary(input: &Input) -> Result<Vec<[String; 2]>> {
    let mut pairs = Vec::new();
    read(input, |source, target| {
        pairs.push([source, target].map(str::to_owned));
        Ok(())
    })?;
    if let Some([source, target]) = pairs.first()
        && language::parse(source).zip(language::parse(target)).is_some_and(|(a, b)| a != b)
    {
        pairs.remove(0);
    }
    Ok(pairs)
}
