//! All that the page shows apart from replays, in the shape that `script/types.js` describes.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::figures::{Written, plotted_share};
use super::gaps::PageGaps;
use super::numbers::Columns;
use super::pairs::{self, Matchup};
use super::sheet::{Sheet, Slot, slots};
use crate::standing::mean;
use crate::{BoardRuns, Gap, Ranking, Report, Standing, flags, folder_flags, replay};
use boardbench_model::conditions::Conditions;
use boardbench_model::entrant::Entrant;
use boardbench_model::game::{Goal, Measure};
use boardbench_model::params;
use boardbench_model::record::Record;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording::{self, command_line, plain};
use boardbench_stats::Interval;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    version: &'static str,
    notes: Vec<String>,
    contests: Vec<Contest>,
    /// The play that the page was made for, if it was made for one.
    only: Option<Slot>,
    /// The contest that was played last.
    latest: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Contest {
    /// For the page's address, so it must not depend on which other tabs there are.
    id: String,
    name: String,
    set: String,
    game: String,
    title: String,
    headline: String,
    /// What to know before trusting any figure of this tab.
    warnings: Vec<String>,
    /// How to read the ranking.
    notes: Vec<String>,
    lower_is_better: bool,
    unit: &'static str,
    measure: Measure,
    features: Vec<(String, Vec<Value>)>,
    counters: Vec<String>,
    boards: Vec<String>,
    board_hashes: Vec<String>,
    /// The indices of the boards that the ranking leaves out, ascending.
    further_boards: Vec<usize>,
    quoted_boards: BTreeMap<usize, String>,
    replay_flags: String,
    solvers: Vec<EntrantRow>,
    /// The solver that played last.
    latest: usize,
    pairs: Vec<Matchup>,
    gaps: PageGaps,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EntrantRow {
    /// For the page's address. Unlike the name and the number, no later command changes it.
    id: String,
    name: String,
    base_name: String,
    /// Each as `KEY=VALUE`.
    params: Vec<String>,
    family: String,
    number: u32,
    hash: String,
    tags: Vec<String>,
    version: String,
    is_earlier: bool,
    /// The id of its latest play.
    last_played: Option<i64>,
    argument: String,
    place: Option<String>,
    is_eliminated: bool,
    /// Whether the row above leads it only in games of different runs.
    is_unconfirmed: bool,
    /// In how many of the ranking's plays other work kept the solver waiting.
    short_of_time: usize,
    written_score: Written,
    written_value: Written,
    value: Option<f64>,
    value_interval: Option<Interval>,
    of_best: Option<f64>,
    slowest: f64,
    /// On how many of the ranking's boards the solver has a result. A `load-error` stands for all.
    played: usize,
    /// How many boards the solver played that the ranking leaves out, and how many it failed.
    further_played: usize,
    further_failed: usize,
    solved: usize,
    moves: Option<f64>,
    seconds: Option<f64>,
    plays: PlayColumns,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct PlayColumns {
    board: Vec<usize>,
    score: Vec<Option<f64>>,
    seconds: Vec<f64>,
    moves: Vec<usize>,
    mebibytes: Vec<f64>,
    failures: BTreeMap<usize, &'static str>,
    best: Vec<usize>,
    /// The boards on which other work kept the solver waiting.
    short_of_time: Vec<usize>,
    /// Each score as a share of the best known, where the two have a ratio.
    share: Vec<Option<f64>>,
    counters: Vec<Vec<Value>>,
}

/// How a ranking's mean scores, and its figures in the measure, are written.
#[derive(Clone, Copy)]
struct Precisions {
    score: Precision,
    value: Precision,
}

impl Summary {
    pub fn new(report: &Report<'_>, sheets: &[Sheet<'_>], only: Option<&Record>) -> Self {
        // A play may be in several sets, and then the one that it was played in is meant.
        let last_played = report.records.iter().max_by_key(|play| play.id);
        let is_last_set = |set: &str| last_played.is_some_and(|last| last.board.set == set);
        let latest = slots(sheets).max_by_key(|&(_, play)| (play.id, is_last_set(&play.board.set)));
        let only = only.and_then(|only| slots(sheets).find(|(_, play)| play.id == only.id));
        Self {
            version: env!("CARGO_PKG_VERSION"),
            notes: report
                .notes_on_the_store()
                .iter()
                .map(|note| plain(note))
                .collect(),
            contests: sheets
                .iter()
                .map(|sheet| Contest::new(report, sheet))
                .collect(),
            only: only.map(|(slot, _)| slot),
            latest: latest.map_or(0, |(slot, _)| slot.contest),
        }
    }
}

impl Contest {
    fn new(report: &Report<'_>, sheet: &Sheet<'_>) -> Self {
        let ranking = sheet.ranking;
        let mut notes = ranking.notes();
        let mut warnings: Vec<String> = ranking.unconfirmed_note().into_iter().collect();
        notes.retain(|note| !warnings.contains(note));
        warnings.extend(report.notes_on_ranking(ranking));
        notes.extend(report.published_notes(ranking));
        if ranking.runs > 1 {
            notes.push(format!(
                "The plots and tables show the mean of each board's {} runs, or its first failure.",
                ranking.runs
            ));
        }
        let all_boards = ranking.board_count + ranking.further_board_count;
        if sheet.boards.len() < all_boards {
            notes.push(format!(
                "To stay small, the plots and the table show {} of {}, failures first. The ranking \
                 covers them all, and boardbench report --format csv lists them.",
                sheet.boards.len(),
                wording::count(all_boards, "board"),
            ));
        }
        let names = || sheet.boards.iter().map(|board| &board.name);
        let quoted = names().map(|name| (name, command_line([name]))).enumerate();
        let quoted = quoted.filter(|(_, (name, quoted))| *name != quoted);
        let extremes = sheet.extremes();
        let columns = Columns::new(ranking, &report.facts);
        let columns_of = |plays| PlayColumns {
            counters: columns.counters(plays),
            ..PlayColumns::new(report, plays, &extremes)
        };
        let precisions = Precisions {
            score: ranking.precision(Measure::Mean),
            value: ranking.precision(ranking.shown_measure()),
        };
        let solvers = ranking.standings.iter().zip(&sheet.runs);
        let tab = plain(&tab_name(ranking));
        let id = match ranking.game.version {
            Some(version) => format!("{tab}@{}", version.short()),
            None => tab.clone(),
        };
        Self {
            name: if ranking.has_other_version {
                id.clone()
            } else {
                tab
            },
            id,
            set: plain(ranking.set),
            game: plain(&ranking.game.name),
            title: plain(&ranking.title()),
            headline: plain(&headline(ranking)),
            warnings: warnings.iter().map(|note| plain(note)).collect(),
            notes: notes.iter().map(|note| plain(note)).collect(),
            lower_is_better: ranking.game.goal == Goal::Lower,
            unit: ranking.game.answer_unit(),
            measure: ranking.shown_measure(),
            features: columns.features(&sheet.boards),
            counters: columns.counter_names(),
            further_boards: further_boards(sheet),
            boards: names().map(|name| plain(name)).collect(),
            board_hashes: sheet
                .boards
                .iter()
                .map(|board| board.hash.short())
                .collect(),
            quoted_boards: quoted
                .map(|(index, (_, quoted))| (index, plain(&quoted)))
                .collect(),
            replay_flags: plain(&replay_flags(report, &ranking.conditions)),
            solvers: solvers
                .map(|(standing, plays)| {
                    EntrantRow::new(report, ranking, standing, precisions, columns_of(plays))
                })
                .collect(),
            latest: (0..sheet.plays.len())
                .max_by_key(|&solver| sheet.plays[solver].iter().map(|(_, play)| play.id).max())
                .unwrap_or(0),
            pairs: pairs::of(sheet),
            gaps: PageGaps::new(report, ranking),
        }
    }
}

impl EntrantRow {
    fn new(
        report: &Report<'_>,
        ranking: &Ranking<'_>,
        standing: &Standing<'_>,
        precisions: Precisions,
        plays: PlayColumns,
    ) -> Self {
        let (value, value_interval) = standing.figure(ranking.shown_measure());
        let Entrant {
            label,
            version,
            is_earlier,
            params,
        } = standing.entrant;
        let params = if params.is_empty() {
            String::new()
        } else {
            format!("[{}]", params::write(params))
        };
        let further_boards = crate::runs::by_board(&standing.further_plays)
            .filter(|runs| !ranking.boards.contains(&runs.hash()));
        let further_failures = further_boards.clone().filter(|runs| !runs.is_solved());
        let tags: String = version.tags.iter().map(|tag| format!(" · {tag}")).collect();
        Self {
            id: plain(&format!(
                "{}@{}{params}",
                version.name,
                version.hash.short()
            )),
            name: plain(label),
            family: plain(&format!("{}{params}", version.name)),
            base_name: plain(&version.name),
            params: standing
                .entrant
                .params
                .iter()
                .map(|pair| plain(&params::write([pair])))
                .collect(),
            number: version.number,
            hash: version.hash.short(),
            tags: version.tags.iter().map(|tag| plain(tag)).collect(),
            version: plain(&format!(
                "version {} · {}{tags}",
                version.number,
                version.hash.short()
            )),
            is_earlier: *is_earlier,
            last_played: standing.all_plays().map(|play| play.id.0).max(),
            argument: plain(&command_line([format!(
                "{}@{}{params}",
                version.name, version.number
            )])),
            place: standing.place.map(|place| match standing.gap {
                Some(Gap::TooClose) => format!("≈ {place}"),
                _ => place.to_string(),
            }),
            is_eliminated: standing.is_eliminated,
            is_unconfirmed: standing.gap == Some(Gap::Unconfirmed),
            short_of_time: standing.short_of_time(),
            written_score: Written::new(
                standing.mean_score,
                standing.score_interval,
                precisions.score,
            ),
            written_value: Written::new(value, value_interval, precisions.value),
            value,
            value_interval,
            of_best: report.against_best(standing).mean,
            slowest: standing.slowest().outcome.time.as_secs_f64(),
            played: if standing.place.is_some() {
                ranking.board_count
            } else {
                standing.boards().count()
            },
            further_played: further_boards.count(),
            further_failed: further_failures.count(),
            solved: standing.solved,
            moves: standing.mean_moves,
            seconds: standing.mean_time.as_ref().map(Duration::as_secs_f64),
            plays,
        }
    }
}

impl PlayColumns {
    fn new(
        report: &Report<'_>,
        boards: &[(usize, BoardRuns<'_, '_>)],
        extremes: &[Option<(f64, f64)>],
    ) -> Self {
        let mut columns = Self::default();
        for &(board, runs) in boards {
            let outcomes = || runs.0.iter().map(|play| &play.outcome);
            let score = runs.score().mean.filter(|_| runs.is_solved());
            let share = score.and(report.mean_share_of_best(runs));
            columns.share.push(share.map(plotted_share));
            if outcomes().any(|outcome| outcome.was_kept_waiting()) {
                columns.short_of_time.push(board);
            }
            columns.board.push(board);
            columns.score.push(score);
            let seconds = mean(outcomes().map(|outcome| outcome.time.as_secs_f64()));
            columns.seconds.push(rounded(seconds.unwrap_or(0.0), 1e6));
            let outcome = &runs.example().outcome;
            columns.moves.push(outcome.move_count);
            let peak_memory = outcomes().map(|outcome| outcome.peak_memory).max();
            let mebibytes = peak_memory.unwrap_or(0) as f64 / f64::from(1 << 20);
            columns.mebibytes.push(rounded(mebibytes, 10.0));
            match &outcome.result {
                Err(failure) => drop(columns.failures.insert(board, failure.verdict.name())),
                Ok(_) if extremes[board].map(|(best, _)| best) == score => columns.best.push(board),
                Ok(_) => {}
            }
        }
        columns
    }
}

/// Rounds to a multiple of 1 ÷ `scale`. Digits that the page does not show would double its size.
fn rounded(value: f64, scale: f64) -> f64 {
    (value * scale).round() / scale
}

/// The indices of a sheet's boards that its ranking leaves out.
fn further_boards(sheet: &Sheet<'_>) -> Vec<usize> {
    let indices = 0..sheet.boards.len();
    indices
        .filter(|&index| !sheet.ranking.boards.contains(&sheet.boards[index].hash))
        .collect()
}

fn tab_name(ranking: &Ranking<'_>) -> String {
    let game = &ranking.game.name;
    let mut words = vec![ranking.set.to_owned()];
    if !ranking.set.starts_with(game) {
        words.push(format!("({game})"));
    }
    words.extend(flags(&ranking.conditions));
    words.extend(ranking.outside_label().map(|label| format!("· {label}")));
    words.extend(ranking.span.iter().map(|span| format!("· {span}")));
    words.join(" ")
}

fn headline(ranking: &Ranking<'_>) -> String {
    let first = &ranking.standings[0];
    let name = &first.entrant.label;
    let mut all = ranking.standings.iter();
    if all.len() > 1 && all.all(|standing| standing.is_eliminated) {
        return "Every solver failed on some board".to_owned();
    }
    // A solver that lacks boards may stand above the eliminated, but has won nothing.
    let Some(leader) = ranking
        .standings
        .iter()
        .find(|standing| standing.place.is_some())
    else {
        return "No solver has played every board".to_owned();
    };
    let runner_up = ranking
        .standings
        .get(1)
        .and_then(|second| Some((second, second.gap?)));
    match runner_up {
        Some((_, Gap::Proved)) => format!("{name} leads"),
        Some((_, Gap::Unconfirmed)) => format!("{name} is ahead, unconfirmed"),
        Some((second, Gap::TooClose)) => {
            format!("Too close to call: {name} and {}", second.entrant.label)
        }
        None => {
            let boards = wording::count(ranking.board_count, "board");
            format!(
                "{} solved {} of {boards}",
                leader.entrant.label, leader.solved
            )
        }
    }
}

/// What `replay SOLVER BOARD` needs in order to find a play of this contest and no other.
fn replay_flags(report: &Report<'_>, conditions: &Conditions) -> String {
    let mut words = replay::choosing_flags(conditions);
    words.extend(folder_flags(report.plugins, report.out));
    command_line(words) + " --format html"
}
