//! Chooses cores for a host's threads, apart from each other and from other hosts'.

use std::fs::File;

use crate::system;

/// Some cores. Until this is dropped, other hosts on the machine take them only if they must.
pub struct Cores {
    /// One for each thread. A core comes twice only if there are more threads than cores.
    pub numbers: Vec<usize>,
    _locks: Vec<File>,
}

impl Cores {
    /// Cores that no host has claimed come first.
    pub fn claim(count: usize) -> Self {
        let (mut free, mut taken, mut locks) = (Vec::new(), Vec::new(), Vec::new());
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

/// The system's "cores" may be threads that share a physical one, whatever their numbers. This puts
/// the lowest thread of each first, so that all hosts agree, and otherwise keeps the order.
fn spread(mut cores: Vec<usize>, physical: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let owners = Vec::from_iter(cores.iter().filter_map(|&it| Some((it, physical(it)?))));
    cores.sort_by_cached_key(|&core| {
        let own = owners.iter().find(|it| it.0 == core).map(|it| it.1);
        let siblings = owners.iter().filter(|it| Some(it.1) == own);
        siblings.filter(|it| it.0 < core).count()
    });
    cores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_physical_core_is_used_before_a_second_thread_of_any() {
        let all = || Vec::from_iter(0..6);
        assert_eq!(spread(all(), |it| Some(it / 2)), [0, 2, 4, 1, 3, 5]);
        assert_eq!(spread(all(), |it| Some(it % 3)), all());
        assert_eq!(spread(all(), |_| None), all());
        assert_eq!(spread(vec![3, 4, 5, 1], |it| Some(it / 2)), [3, 4, 1, 5]);
    }
}
