//! What the unit tests of the ranking share.

use std::sync::Arc;

use tempfile::TempDir;

use super::features::catalogue::{Feature, Features};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::reranker::{RankingModel, RankingModels, RankingNetwork};
use super::shortlist::{Reach, Retrieval, Shortlist};
use crate::math::Vector;
use crate::store::{Commit, Lexicon, TermId};
use crate::{Concept, Encoder, Lang, Model, Result, Term, Writer};

/// A phrase that ends in a number is the direction of so many degrees, in a plane.
struct Angles;

impl Encoder for Angles {
    fn name(&self) -> &str {
        "angles"
    }

    fn fingerprint(&self) -> &str {
        "angles"
    }

    fn dimensions(&self) -> usize {
        2
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let degrees = |phrase: &&str| phrase.rsplit(' ').next()?.parse().ok();
        Ok(phrases.iter().map(|phrase| degrees(phrase).map(floats)).collect())
    }
}

pub fn angles() -> Model {
    Model::custom(Angles)
}

pub fn cos(degrees: f32) -> f32 {
    degrees.to_radians().cos()
}

pub fn floats(degrees: f32) -> Vec<f32> {
    vec![cos(degrees), cos(90.0 - degrees)]
}

pub fn direction(degrees: f32) -> Vector {
    Vector::quantise(&floats(degrees)).unwrap()
}

/// The rankers from English to French and back, of a new index.
pub fn rankers(
    model: Model,
    adapt: bool,
    fill: impl FnOnce(&mut Writer),
) -> (TempDir, [Ranker; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::options().adapt(adapt).create(folder.path(), model).unwrap();
    fill(&mut writer);
    writer.commit().unwrap();
    let (commit, pair) = (Commit::open(folder.path(), None), ["en", "fr"].map(str::parse));
    (folder, Ranker::open_both(&commit.unwrap(), &pair.map(Result::unwrap)).unwrap())
}

pub fn accept(writer: &mut Writer, en: &str, fr: &str) {
    writer.accept(Term::new("en", en).unwrap(), Term::new("fr", fr).unwrap()).unwrap();
}

/// Adds a concept that has these French terms.
pub fn add_synonyms(writer: &mut Writer, terms: &[&str]) {
    let terms = terms.iter().map(|text| Term::new("fr", *text).unwrap());
    writer.add_concept(terms.fold(Concept::new(), Concept::with_term)).unwrap();
}

/// Three approved pairs, in each of which `red` is `lil`, with the words the other way round. A word
/// of three letters is one piece.
pub fn glossary() -> (TempDir, [Ranker; 2]) {
    rankers(Model::none(), true, |writer| {
        for (en, fr) in [("red car", "bus lil"), ("red hat", "mug lil"), ("red pen", "tip lil")] {
            accept(writer, en, fr);
        }
    })
}

/// So many approved pairs such as `red 7` and `lil 7`.
pub fn numbered(count: usize) -> (TempDir, [Ranker; 2]) {
    rankers(Model::none(), true, |writer| {
        (0..count).for_each(|n| accept(writer, &format!("red {n}"), &format!("lil {n}")));
    })
}

/// Eight approved pairs such as `at 45` and `vers 55`. They lie evenly round a circle, so both
/// centres are zero and the metric favours no direction.
pub fn circle() -> (TempDir, [Ranker; 2]) {
    rankers(angles(), true, |writer| {
        for degrees in (0..360).step_by(45) {
            accept(writer, &format!("at {degrees}"), &format!("vers {}", degrees + 10));
        }
    })
}

pub fn shortlist(ranker: &Ranker, query: &Phrase, reach: Reach<'_>) -> Shortlist {
    let retrieval = Retrieval { accept: &|_| Ok(true), rejected: &[], reach };
    ranker.shortlist(query, &retrieval).unwrap()
}

/// The features of the candidate that has this text.
pub fn measured(ranker: &Ranker, query: &Phrase, reach: Reach<'_>, text: &str) -> Features {
    let Shortlist { ids, features } = shortlist(ranker, query, reach);
    features[ids.binary_search(&id(&ranker.target, text)).unwrap()].clone()
}

pub fn id(lexicon: &Lexicon, text: &str) -> TermId {
    lexicon.id_of(text).unwrap().unwrap()
}

/// All other features are zero.
pub fn features(values: &[(Feature, f32)]) -> Features {
    let mut features = Features([0.0; _]);
    for &(feature, value) in values {
        features[feature] = value;
    }
    features
}

/// A network whose output is one feature.
pub fn echo(feature: Feature) -> RankingNetwork {
    let mut network = RankingNetwork::zeros(feature as usize + 1);
    network.rows[feature as usize][0] = 1.0;
    network.outputs.fill(1.0);
    network
}

/// The first networks [`echo`] these features, and the others say nothing.
pub fn score_by(ranker: &mut Ranker, features: &[Feature]) {
    let [plain, learned, contrast, assignment] =
        std::array::from_fn(|at| features.get(at).copied().map(echo).unwrap_or_default());
    let vectors = RankingModel { plain, learned, contrast, assignment };
    ranker.rerankers = Arc::new(RankingModels { spelling: vectors.clone(), vectors });
}

/// The tolerance is that of int8 vectors.
#[track_caller]
pub fn assert_near<const N: usize>(found: impl AsRef<[f32]>, expected: [f32; N]) {
    let found = found.as_ref();
    let is_near = |(a, b): (&f32, f32)| (a - b).abs() < 0.005 * b.abs().max(1.0);
    assert!(found.len() == N && found.iter().zip(expected).all(is_near), "{found:?} {expected:?}");
}
