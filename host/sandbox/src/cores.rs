//! Chooses cores for a host's threads, apart from each other and from other hosts'.

use std::fs::File;

use crate::system;

/// A claim on some cores. Until it is dropped, other hosts on the machine take them only if no
/// other core is free.
pub struct Cores {
    /// The core for each thread. A core appears twice only if there are more threads than cores.
    pub numbers: Vec<usize>,
    _locks: Vec<File>,
}

impl Cores {
    /// Chooses a core for each of `count` threads, preferring those that no other host has claimed.
    pub fn claim(count: usize) -> Self {
        let mut free = Vec::new();
        let mut taken = Vec::new();
        let mut locks = Vec::new();
        for core in spread(system::cores(), system::physical_core) {
            if free.len() == count {
                break;
            }
            match system::core_file(core).filter(|file| file.try_lock().is_ok()) {
                Some(lock) => {
                    locks.push(lock);
                    free.push(core);
                }
                None => taken.push(core),
            }
        }
        free.append(&mut taken);
        Self {
            numbers: free.into_iter().cycle().take(count).collect(),
            _locks: locks,
        }
    }
}

/// Sorts logical cores so that each physical core appears once before any appears again. Within a
/// physical core the lowest number comes first, so that all hosts agree. The sort is stable.
fn spread(mut cores: Vec<usize>, physical: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let owners: Vec<(usize, usize)> = cores
        .iter()
        .filter_map(|&core| Some((core, physical(core)?)))
        .collect();
    cores.sort_by_cached_key(|&core| {
        let own = owners
            .iter()
            .find(|&&(other, _)| other == core)
            .map(|&(_, owner)| owner);
        let siblings = owners.iter().filter(|&&(_, owner)| Some(owner) == own);
        siblings.filter(|&&(sibling, _)| sibling < core).count()
    });
    cores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_physical_core_is_used_before_a_second_thread_of_any() {
        let all = || (0..6).collect::<Vec<_>>();
        assert_eq!(spread(all(), |core| Some(core / 2)), [0, 2, 4, 1, 3, 5]);
        assert_eq!(spread(all(), |core| Some(core % 3)), all());
        assert_eq!(spread(all(), |_| None), all());
        assert_eq!(
            spread(vec![3, 4, 5, 1], |core| Some(core / 2)),
            [3, 4, 1, 5]
        );
    }
}
