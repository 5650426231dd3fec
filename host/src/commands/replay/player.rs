//! A replay on a terminal's own screen, played and stepped from the keyboard.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use console::{Key, Term};

use boardbench_report::replay::frame::{self, Window};
use boardbench_report::replay::{Replay, print};

const KEYS: &str = "space play, ←→ step, ↑↓ ten, Home/End, +/- speed, wasd look around, q quit";
/// The lines of the screen that hold the heading, the caption and the list of keys.
const FIXED_LINES: usize = 3;
/// How many moves a large step takes, and how many cells the view moves at a time.
const STRIDE: usize = 10;
const FIRST_SPEED: u32 = 16;
const TOP_SPEED: u32 = 512;
const SHORTEST_TICK: Duration = Duration::from_millis(30);

/// The position, speed and view of a replay that is being shown.
#[derive(Debug, PartialEq)]
struct Playback {
    at: usize,
    length: usize,
    is_playing: bool,
    /// Moves a second.
    speed: u32,
    /// How far the view of a large board has been moved, in cells.
    pan: (isize, isize),
}

impl Playback {
    fn press(&mut self, key: &Key) {
        let stride = STRIDE as isize;
        match key {
            Key::Char(' ') | Key::Enter => {
                self.is_playing = !self.is_playing;
                self.at = if self.at == self.length { 0 } else { self.at };
            }
            Key::ArrowLeft | Key::Char('h') => self.jump(self.at.saturating_sub(1)),
            Key::ArrowRight | Key::Char('l') => self.jump(self.at + 1),
            Key::ArrowUp | Key::Char('k') => self.jump(self.at.saturating_sub(STRIDE)),
            Key::ArrowDown | Key::Char('j') => self.jump(self.at + STRIDE),
            Key::Home | Key::Char('g') => self.jump(0),
            Key::End | Key::Char('G') => self.jump(self.length),
            Key::Char('+' | '=') => self.speed = (self.speed * 2).min(TOP_SPEED),
            Key::Char('-') => self.speed = (self.speed / 2).max(1),
            Key::Char('w') => self.pan.1 -= stride,
            Key::Char('a') => self.pan.0 -= stride,
            Key::Char('s') => self.pan.1 += stride,
            Key::Char('d') => self.pan.0 += stride,
            _ => {}
        }
    }

    fn jump(&mut self, to: usize) {
        self.at = to.min(self.length);
        self.is_playing = false;
        self.pan = (0, 0);
    }

    fn tick(&self) -> Duration {
        SHORTEST_TICK.max(Duration::from_secs(1) / self.speed)
    }

    fn advance(&mut self) {
        let moves = (self.tick().as_secs_f64() * f64::from(self.speed)).round() as usize;
        self.jump(self.at + moves);
        self.is_playing = self.at < self.length;
    }
}

/// Shows a replay until the user quits. A solved play starts at its first move, and a failed one is
/// paused at its failure.
pub fn play(replay: &Replay<'_>) -> Result<()> {
    let length = replay.length()?;
    let has_failed = replay.record.outcome.result.is_err();
    let at = if has_failed { length } else { 0 };
    let mut playback = Playback {
        at,
        length,
        is_playing: !has_failed,
        speed: FIRST_SPEED,
        pan: (0, 0),
    };
    let _screen = AlternateScreen::enter()?;
    let keys = read_keys();
    loop {
        let due = Instant::now() + playback.tick();
        paint(&screen(replay, &mut playback)?)?;
        let wait = if playback.is_playing {
            due.saturating_duration_since(Instant::now())
        } else {
            Duration::MAX
        };
        match keys.recv_timeout(wait) {
            Ok(key) => [key]
                .into_iter()
                .chain(keys.try_iter())
                .for_each(|key| playback.press(&key)),
            Err(RecvTimeoutError::Timeout) => playback.advance(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

fn screen(replay: &Replay<'_>, playback: &mut Playback) -> Result<String> {
    let (lines, columns) = Term::stdout().size();
    let lines = usize::from(lines).saturating_sub(FIXED_LINES);
    let columns = usize::from(columns);
    let mut screen = print::heading(replay.record);
    replay.frames(|frame| {
        if frame.played == playback.at {
            let key = frame::key(frame.picture);
            let lines = lines.saturating_sub(key.lines().count());
            let window = Window::fitting(frame.picture, columns, lines, &mut playback.pan);
            let board = frame::board(frame.picture, &window);
            screen += &format!(
                "\n{}\n{board}{key}\n{KEYS}",
                print::caption(&frame, playback.length)
            );
        }
    })?;
    Ok(screen)
}

/// Reads keys on another thread. The channel closes on a key that quits, once the terminal's mode
/// has been put back.
fn read_keys() -> Receiver<Key> {
    let (sender, keys) = mpsc::channel();
    std::thread::spawn(move || {
        let quits = |key: &Key| matches!(key, Key::Char('q') | Key::Escape | Key::CtrlC);
        let pressed = std::iter::from_fn(|| Term::stdout().read_key_raw().ok());
        pressed
            .take_while(|key| !quits(key))
            .try_for_each(|key| sender.send(key))
    });
    keys
}

/// Writes over the last screen, which flickers less than clearing it.
fn paint(screen: &str) -> io::Result<()> {
    let screen = match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => anstream::adapter::strip_str(screen).to_string(),
        _ => screen.to_owned(),
    };
    control(&format!(
        "\x1b[H{}\x1b[J",
        screen.replace('\n', "\x1b[K\r\n")
    ))
}

fn control(sequence: &str) -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(sequence.as_bytes())?;
    out.flush()
}

/// Keeps the terminal on its alternate screen, with no cursor and no wrapping, until it is dropped.
struct AlternateScreen;

impl AlternateScreen {
    fn enter() -> io::Result<Self> {
        control("\x1b[?1049h\x1b[?25l\x1b[?7l").map(|()| Self)
    }
}

impl Drop for AlternateScreen {
    fn drop(&mut self) {
        let _ = control("\x1b[?7h\x1b[?25h\x1b[?1049l");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playback_after(keys: &str) -> Playback {
        let mut playback = Playback {
            at: 0,
            length: 25,
            is_playing: true,
            speed: FIRST_SPEED,
            pan: (0, 0),
        };
        keys.chars().for_each(|key| playback.press(&Key::Char(key)));
        playback
    }

    #[test]
    fn stepping_pauses_and_stays_within_the_play() {
        for (keys, at) in [("h", 0), ("llh", 1), ("jjj", 25), ("Gk", 15), ("Gg", 0)] {
            let playback = playback_after(keys);
            assert_eq!((playback.at, playback.is_playing), (at, false), "{keys}");
        }
    }

    #[test]
    fn playing_stops_at_the_end_and_starts_again_from_the_start() {
        let mut playback = playback_after("+++++++");
        playback.advance();
        assert_eq!((playback.at, playback.is_playing), (15, true));
        playback.advance();
        assert_eq!((playback.at, playback.is_playing), (25, false));
        playback.press(&Key::Char(' '));
        assert_eq!((playback.at, playback.is_playing), (0, true));
    }
}
