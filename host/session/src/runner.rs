//! Spreads tasks over threads, and hands their results back to the calling thread in batches.
//! It knows nothing of processes, so it is tested without any.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use boardbench_sandbox::interrupt;

/// Results that come closer together than this share a batch, and so a commit.
const BATCH_INTERVAL: Duration = Duration::from_millis(25);
/// How many results may wait for the listener, which bounds memory if it is slow.
const BACKLOG: usize = 512;
/// No task is begun while the results that the listener has not finished with take this many bytes.
const BACKLOG_BYTES: usize = 16 << 20;

/// The bytes of the results that have been reached, and that the listener has not finished with.
#[derive(Default)]
struct Backlog {
    bytes: Mutex<usize>,
    has_shrunk: Condvar,
}

impl Backlog {
    fn add(&self, size: usize) {
        *self.bytes.lock().unwrap_or_else(PoisonError::into_inner) += size;
    }

    fn remove(&self, size: usize) {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        *bytes = bytes.saturating_sub(size);
        self.has_shrunk.notify_all();
    }

    fn wait_for_room(&self) {
        let bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        drop(
            self.has_shrunk
                .wait_while(bytes, |bytes| *bytes >= BACKLOG_BYTES),
        );
    }
}

/// Empties a backlog when it is dropped, so that no thread waits for a listener that has panicked.
struct BacklogGuard<'a>(&'a Backlog);

impl Drop for BacklogGuard<'_> {
    fn drop(&mut self) {
        self.0.remove(usize::MAX);
    }
}

/// Plays the tasks in order on `jobs` threads, until they run out, the listener breaks, the user
/// interrupts or an error occurs. Every result that was reached goes to the listener, even then.
/// Each thread has its own player, and `play` gives up with `None` once it is cancelled.
/// `size_of` tells how many bytes of memory a result holds.
pub fn run<Task, Player, Output: Send>(
    jobs: usize,
    tasks: impl Iterator<Item = Task> + Send,
    new_player: impl Fn(usize) -> Player + Sync,
    play: impl Fn(&mut Player, Task, &dyn Fn() -> bool) -> Result<Option<Output>> + Sync,
    size_of: impl Fn(&Output) -> usize + Sync,
    mut listen: impl FnMut(Vec<Output>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let tasks = Mutex::new(tasks);
    let stop = AtomicBool::new(false);
    let cancelled = || stop.load(Ordering::Relaxed) || interrupt::requested();
    let backlog = Backlog::default();
    let next_task = || {
        backlog.wait_for_room();
        let mut tasks = tasks.lock().unwrap_or_else(PoisonError::into_inner);
        if cancelled() { None } else { tasks.next() }
    };
    thread::scope(|scope| {
        let _guard = BacklogGuard(&backlog);
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        // Nothing is sent on this. It closes when the last thread ends.
        let (running, all_ended) = mpsc::channel::<()>();
        let mut first_error = None;
        // A solver could use up the processes that the later threads need.
        let gate = tasks.lock();
        for job in 0..jobs {
            let sender = sender.clone();
            let new_player = &new_player;
            let stop = &stop;
            let running = running.clone();
            let play = &play;
            let size_of = &size_of;
            let backlog = &backlog;
            let work = move || {
                let _running = running;
                let mut player = new_player(job);
                while let Some(task) = next_task() {
                    if let Some(result) = play(&mut player, task, &cancelled).transpose() {
                        stop.fetch_or(result.is_err(), Ordering::Relaxed);
                        backlog.add(result.as_ref().map_or(0, size_of));
                        if sender.send(result).is_err() {
                            break;
                        }
                    }
                }
            };
            let spawned = thread::Builder::new().spawn_scoped(scope, work);
            if let Err(error) = spawned.context("cannot start a thread") {
                first_error.get_or_insert(error);
                stop.store(true, Ordering::Relaxed);
            }
        }
        drop((sender, running, gate));

        let mut next_batch = Instant::now();
        while let Ok(first) = receiver.recv() {
            let _ = all_ended.recv_timeout(next_batch.saturating_duration_since(Instant::now()));
            let mut batch = Vec::new();
            for result in [first].into_iter().chain(receiver.try_iter().take(BACKLOG)) {
                match result {
                    Ok(result) => batch.push(result),
                    // An interrupt makes the generator or the build that it stops fail.
                    Err(_) if interrupt::requested() => {}
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
            let bytes = batch.iter().map(&size_of).sum();
            let is_behind = batch.len() > BACKLOG / 2 || bytes > BACKLOG_BYTES / 4;
            next_batch = Instant::now()
                + if is_behind {
                    Duration::ZERO
                } else {
                    BATCH_INTERVAL
                };
            let heard = listen(batch);
            stop.fetch_or(
                !matches!(heard, Ok(ControlFlow::Continue(()))),
                Ordering::Relaxed,
            );
            first_error = first_error.or(heard.err());
            backlog.remove(bytes);
        }
        first_error.map_or(Ok(()), Err)
    })
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    /// Returns its task, or fails on the one that it is told to.
    fn echo(
        failing: &mut Option<usize>,
        task: usize,
        _: &dyn Fn() -> bool,
    ) -> Result<Option<usize>> {
        ensure!(Some(task) != *failing, "no more processes");
        Ok(Some(task))
    }

    fn hear(
        jobs: usize,
        tasks: usize,
        failing: Option<usize>,
        reply: ControlFlow<()>,
    ) -> (Vec<usize>, Result<()>) {
        let mut heard = Vec::new();
        let result = run(
            jobs,
            0..tasks,
            |_| failing,
            echo,
            |_| 1,
            |batch| {
                heard.extend(batch);
                Ok(reply)
            },
        );
        heard.sort_unstable();
        (heard, result)
    }

    #[test]
    fn every_task_is_played_once_at_any_number_of_jobs() {
        for jobs in [1, 2, 7] {
            let (heard, result) = hear(jobs, 2000, None, ControlFlow::Continue(()));
            assert!(result.is_ok());
            assert_eq!(heard, (0..2000).collect::<Vec<_>>());
        }
    }

    #[test]
    fn an_error_ends_the_run_and_loses_no_earlier_result() {
        let (heard, result) = hear(1, 100, Some(40), ControlFlow::Continue(()));
        assert_eq!(result.unwrap_err().to_string(), "no more processes");
        assert_eq!(heard, (0..40).collect::<Vec<_>>());
    }

    #[test]
    fn large_results_do_not_pile_up_before_a_slow_listener() {
        const JOBS: usize = 3;
        let mut heard = 0;
        let listen = |batch: Vec<usize>| {
            assert!(batch.len() <= JOBS + 1, "{batch:?}");
            heard += batch.len();
            thread::sleep(Duration::from_millis(2));
            Ok(ControlFlow::Continue(()))
        };
        run(JOBS, 0..40, |_| None, echo, |_| BACKLOG_BYTES / 2, listen).unwrap();
        assert_eq!(heard, 40);
    }

    #[test]
    fn the_listener_can_end_an_endless_run() {
        let (heard, result) = hear(2, usize::MAX, None, ControlFlow::Break(()));
        assert!(result.is_ok() && !heard.is_empty());
        assert_eq!(heard, (0..heard.len()).collect::<Vec<_>>());
    }
}
