//! Copies one store into another, a few plays at a time, and lets the referee check each.

use std::collections::HashSet;

use anyhow::Result;

use super::{Arrival, Duplicate, PlayBatch, Store};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::{Played, Record};
use boardbench_model::text::wording;

/// Further refused plays are only counted.
const REFUSALS_NAMED: usize = 20;

/// Which play counts, where both stores have played one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefer {
    Later,
    /// For plays that are known to be newer, whatever their machine's clock says.
    Incoming,
}

/// Says how a play differs from what its game makes of it, if it does.
pub type Objection<'a> = &'a dyn Fn(&Played) -> Result<Option<String>>;

pub struct Merge<'a> {
    target: &'a Store,
    judge: Objection<'a>,
    prefer: Prefer,
    pub added: usize,
    /// How many of the added plays took the place of another.
    pub replaced: usize,
    pub known: usize,
    pub refused: usize,
    /// Where the present source had a play refused, so that its best there is not believed.
    refused_boards: HashSet<Fingerprint>,
    /// The plans that the sources were shards of, once for each source.
    pub plans: Vec<Fingerprint>,
}

impl<'a> Merge<'a> {
    pub fn into(target: &'a Store, judge: Objection<'a>, prefer: Prefer) -> Self {
        Self {
            target,
            judge,
            prefer,
            added: 0,
            replaced: 0,
            known: 0,
            refused: 0,
            refused_boards: HashSet::new(),
            plans: Vec::new(),
        }
    }

    pub fn add(&mut self, source: &Store) -> Result<()> {
        for (version, tag) in self.target.import_versions(source)? {
            log::warn!(
                "{}@{tag} is another version in {} than in {}, which keeps its own",
                version.name,
                source.folder().display(),
                self.target.folder().display()
            );
        }
        for plan in source.plans()? {
            self.plans.push(self.target.note_plan(&plan)?);
        }
        let mut batch = PlayBatch::default();
        let records = source.records()?;
        let mut relisted = source.relisted(&records)?;
        let mut replaced = source.replaced_by(records.iter().chain(&relisted))?;
        for record in records {
            let arrival = self.target.arrival(&record)?;
            if !self.needs(arrival) {
                // The target may have the play under another set's name.
                self.known += 1;
                if arrival == Arrival::Earlier && record.is_on_sealed_board() {
                    replaced.push(record.clone());
                }
                relisted.push(record);
            } else if let Some(played) = self.admit(source, record)? {
                batch.add(played);
            }
            if batch.is_full() {
                self.save(&mut batch.take(), &mut relisted)?;
            }
        }
        self.save(&mut batch.take(), &mut relisted)?;
        self.add_replaced(source, replaced)?;
        if !self.plans.is_empty() {
            self.target.import_board_names(source)?;
        }
        self.add_best_answers(source)?;
        self.target.import_roster(source)?;
        self.target.list(&relisted)
    }

    /// Saves the plays that are still needed. Another merge may have brought
    /// the same plays while these were judged.
    fn save(&mut self, batch: &mut [Played], relisted: &mut Vec<Record>) -> Result<()> {
        let target = self.target;
        target.save_if(batch, Duplicate::Supersede, |record| {
            let arrival = target.arrival(record)?;
            let is_needed = self.needs(arrival);
            if is_needed {
                self.added += 1;
                self.replaced += usize::from(arrival != Arrival::New);
            } else {
                self.known += 1;
                relisted.push(record.clone());
            }
            Ok(is_needed)
        })
    }

    /// Takes sealed plays that do not count, so that no merge hides that one was played again.
    fn add_replaced(&mut self, source: &Store, plays: Vec<Record>) -> Result<()> {
        let target = self.target;
        let is_new = |play: &Record| {
            Ok(target.arrival(play)? != Arrival::Known && !target.has_replaced(play)?)
        };
        for record in plays {
            if is_new(&record)?
                && let Some(mut played) = self.admit(source, record)?
            {
                target.save_if([&mut played], Duplicate::Precede, is_new)?;
            }
        }
        Ok(())
    }

    /// Takes the best answers whose plays did not come: those were pruned, or played again.
    fn add_best_answers(&mut self, source: &Store) -> Result<()> {
        for best in source.best_plays()? {
            let board = &best.board;
            let goal = board.game.goal;
            let ours = self.target.best(board.hash)?;
            if ours.is_some_and(|ours| goal.cost(ours.score) <= goal.cost(best.score))
                || self.refused_boards.contains(&board.hash)
            {
                continue;
            }
            let played = source.best_played(&best)?;
            match (self.judge)(&played)? {
                None => self.target.offer_best(&played)?,
                Some(cause) => self.refuse(source, "best answer", &played.record, &cause),
            }
        }
        self.refused_boards.clear();
        Ok(())
    }

    fn refuse(&mut self, source: &Store, what: &str, record: &Record, cause: &str) {
        self.refused += 1;
        self.refused_boards.insert(record.board.hash);
        if self.refused <= REFUSALS_NAMED {
            let folder = source.folder().display();
            let solver = &record.entrant.label;
            let board = &record.board.name;
            let warning =
                format!("{folder}: the {what} of {solver} on {board} is left out: {cause}");
            log::warn!("{}", wording::plain(&warning));
        }
    }

    fn needs(&self, arrival: Arrival) -> bool {
        arrival != Arrival::Known && (arrival, self.prefer) != (Arrival::Earlier, Prefer::Later)
    }

    /// The whole play, if the referee agrees with it.
    fn admit(&mut self, source: &Store, record: Record) -> Result<Option<Played>> {
        let played = source.played(&record)?;
        if let Some(cause) = (self.judge)(&played)? {
            self.refuse(source, "game", &record, &cause);
            return Ok(None);
        }
        Ok(Some(played))
    }
}
