//! Runs one source on the best instruction set that the processor has.

/// Calls `kernel`, compiled for AVX-512, for AVX2 or for the baseline, whichever runs here.
///
/// Only code that is inlined gets the wider instructions, so mark the closure and the hot
/// functions under it `#[inline(always)]`.
#[inline(always)]
pub fn tuned<R>(kernel: impl FnOnce() -> R) -> R {
    // A debug build has the baseline only, and so compiles in a third of the time.
    #[cfg(target_arch = "x86_64")]
    if cfg!(not(debug_assertions)) {
        return x86::run(*x86::BEST, kernel);
    }
    kernel()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    /// An instruction set that this processor has: only `available` makes one.
    #[derive(Clone, Copy)]
    pub struct Supported(Set);

    #[derive(Clone, Copy)]
    enum Set {
        Baseline,
        Avx2,
        Avx512,
    }

    pub static BEST: LazyLock<Supported> =
        LazyLock::new(|| available().last().expect("the baseline always runs"));

    /// Defines the test for some features beside the function that is compiled with them.
    macro_rules! instruction_set {
        ($has:ident, $run:ident: $($feature:tt)+) => {
            fn $has() -> bool {
                $(is_x86_feature_detected!($feature))&&+
            }

            $(#[target_feature(enable = $feature)])+
            fn $run<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
        };
    }

    instruction_set!(has_avx2, on_avx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
    instruction_set!(has_avx512, on_avx512:
        "avx512f" "avx512vl" "avx512bw" "avx512dq" "avx512vpopcntdq" "bmi1" "bmi2" "lzcnt" "popcnt");

    #[inline(never)]
    fn on_baseline<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    fn available() -> impl Iterator<Item = Supported> {
        [(Set::Baseline, true), (Set::Avx2, has_avx2()), (Set::Avx512, has_avx512())]
            .into_iter()
            .filter_map(|(set, present)| present.then_some(Supported(set)))
    }

    #[inline(always)]
    pub fn run<R>(supported: Supported, kernel: impl FnOnce() -> R) -> R {
        match supported.0 {
            // SAFETY: a `Supported` holds this set only after `has_avx512` found its features.
            Set::Avx512 => unsafe { on_avx512(kernel) },
            // SAFETY: a `Supported` holds this set only after `has_avx2` found its features.
            Set::Avx2 => unsafe { on_avx2(kernel) },
            Set::Baseline => on_baseline(kernel),
        }
    }

    #[test]
    fn every_available_set_counts_the_same_bits() {
        let set: Vec<u64> = std::hint::black_box(crate::bits::full(1000).collect());
        for supported in available() {
            assert_eq!(run(supported, || crate::bits::count(&set)), 1000);
        }
    }
}
