//! The shared memory in which a worker notes a plugin's answers.
//!
//! A move costs a few stores and no system call, and what was noted survives a crash. The plugin
//! can scribble on all of it, so the host reads it as a plain file and accepts any bytes.
//!
//! It is a sequence of 64-bit words: a header, a message, then four words for each answer.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use boardbench_plugin_api::abi::BoardbenchMove;

/// The longest message, in bytes.
pub const MESSAGE_CAPACITY: usize = 1024;

const STAGE: usize = 0;
const NANOSECONDS: usize = 1;
const ANSWER_COUNT: usize = 2;
/// The one word that the host writes: it is not zero once the solver's clock has started.
const CLOCK: usize = 3;
const MESSAGE: usize = 4;
const ANSWERS: usize = MESSAGE + MESSAGE_CAPACITY / 8;
const WORDS_IN_ANSWER: usize = 4;

/// How far the worker has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerStage {
    Starting,
    Loading,
    /// The plugin could not be loaded. The journal's message says why.
    LoadFailed,
    Playing,
    /// The worker will ask for no more moves.
    Ended,
}

/// What the journal opens with.
#[derive(Clone, Copy, Debug)]
pub struct JournalHeader {
    pub stage: WorkerStage,
    /// The time spent in loading and in the calls that have returned.
    pub time: Duration,
    pub answer_count: usize,
}

/// The host's side of a journal, which reads it.
pub struct Journal {
    file: File,
    capacity: usize,
}

impl Journal {
    /// A journal with room for `capacity` answers, which takes no memory until it is used.
    pub fn new(capacity: usize) -> io::Result<Self> {
        let file = boardbench_sandbox::file_holding(&[])?;
        file.set_len(8 * (ANSWERS + capacity * WORDS_IN_ANSWER) as u64)?;
        Ok(Self { file, capacity })
    }

    /// The file to hand to the worker.
    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn header(&mut self) -> io::Result<JournalHeader> {
        use WorkerStage::{Ended, LoadFailed, Loading, Playing, Starting};
        let bytes = self.read(0, MESSAGE)?;
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let mut stages = [Starting, Loading, LoadFailed, Ended].into_iter();
        Ok(JournalHeader {
            stage: stages
                .find(|&stage| stage as u64 == word(STAGE))
                .unwrap_or(Playing),
            time: Duration::from_nanos(word(NANOSECONDS)),
            answer_count: word(ANSWER_COUNT).min(self.capacity as u64) as usize,
        })
    }

    /// Lets a worker go on that is in [`JournalWriter::await_clock`].
    pub fn start_clock(&mut self) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(8 * CLOCK as u64))?;
        self.file.write_all(&[1])
    }

    /// The plugin's last message, or why it could not be loaded.
    pub fn message(&mut self) -> io::Result<String> {
        let bytes = self.read(MESSAGE, ANSWERS - MESSAGE)?;
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(text).trim().to_owned())
    }

    /// What the plugin's first `count` calls returned.
    pub fn answers(&mut self, count: usize) -> io::Result<Vec<BoardbenchMove>> {
        let bytes = self.read(ANSWERS, count * WORDS_IN_ANSWER)?;
        let decode = |answer: &[u8; 8 * WORDS_IN_ANSWER]| {
            let number = |index: usize| i32::from_le_bytes(answer.as_chunks().0[index]);
            BoardbenchMove {
                action: number(0),
                operation: number(1),
                arguments: std::array::from_fn(|index| number(index + 2)),
            }
        };
        Ok(bytes.as_chunks().0.iter().map(decode).collect())
    }

    /// The bytes of some words. What lies past the file's end reads as zeros.
    fn read(&mut self, first_word: usize, words: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(8 * words);
        self.file.seek(SeekFrom::Start(8 * first_word as u64))?;
        (&mut self.file)
            .take(8 * words as u64)
            .read_to_end(&mut bytes)?;
        bytes.resize(8 * words, 0);
        Ok(bytes)
    }
}

/// The worker's side of a journal, which writes it.
pub struct JournalWriter<'a> {
    words: &'a [AtomicU64],
    answer_count: usize,
}

impl<'a> JournalWriter<'a> {
    pub fn new(words: &'a [AtomicU64]) -> Self {
        Self {
            words,
            answer_count: 0,
        }
    }

    /// Notes how far the worker has got.
    pub fn reach(&self, stage: WorkerStage) {
        self.put(STAGE, stage as u64);
    }

    /// Waits until the host has started the solver's clock.
    pub fn await_clock(&self) {
        while self.words[CLOCK].load(Ordering::Acquire) == 0 {
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    /// Notes the time that the plugin has used in all.
    pub fn charge(&self, total: Duration) {
        self.put(NANOSECONDS, total.as_nanos() as u64);
    }

    /// Notes a message, cut to [`MESSAGE_CAPACITY`].
    pub fn say(&self, message: &[u8]) {
        for (index, chunk) in (MESSAGE..ANSWERS).zip(message.chunks(8)) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.put(index, u64::from_le_bytes(word));
        }
    }

    /// Appends what one call of the plugin returned.
    pub fn note(&mut self, answer: BoardbenchMove) {
        let [a, b, c, d, e, f] = answer.arguments;
        let pairs = [(answer.action, answer.operation), (a, b), (c, d), (e, f)];
        for (index, (low, high)) in (ANSWERS + self.answer_count * WORDS_IN_ANSWER..).zip(pairs) {
            self.put(index, u64::from(low as u32) | u64::from(high as u32) << 32);
        }
        self.answer_count += 1;
        self.put(ANSWER_COUNT, self.answer_count as u64);
    }

    fn put(&self, index: usize, word: u64) {
        self.words[index].store(word.to_le(), Ordering::Release);
    }
}
