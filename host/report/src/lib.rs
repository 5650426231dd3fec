//! One model of a set of records, and the forms in which it is shown.

mod best;
pub mod by_board;
mod change;
pub mod comparison;
pub mod csv;
mod details;
pub mod entry_page;
mod failures;
mod grouping;
pub mod html;
pub mod json;
pub mod live;
pub mod markdown;
mod measure;
mod notes;
mod ranking;
pub mod replay;
mod rows;
mod runs;
mod shared_boards;
mod shorthand;
mod standing;
pub mod standings;
pub mod summary;
pub mod table;
pub mod terminal;
pub mod versions;
mod waiting;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use grouping::Grouping;
pub use notes::unranked_note;
pub use ranking::Ranking;
pub use runs::BoardRuns;
use shorthand::Shorthand;
pub use standing::{Gap, Standing};

use boardbench_games::Registry;
use boardbench_model::conditions::Conditions;
use boardbench_model::facts::Facts;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::{GameInfo, Goal};
use boardbench_model::outcome::{Failure, Verdict};
use boardbench_model::params;
use boardbench_model::record::{Record, RecordId};
use boardbench_model::text::wording;
use boardbench_store::{DEFAULT_OUT, ListedPlays};

pub struct Report<'a> {
    /// Each play once, even one that no ranking has.
    pub records: &'a [Record],
    /// The listings of a play in further sets, by its id.
    relisted: HashMap<RecordId, Vec<&'a Record>>,
    /// Whether the plays on former boards are ranked too.
    ranks_former: bool,
    /// One for each game, set and conditions: scores from different ones don't compare.
    pub rankings: Vec<Ranking<'a>>,
    /// Empty until [`Self::with_facts`].
    pub facts: Facts,
    /// The boards on which some score is no share of the best known. Found when first needed.
    boards_without_ratios: OnceLock<HashSet<Fingerprint>>,
    /// When the first play ended that a run did not reuse, if this is a run's report.
    run_began: Option<SystemTime>,
    /// The results folder that the records are in.
    pub out: &'a Path,
    /// The run's plugins folder, unless it is the usual one. The store does not keep it.
    plugins: Option<&'a Path>,
    /// The run's limit for builds, if it was given one. The store keeps it only where a build took longer.
    build_time_limit: Option<Duration>,
    shorthand: Shorthand,
    /// What the report leaves out of the store, if a reader would not expect that.
    caveat: Option<String>,
    /// The command that repeats the report's one play, if no solver played that.
    pub judged_by: Option<String>,
}

impl<'a> Report<'a> {
    /// Ranks all these plays.
    pub fn new(records: &'a [Record], out: &'a Path) -> Self {
        Self::ranking(records, &[], true, out)
    }

    /// Ranks stored plays on their sets' present boards, or with `ranks_former` on all boards.
    pub fn of_store(plays: &'a ListedPlays, ranks_former: bool, out: &'a Path) -> Self {
        Self::ranking(&plays.records, &plays.relisted, ranks_former, out)
    }

    fn ranking(
        records: &'a [Record],
        relisted: &'a [Record],
        ranks_former: bool,
        out: &'a Path,
    ) -> Self {
        let ranked = records
            .iter()
            .chain(relisted)
            .filter(|play| ranks_former || play.is_present());
        let keyed = ranked.map(|play| {
            (
                (&play.board.game, &play.board.set, play.ranked_conditions()),
                play,
            )
        });
        let mut rankings: Vec<_> = group(keyed).into_iter().map(Ranking::new).collect();
        let games: BTreeSet<_> = rankings.iter().map(|ranking| ranking.game).collect();
        for ranking in &mut rankings {
            let namesakes = games.iter().filter(|game| game.name == ranking.game.name);
            ranking.has_other_version = namesakes.count() > 1;
        }
        mark_other_outsides(&mut rankings);
        let mut listings: HashMap<_, Vec<_>> = HashMap::new();
        for play in relisted {
            listings.entry(play.id).or_default().push(play);
        }
        Self {
            records,
            relisted: listings,
            ranks_former,
            rankings,
            facts: Facts::default(),
            boards_without_ratios: OnceLock::new(),
            run_began: None,
            out,
            plugins: None,
            build_time_limit: None,
            shorthand: Shorthand::default(),
            caveat: None,
            judged_by: None,
        }
    }

    pub fn with_facts(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    /// Takes the plays that were not reused for one run's, which may have set records.
    pub fn of_a_run(self) -> Self {
        let played = self.records.iter().filter(|play| !play.reused);
        let run_began = played.map(|play| play.ended).min();
        Self { run_began, ..self }
    }

    /// Splits each ranking into at most `most`, by ranges of a feature or counter. The boards that
    /// lack it are ranked last, together.
    pub fn split_by(mut self, name: &str, most: usize) -> Self {
        for whole in std::mem::take(&mut self.rankings) {
            let grouping = Grouping::new(name, most, whole.all_plays(), &self.facts);
            for index in (0..grouping.spans.len()).map(Some).chain([None]) {
                let in_span = whole
                    .all_plays()
                    .filter(|play| grouping.span_of(play) == index);
                let plays: Vec<_> = in_span.collect();
                self.rankings.extend((!plays.is_empty()).then(|| Ranking {
                    has_other_version: whole.has_other_version,
                    has_other_outside: whole.has_other_outside,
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

    /// Lets printed commands leave out what `./game.toml` implies. `implies_solver` says that `run`
    /// plays just the report's solver if none is named.
    pub fn with_shorthand(self, games: &Registry, implies_solver: bool) -> Self {
        let shorthand = Shorthand::new(games, implies_solver);
        Self { shorthand, ..self }
    }

    pub fn with_build_time_limit(self, build_time_limit: Option<Duration>) -> Self {
        Self {
            build_time_limit,
            ..self
        }
    }

    /// A play as each of its sets lists it.
    fn listings<'b>(&'b self, play: &'b Record) -> impl Iterator<Item = &'b Record> {
        let others = self.relisted.get(&play.id).into_iter().flatten();
        std::iter::once(play).chain(others.copied())
    }

    /// Whether a play's board is still in any of its sets, under the game's latest version.
    fn is_present(&self, play: &Record) -> bool {
        self.listings(play).any(Record::is_present)
    }

    /// The sets that a play counts in, or if it counts in none, those that it did.
    fn sets<'b>(&'b self, play: &'b Record) -> Vec<&'b str> {
        let is_present = self.is_present(play);
        let listings = self
            .listings(play)
            .filter(|listed| listed.is_present() == is_present);
        listings.map(|listed| listed.board.set.as_str()).collect()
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
        let version = &entrant.version;
        let failure = outcome.failure();
        // An entry is built unasked. Any other failed build has left no version to play.
        let needs_build = !version.is_entry() && failure.is_some_and(Failure::is_of_build);
        let mut words = vec!["boardbench".into(), "run".into()];
        if entrant.is_earlier && !needs_build {
            words.push(version.label());
        } else {
            words.extend(self.shorthand.present_solver(entrant).map(String::from));
        }
        words.push("--boards".into());
        words.extend(self.shorthand.board_words(board));
        for pair in &entrant.params {
            words.extend(["--param".into(), params::write([pair])]);
        }
        words.extend(self.shorthand.flags(board, conditions));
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

/// Marks the rankings that differ from another only in what solvers could read outside their copies.
fn mark_other_outsides(rankings: &mut [Ranking<'_>]) {
    let keyed = rankings.iter_mut().map(|ranking| {
        let conditions = Conditions {
            outside: None,
            ..Conditions::clone(&ranking.conditions)
        };
        ((ranking.game, ranking.set, conditions), ranking)
    });
    for alike in group(keyed).into_iter().filter(|alike| alike.len() > 1) {
        for ranking in alike {
            ranking.has_other_outside = true;
        }
    }
}

/// A note on the plays that a game's own judge left without a ruling, if there are any.
pub fn judge_errors<'a>(plays: impl Iterator<Item = &'a Record>) -> Option<String> {
    let errors = plays.filter(|play| play.outcome.verdict() == Verdict::JudgeError);
    let errors = Some(errors.count()).filter(|&count| count > 0)?;
    Some(format!(
        "judge-error: the judge gave no ruling in {}, which may be its fault and not the solver's. \
         They count as unsolved, and the next run plays them again.",
        wording::count(errors, "game")
    ))
}

/// "protein-32: 20 boards, lower is better", then any unusual conditions.
fn title(
    set: &str,
    game: &GameInfo,
    boards: usize,
    runs: usize,
    conditions: Option<&Conditions>,
) -> String {
    let name = if set.starts_with(&game.name) {
        set.to_owned()
    } else {
        format!("{set} ({})", game.name)
    };
    let goal = match game.goal {
        Goal::Lower => "lower",
        Goal::Higher => "higher",
    };
    let mut boards = wording::count(boards, "board");
    if runs > 1 {
        boards += &format!(", {runs} runs each");
    }
    let flags = conditions.map(if_unusual).unwrap_or_default();
    format!("{name}: {boards}, {goal} is better{flags}")
}

/// The flags that give these conditions.
pub fn flags(conditions: &Conditions) -> Vec<String> {
    flags_beyond(&Conditions::default(), conditions)
}

/// The flags that give these conditions, where no flag gives the `usual` limits.
fn flags_beyond(usual: &Conditions, conditions: &Conditions) -> Vec<String> {
    let mut words = spell_flags(
        Some(conditions.seed).filter(|&seed| seed != usual.seed),
        Some(conditions.time_limit).filter(|&limit| limit != usual.time_limit),
        Some(conditions.memory_limit).filter(|&limit| limit != usual.memory_limit),
        conditions.sandbox.as_deref(),
    );
    for name in &conditions.passed {
        words.extend(["--pass-env".to_owned(), name.clone()]);
    }
    words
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
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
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

/// The flags that name these folders, and nothing for the usual ones.
pub fn folder_flags<'a>(plugins: Option<&'a Path>, out: &'a Path) -> impl Iterator<Item = String> {
    let out = Some(out).filter(|&out| out != DEFAULT_OUT);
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
    let mut groups: Vec<Vec<V>> = Vec::new();
    let mut places = HashMap::new();
    for (key, value) in keyed {
        let place = *places.entry(key).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(value);
    }
    groups
}
