//! Parsers of the values of flags.

use std::path::PathBuf;

use termbridge::{Lang, Status};

pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write a name, = and its meaning")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn status(text: &str) -> Result<(String, Status), String> {
    let (value, status) = assignment(text)?;
    Ok((value, status.parse().map_err(|error| format!("{error}"))?))
}

pub fn language_and_file(text: &str) -> Result<(Lang, PathBuf), String> {
    let (lang, file) =
        text.split_once('=').ok_or("write a language, = and a file, as in fr=terms.txt")?;
    Ok((lang.parse().map_err(|error| format!("{error}"))?, file.into()))
}

pub fn probability(text: &str) -> Result<f32, &'static str> {
    let number = text.replace(',', ".").parse().ok();
    number.filter(|p| (0.0..=1.0).contains(p)).ok_or("write a probability from 0 to 1, such as 0.9")
}
