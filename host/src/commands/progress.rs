//! The progress bar, which appears only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::messages::BARS;
use boardbench_model::record::Record;
use boardbench_session::slurm::ArrayProgress;

pub struct Progress {
    bar: ProgressBar,
    failures: usize,
}

impl Progress {
    pub fn new(plays: usize) -> Self {
        let template = "{wide_bar:.cyan/blue} {pos}/{len} games{msg}, {elapsed}";
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = (BARS.add(ProgressBar::new(plays as u64)))
            .with_style(style.progress_chars("━╸ "))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(250));
        Self { bar, failures: 0 }
    }

    pub fn note(&mut self, record: &Record) {
        if record.outcome.result.is_err() {
            self.failures += 1;
            self.bar.set_message(format!(", {} failed", self.failures));
        }
        self.bar.inc(1);
    }

    pub fn show(&self, array: ArrayProgress) {
        let running = array.running;
        let waiting = array.waiting;
        let shards = format!(", shards: {running} running, {waiting} waiting");
        self.bar.set_message(shards);
        self.bar.set_position(array.plays as u64);
    }
}
