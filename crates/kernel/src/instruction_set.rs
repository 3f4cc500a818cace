//! Compiles one source for several instruction sets. All of the engine's `unsafe` is here.
//!
//! Only code that is inlined gets the wider instructions, so mark closures, `revise` and the hot
//! functions under them `#[inline(always)]`.

use std::any::Any;
use std::sync::LazyLock;

use crate::{Propagator, Revision, Store};

/// An instruction set that this processor has: only [`InstructionSet::available`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Calls `kernel`, compiled for the widest instruction set that this processor has.
#[inline(always)]
pub fn tuned<R>(kernel: impl FnOnce() -> R) -> R {
    InstructionSet::widest().run(kernel)
}

impl InstructionSet {
    /// Those that run here, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            (Set::Baseline, true),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, Avx2::<()>::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, Avx512::<()>::is_available()),
        ];
        sets.into_iter().filter_map(|(set, present)| present.then_some(Self(set)))
    }

    /// The widest that runs here.
    #[inline]
    pub fn widest() -> Self {
        static WIDEST: LazyLock<InstructionSet> =
            LazyLock::new(|| InstructionSet::available().last().expect("the baseline runs"));
        *WIDEST
    }

    /// `baseline`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Baseline => "baseline",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
        }
    }

    /// Calls `kernel`, compiled for this set.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        match self.0 {
            Set::Baseline => Baseline::<()>::run(kernel),
            // SAFETY: `self` holds this set only after `available` found its features.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { Avx2::<()>::run(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { Avx512::<()>::run(kernel) },
        }
    }

    /// Picks a propagator's machine code once, so that a revision is one virtual call.
    pub(crate) fn compile(self, propagator: impl Propagator) -> Compiled {
        Compiled(match self.0 {
            Set::Baseline => Box::new(Baseline(propagator)),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => Box::new(Avx2(propagator)),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => Box::new(Avx512(propagator)),
        })
    }
}

/// A propagator in the machine code of a set that this processor has.
pub(crate) struct Compiled(Box<dyn ForSet>);

impl Compiled {
    #[inline(always)]
    pub fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        // SAFETY: only `InstructionSet::compile` makes a `Compiled`, for an available set.
        unsafe { self.0.revise(instance, store) }
    }

    pub fn propagator(&self) -> &dyn Propagator {
        self.0.propagator()
    }

    pub fn any_mut(&mut self) -> &mut dyn Any {
        self.0.any_mut()
    }
}

trait ForSet: Send {
    /// # Safety
    /// The processor must have the features of the set.
    unsafe fn revise(&mut self, instance: usize, store: &mut Store) -> Revision;

    fn propagator(&self) -> &dyn Propagator;

    fn any_mut(&mut self) -> &mut dyn Any;
}

/// Defines the test for some features beside the functions that are compiled with them.
macro_rules! instruction_set {
    ($name:ident $(: $($feature:tt)+)?) => {
        struct $name<P>(P);

        impl $name<()> {
            $(fn is_available() -> bool {
                $(is_x86_feature_detected!($feature))&&+
            })?

            #[inline(never)]
            $($(#[target_feature(enable = $feature)])+)?
            fn run<R>(kernel: impl FnOnce() -> R) -> R {
                kernel()
            }
        }

        impl<P: Propagator> ForSet for $name<P> {
            $($(#[target_feature(enable = $feature)])+)?
            unsafe fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
                self.0.revise(instance, store)
            }

            fn propagator(&self) -> &dyn Propagator {
                &self.0
            }

            fn any_mut(&mut self) -> &mut dyn Any {
                &mut self.0
            }
        }
    };
}

instruction_set!(Baseline);
#[cfg(target_arch = "x86_64")]
instruction_set!(Avx2: "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
#[cfg(target_arch = "x86_64")]
instruction_set!(Avx512:
    "avx512f" "avx512vl" "avx512bw" "avx512dq" "avx512vpopcntdq" "avx512bitalg" "bmi1" "bmi2" "lzcnt" "popcnt");
