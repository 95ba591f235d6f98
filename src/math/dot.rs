//! The int8 dot product, with the widest instructions that the processor has.
//!
//! Every kernel is exact for values in `-127..=127`, so all machines give the same answer.
//! The file needs nothing but `std`, so that `.ci/kernels` can test it on emulated processors.

use std::sync::LazyLock;

/// Vectors are padded with zeros to a multiple of this, so that no kernel has a tail to handle.
pub const LANES: usize = 64;

type Kernel = unsafe fn(&[[i8; LANES]], &[[i8; LANES]]) -> i32;

static FASTEST: LazyLock<Kernel> = LazyLock::new(|| supported()[0]);

#[inline]
pub fn dot(a: &[i8], b: &[i8]) -> i32 {
    // SAFETY: `supported` lists only kernels whose instructions this processor has.
    unsafe { FASTEST(a.as_chunks().0, b.as_chunks().0) }
}

/// The kernels that can run here, fastest first.
fn supported() -> Vec<Kernel> {
    let kernels: &[(bool, Kernel)] = &[
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512f"), x86::vnni),
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("avxvnni") && is_x86_feature_detected!("avx2"), x86::narrow_vnni),
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("avx2"), x86::avx2),
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("ssse3"), x86::ssse3),
        #[cfg(target_arch = "aarch64")]
        (std::arch::is_aarch64_feature_detected!("dotprod"), arm::dotprod),
        #[cfg(target_arch = "aarch64")]
        (std::arch::is_aarch64_feature_detected!("neon"), arm::neon),
        (true, scalar),
    ];
    kernels.iter().filter(|(runs, _)| *runs).map(|&(_, kernel)| kernel).collect()
}

fn scalar(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
    a.as_flattened().iter().zip(b.as_flattened()).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::LANES;

    /// VNNI multiplies unsigned by signed bytes, so this sums `(a + 128) b` and takes off `128 b`.
    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn vnni(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        let offset = _mm512_set1_epi8(i8::MIN);
        let (mut shifted, mut excess) = (_mm512_setzero_si512(), _mm512_setzero_si512());
        for (a, b) in a.iter().zip(b) {
            // SAFETY: `a` and `b` are 64 bytes each, and the loads need no alignment.
            let (a, b) = unsafe {
                (_mm512_loadu_si512(a.as_ptr().cast()), _mm512_loadu_si512(b.as_ptr().cast()))
            };
            shifted = _mm512_dpbusd_epi32(shifted, _mm512_xor_si512(a, offset), b);
            excess = _mm512_dpbusd_epi32(excess, offset, b);
        }
        _mm512_reduce_add_epi32(_mm512_sub_epi32(shifted, excess))
    }

    /// Moves `a`'s sign onto `b`, as do the kernels below.
    #[target_feature(enable = "avx2,avxvnni")]
    pub fn narrow_vnni(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        let mut sums = [_mm256_setzero_si256(); 2];
        for (a, b) in a.iter().zip(b) {
            for (sum, (a, b)) in sums.iter_mut().zip(halves(a).into_iter().zip(halves(b))) {
                *sum = _mm256_dpbusd_avx_epi32(*sum, _mm256_abs_epi8(a), _mm256_sign_epi8(b, a));
            }
        }
        wide_total(_mm256_add_epi32(sums[0], sums[1]))
    }

    /// Two products sum to at most 2 × 127², which cannot saturate.
    #[target_feature(enable = "avx2")]
    pub fn avx2(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        let mut sum = _mm256_setzero_si256();
        for (a, b) in a.iter().zip(b) {
            for (a, b) in halves(a).into_iter().zip(halves(b)) {
                let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(a), _mm256_sign_epi8(b, a));
                sum = _mm256_add_epi32(sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
        wide_total(sum)
    }

    #[target_feature(enable = "ssse3")]
    pub fn ssse3(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        let mut sum = _mm_setzero_si128();
        for (a, b) in a.iter().zip(b) {
            for (a, b) in quarters(a).into_iter().zip(quarters(b)) {
                let pairs = _mm_maddubs_epi16(_mm_abs_epi8(a), _mm_sign_epi8(b, a));
                sum = _mm_add_epi32(sum, _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
            }
        }
        total(sum)
    }

    #[inline]
    fn halves(bytes: &[i8; LANES]) -> [__m256i; 2] {
        // SAFETY: any bytes make a valid register.
        unsafe { std::mem::transmute(*bytes) }
    }

    #[inline]
    fn quarters(bytes: &[i8; LANES]) -> [__m128i; 4] {
        // SAFETY: as above.
        unsafe { std::mem::transmute(*bytes) }
    }

    #[target_feature(enable = "avx2")]
    fn wide_total(sums: __m256i) -> i32 {
        total(_mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums)))
    }

    #[target_feature(enable = "sse2")]
    fn total(sums: __m128i) -> i32 {
        let pairs = _mm_add_epi32(sums, _mm_shuffle_epi32::<0b01_00_11_10>(sums));
        _mm_cvtsi128_si32(_mm_add_epi32(pairs, _mm_shuffle_epi32::<1>(pairs)))
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::LANES;

    #[target_feature(enable = "dotprod")]
    pub fn dotprod(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        accumulate(a, b, |mut sum, a, b| {
            // SAFETY: the instruction touches only these registers. Its intrinsic is not stable.
            unsafe {
                std::arch::asm!(
                    "sdot {sum:v}.4s, {a:v}.16b, {b:v}.16b",
                    sum = inout(vreg) sum, a = in(vreg) a, b = in(vreg) b,
                    options(pure, nomem, nostack),
                );
            }
            sum
        })
    }

    /// Two products sum to at most 2 × 127², which fits the 16-bit lanes.
    #[target_feature(enable = "neon")]
    pub fn neon(a: &[[i8; LANES]], b: &[[i8; LANES]]) -> i32 {
        accumulate(a, b, |sum, a, b| {
            vpadalq_s16(sum, vmlal_high_s8(vmull_s8(vget_low_s8(a), vget_low_s8(b)), a, b))
        })
    }

    /// Inlined, so that `add` is compiled with its caller's instructions.
    #[inline(always)]
    fn accumulate(
        a: &[[i8; LANES]],
        b: &[[i8; LANES]],
        add: impl Fn(int32x4_t, int8x16_t, int8x16_t) -> int32x4_t,
    ) -> i32 {
        // SAFETY: both callers have NEON. Each chunk is 16 bytes, and the loads need no alignment.
        unsafe {
            let mut sums = [vdupq_n_s32(0); 4];
            for (a, b) in a.iter().zip(b) {
                for (sum, (a, b)) in sums.iter_mut().zip(a.chunks_exact(16).zip(b.chunks_exact(16)))
                {
                    *sum = add(*sum, vld1q_s8(a.as_ptr()), vld1q_s8(b.as_ptr()));
                }
            }
            vaddvq_s32(vaddq_s32(vaddq_s32(sums[0], sums[1]), vaddq_s32(sums[2], sums[3])))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_scalar_one() {
        let mut state = 1u32;
        let mut value = |_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            ((state >> 24) as i8).max(-127)
        };
        let mut random =
            |chunks| (0..chunks).map(|_| std::array::from_fn(&mut value)).collect::<Vec<_>>();
        let mut cases: Vec<_> = (0..20).map(|chunks| (random(chunks), random(chunks))).collect();
        cases.extend(
            [(127, 127), (-127, 127), (-127, -127)]
                .map(|(a, b)| (vec![[a; LANES]; 64], vec![[b; LANES]; 64])),
        );
        for kernel in supported() {
            for (a, b) in &cases {
                // SAFETY: the kernel comes from `supported`.
                assert_eq!(unsafe { kernel(a, b) }, scalar(a, b));
            }
        }
        // An emulated processor says how many it should have, so that none goes untested.
        if let Ok(expected) = std::env::var("TERMBRIDGE_KERNELS") {
            assert_eq!(supported().len().to_string(), expected);
        }
    }
}
