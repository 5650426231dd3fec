//! Keeps the cheapest items of a stream without sorting it, and notices items that are alike.

const BUCKETS: usize = 1024;
const BUCKETS_PER_MOVE: f32 = 256.0;

/// Counts costs in narrow buckets, and lowers a bar so that about `capacity` stay under it.
pub struct Cutoff {
    counts: [u32; BUCKETS],
    floor: f32,
    /// The last bucket under the bar.
    last: usize,
    kept: usize,
    capacity: usize,
}

impl Cutoff {
    /// The bar starts at `ceiling`. Costs more than four moves below it count as equal.
    pub fn new(capacity: usize, ceiling: f32) -> Self {
        let floor = ceiling - BUCKETS as f32 / BUCKETS_PER_MOVE;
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
        ((cost - self.floor) * BUCKETS_PER_MOVE) as u32 as usize
    }

    #[inline(always)]
    pub fn bar(&self) -> f32 {
        self.floor + (self.last + 1) as f32 / BUCKETS_PER_MOVE
    }

    #[inline(always)]
    pub fn passes(&self, cost: f32) -> bool {
        self.bucket(cost) <= self.last
    }

    /// Counts a cost that [`passes`](Self::passes).
    #[inline(always)]
    pub fn count(&mut self, cost: f32) {
        self.counts[self.bucket(cost) % BUCKETS] += 1;
        self.kept += 1;
        while self.kept - self.counts[self.last % BUCKETS] as usize >= self.capacity {
            self.kept -= self.counts[self.last % BUCKETS] as usize;
            self.last -= 1;
        }
    }

    /// Fills `order` with the indices of the cheapest of all the counted `costs`, cheapest first.
    /// This uses the counts up.
    pub fn rank(&mut self, costs: impl Iterator<Item = f32>, order: &mut Vec<u32>) {
        let mut start = 0;
        for count in &mut self.counts[..=self.last] {
            start += std::mem::replace(count, start);
        }
        order.clear();
        order.resize(self.kept, 0);
        for (index, cost) in costs.enumerate() {
            if self.passes(cost) {
                let place = &mut self.counts[self.bucket(cost)];
                order[*place as usize] = index as u32;
                *place += 1;
            }
        }
        order.truncate(self.capacity);
    }
}

/// Remembers the hashes of one layer. It may forget one, which only lets a repeat through.
#[derive(Default)]
pub struct Seen {
    tags: Vec<u16>,
}

impl Seen {
    /// Forgets everything, and makes room for about `count` hashes.
    pub fn reset(&mut self, count: usize) {
        self.tags.clear();
        self.tags.resize((4 * count).next_power_of_two(), 0);
    }

    #[inline(always)]
    pub fn is_new(&mut self, hash: u64) -> bool {
        let (slot, tag) = (
            hash as usize & (self.tags.len() - 1),
            (hash >> 48) as u16 | 1,
        );
        std::mem::replace(&mut self.tags[slot], tag) != tag
    }
}

/// Counts the hashes of one layer. Now and then two share a counter, which does little harm.
#[derive(Default)]
pub struct Crowd {
    counts: Vec<u16>,
}

impl Crowd {
    /// Forgets everything, and makes room for about `count` hashes.
    pub fn reset(&mut self, count: usize) {
        self.counts.clear();
        self.counts.resize((8 * count).next_power_of_two(), 0);
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.counts.len() - 1)
    }

    #[inline(always)]
    pub fn join(&mut self, hash: u64) {
        let slot = self.slot(hash);
        self.counts[slot] = self.counts[slot].saturating_add(1);
    }

    /// About the binary logarithm of the hash's count, were it to join: a float's bits tell that.
    #[inline(always)]
    pub fn doublings(&self, hash: u64) -> f32 {
        let count = f32::from(self.counts[self.slot(hash)]) + 1.0;
        (count.to_bits() - 1f32.to_bits()) as i32 as f32 / (1 << 23) as f32
    }
}
