//! Word vectors as text: fastText's `.vec`, and word2vec's and GloVe's formats.

use ndarray::Array2;

use crate::error::{Error, Result};
use crate::format::io::text::{Lines, at_line};
use crate::format::{Input, Output};

/// Calls `visit` with each word and its numbers. Only ASCII spaces part them, since words hold others.
pub(crate) fn read(input: &Input, mut visit: impl FnMut(&str, &[f32])) -> Result<()> {
    let mut read = || {
        // Published vectors unpack to gigabytes, so they are streamed and have no limit on their size.
        let mut lines = Lines::new(input.open()?.0, input.encoding.as_deref(), input.path())?;
        let mut numbers = Vec::new();
        let (mut stated, mut width, mut count) = (None, None, 0);
        while let Some((number, line)) = lines.next_line()? {
            let mut cells = line.split([' ', '\t', '\r', '\n']).filter(|cell| !cell.is_empty());
            let Some(word) = cells.next() else { continue };
            let fault = |message: String| {
                at_line(Error::invalid(message + "; mend or remove the line"), number)
            };
            numbers.clear();
            for cell in cells {
                let value = cell.parse().ok().filter(|value: &f32| value.is_finite());
                numbers.push(value.ok_or_else(|| fault(format!("{cell:.40} is not a number")))?);
            }
            match (width, word.parse::<usize>(), &numbers[..]) {
                (None, Ok(words), &[dimensions]) if dimensions >= 1.0 => {
                    (stated, width) = (Some(words), Some(dimensions as usize))
                }
                (None, _, []) => return Err(fault(format!("{word:.40} has no numbers"))),
                (Some(width), ..) if width != numbers.len() => {
                    return Err(fault(format!(
                        "{word:.40} has {} numbers, not {width}",
                        numbers.len()
                    )));
                }
                _ => {
                    (width, count) = (Some(numbers.len()), count + 1);
                    visit(word, &numbers);
                }
            }
        }
        match stated {
            _ if count == 0 => {
                Err(Error::invalid("it has no vectors; give a word and its numbers on each line"))
            }
            Some(words) if words > count => Err(Error::invalid(format!(
                "it has {count} words, and its first line says {words}; get it whole, or remove that line"
            ))),
            _ => Ok(()),
        }
    };
    read().map_err(|error| input.blame(error))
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
