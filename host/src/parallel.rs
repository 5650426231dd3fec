//! Spreads the host's own work over the cores while no game is being played.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result};

/// The calling thread, which makes the items and takes the results, keeps no more than this busy.
const MOST_THREADS: usize = 8;
/// The items under way for each thread, which bounds memory and the work that is done in vain.
const ITEMS_A_THREAD: usize = 2;

/// Does what a plain loop of `take(work(item))` would, with `work` on other threads. An item should
/// be worth at least a few hundred microseconds.
pub fn in_order<T: Send, U: Send>(
    items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
    take: impl FnMut(U) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = match items.len() {
        ..2 => 1,
        most => most.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    let helpers = if threads == 1 { 0 } else { threads };
    on_threads(helpers.min(MOST_THREADS), items, work, take)
}

fn on_threads<T: Send, U: Send>(
    threads: usize,
    mut items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
    mut take: impl FnMut(U) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (orders, queue) = mpsc::channel::<(T, mpsc::Sender<U>)>();
    let queue = Mutex::new(queue);
    let next_order = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
    let serve = || {
        while let Ok((item, reply)) = next_order() {
            let _ = reply.send(work(item));
        }
    };
    thread::scope(|scope| {
        // Dropping this at the end of the closure is what ends the threads.
        let orders = orders;
        // Threads that cannot be started are no failure. With none, the work is done here.
        let start = |_| thread::Builder::new().spawn_scoped(scope, serve).ok();
        let room = ITEMS_A_THREAD * (0..threads).filter_map(start).count();
        let mut replies = VecDeque::new();
        loop {
            for item in items.by_ref().take(room - replies.len()) {
                let (reply, receiver) = mpsc::channel();
                let _ = orders.send((item, reply));
                replies.push_back(receiver);
            }
            let result = match replies.pop_front() {
                Some(reply) => reply.recv().context("a thread has panicked")?,
                None => match items.next() {
                    Some(item) => work(item),
                    None => return Ok(()),
                },
            };
            if take(result)?.is_break() {
                return Ok(());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    #[test]
    fn any_number_of_threads_takes_every_result_in_order() {
        for (threads, length) in [(0, 9), (3, 0), (3, 2), (4, 500)] {
            let mut taken = Vec::new();
            let take = |result| {
                taken.push(result);
                Ok(ControlFlow::Continue(()))
            };
            on_threads(threads, 0..length, |item| item * 2, take).unwrap();
            assert_eq!(taken, Vec::from_iter((0..length).map(|item| item * 2)));
        }
    }

    #[test]
    fn a_break_or_an_error_ends_endless_work() {
        for threads in [0, 3] {
            let breaks = |result| match result {
                ..20 => Ok(ControlFlow::Continue(())),
                _ => Ok(ControlFlow::Break(())),
            };
            on_threads(threads, 0u64.., |item| item, breaks).unwrap();
            let fails = |result| {
                ensure!(result < 20, "{result}");
                Ok(ControlFlow::Continue(()))
            };
            let error = on_threads(threads, 0u64.., |item| item, fails).unwrap_err();
            assert_eq!(error.to_string(), "20");
        }
    }
}
