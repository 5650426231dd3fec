//! The markup of one entry's page: its standing in each ranking, and its plays, the worst first.

use std::cmp::Ordering;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::texts;
use crate::html::assets;
use crate::replay::dialogue::Dialogue;
use crate::replay::exchange;
use crate::replay::listing::{Listing, Part, export_command};
use crate::{Ranking, Report, Standing, details};
use boardbench_games::Registry;
use boardbench_model::game::Measure;
use boardbench_model::outcome::Verdict;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};
use boardbench_store::Store;

const STYLE: &str = concat!(
    include_str!("../html/style/theme.css"),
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
                @if let Some(row) = first_failure { (texts::cause(&self.failure_text(row.play)?)) }
                @if standing.has_loaded() {
                    h3 { "Boards, the worst first" }
                    @for row in &rows { (self.play(row)?) }
                }
            }
        })
    }

    /// One play: a line with its result, which opens to show its texts.
    fn play(&mut self, row: &PageRow<'_>) -> Result<Markup> {
        let Record { board, outcome, .. } = row.play;
        let markup = html! {
            details {
                summary {
                    bdi.name {
                        (plain(&board.name))
                        @if board.membership.runs.is_some() { ", run " (row.play.run_index() + 1) }
                    }
                    @match outcome.score() {
                        Some(score) => span.result { (wording::figure(score)) },
                        None => span.result.bad { (outcome.verdict()) },
                    }
                    span.standing { (row.standing) }
                    span.time { (wording::time(outcome.time)) }
                    @if outcome.was_kept_waiting() { span.caveat { "short of time" } }
                }
                div.play {
                    @if let Some(detail) = self.detail(row.play)? { (texts::cause(&detail)) }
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

    /// Why a play failed, if it did. A judge that has a reference may quote it, so its words are
    /// withheld.
    fn detail(&self, play: &Record) -> Result<Option<String>> {
        let is_judges = matches!(
            play.outcome.verdict(),
            Verdict::IllegalMove | Verdict::JudgeError
        );
        if is_judges && self.store.board(&play.board)?.reference.is_some() {
            return Ok(Some(
                "the judge's words are withheld, since they may quote the reference".into(),
            ));
        }
        Ok(play.outcome.detail())
    }

    /// A failed play's verdict, board and cause. A `load-error` is of no board in particular.
    fn failure_text(&self, play: &Record) -> Result<String> {
        let detail = self.detail(play)?.unwrap_or_default();
        Ok(match play.outcome.verdict() {
            Verdict::LoadError => detail,
            verdict => format!("{verdict} on {}: {detail}", play.board.name),
        })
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
struct PageRow<'a> {
    play: &'a Record,
    /// How the play compares with the best known, as in "93.50% of the best".
    standing: String,
}

/// A standing's plays: its failures, and then the others from the furthest behind.
fn rows<'a>(report: &Report<'a>, standing: &Standing<'a>) -> Vec<PageRow<'a>> {
    // Where scores have no ratio, the distance from the best puts them in order.
    let merit = |play: &Record| match play.outcome.score().zip(report.facts.best_known(play)) {
        None => [f64::NEG_INFINITY; 2],
        Some((score, best)) => [
            report.share_of_best(play).unwrap_or(0.0),
            -(score - best).abs(),
        ],
    };
    let mut plays = standing.plays.clone();
    plays.sort_by(|one, other| {
        merit(one)
            .partial_cmp(&merit(other))
            .unwrap_or(Ordering::Equal)
    });
    let in_words = |play: &Record| {
        let best = play.outcome.score().and(report.facts.best_known(play))?;
        Some(match report.share_of_best(play) {
            Some(share) => format!("{} of the best known", details::percent(share)),
            None => format!("best known: {}", wording::figure(best)),
        })
    };
    let row = |play| PageRow {
        play,
        standing: in_words(play).unwrap_or_default(),
    };
    plays.into_iter().map(row).collect()
}

/// The titles and values of the figures at the top of a section.
fn figures(ranking: &Ranking<'_>, standing: &Standing<'_>) -> Vec<(String, Option<String>)> {
    let place = |place| format!("{place} of {}", ranking.standings.len());
    let solved = format!("{} of {}", standing.solved, ranking.board_count);
    let mut figures = vec![
        ("Place".to_owned(), standing.place.map(place)),
        ("Solved".to_owned(), Some(solved)),
    ];
    let mut measures = vec![Measure::Mean, ranking.shown_measure()];
    measures.dedup();
    for measure in measures {
        let (initial, rest) = measure.noun().split_at(1);
        let figure = standing.figure(measure).0;
        let shown = figure.map(|figure| ranking.precision(measure).show(figure));
        figures.push((initial.to_uppercase() + rest, shown));
    }
    figures
}

/// The sentences that explain a standing that is not plain, if it is not.
fn remark(ranking: &Ranking<'_>, standing: &Standing<'_>) -> Option<String> {
    if !standing.has_loaded() {
        return Some("It could not play:".to_owned());
    }
    let mut sentences: Vec<String> = ranking.measure_note().into_iter().collect();
    if standing.short_of_time() > 0 {
        let plays = wording::count(standing.short_of_time(), "game");
        sentences.push(format!(
            "The machine was busy, so it was short of time in {plays}."
        ));
    }
    if standing.place.is_none() {
        sentences.push("It has not played every board.".into());
    }
    if standing.is_eliminated {
        sentences.push("It failed on a board, and so ranks below all that never failed.".into());
    } else if standing.failures().next().is_some() {
        sentences.push("Each failure costs it that board alone.".into());
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
