//! The vector instructions that the layers are written in.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;

/// A vector register. It holds floats, except where a method says otherwise.
///
/// Every function that is generic over a register is inlined always, so that it is compiled with the
/// instructions of the one caller that has checked for them.
pub(super) trait Register:
    Pod
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    const LANES: usize = size_of::<Self>() / 4;

    /// A byte for each lane.
    type Bytes: Pod;

    fn splat(value: f32) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// Moves the lowest bits of each lane into its exponent.
    fn into_exponent(self) -> Self;
    /// Rounds numbers from 0 to 255.
    fn to_bytes(self) -> Self::Bytes;
    /// Adds to each lane's integer the products of its four signed `weights` with four unsigned `levels`.
    fn add_products(self, levels: u32, weights: Self) -> Self;
    fn integers_to_floats(self) -> Self;

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// `e` to the power of numbers that are not above zero, to five digits.
    #[inline(always)]
    fn exp(self) -> Self {
        // Adding this rounds a number, and leaves it with an exponent's bias in the lowest bits.
        let rounder = Self::splat(12_582_912.0 + 127.0);
        let power = (self * Self::splat(std::f32::consts::LOG2_E)).max(Self::splat(-126.0));
        let whole = power + rounder;
        let fraction = power - (whole - rounder);
        let of_fraction = [0.009_553_99, 0.055_871_1, 0.240_247_04, 0.693_128, 0.999_999_44];
        fraction.polynomial(of_fraction) * whole.into_exponent()
    }

    /// The Gaussian error linear unit, to within 0.0002. A step of int8 is over 0.001.
    #[inline(always)]
    fn gelu(self) -> Self {
        const NORMAL_DISTRIBUTION: [f32; 7] = [
            2.258_825_5e-8,
            -1.588_829_5e-6,
            4.776_393_3e-5,
            -8.121_879e-4,
            8.763_693e-3,
            -6.455_442e-2,
            0.397_870_27,
        ];
        let above = self.max(Self::splat(-4.0));
        let within = above.min(Self::splat(4.0));
        above * (within * within).polynomial(NORMAL_DISTRIBUTION).mul_add(within, Self::splat(0.5))
    }

    /// The coefficients come highest first.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut value = Self::splat(coefficients[0]);
        for &coefficient in &coefficients[1..] {
            value = value.mul_add(self, Self::splat(coefficient));
        }
        value
    }
}

/// Copies floats, or bytes, that fill a whole number of registers.
pub(super) fn registers<R: Register, T: Pod>(values: &[T]) -> Vec<R> {
    let mut registers = vec![R::zeroed(); size_of_val(values) / size_of::<R>()];
    bytemuck::cast_slice_mut(&mut registers).copy_from_slice(values);
    registers
}
