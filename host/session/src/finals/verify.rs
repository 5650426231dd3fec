//! Checks results that somebody else has published, trusting none of their scores or hashes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{BoardHashes, fingerprint};
use boardbench_games::Registry;
use boardbench_model::conditions::Conditions;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_store::Store;

#[derive(Default)]
pub struct Audit {
    pub plays: usize,
    pub sets: BTreeMap<String, PlayedSet>,
    pub mismatches: Vec<String>,
    /// On the sealed games that were played more than once.
    pub replacements: Vec<String>,
}

/// What a store holds under one set's name.
#[derive(Default)]
pub struct PlayedSet {
    /// Each board's game and name.
    pub boards: BTreeMap<Fingerprint, (String, String)>,
    conditions: BTreeSet<Conditions>,
    /// By label, and by hash so that no two builds can pass for one.
    pub entrants: BTreeMap<(String, Fingerprint), Attendance>,
}

#[derive(Default)]
pub struct Attendance {
    games: BTreeSet<String>,
    boards: BoardHashes,
    has_loaded: bool,
}

impl Audit {
    /// Judges every play that counts again.
    pub fn of(store: &Store, games: &Registry) -> Result<Self> {
        let (mut audit, mut records) = (Self::default(), store.records()?);
        for record in &records {
            // A board or a play that cannot even be read is one that has been changed.
            let found =
                disagreement(store, record, games).unwrap_or_else(|it| Some(format!("{it:#}")));
            let (solver, board) = (&record.entrant.label, &record.board.name);
            (audit.mismatches).extend(found.map(|cause| format!("{solver} on {board}: {cause}")));
        }
        audit.plays = records.len();
        records.retain(|it| !it.is_resubmitted());
        audit.replacements = store.facts(&records)?.replacements(&records);
        // A set is what `report` ranks under its name.
        for listed in store.relisted(&records)?.iter().chain(&records) {
            let set = audit.sets.entry(listed.board.set.clone());
            set.or_default().add(listed);
        }
        Ok(audit)
    }

    /// Requires a set with just the promised boards, which every solver played on equal terms.
    pub fn hold_to(&mut self, promised: Fingerprint) {
        let mut sets = self.sets.iter().filter(|it| it.1.fingerprint() == promised);
        let Some((first_name, first)) = sets.next() else {
            return self.mismatches.push(format!(
                "no set has the fingerprint {promised}: boards are missing, added or swapped"
            ));
        };
        for (name, set) in [(first_name, first)].into_iter().chain(sets) {
            let mut causes = set.unfairness();
            if !set.entrants.keys().eq(first.entrants.keys()) || set.conditions != first.conditions
            {
                causes.push(format!(
                    "it has the boards of {first_name}, but other solvers or limits"
                ));
            }
            (self.mismatches).extend(causes.iter().map(|cause| format!("{name}: {cause}")));
        }
    }
}

impl PlayedSet {
    pub fn add(&mut self, record: &Record) {
        let Record { board, entrant, .. } = record;
        let game = &board.game.name;
        self.boards
            .insert(board.hash, (game.clone(), board.name.clone()));
        self.conditions.insert((*record.conditions).clone());
        let key = (entrant.label.clone(), entrant.version.hash);
        let attendance = self.entrants.entry(key).or_default();
        attendance.games.insert(game.clone());
        attendance.boards.insert(board.hash);
        attendance.has_loaded |= record.outcome.verdict() != Verdict::LoadError;
    }

    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint(&self.boards.keys().copied().collect())
    }

    /// Dropping a solver's one failure would undo its elimination, so every play must be there.
    pub fn unfairness(&self) -> Vec<String> {
        let mut causes = Vec::new();
        if self.conditions.len() > 1 {
            causes.push("its games were not all played with the same seed and limits".to_owned());
        }
        // A solver that cannot be loaded fails once, on its first board.
        for ((label, _), played) in self.entrants.iter().filter(|(_, it)| it.has_loaded) {
            let mut missing = (self.boards.iter()).filter(|(hash, (game, _))| {
                played.games.contains(game) && !played.boards.contains(hash)
            });
            if let Some((_, (_, first))) = missing.next() {
                let others = match missing.count() {
                    0 => String::new(),
                    count => format!(" and {}", wording::count(count, "other board")),
                };
                causes.push(format!("{label} has no game on {first}{others}"));
            }
        }
        causes
    }
}

fn disagreement(store: &Store, record: &Record, games: &Registry) -> Result<Option<String>> {
    let Record {
        outcome,
        conditions,
        ..
    } = record;
    let is_past_limits =
        outcome.time > conditions.time_limit || outcome.peak_memory > conditions.memory_limit;
    if outcome.result.is_ok() && is_past_limits {
        return Ok(Some(
            "it claims ok, but passed its time or memory limit".to_owned(),
        ));
    }
    games.disagreement(&store.played(record)?)
}
