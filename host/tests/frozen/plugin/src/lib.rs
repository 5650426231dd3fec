//! Plays one move, then gives up with all that it was shown, as `../plugin.c` does.

use boardbench_plugin_api::{
    Action, BoardError, Game, Setup, SetupError, Solver, Step, Turn, View,
};

struct Shown;

impl Game for Shown {
    const NAME: &'static str = "protein";
    const MOVES_CHANGE_BOARD: bool = true;
    type Board = String;
    type Move = Step;

    fn board(view: View<'_>) -> Result<String, BoardError> {
        let cells = String::from_utf8_lossy(view.cells);
        Ok(format!(
            "{}x{} {cells} {:?}",
            view.width, view.height, view.numbers
        ))
    }

    fn encode(step: Step) -> Step {
        step
    }
}

struct Frozen(String);

impl Solver for Frozen {
    type Game = Shown;
    const NAME: &'static str = "frozen";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self(setup.param("word")?.unwrap_or_default()))
    }

    fn next_move(&mut self, board: &String, turn: &Turn) -> Action<Step> {
        let minutes = turn.time_left().as_secs() / 60;
        match turn.moves_made() {
            0 => Action::Play(Step {
                operation: 2,
                arguments: [1, 1, 1, 1, 0, 0],
            }),
            _ => Action::GiveUp(format!("{board} {} {minutes}", self.0)),
        }
    }
}

boardbench_plugin_api::export_solver!(Frozen);
