//! Every primitive on every path that this processor has, against the portable one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Job, LANES, Lanes, Path, Reals, vectorised};
use crate::bits::Word;
use crate::clutter::clutter;

#[derive(Clone, Debug)]
struct Inputs {
    words: Vec<u64>,
    /// Shift counts, some of them beyond a word's width.
    counts: [u8; LANES],
    reals: [[f32; LANES]; 2],
    lanes: u64,
    small: u32,
}

type Results = Vec<(&'static str, Vec<u64>)>;

impl Inputs {
    fn plane<W: Word>(&self) -> W::Plane {
        let mut plane = W::BLANK;
        for (row, &word) in plane.as_mut().iter_mut().zip(&self.words) {
            *row = W::narrow(word);
        }
        plane
    }

    #[inline(always)]
    fn on_words<V: Lanes>(&self) -> Results {
        let plane = self.plane::<V::Word>();
        let (a, b) = (V::load(plane.as_ref()), V::load(&plane.as_ref()[LANES..]));
        let (counts, sparse) = (V::of(self.counts), a & b & b >> V::splat(7));
        let vectors = [
            ("splat", V::splat(self.lanes)),
            ("and", a & b),
            ("or", a | b),
            ("xor", a ^ b),
            ("add", a + b),
            ("sub", a - b),
            ("mul", a * b),
            ("shl", a << counts),
            ("shr", a >> counts),
            ("permute", a.permute(b)),
            ("partners", a.partners(1 << (self.small % 4))),
            ("keep", a.keep(self.lanes)),
            ("without", a.without(b)),
            ("min", a.min(b)),
            ("count_ones", a.count_ones()),
            ("reverse_bits", a.reverse_bits()),
            ("clutter", a.clutter()),
            ("sparse clutter", sparse.clutter()),
        ];
        let numbers = [
            ("nonzero", (a >> counts).nonzero()),
            ("having", a.having(self.small as usize % V::BITS)),
            ("tidier_than", sparse.tidier_than(self.small, self.lanes)),
            (
                "tidier_than, low lanes",
                sparse.tidier_than(self.small, self.lanes & 0xff),
            ),
            ("least", a.least()),
            ("total", a.total()),
        ];
        let mut results = Results::from(numbers.map(|(name, number)| (name, vec![number])));
        results.extend(vectors.map(|(name, vector)| (name, widen(&vector.words()))));
        results.push(("transpose", widen(V::transpose(&plane).as_ref())));
        results
    }

    #[inline(always)]
    fn on_reals<V: Lanes>(&self) -> Results {
        let (a, b) = (
            V::Reals::load(&self.reals[0]),
            V::Reals::load(&self.reals[1]),
        );
        let vectors = [
            ("to_reals", V::of(self.counts).to_reals()),
            ("plus", a.plus(b)),
            ("times", a.times(b)),
            ("rectified", a.rectified()),
            ("sqrt", a.rectified().sqrt()),
            ("sum", V::Reals::splat(a.sum())),
        ];
        let bits = |reals: V::Reals| widen(&reals.to_array().map(f32::to_bits));
        vectors.map(|(name, reals)| (name, bits(reals))).into()
    }
}

fn widen<W: Word>(words: &[W]) -> Vec<u64> {
    words.iter().map(|word| word.widen()).collect()
}

impl Job for &Inputs {
    type Output = Results;

    fn run<V: Lanes>(self) -> Results {
        vectorised!(V, [self.on_words::<V>(), self.on_reals::<V>()].concat())
    }
}

prop_compose! {
    fn inputs()(
        words in prop::collection::vec(any::<u64>(), 64),
        counts in prop::array::uniform(0..70u8),
        reals in prop::array::uniform(prop::array::uniform(-100f32..100.0)),
        lanes: u64,
        small in 0..120u32,
    ) -> Inputs {
        Inputs { words, counts, reals, lanes, small }
    }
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
            for path in [Path::Avx512, Path::Avx2] {
                for (result, expected) in path.run(bits, &inputs).iter().zip(&expected) {
                    prop_assert_eq!(result, expected, "{:?} on {} bits", path, bits);
                }
            }
        }
    }

    #[test]
    fn transposing_swaps_rows_and_columns(inputs in inputs()) {
        let columns = super::Portable::<u64>::transpose(&inputs.plane::<u64>());
        for (x, column) in columns.into_iter().enumerate() {
            let bits = inputs.words.iter().enumerate().map(|(y, row)| (row >> x & 1) << y);
            prop_assert_eq!(column, bits.sum::<u64>());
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
