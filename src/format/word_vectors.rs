//! Word vectors as text: fastText's `.vec`, and word2vec's and GloVe's formats.

use std::fs::File;
use std::io::{BufRead, BufReader};

use flate2::bufread::MultiGzDecoder;

use super::text::{Lines, at_line};
use super::{Input, Output};
use crate::error::{Error, IoContext, Result};

/// Calls `visit` with each word and its numbers. Only ASCII spaces part them, since words hold others.
pub(crate) fn read(input: &Input, mut visit: impl FnMut(&str, &[f32])) -> Result<()> {
    let mut read = || {
        let (mut lines, mut numbers) = (open(input)?, Vec::new());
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

/// Published vectors unpack to gigabytes, so they are streamed and have no limit on their size.
fn open(input: &Input) -> Result<Lines> {
    let path = input.path();
    let mut file: Box<dyn BufRead> = match input.is_stdin() {
        true => Box::new(std::io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(path).cannot("open", path)?)),
    };
    if file.fill_buf().cannot("read", path)?.starts_with(b"\x1f\x8b") {
        file = Box::new(BufReader::new(MultiGzDecoder::new(file)));
    }
    Lines::new(file, input.encoding.as_deref(), path)
}

pub(crate) fn write(words: &[String], values: &[f32], output: &Output) -> Result<()> {
    let width = values.len() / words.len();
    output.write(|out| {
        writeln!(out, "{} {width}", words.len())?;
        for (word, row) in words.iter().zip(values.chunks(width)) {
            write!(out, "{word}")?;
            row.iter().try_for_each(|value| write!(out, " {value}"))?;
            writeln!(out)?;
        }
        Ok(())
    })
}
