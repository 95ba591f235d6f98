//! Directions, kept as int8 values and one scale.

use std::sync::Arc;

use super::dot::{LANES, dot};

/// The fewest dimensions of a large encoder's vectors.
pub(crate) const LARGE_ENCODER: usize = 768;

/// The number of bytes that a vector of so many dimensions takes.
pub(crate) fn padded(dimensions: usize) -> usize {
    dimensions.next_multiple_of(LANES)
}

/// The dot product of floats, summed in one fixed order that the compiler can vectorise.
pub(crate) fn inner(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

/// A vector: `values × scale`. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vector {
    values: Arc<[i8]>,
    scale: f32,
}

/// A borrowed [`Vector`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct VectorRef<'a> {
    pub values: &'a [i8],
    pub scale: f32,
}

impl Vector {
    /// The direction of some floats, at unit length. Returns `None` if they have no direction: they
    /// are all zero, or one is infinite or not a number.
    pub fn quantise(floats: &[f32]) -> Option<Vector> {
        // Sizes compare as their bits do, which vectorises, and puts "not a number" above all.
        let largest = floats.iter().fold(0, |largest, x| x.abs().to_bits().max(largest));
        let step = 127.0 / f32::from_bits(largest);
        if !step.is_normal() {
            return None;
        }
        let mut values = vec![0; padded(floats.len())];
        for (value, x) in values.iter_mut().zip(floats) {
            // SAFETY: the number is finite and under 128 in size. A checked cast does not vectorise.
            *value = unsafe { (x * step + 0.5f32.copysign(*x)).to_int_unchecked::<i32>() } as i8;
        }
        let scale = (dot(&values, &values) as f32).sqrt().recip();
        Some(Vector { values: values.into(), scale })
    }

    /// The direction of a sum, or `None` of no vectors.
    pub fn sum<'a>(vectors: impl Iterator<Item = VectorRef<'a>>) -> Option<Vector> {
        Vector::quantise(&Vector::total(vectors))
    }

    /// The sum of some vectors, with its padding. The sum of no vectors is empty.
    pub fn total<'a>(vectors: impl Iterator<Item = VectorRef<'a>>) -> Vec<f32> {
        let mut sum = Vec::new();
        for vector in vectors {
            sum.resize(vector.values.len(), 0.0);
            sum.iter_mut().zip(vector.floats()).for_each(|(sum, x)| *sum += x);
        }
        sum
    }

    /// The direction of some floats, at their own length.
    pub fn approximate(floats: &[f32]) -> Vector {
        match Vector::quantise(floats) {
            Some(unit) => Vector { scale: unit.scale * inner(floats, floats).sqrt(), ..unit },
            None => Vector { values: vec![0; padded(floats.len())].into(), scale: 0.0 },
        }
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

    /// The values as floats, padding included.
    pub fn floats(self) -> impl Iterator<Item = f32> {
        self.values.iter().map(move |&value| f32::from(value) * self.scale)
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
