//! Directions, kept as int8 values and one scale.

use super::dot::{LANES, dot};

/// The number of bytes that a vector of so many dimensions takes.
pub(crate) fn padded(dimensions: usize) -> usize {
    dimensions.next_multiple_of(LANES)
}

/// A vector of unit length: `values × scale`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vector {
    values: Box<[i8]>,
    scale: f32,
}

/// A borrowed [`Vector`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct VectorRef<'a> {
    pub values: &'a [i8],
    pub scale: f32,
}

impl Vector {
    /// Returns `None` for a vector with no direction: zero, infinite or not a number.
    pub fn quantise(floats: &[f32]) -> Option<Vector> {
        let largest = floats.iter().fold(0f32, |largest, x| largest.max(x.abs()));
        let step = 127.0 / largest;
        if !step.is_normal() || floats.iter().any(|x| x.is_nan()) {
            return None;
        }
        let mut values = vec![0; padded(floats.len())].into_boxed_slice();
        for (value, x) in values.iter_mut().zip(floats) {
            *value = (x * step + 0.5f32.copysign(*x)) as i8;
        }
        let scale = (dot(&values, &values) as f32).sqrt().recip();
        Some(Vector { values, scale })
    }

    pub fn view(&self) -> VectorRef<'_> {
        VectorRef { values: &self.values, scale: self.scale }
    }
}

impl VectorRef<'_> {
    /// The cosine, when both have unit length.
    #[inline]
    pub fn dot(self, other: VectorRef<'_>) -> f32 {
        dot(self.values, other.values) as f32 * (self.scale * other.scale)
    }

    pub fn to_owned(self) -> Vector {
        Vector { values: self.values.into(), scale: self.scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantising_keeps_the_cosine() {
        let (a, b) =
            (Vector::quantise(&[3.0, 4.0]).unwrap(), Vector::quantise(&[-40.0, 0.0]).unwrap());
        assert!((a.view().dot(b.view()) + 0.6).abs() < 0.005);
        assert!((a.view().dot(a.view()) - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_vector_with_no_direction_is_unknown() {
        for floats in [[0.0, 0.0], [f32::NAN, 1.0], [f32::INFINITY, 1.0]] {
            assert_eq!(Vector::quantise(&floats), None);
        }
    }
}
