//! Shows the games of `run --no-save`, which lie in a temporary store.

use std::sync::Arc;

use anyhow::Result;

use super::options::PlayFlags;
use super::output::to_stdout;
use boardbench_model::record::Record;
use boardbench_model::text::wording::plain_lines;
use boardbench_report::terminal;
use boardbench_store::Store;

/// A lone game comes with its log, since no later command can show that.
pub fn show(mut records: Vec<Record>, temporary: &Store, flags: &PlayFlags) -> Result<()> {
    let out = &flags.out.out;
    if records.iter().any(|it| it.entrant.is_earlier) {
        number_as_in(&Store::open(out)?, &mut records)?;
    }
    let report = flags.bare_report(&records);
    to_stdout(|out| Ok(terminal::write(&report, out)?))?;
    if let [only] = &records[..] {
        let log = plain_lines(&temporary.transcript(only.id)?.log);
        if !log.is_empty() {
            to_stdout(|out| {
                Ok(writeln!(
                    out,
                    "Log:\n    | {}",
                    log.replace('\n', "\n    | ")
                )?)
            })?;
        }
    }
    log::info!("Nothing was saved.");
    Ok(())
}

/// The temporary store has counted the versions anew.
fn number_as_in(store: &Store, records: &mut [Record]) -> Result<()> {
    let stored = store.versions(None)?;
    for plays in records.iter_mut().filter(|it| it.entrant.is_earlier) {
        let mut entrant = (*plays.entrant).clone();
        let own = (&entrant.version.name, entrant.version.hash);
        if let Some(same) = stored
            .iter()
            .find(|it| (&it.version.name, it.version.hash) == own)
        {
            let [old, new] = [&entrant.version, &same.version].map(|it| format!("@{}", it.number));
            entrant.label = entrant.label.replacen(&old, &new, 1);
            entrant.version = same.version.clone();
        }
        plays.entrant = Arc::new(entrant);
    }
    // A ranking knows a solver's plays by their one entrant.
    let mut shared: Vec<Arc<_>> = Vec::new();
    for play in records {
        match shared.iter().find(|it| **it == play.entrant) {
            Some(known) => play.entrant = known.clone(),
            None => shared.push(play.entrant.clone()),
        }
    }
    Ok(())
}
