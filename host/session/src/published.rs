//! Reads the published scores of a plan's games, and tells which boards have none.

use anyhow::Result;

use crate::Plan;
use boardbench_games::boards::BoardSet;
use boardbench_games::published;
use boardbench_model::published::PublishedScores;
use boardbench_model::text::wording;

/// Further boards without a score are only counted.
const MOST_BOARDS_NAMED: usize = 10;

/// The name and the scores of each game of programs.
pub fn read_all(plan: &Plan) -> Result<Vec<(String, PublishedScores)>> {
    let mut all = Vec::new();
    for game in plan.program_games() {
        let scores = published::read(game)?;
        if let Some(file) = &game.settings.best_known {
            for (set, _) in &plan.sets {
                warn_of_unlisted(file, &scores, set, &game.settings.name);
            }
        }
        all.push((game.settings.name.clone(), scores));
    }
    Ok(all)
}

fn warn_of_unlisted(file: &str, scores: &PublishedScores, set: &BoardSet, game: &str) {
    let boards = (0..set.len()).filter(|&index| set.game(index).name == game);
    let mut unlisted = boards
        .map(|index| set.name_of(index))
        .filter(|name| scores.of_board(name).is_none());
    let mut named: Vec<String> = unlisted.by_ref().take(MOST_BOARDS_NAMED).collect();
    let rest = unlisted.count();
    named.extend((rest > 0).then(|| format!("and {rest} more")));
    if !named.is_empty() {
        let warning = format!(
            "{file} has no score for {}, so the best here stands in",
            named.join(", ")
        );
        log::warn!("{}", wording::plain(&warning));
    }
}
