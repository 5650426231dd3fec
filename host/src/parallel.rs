//! Spreads the host's own work over the cores while no game is being played.

use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;

/// A thread is not worth starting for fewer items.
const LEAST_SHARE: usize = 16;

/// The results in the items' order, up to and with the first error. A thread that cannot be started
/// is no failure: its share is done here.
pub fn map_until_error<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Vec<Result<U>> {
    let threads = match items.len() / LEAST_SHARE {
        ..2 => 1,
        most => most.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    map_on(threads, items, work)
}

fn map_on<T: Sync, U: Send>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Vec<Result<U>> {
    let has_failed = |results: &[Result<U>]| results.last().is_some_and(Result::is_err);
    let do_share = |share: &[T]| {
        let mut results = Vec::with_capacity(share.len());
        for item in share {
            if !has_failed(&results) {
                results.push(work(item));
            }
        }
        results
    };
    let mut shares = items.chunks(items.len().div_ceil(threads).max(1));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let start = |share| {
            let started = thread::Builder::new().spawn_scoped(scope, move || do_share(share));
            started.map_err(|_| share)
        };
        let others: Vec<_> = shares.map(start).collect();
        let mut results = do_share(own);
        for other in others {
            if !has_failed(&results) {
                results.extend(match other {
                    Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                    Err(share) => do_share(share),
                });
            }
        }
        results
    })
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    #[test]
    fn any_number_of_threads_gives_what_one_loop_would() {
        for (threads, length, first_bad) in
            [(1, 9, 4), (3, 0, 0), (3, 2, 9), (4, 50, 17), (7, 50, 50)]
        {
            let results = map_on(threads, &Vec::from_iter(0..length), |&item| {
                ensure!(item < first_bad, "{item}");
                Ok(item)
            });
            let results = results
                .into_iter()
                .map(|it| it.map_err(|error| error.to_string()));
            let error = (first_bad < length).then(|| Err(first_bad.to_string()));
            let expected = (0..first_bad.min(length)).map(Ok).chain(error);
            assert_eq!(Vec::from_iter(results), Vec::from_iter(expected));
        }
    }
}
