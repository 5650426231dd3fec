//! Copies one store into another, a few plays at a time, and lets the referee check each.

use anyhow::Result;

use super::{Arrival, Duplicate, Store};
use crate::model::fingerprint::Fingerprint;
use crate::model::record::{Played, Record};
use crate::text::wording;

/// Plays are saved once their moves and logs take this many bytes, or there are this many.
const BATCH_BYTES: usize = 4 << 20;
const BATCH_PLAYS: usize = 1000;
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
pub type Judge<'a> = &'a dyn Fn(&Played) -> Result<Option<String>>;

pub struct Merge<'a> {
    target: &'a Store,
    judge: Judge<'a>,
    prefer: Prefer,
    pub added: usize,
    /// Those of the added plays that took the place of another.
    pub replaced: usize,
    pub known: usize,
    pub refused: usize,
    /// The plans that the sources were shards of, once for each source.
    pub plans: Vec<Fingerprint>,
}

impl<'a> Merge<'a> {
    pub fn into(target: &'a Store, judge: Judge<'a>, prefer: Prefer) -> Self {
        Self {
            target,
            judge,
            prefer,
            added: 0,
            replaced: 0,
            known: 0,
            refused: 0,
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
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let records = source.records()?;
        let mut relisted = source.relisted(&records)?;
        for record in records {
            let arrival = self.target.arrival(&record)?;
            if !self.needs(arrival) {
                // The target may have the play under another set's name.
                self.known += 1;
                relisted.push(record);
            } else if let Some(played) = self.admit(source, record)? {
                bytes += played.size();
                batch.push(played);
            }
            if bytes >= BATCH_BYTES || batch.len() >= BATCH_PLAYS {
                self.save(&mut batch, &mut relisted)?;
                (batch, bytes) = (Vec::new(), 0);
            }
        }
        self.save(&mut batch, &mut relisted)?;
        if !self.plans.is_empty() {
            self.target.import_board_names(source)?;
        }
        self.target.list(&relisted)
    }

    /// Another merge may have brought the same plays while these were judged.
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

    fn needs(&self, arrival: Arrival) -> bool {
        arrival != Arrival::Known && (arrival, self.prefer) != (Arrival::Earlier, Prefer::Later)
    }

    /// The whole play, if the referee agrees with it.
    fn admit(&mut self, source: &Store, record: Record) -> Result<Option<Played>> {
        let played = source.played(&record)?;
        if let Some(cause) = (self.judge)(&played)? {
            self.refused += 1;
            if self.refused <= REFUSALS_NAMED {
                let (folder, solver) = (source.folder().display(), &record.entrant.label);
                log::warn!(
                    "{}",
                    wording::plain(&format!(
                        "{folder}: the game of {solver} on {} is left out: {cause}",
                        record.board.name
                    ))
                );
            }
            return Ok(None);
        }
        Ok(Some(played))
    }
}
