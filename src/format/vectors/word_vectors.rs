//! Word vectors as text: fastText's `.vec`, and word2vec's and GloVe's formats.

use ndarray::Array2;

use crate::error::{Error, Result};
use crate::format::io::text::Lines;
use crate::format::{Input, Output};

/// Calls `visit` with each word and its numbers. Only ASCII spaces part them, since words hold others.
pub(crate) fn read(input: &Input, visit: impl FnMut(&str, &[f32])) -> Result<()> {
    read_lines(input, visit).map_err(|error| input.blame(error))
}

fn read_lines(input: &Input, mut visit: impl FnMut(&str, &[f32])) -> Result<()> {
    let fault = |cause: String| Error::invalid(cause + "; mend or remove the line");
    let (mut numbers, mut stated, mut width, mut count) = (Vec::new(), 0, None, 0);
    // Published vectors unpack to gigabytes, so they are streamed and have no limit on their size.
    Lines::new(input.open()?.0, input.text_encoding(None)?, input.path()).for_each(|_, line| {
        let mut cells = line.split([' ', '\t']).filter(|cell| !cell.is_empty());
        let Some(word) = cells.next() else { return Ok(()) };
        numbers.clear();
        for cell in cells {
            let value = cell.parse().ok().filter(|value: &f32| value.is_finite());
            numbers.push(value.ok_or_else(|| fault(format!("{cell:.40} is not a number")))?);
        }
        match (width, word.parse::<usize>(), &numbers[..]) {
            (None, Ok(words), &[dimensions]) if dimensions >= 1.0 => {
                (stated, width) = (words, Some(dimensions as usize))
            }
            (None, _, []) => return Err(fault(format!("{word:.40} has no numbers"))),
            (Some(width), _, found) if width != found.len() => {
                return Err(fault(format!("{word:.40} has {} numbers, not {width}", found.len())));
            }
            _ => {
                (width, count) = (Some(numbers.len()), count + 1);
                visit(word, &numbers);
            }
        }
        Ok(())
    })?;
    match count {
        0 => Err(Error::invalid("it has no vectors; give a word and its numbers on each line")),
        _ if stated > count => Err(Error::invalid(format!(
            "it has {count} words, and its first line says {stated}; get it whole, or remove that line"
        ))),
        _ => Ok(()),
    }
}

pub(crate) fn write(words: &[String], values: &Array2<f32>, output: &Output) -> Result<()> {
    output.write(|out| {
        writeln!(out, "{} {}", words.len(), values.ncols())?;
        for (word, row) in words.iter().zip(values.rows()) {
            write!(out, "{word}")?;
            row.iter().try_for_each(|value| write!(out, " {value}"))?;
            writeln!(out)?;
        }
        Ok(())
    })
}
