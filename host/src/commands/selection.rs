//! The flags that pick some of the stored games, and split them into groups.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};

use boardbench_model::entrant::Entrant;
use boardbench_model::facts::Facts;
use boardbench_model::filter::{self, Filter};
use boardbench_model::record::Record;
use boardbench_model::text::wording;
use boardbench_session::require_names;
use boardbench_store::Store;

#[derive(clap::Args, Clone)]
pub struct Where {
    /// Only the boards where a feature or counter passes a test, such as 'cells>=400' or
    /// 'iters=0..1000'; may be repeated
    #[arg(long = "where", value_name = "TEST")]
    pub filters: Vec<Filter>,
}

impl Where {
    /// Keeps, in each list, the plays on the boards that pass.
    pub fn keep(&self, lists: &mut [&mut Vec<Record>], facts: &Facts) -> Result<()> {
        if self.filters.is_empty() {
            return Ok(());
        }
        require_names(self.filters.iter().map(|it| &it.name), &facts.names())?;
        let boards = filter::boards(&self.filters, lists.iter().flat_map(|it| it.iter()), facts);
        ensure!(
            !boards.is_empty(),
            "no board has {}",
            filter::describe(&self.filters)
        );
        for plays in lists {
            plays.retain(|play| boards.contains(&play.board.hash));
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct GroupCount {
    /// Into how many ranges, at most, a feature or counter is cut
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    pub groups: u8,
}

/// Keeps, in each list, what belongs to one of the `wanted` sets. With none, all is kept.
pub fn keep_sets<T>(
    wanted: &[String],
    lists: &mut [&mut Vec<T>],
    set_of: impl Fn(&T) -> &String,
) -> Result<()> {
    for name in wanted {
        let sets = BTreeSet::from_iter(lists.iter().flat_map(|it| it.iter()).map(&set_of));
        ensure!(
            sets.contains(name),
            "no set '{name}' is stored: {}",
            wording::suggest(name, sets)
        );
    }
    for list in lists.iter_mut().filter(|_| !wanted.is_empty()) {
        list.retain(|it| wanted.contains(set_of(it)));
    }
    Ok(())
}

/// Keeps the plays of the `wanted` solvers, each a name, a ranking's label or `NAME@VERSION`.
pub fn keep_solvers(wanted: &[String], plays: &mut Vec<Record>, store: &Store) -> Result<()> {
    let mut labels = HashSet::new();
    for argument in wanted {
        let entrants = || plays.iter().map(|play| &*play.entrant);
        let labels_where = |test: &dyn Fn(&Entrant) -> bool| {
            let found = entrants().filter(|it| test(it)).map(|it| &it.label);
            Vec::from_iter(BTreeSet::from_iter(found).into_iter().cloned())
        };
        let name = store.solver_name(argument)?;
        let mut found = labels_where(&|it| it.version.name == name || it.label == *argument);
        if let Some((name, version)) = argument.rsplit_once('@').filter(|_| found.is_empty()) {
            let name = &*store.solver_name(name)?;
            let hash = store.find_version(name, version, None)?.version.hash;
            found = labels_where(&|it| it.version.name == name && it.version.hash == hash);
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
