//! A search's progress bar, which appears only on a terminal.

use std::time::Duration;

use boardbench_model::params;
use boardbench_model::text::wording;
use boardbench_session::tuning::{Budget, TuningProgress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::commands::messages::BARS;

/// The bar's length. It shows the share of the budget, whether that is games or time.
const STEPS: u64 = 1000;

pub struct SearchMeter {
    bar: ProgressBar,
    budget: Budget,
}

impl SearchMeter {
    pub fn new(budget: Budget, start: &TuningProgress) -> Self {
        if start.games > 0 {
            let games = wording::count(start.games, "game");
            log::info!("Going on with a search that has played {games}.");
        }
        let template = "{wide_bar:.cyan/blue} {prefix}, {elapsed}\n{wide_msg}";
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = BARS
            .add(ProgressBar::new(STEPS))
            .with_style(style.progress_chars("━╸ "))
            .with_finish(ProgressFinish::AndClear);
        let meter = Self { bar, budget };
        meter.show(start);
        meter.bar.enable_steady_tick(Duration::from_millis(250));
        meter
    }

    pub fn show(&self, progress: &TuningProgress) {
        let Budget { games, time } = self.budget;
        let of_games = games.map_or(0.0, |most| progress.games as f64 / most as f64);
        let of_time = time.map_or(0.0, |most| progress.spent.div_duration_f64(most));
        self.bar
            .set_position((of_games.max(of_time) * STEPS as f64) as u64);
        let mut counts = wording::count(progress.games, "game");
        if progress.failures > 0 {
            counts += &format!(", {} failed", progress.failures);
        }
        self.bar.set_prefix(counts);
        if let Some(leader) = &progress.leader {
            let best = format!("Best so far: {}", params::write(leader));
            self.bar.set_message(wording::plain(&best));
        }
    }
}
