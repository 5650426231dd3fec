//! Shows the games of `run --no-save`, which lie in a temporary store.

use std::sync::Arc;

use anyhow::Result;
use boardbench_model::entrant::Entrant;
use boardbench_model::record::Record;
use boardbench_model::text::wording::plain_lines;
use boardbench_store::Store;

use super::output::to_stdout;

/// Prints the log of a lone game, since no later command can show it.
pub fn show_log(records: &[Record], temporary: &Store) -> Result<()> {
    let [only] = records else {
        return Ok(());
    };
    let log = plain_lines(&temporary.transcript(only.id)?.log);
    if log.is_empty() {
        return Ok(());
    }
    let quoted = log.replace('\n', "\n    | ");
    to_stdout(|out| Ok(writeln!(out, "Log:\n    | {quoted}")?))
}

/// Gives earlier versions the numbers and tags that they have in the user's `store`. The temporary
/// store has counted them anew.
pub fn name_as_in(store: &Store, entrants: &mut [Arc<Entrant>]) -> Result<()> {
    for entrant in entrants.iter_mut().filter(|entrant| entrant.is_earlier) {
        let versions = store.versions(Some(&entrant.version.name))?.into_iter();
        let mut versions = versions.map(|stored| stored.version);
        if let Some(version) = versions.find(|version| version.hash == entrant.version.hash) {
            let entrant = Arc::make_mut(entrant);
            let [old, new] =
                [&entrant.version, &version].map(|version| format!("@{}", version.suffix()));
            entrant.label = entrant.label.replacen(&old, &new, 1);
            entrant.version = version;
        }
    }
    Ok(())
}
