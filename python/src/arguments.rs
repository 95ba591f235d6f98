//! Python's arguments as the library's values.

use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use termbridge::{Error, Input, Output, Snapshot, Term};

use crate::error::{invalid, raised};

/// Any iterable, such as a generator or a column of a data frame.
pub struct Each<T>(pub Vec<T>);

impl<T> Default for Each<T> {
    fn default() -> Each<T> {
        Each(Vec::new())
    }
}

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Each<T> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Each<T>> {
        if given.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "one text would be read letter by letter; give a list",
            ));
        }
        given
            .try_iter()?
            .map(|item| item?.extract().map_err(Into::into))
            .collect::<PyResult<_>>()
            .map(Each)
    }
}

/// A mapping's items, in its own order.
pub struct Items<K, V>(pub Vec<(K, V)>);

impl<'py, K: FromPyObjectOwned<'py>, V: FromPyObjectOwned<'py>> FromPyObject<'_, 'py>
    for Items<K, V>
{
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Items<K, V>> {
        given.cast::<PyMapping>()?.items()?.extract().map(Items)
    }
}

/// Where several may be given, one needs no list.
pub struct OneOrMore<T>(pub Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for OneOrMore<T> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<OneOrMore<T>> {
        match given.extract() {
            Ok(one) => Ok(OneOrMore(vec![one])),
            Err(_) => given.extract().map(|Each(all)| OneOrMore(all)),
        }
    }
}

/// A text and its translation. A string of two letters is none, though Python would unpack it.
pub struct GivenSegment(pub (String, String));

impl FromPyObject<'_, '_> for GivenSegment {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<GivenSegment> {
        let texts =
            given.extract::<Each<String>>().ok().filter(|_| given.cast::<PyMapping>().is_err());
        let pair = texts.and_then(|texts| <[String; 2]>::try_from(texts.0).ok());
        let advice = "a segment is a text and its translation; for a data frame, give its .values";
        pair.map(|pair| GivenSegment(pair.into())).ok_or_else(|| PyTypeError::new_err(advice))
    }
}

/// A language and a text, as in `("fr", "moyeu")`.
pub struct GivenTerm(pub Term);

impl FromPyObject<'_, '_> for GivenTerm {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<GivenTerm> {
        let (lang, text): (String, String) = given.extract()?;
        Term::new(lang, text).map(GivenTerm).map_err(raised)
    }
}

pub fn all<T>(given: Option<Each<T>>) -> Vec<T> {
    given.unwrap_or_default().0
}

pub fn items<K, V>(given: Option<Items<K, V>>) -> Vec<(K, V)> {
    given.map_or(Vec::new(), |items| items.0)
}

pub fn parsed<T: FromStr<Err = Error>>(name: &str) -> PyResult<T> {
    name.parse().map_err(raised)
}

/// Keyword arguments as the fields of one of the library's structs of options.
pub fn options<T: Default + Serialize + DeserializeOwned>(
    given: Option<Bound<'_, PyDict>>,
) -> PyResult<T> {
    let Some(given) = given else { return Ok(T::default()) };
    let known = serde_json::json!(T::default());
    for name in given.keys() {
        if known.get(name.extract::<&str>()?).is_none() {
            return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
        }
    }
    let json = given.py().import("termbridge._convert")?.call_method1("to_json", (given,))?;
    let mut json = serde_json::Deserializer::from_str(json.extract()?);
    serde_path_to_error::deserialize(&mut json).map_err(|cause| {
        let message = cause.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        if message.contains("invalid type") {
            PyTypeError::new_err(message.to_owned())
        } else {
            invalid(message)
        }
    })
}

pub fn input(path: PathBuf, encoding: Option<&str>, languages: &[String]) -> Input {
    let input = Input::new(path).languages(languages);
    if let Some(label) = encoding { input.encoding(label) } else { input }
}

pub fn inputs(paths: &[PathBuf], encoding: Option<&str>, languages: &[String]) -> Vec<Input> {
    paths.iter().map(|path| input(path.clone(), encoding, languages)).collect()
}

/// Refuses, before the long work, an output that would destroy an input or a person's marks.
pub fn output(
    output: Option<Output>,
    inputs: &[PathBuf],
    index: Option<&Snapshot>,
) -> PyResult<Option<Output>> {
    let inputs = Vec::from_iter(inputs.iter().map(PathBuf::as_path));
    output.map(|output| output.check(&inputs, index).map(|()| output)).transpose().map_err(raised)
}
