//! The table from which people choose what to submit: each stored version of a solver against a
//! reference, on the boards that both played.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::sync::Arc;

use anstyle::Style;
use anyhow::Result;
use serde_json::json;

use super::comparison::{Comparison, Pair};
use super::table::{Align, Table};
use super::{group, json, measure};
use boardbench_model::entrant::Version;
use boardbench_model::params::{self, Params};
use boardbench_model::record::Record;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording;
use boardbench_stats::{Finding, Side};
use boardbench_store::StoredVersion;

/// The most characters of a version's note that the table of versions shows.
const LONGEST_NOTE: usize = 200;

/// A stored version with its note.
pub struct NotedVersion {
    pub stored: StoredVersion,
    pub note: Option<String>,
}

/// The versions of one solver, each against a reference.
pub struct VersionTable<'a> {
    rows: Vec<VersionRow<'a>>,
    /// The label of the reference, unless no version has a play.
    reference: Option<String>,
}

/// One version with one setting of its parameters.
struct VersionRow<'a> {
    version: &'a NotedVersion,
    params: Params,
    plays: Vec<&'a Record>,
    is_reference: bool,
    /// The reference is A and this row is B. `None` if they share no board.
    comparison: Option<Comparison<'a>>,
}

impl<'a> VersionTable<'a> {
    /// `versions` have one name, the latest first. `plays` are those on present boards, of any
    /// solver. With no `reference`, it is the version that shares most boards with the others.
    pub fn new(
        versions: &'a [NotedVersion],
        plays: &'a [Record],
        reference: Option<&Version>,
    ) -> Self {
        let mut rows = Vec::new();
        for version in versions {
            let mut settings = settings_of(&version.stored.version, plays);
            if settings.is_empty() {
                settings.push(Vec::new());
            }
            rows.extend(settings.into_iter().map(|plays| {
                VersionRow {
                    version,
                    params: plays
                        .first()
                        .map(|play| play.entrant.params.clone())
                        .unwrap_or_default(),
                    plays,
                    is_reference: false,
                    comparison: None,
                }
            }));
        }
        let candidates = match reference {
            Some(version) => settings_of(version, plays),
            None => rows.iter().map(|row| row.plays.clone()).collect(),
        };
        let reference = most_shared(&candidates, &rows);
        let entrant = reference.first().map(|play| &play.entrant);
        for row in &mut rows {
            row.is_reference = row.plays.first().map(|play| &play.entrant) == entrant;
            row.is_reference &= entrant.is_some();
            row.comparison = Comparison::of_pairs(pairs(reference, &row.plays));
        }
        Self {
            rows,
            reference: entrant.map(|entrant| label(&entrant.version, &entrant.params)),
        }
    }

    /// Writes the table for people.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let comparisons = || self.rows.iter().filter_map(|row| row.comparison.as_ref());
        let means = comparisons().flat_map(|comparison| {
            [Side::A, Side::B].map(|side| comparison.paired.mean_score(side))
        });
        let scores = Precision::of_scores(means.flatten());
        let mut table = Table::new([
            ("version", Align::Left),
            ("hash", Align::Left),
            ("first run (UTC)", Align::Left),
            ("games", Align::Right),
            ("solved", Align::Right),
            ("shared", Align::Right),
            ("score", Align::Right),
            (
                self.reference.as_deref().unwrap_or("reference"),
                Align::Right,
            ),
            ("change", Align::Right),
            ("", Align::Left),
            ("tags", Align::Left),
            ("note", Align::Name),
        ]);
        for row in &self.rows {
            table.add(Style::new(), row.cells(scores));
        }
        Ok(write!(out, "{}", table.render())?)
    }

    /// The sentences that go below the table.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(reference) = &self.reference
            && self.rows.iter().any(|row| !row.is_reference)
        {
            let reference = wording::plain(reference);
            notes.push(format!(
                "Each row is compared with {reference}, on the boards that they share."
            ));
        }
        if self.rows.iter().any(|row| row.verdict().ends_with('?')) {
            notes.push(
                "? marks a result from games of different runs; boardbench compare confirms it."
                    .into(),
            );
        }
        notes
    }

    /// Writes one line of JSON for each row.
    pub fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        for row in &self.rows {
            let stored = &row.version.stored;
            let comparison = row.comparison.as_ref();
            let paired = comparison.map(|comparison| &comparison.paired);
            let line = json!({
                "solver": label(&stored.version, &row.params),
                "name": stored.version.name,
                "version": stored.version.number,
                "hash": stored.version.hash.to_string(),
                "params": row.params,
                "first_run": humantime::format_rfc3339_seconds(stored.version.first_run).to_string(),
                "latest": stored.is_latest,
                "tags": stored.version.tags,
                "note": row.version.note,
                "games": row.plays.len(),
                "solved": row.solved(),
                "reference": self.reference,
                "is_reference": row.is_reference,
                "shared_boards": comparison.map_or(0, |comparison| comparison.boards.len()),
                "mean_score": paired.and_then(|paired| paired.mean_score(Side::B)),
                "reference_mean_score": paired.and_then(|paired| paired.mean_score(Side::A)),
                "measure": paired.map(|paired| paired.scoring().measure),
                "measure_difference": paired.and_then(|paired| paired.mean_difference()),
                "measure_interval": comparison.and_then(Comparison::interval),
                "result": row.result(),
                "confirmed": comparison.map(Comparison::is_confirmed),
            });
            json::write_line(&line, out)?;
        }
        Ok(())
    }
}

impl VersionRow<'_> {
    fn solved(&self) -> usize {
        self.plays
            .iter()
            .filter(|play| play.outcome.result.is_ok())
            .count()
    }

    /// How the row stands to the reference: `better`, `worse`, `mixed` or `unsure`.
    fn result(&self) -> Option<&'static str> {
        let finding = self
            .comparison
            .as_ref()
            .filter(|_| !self.is_reference)?
            .finding();
        Some(match (finding.better(), finding) {
            (Some(Side::B), _) => "better",
            (Some(Side::A), _) => "worse",
            (None, Finding::ScoresBetterButFails(_)) => "mixed",
            (None, _) => "unsure",
        })
    }

    /// The result as the table shows it.
    fn verdict(&self) -> String {
        let is_confirmed = self
            .comparison
            .as_ref()
            .is_some_and(Comparison::is_confirmed);
        match self.result() {
            None if self.is_reference => "reference".into(),
            None => String::new(),
            Some("unsure") => "≈".into(),
            Some(result) if is_confirmed => result.into(),
            Some(result) => format!("{result}?"),
        }
    }

    /// The row's figure less the reference's, in the measure that decides between them.
    fn change(&self, scores: Precision) -> Option<String> {
        let paired = &self
            .comparison
            .as_ref()
            .filter(|_| !self.is_reference)?
            .paired;
        let difference = paired.mean_difference()?;
        let measure = paired.scoring().measure;
        Some(match measure::column_title(measure) {
            None => scores.show_signed(difference),
            Some(title) => {
                let precision = measure::precision(measure, [0.0, difference]);
                format!("{} {title}", precision.show_signed(difference))
            }
        })
    }

    fn cells(&self, scores: Precision) -> Vec<String> {
        let stored = &self.version.stored;
        let comparison = self.comparison.as_ref();
        let mean = |side| comparison.and_then(|comparison| comparison.paired.mean_score(side));
        vec![
            label(&stored.version, &self.params),
            stored.version.hash.short(),
            first_run(&stored.version),
            self.plays.len().to_string(),
            self.solved().to_string(),
            comparison
                .map_or(0, |comparison| comparison.boards.len())
                .to_string(),
            scores.show_or_dash(mean(Side::B)),
            scores.show_or_dash(mean(Side::A)),
            self.change(scores).unwrap_or("-".into()),
            self.verdict(),
            tags(stored),
            wording::excerpt(
                self.version.note.as_deref().unwrap_or_default(),
                LONGEST_NOTE,
            ),
        ]
    }
}

/// A table that only lists some versions, with how many plays each has.
pub fn listing<'a>(versions: impl IntoIterator<Item = (&'a NotedVersion, usize)>) -> Table {
    let mut table = Table::new([
        ("version", Align::Left),
        ("hash", Align::Left),
        ("first run (UTC)", Align::Left),
        ("games", Align::Right),
        ("tags", Align::Left),
        ("note", Align::Name),
    ]);
    for (NotedVersion { stored, note }, plays) in versions {
        let cells = [
            label(&stored.version, &Params::new()),
            stored.version.hash.short(),
            first_run(&stored.version),
            plays.to_string(),
            tags(stored),
            wording::excerpt(note.as_deref().unwrap_or_default(), LONGEST_NOTE),
        ];
        table.add(Style::new(), cells);
    }
    table
}

/// `NAME@NUMBER`, with any parameters in brackets.
fn label(version: &Version, params: &Params) -> String {
    let mut label = format!("{}@{}", version.name, version.number);
    if !params.is_empty() {
        label += &format!("[{}]", params::write(params));
    }
    label
}

/// When a version first ran, as in "2026-01-31 09:30".
fn first_run(version: &Version) -> String {
    let time = humantime::format_rfc3339_seconds(version.first_run).to_string();
    time[..16].replace('T', " ")
}

fn tags(stored: &StoredVersion) -> String {
    let mut tags = stored.version.tags.clone();
    tags.extend(stored.is_latest.then(|| "(latest)".to_owned()));
    tags.join(" ")
}

/// A version's plays, grouped by their parameters.
fn settings_of<'a>(version: &Version, plays: &'a [Record]) -> Vec<Vec<&'a Record>> {
    let own = plays.iter().filter(|play| {
        let other = &play.entrant.version;
        other.hash == version.hash && other.name == version.name
    });
    group(own.map(|play| (Arc::as_ptr(&play.entrant), play)))
}

/// Of several settings' plays, the first that shares most plays with the other rows.
fn most_shared<'c, 'a>(
    candidates: &'c [Vec<&'a Record>],
    rows: &[VersionRow<'a>],
) -> &'c [&'a Record] {
    let mut players: HashMap<_, usize> = HashMap::new();
    for play in rows.iter().flat_map(|row| &row.plays) {
        *players
            .entry((play.board.hash, &play.conditions))
            .or_default() += 1;
    }
    let sharing = |plays: &&Vec<&Record>| {
        let counts = plays
            .iter()
            .filter_map(|play| players.get(&(play.board.hash, &play.conditions)));
        let others: usize = counts.map(|count| count - 1).sum();
        (others, !plays.is_empty())
    };
    candidates
        .iter()
        .rev()
        .max_by_key(|plays| {
            let has_defaults = plays
                .first()
                .is_some_and(|play| play.entrant.params.is_empty());
            (has_defaults, sharing(plays))
        })
        .map_or(&[], Vec::as_slice)
}

/// Pairs plays that were made on the same board under the same conditions. A board counts once, by
/// the latest such play of `own` and its other runs. Scores of different games do not add up, so only the game of the
/// latest pair counts.
fn pairs<'a>(reference: &[&'a Record], own: &[&'a Record]) -> Vec<Pair<'a>> {
    let key = |play: &'a Record| (play.board.hash, &play.conditions);
    let reference: HashMap<_, _> = reference.iter().map(|&play| (key(play), play)).collect();
    let pair = |&b: &&'a Record| {
        Some(Pair {
            a: reference.get(&key(b))?,
            b,
        })
    };
    let mut pairs: Vec<Pair<'a>> = own.iter().rev().filter_map(pair).collect();
    let game = pairs.first().map(|pair| &pair.b.board.game);
    let mut latest = HashMap::new();
    let mut seen = HashSet::new();
    pairs.retain(|Pair { b, .. }| {
        let conditions = b.ranked_conditions();
        Some(&b.board.game) == game
            && *latest.entry(b.board.hash).or_insert(conditions.clone()) == conditions
            && seen.insert((b.board.hash, b.run_index()))
    });
    pairs
}
