//! The flags that pick some of the stored games, and split them into groups.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};

use boardbench_model::board::BoardId;
use boardbench_model::entrant::Entrant;
use boardbench_model::facts::Facts;
use boardbench_model::filter::{self, Filter};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_session::require_names;
use boardbench_store::{ListedPlays, Store};

#[derive(clap::Args, Clone)]
pub struct Where {
    /// Only the boards where a feature or counter passes a test, such as 'cells>=400' or
    /// 'iters=0..1000'; may be repeated
    #[arg(long = "where", value_name = "TEST")]
    pub filters: Vec<Filter>,
}

impl Where {
    /// The boards on which some of these plays pass every test, or `None` if there are no tests.
    pub fn boards<'a>(
        &self,
        plays: impl Iterator<Item = &'a Record>,
        facts: &Facts,
    ) -> Result<Option<HashSet<Fingerprint>>> {
        if self.filters.is_empty() {
            return Ok(None);
        }
        require_names(
            self.filters.iter().map(|filter| &filter.name),
            &facts.names(),
        )?;
        let boards = filter::boards(&self.filters, plays, facts);
        ensure!(
            !boards.is_empty(),
            "no board has {}",
            filter::describe(&self.filters)
        );
        Ok(Some(boards))
    }
}

#[derive(clap::Args)]
pub struct GroupCount {
    /// Into how many ranges, at most, a feature or counter is cut
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    pub groups: u8,
}

/// Refuses a set that has none of the `stored` boards.
pub fn require_sets<'a>(
    wanted: &[String],
    stored: impl Iterator<Item = &'a BoardId>,
) -> Result<()> {
    let sets: BTreeSet<&String> = stored.map(|board| &board.set).collect();
    for name in wanted {
        ensure!(
            sets.contains(name),
            "no set '{name}' is stored: {}",
            wording::suggest(name, &sets)
        );
    }
    Ok(())
}

/// Keeps the plays of the `wanted` solvers, each a name, a ranking's label or `NAME@VERSION`.
pub fn keep_solvers(wanted: &[String], plays: &mut ListedPlays, store: &Store) -> Result<()> {
    let mut labels = HashSet::new();
    for argument in wanted {
        let entrants = || plays.iter().map(|play| &*play.entrant);
        let labels_where = |test: &dyn Fn(&Entrant) -> bool| {
            let found = entrants().filter(|entrant| test(entrant));
            let labels: BTreeSet<&String> = found.map(|entrant| &entrant.label).collect();
            labels.into_iter().cloned().collect::<Vec<_>>()
        };
        let name = store.solver_name(argument)?;
        let mut found =
            labels_where(&|entrant| entrant.version.name == name || entrant.label == *argument);
        if let Some((name, version)) = argument.rsplit_once('@').filter(|_| found.is_empty()) {
            let name = &*store.solver_name(name)?;
            let hash = store.find_version(name, version, None)?.version.hash;
            found = labels_where(&|entrant| {
                entrant.version.name == name && entrant.version.hash == hash
            });
        }
        ensure!(
            !found.is_empty(),
            "no game of {argument} is stored: {}",
            wording::suggest(argument, labels_where(&|_| true))
        );
        labels.extend(found);
    }
    plays.retain(|play| wanted.is_empty() || labels.contains(&play.entrant.label));
    Ok(())
}
