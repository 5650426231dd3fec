//! Chooses the boards of a ranking, and so the solvers that get a place in it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use boardbench_model::board::Role;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;

/// Some boards, by their hashes.
pub type Boards = HashSet<Fingerprint>;

/// The boards on which to rank solvers, given each one's plays. A solver that has played all of
/// the returned boards is ranked, and no other.
///
/// If any solver has played all the set's own boards, those that have are ranked. If none has, the
/// boards that most solvers played are the standard, and a solver needs half of them. Either way,
/// the ranking covers the boards that all of those solvers played. A build that has solved nothing
/// has no say.
pub fn choose(solvers: &[&[&Record]]) -> Boards {
    let boards_of = |plays: &&[&Record]| plays.iter().map(|play| play.board.hash).collect();
    let has_solved = |plays: &&&[&Record]| plays.iter().any(|play| play.outcome.result.is_ok());
    let mut played: Vec<Boards> = solvers.iter().filter(has_solved).map(boards_of).collect();
    if played.is_empty() {
        played.extend(solvers.iter().map(boards_of));
    }
    let with_role = |role| -> Boards {
        let boards = solvers.iter().copied().flatten().map(|play| &play.board);
        boards
            .filter(|board| board.membership.role == role)
            .map(|board| board.hash)
            .collect()
    };
    let own = with_role(Role::Own);
    if let Some(shared) = shared_by_those_with(&played, &own, own.len()) {
        return &shared - &with_role(Role::Lapsed);
    }
    let common = played_by_most(&played);
    let shared = [
        shared_by_those_with(&played, &common, common.len().div_ceil(2)),
        shared_by_those_with(&played, &common, common.len()),
    ];
    let longest_run = || {
        played
            .iter()
            .min_by_key(|boards| Reverse(boards.len()))
            .cloned()
    };
    let found = shared.into_iter().flatten().next();
    found.or_else(longest_run).unwrap_or_default()
}

/// The boards that more than half of the solvers played.
fn played_by_most(played: &[Boards]) -> Boards {
    let mut players: HashMap<Fingerprint, usize> = HashMap::new();
    for &board in played.iter().flatten() {
        *players.entry(board).or_default() += 1;
    }
    players.retain(|_, count| 2 * *count > played.len());
    players.into_keys().collect()
}

/// The boards shared by all the solvers that played at least `fewest` of `wanted`. `None` if there
/// are no such boards, or none is wanted.
fn shared_by_those_with(played: &[Boards], wanted: &Boards, fewest: usize) -> Option<Boards> {
    let qualifies = |boards: &&Boards| fewest > 0 && boards.intersection(wanted).count() >= fewest;
    let mut qualified = played.iter().filter(qualifies);
    let mut shared = qualified.next()?.clone();
    for boards in qualified {
        shared.retain(|board| boards.contains(board));
    }
    (!shared.is_empty()).then_some(shared)
}
