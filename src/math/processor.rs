//! Two ways to get more of the processor: wider registers, and fetching ahead.

/// Runs `work`, which must be inlined to gain anything. Rust fuses and reorders no operations on
/// floats, so the result is the same on every processor.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the instructions.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Asks the processor to fetch items that will be read soon.
#[inline(always)]
pub(crate) fn prefetch<T>(_items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of_val(_items)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(_items.as_ptr().wrapping_byte_add(line).cast()) };
    }
}
