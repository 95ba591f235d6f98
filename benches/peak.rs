//! The most int8 products a second that one x86-64 core can sum, with each kind of instruction.
//! No encoder can be faster than its graph's products at this rate.

#[cfg(target_arch = "x86_64")]
fn main() {
    const TURNS: usize = 100_000_000;
    const SUMS: usize = 12;

    /// Times some instructions, repeated for each sum `\n` so that none waits for another.
    macro_rules! time {
        ($name:literal, $products:literal, $($line:literal),*) => {{
            let start = std::time::Instant::now();
            for _ in 0..TURNS {
                // SAFETY: the caller has checked for the instructions, which touch only vector registers.
                unsafe {
                    std::arch::asm!(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11", $($line,)* ".endr", clobber_abi("sysv64"));
                }
            }
            let rate = (TURNS * SUMS * $products) as f64 / start.elapsed().as_secs_f64();
            println!("{}: {:.0} billion", $name, rate / 1e9);
        }};
    }

    if is_x86_feature_detected!("avx512vnni") {
        time!("AVX-512 VNNI", 64, r"vpdpbusd zmm\n, zmm14, zmm15");
    }
    if is_x86_feature_detected!("avxvnni") {
        time!("AVX-VNNI", 32, r"{{vex}} vpdpbusd ymm\n, ymm14, ymm15");
    }
    if is_x86_feature_detected!("avx2") {
        time!(
            "AVX2",
            32,
            "vpmaddubsw ymm12, ymm14, ymm15",
            "vpmaddwd ymm12, ymm12, ymm13",
            r"vpaddd ymm\n, ymm\n, ymm12"
        );
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn main() {
    eprintln!("this benchmark is for x86-64");
}
