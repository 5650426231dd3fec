//! A start for a solver of my-game: it reads the first line of its input, and answers 0.

use boardbench_plugin_api::text::{Ending, Judge, TextSolver};
use boardbench_plugin_api::{Setup, export_text_solver};

struct MySolver;

export_text_solver!(MySolver);

impl TextSolver for MySolver {
    const NAME: &'static str = "my-solver";
    const GAME: &'static str = "my-game";

    /// `setup` has a seed and the parameters, and `judge.time_left()` the time.
    async fn play(_setup: &Setup, judge: &mut Judge) -> Ending {
        // For one number at a time: let count: usize = judge.read().await?;
        let first_line = judge.line().await.unwrap_or_default();
        eprintln!("The input starts with: {first_line}");

        // In an interactive game, go on reading and saying in turns.
        judge.say(0);
        Ok(())
    }
}
