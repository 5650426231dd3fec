//! Every primitive on every path that this processor has, against the portable one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Job, LANES, Lanes, Path, vectorised};
use crate::bits::Word;
use crate::clutter::clutter;

#[derive(Clone, Debug)]
struct Inputs {
    words: [[u64; LANES]; 2],
    lanes: u64,
    small: u32,
}

type Results = Vec<(&'static str, Vec<u64>)>;

impl Inputs {
    #[inline(always)]
    fn results<V: Lanes>(&self) -> Results {
        let [a, b] = self.words.map(|words| words.map(V::Word::narrow));
        let a = V::load(&a);
        let b = V::load(&b);
        let count = self.small as usize % V::BITS;
        let counts = b & V::splat(V::BITS as u64 - 1);
        let sparse = a & b & b >> 7;
        let vectors = [
            ("splat", V::splat(self.lanes)),
            ("counting_from", V::counting_from(count)),
            ("and", a & b),
            ("or", a | b),
            ("xor", a ^ b),
            ("add", a + b),
            ("sub", a - b),
            ("shl by lane", a << counts),
            ("shr by lane", a >> counts),
            ("shl", a << count),
            ("shr", a >> count),
            ("reversed", a.reversed()),
            ("keep", a.keep(self.lanes)),
            ("without", a.without(b)),
            ("reverse_bits", a.reverse_bits()),
            ("clutter", a.clutter()),
            ("sparse clutter", sparse.clutter()),
        ];
        let numbers = [
            ("nonzero", (sparse << counts).nonzero()),
            ("clutter_below", sparse.clutter_below(self.small)),
        ];
        let mut results = Results::from(numbers.map(|(name, number)| (name, vec![number])));
        results
            .extend(vectors.map(|(name, vector)| (name, vector.words().map(Word::widen).into())));
        results
    }
}

impl Job for &Inputs {
    type Output = Results;

    fn run<V: Lanes>(self) -> Results {
        assert_eq!(V::COUNT, LANES);
        vectorised!(V, self.results::<V>())
    }
}

prop_compose! {
    fn inputs()(words: [[u64; LANES]; 2], lanes: u64, small in 0..120u32) -> Inputs {
        Inputs { words, lanes, small }
    }
}

/// If Arm took the portable path, the other tests would pass without running any NEON code.
#[test]
#[cfg(target_arch = "aarch64")]
fn arm_processors_take_the_neon_path() {
    struct Name;
    impl Job for Name {
        type Output = &'static str;

        fn run<V: Lanes>(self) -> &'static str {
            std::any::type_name::<V>()
        }
    }
    assert!(Path::fastest().run(32, Name).contains("Neon"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_path_agrees_with_the_portable_one(inputs in inputs()) {
        for bits in [32, 64] {
            let expected = Path::Portable.run(bits, &inputs);
            for path in Path::ALL {
                for (result, expected) in path.run(bits, &inputs).iter().zip(&expected) {
                    prop_assert_eq!(result, expected, "{:?} on {} bits", path, bits);
                }
            }
        }
    }

    /// Only a window that starts five cells from the top of the word may go uncounted.
    #[test]
    fn clutter_counts_the_windows_with_a_mismatch(a: u32, b: u32) {
        let mask = u64::from(a & b & !(1 << 27));
        let windows = |width: u32| {
            let window = (1 << width) - 1;
            (0..48).filter(|start| mask << 8 >> start & window != 0).count() as u32
        };
        let expected = windows(2) + windows(4) + windows(6);
        prop_assert_eq!(clutter::<u32>(mask), expected);
    }
}
