//! Numeric kernels. Arrays in, arrays out.

mod dot;
mod top;
mod vector;

pub(crate) use top::{Scored, Top};
pub(crate) use vector::{Vector, VectorRef, padded};
