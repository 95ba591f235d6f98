//! The registers of x86-64, and the layers that run on each.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::forward::{Layers, Loader, Transformer};
use super::product::PANEL_ROWS;
use super::register::Register;

/// The kernels that can run here, fastest first. Nothing else makes a value of this file's types, so
/// their methods may assume the instructions that are checked for here.
pub(super) fn supported() -> Vec<Loader> {
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    let has_avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
    let kernels: [(bool, Loader); 3] = [
        (has_avx512, |stored| Box::new(Transformer::<Zmm, 4>::new(stored))),
        (has_avx2 && is_x86_feature_detected!("avxvnni"), |stored| {
            Box::new(Transformer::<Ymm<true>, 2>::new(stored))
        }),
        (has_avx2, |stored| Box::new(Transformer::<Ymm<false>, 2>::new(stored))),
    ];
    kernels.into_iter().filter_map(|(runs, loader)| runs.then_some(loader)).collect()
}

// A tile's sums and one row of its weights must fit in the 16 registers of AVX2.
const _: () = assert!(2 * PANEL_ROWS + 2 < 16);

macro_rules! layers {
    ($transformer:ty, $features:literal) => {
        impl Layers for $transformer {
            fn states(&self, vectors: &[f32], lengths: &[usize]) -> Vec<f32> {
                #[target_feature(enable = $features)]
                fn run(own: &$transformer, vectors: &[f32], lengths: &[usize]) -> Vec<f32> {
                    own.forward(vectors, lengths)
                }
                // SAFETY: see `supported`.
                unsafe { run(self, vectors, lengths) }
            }

            fn is_first_only(&self) -> bool {
                self.is_first_only
            }

            fn positions(&self) -> usize {
                self.position_count()
            }
        }
    };
}

layers!(Transformer<Zmm, 4>, "avx512f,avx512vnni");
layers!(Transformer<Ymm<true>, 2>, "avx2,fma,avxvnni");
layers!(Transformer<Ymm<false>, 2>, "avx2,fma");

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $result {
            // SAFETY: see `supported`. No intrinsic here touches memory.
            unsafe { $body }
        }
    )*};
}

macro_rules! arithmetic {
    ($register:ty; $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl $operator for $register {
            type Output = Self;

            intrinsics! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        }
    )*};
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Zmm(__m512);

// SAFETY: any bits make a valid register, and it has no padding.
unsafe impl Zeroable for Zmm {}
// SAFETY: as above.
unsafe impl Pod for Zmm {}

arithmetic!(Zmm; Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);

impl Register for Zmm {
    type Bytes = [u8; 16];

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm512_set1_ps(value)) }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm512_fmadd_ps(self.0, factor.0, addend.0))
        }
        fn max(self, other: Self) -> Self { Self(_mm512_max_ps(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_ps(self.0, other.0)) }
        fn into_exponent(self) -> Self {
            Self(_mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(self.0))))
        }
        fn to_bytes(self) -> [u8; 16] {
            bytemuck::cast(_mm512_cvtepi32_epi8(_mm512_cvtps_epi32(self.0)))
        }
        fn add_products(self, levels: u32, weights: Self) -> Self {
            let (sums, weights) = (_mm512_castps_si512(self.0), _mm512_castps_si512(weights.0));
            Self(_mm512_castsi512_ps(_mm512_dpbusd_epi32(sums, _mm512_set1_epi32(levels as i32), weights)))
        }
        fn integers_to_floats(self) -> Self { Self(_mm512_cvtepi32_ps(_mm512_castps_si512(self.0))) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Ymm<const VNNI: bool>(__m256);

arithmetic!(Ymm<true>; Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
arithmetic!(Ymm<false>; Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);

impl<const VNNI: bool> Register for Ymm<VNNI>
where
    Self: Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>,
{
    type Bytes = [u8; 8];

    intrinsics! {
        fn splat(value: f32) -> Self { Self(_mm256_set1_ps(value)) }
        fn mul_add(self, factor: Self, addend: Self) -> Self {
            Self(_mm256_fmadd_ps(self.0, factor.0, addend.0))
        }
        fn max(self, other: Self) -> Self { Self(_mm256_max_ps(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_ps(self.0, other.0)) }
        fn into_exponent(self) -> Self {
            Self(_mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(self.0))))
        }
        fn to_bytes(self) -> [u8; 8] {
            let whole = _mm256_cvtps_epi32(self.0);
            let halves = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256::<1>(whole));
            _mm_cvtsi128_si64(_mm_packus_epi16(halves, halves)).to_le_bytes()
        }
        fn add_products(self, levels: u32, weights: Self) -> Self {
            let (sums, weights) = (_mm256_castps_si256(self.0), _mm256_castps_si256(weights.0));
            let levels = _mm256_set1_epi32(levels as i32);
            Self(_mm256_castsi256_ps(if VNNI {
                _mm256_dpbusd_avx_epi32(sums, levels, weights)
            } else {
                // Two products saturate only where both weights are near the largest, as in the runtime.
                let pairs = _mm256_maddubs_epi16(levels, weights);
                _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            }))
        }
        fn integers_to_floats(self) -> Self { Self(_mm256_cvtepi32_ps(_mm256_castps_si256(self.0))) }
    }
}
