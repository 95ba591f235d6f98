//! Numeric kernels. Arrays in, arrays out.

#[cfg(feature = "fit")]
pub(crate) mod descent;
mod dot;
#[cfg(feature = "words")]
pub(crate) mod induction;
#[cfg(feature = "words")]
pub(crate) mod linear;
mod matching;
mod perceptron;
mod processor;
mod ridge;
mod scatter;
mod top;
mod vector;

pub(crate) use matching::{Edge, assignment_odds};
pub(crate) use perceptron::{FeatureList, Perceptron, features, logistic, read_weights};
pub(crate) use processor::{prefetch, vectorised};
pub(crate) use ridge::{dense_ridge, sparse_ridge};
pub(crate) use scatter::Scatter;
pub(crate) use top::{Packed, Scored, Top};
pub(crate) use vector::{LARGE_ENCODER, Vector, VectorRef, inner, padded};
