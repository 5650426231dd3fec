//! The text of a contest's `game.toml`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::path_dependencies::files_to_build;
use super::{Toolkit, line, spelt};
use boardbench_games::programs::{self, Keys, MAX_NAME};
use boardbench_model::text::{Text, wording};
use boardbench_package::folder::{GAME_FILE, file_name};

pub struct GameDraft<'a> {
    pub name: &'a str,
    /// Which scores are better. This and the time limit may be `None` only if the problem's own
    /// files state them.
    pub goal: Option<&'a str>,
    pub time_limit: Option<Duration>,
    pub toolkit: &'a Toolkit,
}

impl GameDraft<'_> {
    /// The lines that odd toolkits need are there as comments, with the kit's own values.
    pub fn text(&self) -> Result<String> {
        if let Some(problem) = &self.toolkit.problem {
            return problem.game_text(self.name, self.goal, self.time_limit);
        }
        let (goal, time_limit) = self.goal.zip(self.time_limit).context(
            "these tools state neither the goal nor the time limit, so give both: \
             --goal higher|lower --time-limit TIME",
        )?;
        let toolkit = line("toolkit", &spelt(&self.toolkit.path));
        let kit = line("kit", self.toolkit.kit) + &toolkit;
        let keys = Keys::read(
            &Text::decode(GAME_FILE.into(), kit.as_bytes())?,
            Path::new("."),
        )?;
        let of_kit = |key| {
            anyhow::Ok(
                keys.get(key, |value| Ok(line(key, value)))?
                    .unwrap_or_default(),
            )
        };
        let boards = match self.toolkit.fixed_boards() {
            Some(folder) => line("boards", &spelt(&folder)),
            None => of_kit("seeds")?,
        };
        let name = line("name", self.name);
        let goal = line("goal", goal);
        let files = self.files_line().unwrap_or_default();
        let time_limit = line("time_limit", &wording::exact_time(time_limit));
        let judge = of_kit("judge")? + &of_kit("tester")?;
        let invalid_score = keys.get("invalid_score", |score| Ok(score.to_owned()))?;
        let invalid_score = invalid_score.unwrap_or_default();
        Ok(format!(
            "{name}{goal}{time_limit}\
             # How boards add up: \"mean\", \"relative\" (to the best on each) or \"rank\".\n\
             measure = \"mean\"\n\
             # The boards that `boardbench run` plays.\n\
             {boards}\
             # Names for a board's first numbers, by which results can be plotted and filtered.\n\
             # features = [\"N\", \"M\"]\n\n\
             # The kit knows how to build and call the contest's tools.\n\
             {kit}{files}\n\
             # If yours differ, take the # off a line and change it.\n\
             # options = \"N=10\"\n\
             # {judge}\
             # score_pattern = 'Score = (\\S+)'\n\
             # invalid_score = {invalid_score}\n"
        ))
    }

    /// The `files` key, if the tools need more than the kit gives them.
    fn files_line(&self) -> Option<String> {
        let files = files_to_build(&self.toolkit.path)?;
        let files: Vec<String> = files.iter().map(|file| spelt(file)).collect();
        Some(format!(
            "# The tools are built in a copy of these, which include the crates that they name by path.\n\
             files = {}\n",
            toml::Value::from(files)
        ))
    }
}

/// The name of this folder, with `-` for what a game's name cannot hold.
pub fn default_name() -> Result<String> {
    let folder = file_name(&std::env::current_dir()?);
    let words = folder.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    let name = name.trim_start_matches(['-', '_', '.']);
    let ends = (0..=MAX_NAME.min(name.len())).rev();
    let cut = ends.into_iter().find_map(|end| name.get(..end));
    programs::check_name(cut.unwrap_or_default()).context("name the game with --name NAME")
}
