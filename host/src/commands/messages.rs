//! Standard error. Other code only reports to `log`; here that becomes a line that is safe for a
//! terminal, printed clear of the progress bar.

use std::io::Write;
use std::sync::LazyLock;

use anstyle::AnsiColor;
use indicatif::MultiProgress;
use log::{Level, LevelFilter, Log, Metadata, Record};

use boardbench_model::text::wording;

/// Every progress bar is added here.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

struct Messages;

pub fn start() {
    if log::set_logger(&Messages).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

impl Log for Messages {
    /// What libraries have to say is not for our users.
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("boardbench")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = |word, colour: AnsiColor| {
            let style = colour.on_default().bold();
            format!("{style}{word}:{style:#} ")
        };
        let label = match record.level() {
            Level::Error => label("error", AnsiColor::Red),
            Level::Warn => label("warning", AnsiColor::Yellow),
            _ => String::new(),
        };
        let text = wording::plain_lines(&record.args().to_string());
        // A full or closed stderr must not end a run.
        let _ = BARS.suspend(|| writeln!(anstream::stderr(), "{label}{text}"));
    }

    fn flush(&self) {}
}
