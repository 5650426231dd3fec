//! What a printed command may leave out, in the folder of a `./game.toml`.

use std::path::Path;

use boardbench_games::Registry;
use boardbench_model::board::BoardId;
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::game::GameKind;

const MANIFEST: &str = "solver.toml";

#[derive(Clone, Default)]
pub struct Shorthand {
    /// The name of the game of `./game.toml`.
    game: Option<String>,
    /// What that game is played under if no flag says otherwise.
    conditions: Conditions,
    /// Whether `run` plays just the report's solver if none is named.
    implies_solver: bool,
}

impl Shorthand {
    pub fn new(games: &Registry, implies_solver: bool) -> Self {
        let Some(game) = games.here() else {
            return Self::default();
        };
        let usual = Conditions::default();
        Self {
            game: Some(game.settings.name.clone()),
            conditions: Conditions {
                time_limit: game.settings.time_limit.unwrap_or(usual.time_limit),
                memory_limit: game.settings.memory_limit.unwrap_or(usual.memory_limit),
                ..usual
            },
            implies_solver,
        }
    }

    /// Whether a board is of the game that needs no `--game`.
    pub(super) fn implies_game(&self, board: &BoardId) -> bool {
        self.game.as_ref() == Some(&board.game.name)
    }

    /// A board's seed, if that alone names it.
    pub(super) fn bare_seed<'a>(&self, board: &'a BoardId) -> Option<&'a str> {
        let (game, seed) = board.name.rsplit_once(':')?;
        let is_bare = self.game.as_deref() == Some(game) && !Path::new(seed).exists();
        is_bare.then_some(seed)
    }

    /// "seed 8" where the solver goes unnamed too, or else the board's whole name.
    pub(super) fn board_in_words(&self, board: &BoardId) -> String {
        match self.bare_seed(board).filter(|_| self.implies_solver) {
            Some(seed) => format!("seed {seed}"),
            None => board.name.clone(),
        }
    }

    /// The argument that names a board, and then `--game` if that is needed.
    pub(super) fn board_words(&self, board: &BoardId) -> Vec<String> {
        let mut words = vec![self.bare_seed(board).unwrap_or(&board.name).to_owned()];
        if board.game.kind() == GameKind::Programs && !self.implies_game(board) {
            words.extend(["--game".to_owned(), board.game.name.clone()]);
        }
        words
    }

    /// The argument that selects the solver on disk, unless none is needed.
    pub(super) fn present_solver<'a>(&self, entrant: &'a Entrant) -> Option<&'a str> {
        let version = &entrant.version;
        let own_folder = format!("plugins/{}/{MANIFEST}", version.name);
        match &self.game {
            Some(_) if self.implies_solver => None,
            Some(_) if [MANIFEST, &own_folder].contains(&&*version.selector) => Some(&version.name),
            _ => Some(&version.selector),
        }
    }

    /// The flags that give a board these conditions. A sealed set may have limits of its own.
    pub(super) fn flags(&self, board: &BoardId, conditions: &Conditions) -> Vec<String> {
        if self.implies_game(board) && !board.is_sealed() {
            super::flags_beyond(&self.conditions, conditions)
        } else {
            super::flags(conditions)
        }
    }
}
