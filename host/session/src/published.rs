//! Reads the published scores of a plan's games, and tells which boards have none.

use anyhow::Result;

use crate::Plan;
use boardbench_games::published;
use boardbench_model::published::PublishedScores;

/// Reads the published scores of each of the plan's games that is not built in, and returns them
/// with the game's name.
pub fn read_all(plan: &Plan) -> Result<Vec<(String, PublishedScores)>> {
    let mut all = Vec::new();
    for game in plan.program_games() {
        let name = &game.settings.name;
        let scores = published::read(game)?;
        let boards = plan.boards().filter_map(|(set, board)| {
            let (set, _) = &plan.sets[set];
            (set.game(board).name == *name).then(|| set.name_of(board))
        });
        published::check_boards(game, &scores, boards)?;
        all.push((name.clone(), scores));
    }
    Ok(all)
}
