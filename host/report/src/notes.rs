//! The sentences below a report, which concern all of its rankings.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Ranking, Report, standings, waiting};
use boardbench_model::board::canonical_name;
use boardbench_model::record::Record;
use boardbench_model::text::wording;

/// Further groups of boards with equal content are only counted.
const MOST_TWINS_NAMED: usize = 3;

/// Names the solvers that have some of all the plays but none of those that count.
pub fn unranked_note<'a>(
    all: impl Iterator<Item = &'a Record>,
    counted: impl Iterator<Item = &'a Record>,
) -> Option<String> {
    let name = |play: &'a Record| play.entrant.version.name.as_str();
    let mut names: BTreeSet<&str> = all.map(name).collect();
    for play in counted {
        names.remove(name(play));
    }
    let names: Vec<&str> = names.into_iter().collect();
    (!names.is_empty()).then(|| {
        let names = wording::excerpt(&names.join(", "), 200);
        format!("These solvers have no game that still counts, until they play again: {names}.")
    })
}

impl<'a> Report<'a> {
    /// What a reader should know about all the rankings.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes_on_the_store();
        let plays: Vec<&Record> = self.ranked_records().collect();
        notes.extend(self.notes_on_plays(&plays, &self.rankings));
        notes
    }

    /// Those of [`Self::notes`] that concern one ranking, counting its plays alone.
    pub(super) fn notes_on_ranking(&self, ranking: &Ranking<'a>) -> Vec<String> {
        let plays: Vec<&Record> = ranking.all_plays().collect();
        self.notes_on_plays(&plays, std::slice::from_ref(ranking))
    }

    /// Those of [`Self::notes`] that say what the report takes from the store, and what it leaves.
    pub(super) fn notes_on_the_store(&self) -> Vec<String> {
        let mut notes: Vec<String> = self.caveat.iter().cloned().collect();
        let former = self.records.len() - self.ranked_records().count();
        if former > 0 {
            notes.push(format!(
                "Left out: {} on boards that have since changed or left their set, or under an \
                 earlier version of the game or of what solvers can read. boardbench report --all ranks them too.",
                wording::count(former, "game")
            ));
            notes.extend(unranked_note(self.records.iter(), self.ranked_records()));
        }
        notes.extend(self.reuse_notes());
        notes
    }

    /// The notes on some rankings, whose plays are `plays`.
    fn notes_on_plays(&self, plays: &[&'a Record], rankings: &[Ranking<'a>]) -> Vec<String> {
        let mut notes = Self::twin_notes(plays);
        notes.extend(self.facts.replacements(plays.iter().copied()));
        let identical: BTreeSet<_> = rankings.iter().flat_map(standings::identical).collect();
        for names in identical {
            notes.push(format!(
                "These entries are identical: {}.",
                names.join(", ")
            ));
        }
        notes.extend(Self::setup_notes(plays));
        notes.extend(waiting::notes(plays.iter().copied()));
        notes
    }

    /// Each play that some ranking has, once.
    fn ranked_records(&self) -> impl Iterator<Item = &'a Record> + '_ {
        let records = self.records.iter();
        records.filter(|play| self.ranks_former || self.is_present(play))
    }

    fn reuse_notes(&self) -> Vec<String> {
        let reused: Vec<_> = self.records.iter().filter(|play| play.reused).collect();
        let mut notes = Vec::new();
        if !reused.is_empty() {
            notes.push(format!(
                "{} of {} reused from the store; --fresh plays them again.",
                reused.len(),
                wording::count(self.records.len(), "game")
            ));
        }
        let failures = reused
            .iter()
            .filter(|play| play.outcome.result.is_err())
            .count();
        if failures > 0 {
            notes.push(format!(
                "The reused games include {}.",
                wording::count(failures, "failure")
            ));
        }
        notes
    }

    /// Names the boards of one set that have the same content.
    fn twin_notes(plays: &[&Record]) -> Vec<String> {
        let mut names: HashMap<_, BTreeSet<&str>> = HashMap::new();
        for Record { board, .. } in plays {
            let twins = board.membership.twins.iter().map(String::as_str);
            let of_content = names.entry((&board.set, board.hash)).or_default();
            of_content.extend(twins.chain([canonical_name(&board.name)]));
        }
        let groups: BTreeSet<_> = names
            .into_values()
            .filter(|names| names.len() > 1)
            .collect();
        let describe = |names: &BTreeSet<&str>| {
            let names: Vec<&str> = names.iter().copied().collect();
            let names = wording::excerpt(&names.join(", "), 200);
            format!("These boards have the same content, and count once: {names}.")
        };
        let mut notes: Vec<String> = groups.iter().take(MOST_TWINS_NAMED).map(describe).collect();
        let rest = groups.len() - notes.len();
        notes.extend(
            (rest > 0).then(|| format!("So it is with {}.", wording::count(rest, "more group"))),
        );
        notes
    }

    fn setup_notes(plays: &[&Record]) -> Vec<String> {
        let mut setups = BTreeMap::new();
        for play in plays {
            *setups.entry(&*play.setup).or_default() += 1;
        }
        let mut notes = Vec::new();
        if setups.len() > 1 {
            notes
                .push("These results come from different setups, so times may not compare:".into());
            for (setup, plays) in setups {
                notes.push(format!("{} on {setup}", wording::count(plays, "game")));
            }
        }
        notes
    }
}
