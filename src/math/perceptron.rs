//! A small network over named features, whose weights are data.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::processor::vectorised;
use super::vector::inner;

pub(crate) const HIDDEN: usize = 32;

/// A list of features, as [`features`] declares one.
pub(crate) trait FeatureList: Clone {
    /// Each feature's key in a file of weights.
    const KEYS: &[&str];
}

/// Declares an enum of features, each with a description, and an array of their values.
macro_rules! features {
    ($(#[$doc:meta])* $list:ident, $values:ident; $($feature:ident: $name:literal,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $list { $($feature,)* }

        impl $list {
            /// The description of each feature.
            pub const NAMES: &[&str] = &[$($name,)*];
        }

        impl $crate::math::FeatureList for $list {
            const KEYS: &[&str] = &[$(stringify!($feature),)*];
        }

        /// The value of each feature.
        #[derive(Clone, Debug)]
        pub(crate) struct $values(pub [f32; $list::NAMES.len()]);

        impl Default for $values {
            fn default() -> $values {
                $values([0.0; _])
            }
        }

        impl std::ops::Index<$list> for $values {
            type Output = f32;

            fn index(&self, feature: $list) -> &f32 {
                &self.0[feature as usize]
            }
        }

        impl std::ops::IndexMut<$list> for $values {
            fn index_mut(&mut self, feature: $list) -> &mut f32 {
                &mut self.0[feature as usize]
            }
        }
    };
}
pub(crate) use features;

/// A network of one hidden layer beside a linear term. It reads as many features as it has rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "F: FeatureList")]
pub(crate) struct Perceptron<F> {
    #[serde(
        rename = "features",
        serialize_with = "write_rows::<F, _>",
        deserialize_with = "read_rows::<F, _>"
    )]
    pub rows: Vec<[f32; HIDDEN]>,
    pub biases: [f32; HIDDEN],
    pub outputs: [f32; HIDDEN],
    #[serde(skip)]
    list: PhantomData<F>,
}

impl<F> Default for Perceptron<F> {
    fn default() -> Perceptron<F> {
        Perceptron::zeros(0)
    }
}

impl<F> Perceptron<F> {
    /// A network that reads so many features, and whose weights are all zero.
    pub fn zeros(inputs: usize) -> Perceptron<F> {
        Perceptron {
            rows: vec![[0.0; HIDDEN]; inputs],
            biases: [0.0; HIDDEN],
            outputs: [0.0; HIDDEN],
            list: PhantomData,
        }
    }

    /// The hidden layer. Its first unit is the linear one.
    pub fn activations(&self, features: &[f32]) -> [f32; HIDDEN] {
        let mut sums = vectorised(
            #[inline(always)]
            || {
                let mut sums = self.biases;
                for (row, feature) in self.rows.iter().zip(features) {
                    for unit in 0..HIDDEN {
                        sums[unit] += row[unit] * feature;
                    }
                }
                sums
            },
        );
        sums[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    pub fn output(&self, activations: &[f32; HIDDEN]) -> f32 {
        inner(activations, &self.outputs)
    }

    pub fn evaluate(&self, features: &[f32]) -> f32 {
        self.output(&self.activations(features))
    }
}

/// Reads the shipped weights. With the feature `fit`, a file that `variable` names takes their place,
/// so that a benchmark can try weights that were fitted without the task that it scores.
pub(crate) fn read_weights<T: DeserializeOwned>(shipped: &str, variable: &str) -> T {
    let path = std::env::var_os(variable).filter(|_| cfg!(feature = "fit"));
    let other = path.map(|path| std::fs::read_to_string(path).expect("the variable names a file"));
    serde_json::from_str(other.as_deref().unwrap_or(shipped)).expect("termbridge-fit wrote it")
}

/// The probability that has these log-odds.
pub(crate) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn write_rows<F: FeatureList, S: Serializer>(
    rows: &[[f32; HIDDEN]],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(F::KEYS.iter().zip(rows))
}

/// Rows go by the keys of their features, so a new feature has no effect until the next fit.
fn read_rows<'de, F: FeatureList, D: Deserializer<'de>>(
    json: D,
) -> Result<Vec<[f32; HIDDEN]>, D::Error> {
    let mut rows = Vec::new();
    for (key, row) in BTreeMap::<String, [f32; HIDDEN]>::deserialize(json)? {
        let at = F::KEYS.iter().position(|known| *known == key);
        let at = at.ok_or_else(|| Error::unknown_field(&key, F::KEYS))?;
        rows.resize(rows.len().max(at + 1), [0.0; HIDDEN]);
        rows[at] = row;
    }
    Ok(rows)
}
