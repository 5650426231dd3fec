//! One model of a set of records, and the forms in which it is shown.

mod best;
pub mod comparison;
pub mod csv;
mod details;
pub mod entry_page;
mod failures;
mod grouping;
pub mod html;
pub mod json;
pub mod markdown;
mod measure;
mod ranking;
pub mod replay;
mod rows;
pub mod standings;
pub mod table;
pub mod terminal;
mod waiting;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use grouping::Grouping;
pub use ranking::{Ranking, Standing};

use boardbench_model::conditions::Conditions;
use boardbench_model::facts::Facts;
use boardbench_model::game::{GameInfo, Goal};
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_model::setup::Setup;
use boardbench_model::text::wording;
use boardbench_store::DEFAULT_OUT;

pub struct Report<'a> {
    pub records: &'a [Record],
    /// One for each game, set and conditions: scores from different ones don't compare.
    pub rankings: Vec<Ranking<'a>>,
    /// Each setup, with its number of plays.
    pub setups: BTreeMap<&'a Setup, usize>,
    /// Empty until [`Self::with_facts`].
    pub facts: Facts,
    /// When the first play ended that a run did not reuse, if this is a run's report.
    run_began: Option<SystemTime>,
    /// The results folder that the records are in.
    pub out: &'a Path,
    /// The run's plugins folder, unless it is the usual one. The store does not keep it.
    plugins: Option<&'a Path>,
    /// The run's own, if it was given one. The store keeps it only where a build took longer.
    build_time_limit: Option<Duration>,
    /// What it leaves out of the store, if a reader would not expect that.
    caveat: Option<String>,
    /// The command that repeats its one play, if no solver played that.
    pub judged_by: Option<String>,
}

impl<'a> Report<'a> {
    pub fn new(records: &'a [Record], out: &'a Path) -> Self {
        Self::with_relisted(records, &[], out)
    }

    /// `relisted` are some of the same plays again, to be ranked in other sets too.
    pub fn with_relisted(records: &'a [Record], relisted: &'a [Record], out: &'a Path) -> Self {
        let keyed = records.iter().chain(relisted).map(|record| {
            let Record {
                board, conditions, ..
            } = record;
            ((&board.game, &board.set, conditions), record)
        });
        let mut setups = BTreeMap::new();
        for record in records {
            *setups.entry(&*record.setup).or_default() += 1;
        }
        let mut rankings: Vec<_> = group(keyed).into_iter().map(Ranking::new).collect();
        let games = BTreeSet::from_iter(rankings.iter().map(|it| it.game));
        for ranking in &mut rankings {
            let namesakes = games.iter().filter(|it| it.name == ranking.game.name);
            ranking.has_other_version = namesakes.count() > 1;
        }
        Self {
            records,
            rankings,
            setups,
            facts: Facts::default(),
            run_began: None,
            out,
            plugins: None,
            build_time_limit: None,
            caveat: None,
            judged_by: None,
        }
    }

    pub fn with_facts(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    /// Takes the plays that were not reused for one run's, which may have set records.
    pub fn of_a_run(self) -> Self {
        let played = self.records.iter().filter(|it| !it.reused);
        let run_began = played.map(|it| it.ended).min();
        Self { run_began, ..self }
    }

    /// Splits each ranking into at most `most`, by ranges of a feature or counter. The boards that
    /// lack it are ranked last, together.
    pub fn split_by(mut self, name: &str, most: usize) -> Self {
        for whole in std::mem::take(&mut self.rankings) {
            let plays = || {
                whole
                    .standings
                    .iter()
                    .flat_map(|it| it.plays.iter().copied())
            };
            let grouping = Grouping::new(name, most, plays(), &self.facts);
            for index in (0..grouping.spans.len()).map(Some).chain([None]) {
                let plays = Vec::from_iter(plays().filter(|it| grouping.span_of(it) == index));
                self.rankings.extend((!plays.is_empty()).then(|| Ranking {
                    has_other_version: whole.has_other_version,
                    span: index.map(|index| grouping.spans[index].clone()),
                    ..Ranking::new(plays)
                }));
            }
        }
        self
    }

    pub fn with_plugins(self, plugins: Option<&'a Path>) -> Self {
        Self { plugins, ..self }
    }

    pub fn with_build_time_limit(self, build_time_limit: Option<Duration>) -> Self {
        Self {
            build_time_limit,
            ..self
        }
    }

    /// What a reader should know about all the rankings.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.caveat.clone());
        let reused = self.records.iter().filter(|record| record.reused).count();
        if reused > 0 {
            let all = wording::count(self.records.len(), "game");
            notes.push(format!(
                "{reused} of {all} reused from the store; --fresh plays them again."
            ));
        }
        let failures = self
            .records
            .iter()
            .filter(|it| it.reused && it.outcome.result.is_err())
            .count();
        if failures > 0 {
            notes.push(format!(
                "The reused games include {}.",
                wording::count(failures, "failure")
            ));
        }
        notes.extend(waiting::notes(self.records));
        notes.extend(self.facts.replacements(self.records));
        let identical = BTreeSet::from_iter(self.rankings.iter().flat_map(standings::identical));
        for names in identical {
            notes.push(format!(
                "These entries are identical: {}.",
                names.join(", ")
            ));
        }
        if self.setups.len() > 1 {
            notes
                .push("These results come from different setups, so times may not compare:".into());
            for (setup, &plays) in &self.setups {
                notes.push(format!("{} on {setup}", wording::count(plays, "game")));
            }
        }
        notes
    }

    /// The command that repeats a play.
    pub fn repeat_command(
        &self,
        Record {
            entrant,
            board,
            conditions,
            outcome,
            ..
        }: &Record,
    ) -> String {
        if let Some(command) = &self.judged_by {
            return command.clone();
        }
        let (version, failure) = (&entrant.version, outcome.failure());
        // An entry is built unasked. Any other failed build has left no version to play.
        let needs_build = !version.is_entry() && failure.is_some_and(Failure::is_of_build);
        let solver = match entrant.is_earlier && !needs_build {
            true => format!("{}@{}", version.name, version.number),
            false => version.selector.clone(),
        };
        let mut words = vec!["boardbench".into(), "run".into(), solver];
        words.extend(["--boards".into(), board.name.clone()]);
        if board.game.version.is_some() {
            words.extend(["--game".into(), board.game.name.clone()]);
        }
        for pair in &entrant.params {
            words.extend(["--param".into(), params::write([pair])]);
        }
        words.extend(flags(conditions));
        words.extend(folder_flags(self.plugins, self.out));
        words.extend(needs_build.then(|| "--build".into()));
        let limit = failure
            .and_then(Failure::build_time_limit)
            .or(self.build_time_limit);
        if let Some(limit) = limit.filter(|_| version.is_entry()) {
            words.extend(["--build-time-limit".into(), wording::exact_time(limit)]);
        }
        words.push("--no-save".into());
        wording::command_line(words)
    }
}

/// A note on the plays that a game's own judge left without a ruling, if there are any.
pub fn judge_errors<'a>(plays: impl Iterator<Item = &'a Record>) -> Option<String> {
    let errors = plays.filter(|it| it.outcome.verdict() == Verdict::JudgeError);
    let errors = Some(errors.count()).filter(|&count| count > 0)?;
    Some(format!(
        "judge-error: the judge gave no ruling in {}, which may be its fault and not the solver's. \
         They count as unsolved, and the next run plays them again.",
        wording::count(errors, "game")
    ))
}

/// "protein-32: 20 boards, lower is better", then any unusual conditions.
fn title(set: &str, game: &GameInfo, boards: usize, conditions: Option<&Conditions>) -> String {
    let name = match set.starts_with(&game.name) {
        true => set.to_owned(),
        false => format!("{set} ({})", game.name),
    };
    let goal = match game.goal {
        Goal::Lower => "lower",
        Goal::Higher => "higher",
    };
    let boards = wording::count(boards, "board");
    let flags = conditions.map(if_unusual).unwrap_or_default();
    format!("{name}: {boards}, {goal} is better{flags}")
}

/// The flags that give these conditions.
pub fn flags(conditions: &Conditions) -> Vec<String> {
    let usual = Conditions::default();
    spell_flags(
        Some(conditions.seed).filter(|&it| it != usual.seed),
        Some(conditions.time_limit).filter(|&it| it != usual.time_limit),
        Some(conditions.memory_limit).filter(|&it| it != usual.memory_limit),
        conditions.sandbox.as_deref(),
    )
}

/// The flags for the parts of some conditions that are given.
pub fn spell_flags(
    seed: Option<u64>,
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    sandbox: Option<&[PathBuf]>,
) -> Vec<String> {
    let mut words = Vec::new();
    let mut add = |flag: &str, value: Option<String>| {
        words.extend(value.into_iter().flat_map(|it| [flag.to_owned(), it]));
    };
    add("--seed", seed.map(|seed| seed.to_string()));
    add("--time-limit", time_limit.map(wording::exact_time));
    add("--memory-limit", memory_limit.map(wording::exact_memory));
    for path in sandbox.unwrap_or_default() {
        add("--allow-read", Some(path.display().to_string()));
    }
    words.extend(sandbox.is_none().then(|| "--no-sandbox".into()));
    words
}

/// Nothing for the usual folders.
pub fn folder_flags<'a>(plugins: Option<&'a Path>, out: &'a Path) -> impl Iterator<Item = String> {
    let out = Some(out).filter(|&it| it != DEFAULT_OUT);
    let given = [("--plugins", plugins), ("--out", out)].into_iter();
    given
        .filter_map(|(flag, path)| Some([flag.to_owned(), path?.display().to_string()]))
        .flatten()
}

/// " (--seed 5)", or nothing for the usual conditions.
pub fn if_unusual(conditions: &Conditions) -> String {
    match wording::command_line(flags(conditions)) {
        flags if flags.is_empty() => flags,
        flags => format!(" ({flags})"),
    }
}

/// Groups values by key, in the order in which the keys first appear.
fn group<K: Hash + Eq, V>(keyed: impl Iterator<Item = (K, V)>) -> Vec<Vec<V>> {
    let (mut groups, mut places): (Vec<Vec<V>>, _) = (Vec::new(), HashMap::new());
    for (key, value) in keyed {
        let place = *places.entry(key).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(value);
    }
    groups
}
