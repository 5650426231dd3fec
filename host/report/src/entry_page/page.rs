//! The markup of one entry's page: its standing in each ranking, and its plays, the worst first.

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::texts;
use crate::html::assets;
use crate::replay::dialogue::Dialogue;
use crate::replay::exchange;
use crate::replay::listing::{Listing, Part, export_command};
use crate::{Ranking, Report, Standing, standings};
use boardbench_games::Registry;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};
use boardbench_store::Store;

const STYLE: &str = concat!(
    include_str!("page.css"),
    include_str!("../html/style/texts.css")
);
const MODULES: &[&str] = &[
    include_str!("../html/script/clipboard.js"),
    include_str!("copy.js"),
];
/// The page loads nothing from anywhere.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/// Of a board or an answer with more bytes than this, the page has only an excerpt.
const LONGEST_LISTING: usize = 1 << 20;
/// How many bytes are kept at each end of a dialogue.
const DIALOGUE_END: usize = 16 << 10;
/// Once a page has this many bytes of plays, further boards and answers are cut to excerpts.
const ROOM_FOR_WHOLE_TEXTS: usize = 8 << 20;
/// Once a page has this many bytes of plays, further plays have only their results and commands.
const ROOM_FOR_TEXTS: usize = 16 << 20;

/// Makes one entry's page.
pub struct Page<'a> {
    report: &'a Report<'a>,
    store: &'a Store,
    games: &'a Registry,
    /// The bytes of markup that its plays have taken so far.
    spent: usize,
}

impl<'a> Page<'a> {
    pub fn new(report: &'a Report<'a>, store: &'a Store, games: &'a Registry) -> Self {
        Self {
            report,
            store,
            games,
            spent: 0,
        }
    }

    /// The whole document for the entry with this name and these standings.
    pub fn render(
        mut self,
        name: &str,
        standings: &[(&Ranking<'a>, &Standing<'a>)],
    ) -> Result<String> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (plain(name)) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    h1 { (plain(name)) }
                    @for (ranking, standing) in standings { (self.section(ranking, standing)?) }
                    script type="module" { (PreEscaped(assets::bundle(MODULES))) }
                }
            }
        };
        Ok(page.into_string())
    }

    /// The entry's figures, first failure and plays in one ranking.
    fn section(&mut self, ranking: &Ranking<'a>, standing: &Standing<'a>) -> Result<Markup> {
        let entrant = standing.entrant;
        let rows = rows(self.report, standing);
        let first_failure = rows.iter().find(|row| row.play.outcome.result.is_err());
        Ok(html! {
            section {
                h2 {
                    (plain(&ranking.title()))
                    @if entrant.label != entrant.version.name { ", as " (plain(&entrant.label)) }
                }
                dl {
                    @for (title, value) in figures(ranking, standing) {
                        div { dt { (title) } dd { (value.as_deref().unwrap_or("–")) } }
                    }
                }
                @if let Some(remark) = remark(ranking, standing) { p.bad { (remark) } }
                @if let Some(row) = first_failure { (texts::cause(&failure_text(row.play))) }
                @if standing.has_loaded() {
                    h3 { "Boards, the worst first" }
                    @for row in &rows { (self.play(row)?) }
                }
            }
        })
    }

    /// One play: a line with its result, which opens to show its texts.
    fn play(&mut self, row: &Row<'_>) -> Result<Markup> {
        let Record { board, outcome, .. } = row.play;
        let markup = html! {
            details {
                summary {
                    bdi.name { (plain(&board.name)) }
                    @match outcome.score() {
                        Some(score) => span.result { (wording::figure(score)) },
                        None => span.result.bad { (outcome.verdict()) },
                    }
                    span.standing { (row.standing) }
                    span.time { (wording::time(outcome.time)) }
                }
                div.play {
                    @if let Some(detail) = outcome.detail() { (texts::cause(&detail)) }
                    @if let Some(results) = self.report.facts.replacement(row.play) {
                        p { "Played again: " (results) }
                    }
                    (self.texts(row.play)?)
                }
            }
        };
        self.spent += markup.0.len();
        Ok(markup)
    }

    /// A play's log, dialogue, board and answer, as far as the page has room for them.
    fn texts(&self, play: &Record) -> Result<Markup> {
        let command = |part| export_command(self.report, play, part);
        if self.spent >= ROOM_FOR_TEXTS {
            let absent = |part| Listing::absent("This page has no room for it.", command(part));
            return Ok(files(&absent(Part::Board), &absent(Part::Answer)));
        }
        let longest = if self.spent < ROOM_FOR_WHOLE_TEXTS {
            LONGEST_LISTING
        } else {
            0
        };
        let played = self.store.played(play)?;
        let transcript = &played.transcript;
        let is_dialogue = exchange::is_dialogue(&played, self.games);
        let board = if is_dialogue {
            Listing::absent(Listing::SECRET, command(Part::Board))
        } else {
            Listing::new(&played.board.bytes, longest, command(Part::Board))
        };
        // The store keeps a built-in game's moves, and its answer may have a count before them.
        let answer = self.games.answer(&play.board.game, transcript.clone())?;
        let answer = Listing::new(&answer, longest, command(Part::Answer));
        Ok(html! {
            @if !transcript.log.is_empty() { (texts::log(&transcript.log)) }
            @if is_dialogue {
                @let failed = play.outcome.result.is_err();
                (texts::dialogue(&Dialogue::new(transcript, DIALOGUE_END), failed))
            }
            (files(&board, &answer))
        })
    }
}

/// A board and an answer, side by side where there is room.
fn files(board: &Listing, answer: &Listing) -> Markup {
    html! {
        div.files { (texts::listing(Part::Board, board)) (texts::listing(Part::Answer, answer)) }
    }
}

/// A play, and how it stands against the others on its board.
struct Row<'a> {
    play: &'a Record,
    /// In words, as in "93.50% of the best".
    standing: String,
}

/// A standing's plays: its failures, and then the others from the furthest behind.
fn rows<'a>(report: &Report<'a>, standing: &Standing<'a>) -> Vec<Row<'a>> {
    let behind = report.against_best(standing).behind;
    let share = |play: &Record| {
        let found = behind.iter().find(|(other, _)| other.id == play.id);
        play.outcome
            .score()
            .map(|_| found.map_or(1.0, |found| found.1))
    };
    let mut plays = standing.plays.clone();
    // Shorter names come first, so that seed 2 is before seed 10.
    plays.sort_by_key(|play| (play.board.name.len(), &play.board.name));
    plays.sort_by(|one, other| {
        share(one)
            .unwrap_or(-1.0)
            .total_cmp(&share(other).unwrap_or(-1.0))
    });
    let row = |play| Row {
        play,
        standing: share(play)
            .map(|share| format!("{:.2}% of the best", 100.0 * share))
            .unwrap_or_default(),
    };
    plays.into_iter().map(row).collect()
}

/// The titles and values of the figures at the top of a section.
fn figures(ranking: &Ranking<'_>, standing: &Standing<'_>) -> Vec<(&'static str, Option<String>)> {
    let place = |place| format!("{place} of {}", ranking.standings.len());
    let solved = format!("{} of {}", standing.solved, ranking.board_count);
    let mut figures = vec![
        ("Place", standing.place.map(place)),
        ("Solved", Some(solved)),
        ("Mean score", standing.mean_score.map(wording::figure)),
    ];
    let measure = ranking.shown_measure();
    let value = standing
        .figure(measure)
        .0
        .map(|value| format!("{value:.4}"));
    match measure {
        boardbench_model::game::Measure::Mean => {}
        boardbench_model::game::Measure::Relative => figures.push(("Relative score", value)),
        boardbench_model::game::Measure::Rank => figures.push(("Mean rank", value)),
    }
    figures
}

/// The sentence that explains a standing that is not plain, if it is not.
fn remark(ranking: &Ranking<'_>, standing: &Standing<'_>) -> Option<&'static str> {
    match standings::status(ranking, standing) {
        "ok" => None,
        "incomplete" => Some("It has not played every board."),
        _ if !standing.has_loaded() => Some("It could not play:"),
        _ => Some("It failed on a board, and so ranks below all that never failed."),
    }
}

/// A failed play's verdict, board and cause. A `load-error` is of no board in particular.
fn failure_text(play: &Record) -> String {
    let detail = play.outcome.detail().unwrap_or_default();
    match play.outcome.verdict() {
        Verdict::LoadError => detail,
        verdict => format!("{verdict} on {}: {detail}", play.board.name),
    }
}
