//! Checks results that somebody else has published, trusting none of their scores or hashes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use super::fingerprint;
use boardbench_games::Registry;
use boardbench_model::board::Role;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_store::{Scope, Store};

/// What checking a store has found.
#[derive(Default)]
pub struct Audit {
    /// How many plays were judged again.
    pub plays: usize,
    /// How many were not, since their game has had a later version. No ranking has them.
    pub under_earlier_versions: usize,
    pub sets: BTreeMap<String, PlayedSet>,
    pub mismatches: Vec<String>,
    /// Sentences on the sealed games that were played more than once.
    pub replacements: Vec<String>,
}

/// What a store holds under one set's name.
#[derive(Default)]
pub struct PlayedSet {
    /// Each board's game and name.
    pub boards: BTreeMap<Fingerprint, (String, String)>,
    /// The conditions of the first runs.
    conditions: BTreeSet<Arc<Conditions>>,
    /// How often each solver must have played each board.
    pub runs: usize,
    /// The solvers, by label and by hash so that no two builds can pass for one.
    pub entrants: BTreeMap<(String, Fingerprint), Attendance>,
}

/// What one solver has played of a set.
#[derive(Default)]
pub struct Attendance {
    games: BTreeSet<String>,
    /// The board and the index of the run of each play.
    plays: BTreeSet<(Fingerprint, usize)>,
    has_loaded: bool,
}

impl Audit {
    /// Judges again every play that counts under its game's present version.
    pub fn of(store: &Store, games: &Registry) -> Result<Self> {
        let mut audit = Self::default();
        let mut plays = store.listed_plays(&Scope::All)?;
        let present_versions = store.present_versions()?;
        for record in &plays.records {
            let game = &record.board.game;
            if present_versions.get(&game.name) != Some(&game.version) {
                audit.under_earlier_versions += 1;
                continue;
            }
            audit.plays += 1;
            // A board or a play that cannot even be read is one that has been changed.
            let found = disagreement(store, record, games);
            if let Some(cause) = found.unwrap_or_else(|error| Some(format!("{error:#}"))) {
                let play = format!("{} on {}", record.entrant.label, record.board.name);
                audit.mismatches.push(format!("{play}: {cause}"));
            }
        }
        // A set is what `report` ranks under its name.
        let counts = |role| matches!(role, Role::Own | Role::Further);
        plays.retain(|play| counts(play.board.membership.role) && !play.is_resubmitted());
        audit.replacements = store.facts(&plays.records)?.replacements(&plays.records);
        for listed in plays.relisted.iter().chain(&plays.records) {
            let set = audit.sets.entry(listed.board.set.clone());
            set.or_default().add(listed);
        }
        Ok(audit)
    }

    /// Requires a set with just the promised boards, which every solver played on equal terms.
    pub fn hold_to(&mut self, promised: Fingerprint) {
        let mut sets = self
            .sets
            .iter()
            .filter(|(_, set)| set.fingerprint() == promised);
        let Some((first_name, first)) = sets.next() else {
            return self.mismatches.push(format!(
                "no set has the fingerprint {promised}: boards are missing, added or swapped"
            ));
        };
        for (name, set) in [(first_name, first)].into_iter().chain(sets) {
            let mut causes = set.unfairness();
            if !set.entrants.keys().eq(first.entrants.keys())
                || set.conditions != first.conditions
                || set.runs != first.runs
            {
                causes.push(format!(
                    "it has the boards of {first_name}, but other solvers or limits"
                ));
            }
            self.mismatches
                .extend(causes.iter().map(|cause| format!("{name}: {cause}")));
        }
    }
}

impl PlayedSet {
    pub fn add(&mut self, record: &Record) {
        let Record { board, entrant, .. } = record;
        let game = &board.game.name;
        self.boards
            .insert(board.hash, (game.clone(), board.name.clone()));
        self.conditions.insert(record.ranked_conditions());
        let asked = board.membership.runs.map_or(1, |runs| runs.count);
        self.runs = self.runs.max(asked);
        let key = (entrant.label.clone(), entrant.version.hash);
        let attendance = self.entrants.entry(key).or_default();
        attendance.games.insert(game.clone());
        attendance.plays.insert((board.hash, record.run_index()));
        attendance.has_loaded |= record.outcome.verdict() != Verdict::LoadError;
    }

    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint(&self.boards.keys().copied().collect())
    }

    /// The ways in which the set was not played on equal terms. Dropping a solver's one failure
    /// would undo its elimination, so every play must be there.
    pub fn unfairness(&self) -> Vec<String> {
        let mut causes = Vec::new();
        if self.conditions.len() > 1 {
            causes.push("its games were not all played with the same seed and limits".to_owned());
        }
        // A solver that cannot be loaded fails once, on its first board.
        for ((label, _), played) in self.entrants.iter().filter(|(_, played)| played.has_loaded) {
            let mut missing = self.boards.iter().filter(|(hash, (game, _))| {
                let has_run = |run| played.plays.contains(&(**hash, run));
                played.games.contains(game) && !(0..self.runs).all(has_run)
            });
            if let Some((_, (_, first))) = missing.next() {
                let others = match missing.count() {
                    0 => String::new(),
                    count => format!(" and {}", wording::count(count, "other board")),
                };
                causes.push(match self.runs {
                    1 => format!("{label} has no game on {first}{others}"),
                    runs => format!("{label} lacks some of the {runs} runs on {first}{others}"),
                });
            }
        }
        causes
    }
}

/// How a stored play differs from what its limits and its judge allow, if it does.
fn disagreement(store: &Store, record: &Record, games: &Registry) -> Result<Option<String>> {
    let Record {
        outcome,
        conditions,
        ..
    } = record;
    let game = games.copy_of(&record.board.game).ok();
    let grace = game.and_then(|game| game.programs()?.settings.grace);
    let longest = conditions.time_limit + grace.unwrap_or_default();
    let is_past_limits = outcome.time > longest || outcome.peak_memory > conditions.memory_limit;
    if outcome.result.is_ok() && is_past_limits {
        return Ok(Some(
            "it claims ok, but passed its time or memory limit".to_owned(),
        ));
    }
    games.disagreement(&store.played(record)?)
}
