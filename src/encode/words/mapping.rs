//! Brings two languages' word vectors into one space.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::str::FromStr;

use super::vectors::WordVectors;
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::vectors::word_lists;
use crate::math::induction::{self, Link};
use crate::math::linear;
use crate::progress::{Progress, Reporter, Stage};

/// The kind of map that a [`Mapping`] fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MapMethod {
    /// Any linear map, on the vectors as they are (Mikolov, Le and Sutskever 2013).
    LeastSquares,
    /// A rotation of the normalised and centred vectors.
    Orthogonal,
    /// Normalise, centre, whiten, rotate, re-weight and de-whiten (Artetxe, Labaka and Agirre 2018).
    #[default]
    MultiStep,
}

impl FromStr for MapMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<MapMethod> {
        crate::name::parse(name, "a method", "least-squares, orthogonal or multi-step")
    }
}

#[derive(Clone, Debug)]
enum Seeds {
    Dictionary(Input),
    Identical,
    Nothing,
}

/// Brings two sets of word vectors into one space.
///
/// ```
/// use termbridge::words::{MapMethod, Mapping, WordVectors};
/// # let folder = tempfile::tempdir()?;
/// # let path = |name: &str| folder.path().join(name);
/// # std::fs::write(path("en.vec"), "hub 1 0\nblade 0 1\ntower -1 -2\n")?;
/// # std::fs::write(path("fr.vec"), "moyeu 0 1\npale 1 0\ntour -2 -1\n")?;
///
/// let (mut en, mut fr) = (WordVectors::read(path("en.vec"))?, WordVectors::read(path("fr.vec"))?);
/// std::fs::write(path("seeds.tsv"), "rotor\trotor\nhub\tmoyeu\nblade\tpale\ntower\ttour\n")?;
/// let mapping = Mapping::dictionary(path("seeds.tsv")).method(MapMethod::Orthogonal);
/// let report = mapping.apply(&mut en, &mut fr)?;
/// assert_eq!((report.offered, report.usable), (4, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Mapping {
    seeds: Seeds,
    method: MapMethod,
    frequent: Option<(Input, u64)>,
    progress: Reporter,
}

/// The numbers of word pairs that a [`Mapping`] was given and used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapReport {
    /// The pairs of the dictionary, or the identical words.
    pub offered: usize,
    /// The offered pairs whose two words both have a vector.
    pub usable: usize,
    /// The pairs that the last map was fitted on.
    pub used: usize,
}

impl Mapping {
    fn new(seeds: Seeds) -> Mapping {
        Mapping {
            seeds,
            method: MapMethod::default(),
            frequent: None,
            progress: Reporter::default(),
        }
    }

    /// Fits the map to a seed dictionary, which has a word and its translation on each line.
    pub fn dictionary(input: impl Into<Input>) -> Mapping {
        Mapping::new(Seeds::Dictionary(input.into()))
    }

    /// Takes the words that both sets have as seeds, and finds more pairs by self-learning.
    pub fn identical() -> Mapping {
        Mapping::new(Seeds::Identical)
    }

    /// Needs no seeds, and starts from the shapes of the two spaces. Each set must list its common
    /// words first.
    pub fn unsupervised() -> Mapping {
        Mapping::new(Seeds::Nothing)
    }

    /// Sets the kind of map.
    pub fn method(mut self, method: MapMethod) -> Mapping {
        self.method = method;
        self
    }

    /// Keeps the seeds whose source word occurs at least `least` times. The file `counts` has a
    /// word and its count on each line.
    pub fn min_frequency(mut self, counts: impl Into<Input>, least: u64) -> Mapping {
        self.frequent = Some((counts.into(), least));
        self
    }

    /// Reports the rounds of self-learning to the callback, which cancels the mapping by returning
    /// `Break`.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Mapping {
        self.progress = Reporter::new(callback);
        self
    }

    /// Maps both sets of vectors in place. After an error, both are unchanged. [`Mapping`] has an
    /// example.
    pub fn apply(&self, source: &mut WordVectors, target: &mut WordVectors) -> Result<MapReport> {
        let (a, b) = (source.dimensions(), target.dimensions());
        if a != b {
            return Err(Error::invalid(format!(
                "the source vectors have {a} dimensions and the target's {b}; train them alike"
            )));
        }
        let [mut x, mut z] = [source.matrix(), target.matrix()];
        [&mut x, &mut z].into_iter().for_each(linear::normalise);
        let (offered, mut links) = self.given(source, target)?;
        let usable = links.len();
        if let Some((counts, least)) = &self.frequent {
            let frequent = frequent_words(counts, *least)?;
            links.retain(|link| frequent.contains(&source.words()[link[0]]));
        }
        if matches!(self.seeds, Seeds::Nothing) {
            links = induction::guess([&x, &z])?;
        } else if links.is_empty() {
            let message = match usable {
                0 => format!(
                    "none of the {offered} seed pairs has both its words in the vectors; check the files and their order"
                ),
                _ => format!(
                    "none of the {usable} usable seed pairs is frequent enough; lower the threshold"
                ),
            };
            return Err(Error::invalid(message));
        }
        if !matches!(self.seeds, Seeds::Dictionary(_)) {
            let tally = self.progress.start(Stage::Learn, "the map", None)?;
            links = induction::self_learn([&x, &z], links, &tally)?;
        }
        if self.method == MapMethod::LeastSquares {
            [x, z] = [source.matrix(), target.matrix()];
        }
        let [from, to] = induction::seeds([&x, &z], &links);
        match self.method {
            MapMethod::LeastSquares => x = &x * linear::least_squares(&from, &to)?,
            MapMethod::Orthogonal => x = &x * linear::orthogonal(&from, &to)?,
            MapMethod::MultiStep => {
                let [forward, backward] = linear::multi_step(&from, &to)?;
                (x, z) = (&x * forward, &z * backward);
            }
        }
        source.set_matrix(&x);
        target.set_matrix(&z);
        Ok(MapReport { offered, usable, used: links.len() })
    }

    /// The number of seed pairs, and the rows of those that have both vectors.
    fn given(&self, source: &WordVectors, target: &WordVectors) -> Result<(usize, Vec<Link>)> {
        let pairs = match &self.seeds {
            Seeds::Dictionary(input) => word_lists::read_dictionary(input)?,
            Seeds::Identical => {
                let shared = source.words().iter().filter(|word| target.row(word).is_some());
                shared.map(|word| [word.clone(), word.clone()]).collect()
            }
            Seeds::Nothing => Vec::new(),
        };
        let row = |table: &WordVectors, word: &str| {
            table.row(word).or_else(|| table.row(&word.to_lowercase()))
        };
        let link = |[a, b]: &[String; 2]| Some([row(source, a)?, row(target, b)?]);
        Ok((pairs.len(), pairs.iter().filter_map(link).collect()))
    }
}

fn frequent_words(counts: &Input, least: u64) -> Result<HashSet<String>> {
    let mut words = HashSet::new();
    word_lists::read(counts, |word, count| {
        let count: u64 = count.parse().map_err(|_| {
            Error::invalid(format!("{count:?} is not a count; give a word and a whole number"))
        })?;
        if count >= least {
            words.insert(word.to_owned());
        }
        Ok(())
    })?;
    Ok(words)
}
