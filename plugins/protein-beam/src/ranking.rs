//! Keeps the cheapest items of a stream without sorting it, and notices items that are alike.
//!
//! Whether an item is kept is hard to predict, so little here branches on it.

const BUCKETS: usize = 1024;
const BUCKETS_PER_MOVE: f32 = 256.0;

/// Counts costs in a histogram, and lowers a threshold so that about `capacity` stay under it.
pub struct Cutoff {
    counts: [u32; BUCKETS],
    floor: f32,
    /// The last bucket under the threshold.
    last: usize,
    kept: usize,
    capacity: usize,
}

impl Cutoff {
    /// A cutoff whose threshold starts at about `ceiling`. Costs more than four moves below that
    /// count as equal.
    pub fn new(capacity: usize, ceiling: f32) -> Self {
        // On the buckets' own grid the arithmetic is exact, so the threshold and the buckets agree.
        let floor = ((ceiling * BUCKETS_PER_MOVE) as i32 - BUCKETS as i32) as f32;
        Self {
            counts: [0; BUCKETS],
            floor,
            last: BUCKETS - 1,
            kept: 0,
            capacity,
        }
    }

    #[inline(always)]
    fn bucket(&self, cost: f32) -> usize {
        ((cost * BUCKETS_PER_MOVE - self.floor) as u32 as usize).min(self.last)
    }

    /// The cost that an item must be under to be kept.
    #[inline(always)]
    pub fn threshold(&self) -> f32 {
        (self.floor + (self.last as i32 + 1) as f32) / BUCKETS_PER_MOVE
    }

    /// Counts a cost, which must be under the threshold.
    #[inline(always)]
    pub fn count(&mut self, cost: f32) {
        self.counts[self.bucket(cost) % BUCKETS] += 1;
        self.kept += 1;
    }

    /// Lowers the threshold as far as it can while `capacity` of the counted costs stay under it.
    #[inline(always)]
    pub fn tighten(&mut self) {
        while self.kept - self.counts[self.last % BUCKETS] as usize >= self.capacity {
            self.kept -= self.counts[self.last % BUCKETS] as usize;
            self.last -= 1;
        }
    }

    /// Fills `order` with the indices of the cheapest `costs`, cheapest first, by a counting sort.
    /// This overwrites the histogram, so the cutoff cannot be used afterwards.
    pub fn rank(&mut self, costs: impl Iterator<Item = f32> + Clone, order: &mut Vec<u32>) {
        let threshold = self.threshold();
        let passing = costs.enumerate().filter(|&(_, cost)| cost < threshold);
        self.counts.fill(0);
        passing.clone().for_each(|(_, cost)| self.count(cost));
        let mut total = 0;
        for count in &mut self.counts[..=self.last] {
            total += std::mem::replace(count, total);
        }
        order.clear();
        order.resize(total as usize, 0);
        for (index, cost) in passing {
            let place = &mut self.counts[self.bucket(cost)];
            order[*place as usize] = index as u32;
            *place += 1;
        }
        order.truncate(self.capacity);
    }
}

/// A hash table that ignores collisions. Now and then two hashes share a slot, which does little harm.
#[derive(Default)]
pub struct HashSlots<T>(Vec<T>);

impl<T: Copy + Default> HashSlots<T> {
    /// Clears the table, and makes room for about `count` hashes.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.resize((6 * count).next_power_of_two(), T::default());
    }

    #[inline(always)]
    pub fn slot(&mut self, hash: u64) -> &mut T {
        let index = hash as usize & (self.0.len() - 1);
        &mut self.0[index]
    }
}

/// A few bits of the last hash that came to a slot, by which duplicates are noticed.
#[derive(Clone, Copy, Default)]
pub struct Tag(u16);

impl Tag {
    /// Whether `hash` differs from the last one, which it then replaces.
    #[inline(always)]
    pub fn is_new(&mut self, hash: u64) -> bool {
        let tag = (hash >> 48) as u16 | 1;
        std::mem::replace(&mut self.0, tag) != tag
    }
}

/// The number of similar items so far.
#[derive(Clone, Copy, Default)]
pub struct SimilarCount(u16);

impl SimilarCount {
    #[inline(always)]
    pub fn increment_if(&mut self, condition: bool) {
        self.0 = self.0.saturating_add(condition.into());
    }

    /// About `log2(count + 1)`, read from the bits of a float.
    #[inline(always)]
    pub fn log2(self) -> f32 {
        ((f32::from(self.0) + 1.0).to_bits() - 1f32.to_bits()) as i32 as f32 / (1 << 23) as f32
    }
}
