//! Keeps the cheapest items of a stream without sorting it, and notices items that are alike.
//!
//! Whether an item is kept is hard to predict, so little here branches on it.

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
    /// The bar starts at about `ceiling`. Costs more than four moves below it count as equal.
    pub fn new(capacity: usize, ceiling: f32) -> Self {
        // On the buckets' own grid the arithmetic is exact, so the bar and the buckets agree.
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

    #[inline(always)]
    pub fn bar(&self) -> f32 {
        (self.floor + (self.last as i32 + 1) as f32) / BUCKETS_PER_MOVE
    }

    /// Counts a cost that is under the bar.
    #[inline(always)]
    pub fn count(&mut self, cost: f32) {
        self.counts[self.bucket(cost) % BUCKETS] += 1;
        self.kept += 1;
    }

    /// Lowers the bar as far as the costs counted so far allow.
    #[inline(always)]
    pub fn tighten(&mut self) {
        while self.kept - self.counts[self.last % BUCKETS] as usize >= self.capacity {
            self.kept -= self.counts[self.last % BUCKETS] as usize;
            self.last -= 1;
        }
    }

    /// Fills `order` with the indices of the cheapest `costs`, cheapest first. It counts afresh, and
    /// ends the cutoff's use.
    pub fn rank(&mut self, costs: impl Iterator<Item = f32> + Clone, order: &mut Vec<u32>) {
        let bar = self.bar();
        let passing = costs.enumerate().filter(|&(_, cost)| cost < bar);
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

/// A cell for each hash of one layer. Now and then two hashes share one, which does little harm.
#[derive(Default)]
pub struct Cells<T>(Vec<T>);

impl<T: Copy + Default> Cells<T> {
    /// Forgets everything, and makes room for about `count` hashes.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.resize((6 * count).next_power_of_two(), T::default());
    }

    #[inline(always)]
    pub fn of(&mut self, hash: u64) -> &mut T {
        let index = hash as usize & (self.0.len() - 1);
        &mut self.0[index]
    }
}

/// Remembers a few bits of the last hash that came.
#[derive(Clone, Copy, Default)]
pub struct Tag(u16);

impl Tag {
    #[inline(always)]
    pub fn is_new(&mut self, hash: u64) -> bool {
        let tag = (hash >> 48) as u16 | 1;
        std::mem::replace(&mut self.0, tag) != tag
    }
}

/// Counts items that are alike.
#[derive(Clone, Copy, Default)]
pub struct Crowd(u16);

impl Crowd {
    #[inline(always)]
    pub fn join_if(&mut self, joins: bool) {
        self.0 = self.0.saturating_add(joins.into());
    }

    /// About the binary logarithm of the count, were one more to join: a float's bits tell that.
    #[inline(always)]
    pub fn doublings(self) -> f32 {
        ((f32::from(self.0) + 1.0).to_bits() - 1f32.to_bits()) as i32 as f32 / (1 << 23) as f32
    }
}
