//! The rows that a terminal shows while one solver plays: one for each board as it ends.

use anstyle::Style;
use boardbench_model::entrant::Entrant;
use boardbench_model::facts::{Best, Facts};
use boardbench_model::record::Record;
use boardbench_model::text::figures::Precision;
use boardbench_model::text::wording;
use boardbench_stats::{Field, Paired, Sample, share_of_best};
use unicode_width::UnicodeWidthStr;

use super::change::ScoreChange;
use super::details::percent;
use super::terminal::{BOLD, DIM, RED};

/// Longer names of boards push their rows out of line.
const WIDEST_NAME: usize = 20;
/// The room for a score is at least that of the longest verdict.
const NARROWEST_SCORE: usize = "illegal-move".len();
const PERCENT_WIDTH: usize = "+100.00%".len();
const TIME_WIDTH: usize = "10.00 s".len();

/// One row's facts.
pub struct EndedPlay<'a> {
    pub play: &'a Record,
    /// The earlier version's play on the same board.
    pub earlier: Option<&'a Record>,
    /// What the store knows about the play.
    pub facts: &'a Facts,
}

pub struct LiveTable {
    title: String,
    /// What the names of all the boards start with. The rows leave it out.
    prefix: String,
    name_width: usize,
    has_earlier: bool,
    /// `None` until the first row, which decides the rest of the layout.
    layout: Option<RowLayout>,
    scores: Sample,
    pairs: Option<Paired>,
}

#[derive(Clone, Copy)]
struct RowLayout {
    score_width: usize,
    has_best: bool,
}

/// A cell's text, and how it is shown.
type Cell = (String, Style);

impl LiveTable {
    /// `boards` are the names of all that will be played, which are of one game.
    pub fn new(solver: &str, earlier: Option<&Entrant>, boards: &[String]) -> Self {
        let first = boards.first().map_or("", String::as_str);
        let prefix = first.rfind([':', '/']).map(|end| &first[..=end]);
        let is_shared = |prefix: &&str| boards.iter().all(|name| name.starts_with(prefix));
        let prefix = prefix.filter(is_shared).unwrap_or_default();
        let widths = boards.iter().map(|name| name[prefix.len()..].width());
        Self {
            title: match earlier {
                Some(earlier) => format!("{solver}, and its change from {}", earlier.label),
                None => solver.to_owned(),
            },
            prefix: prefix.to_owned(),
            name_width: widths.max().unwrap_or(0).clamp("board".len(), WIDEST_NAME),
            has_earlier: earlier.is_some(),
            layout: None,
            scores: Sample::default(),
            pairs: None,
        }
    }

    /// The next row, with the table's head before the first. The text has colours.
    pub fn add(&mut self, ended: &EndedPlay<'_>) -> String {
        let mut text = String::new();
        let layout = match self.layout {
            Some(layout) => layout,
            None => {
                let layout = self.layout_for(ended);
                text += &self.head(layout);
                *self.layout.insert(layout)
            }
        };
        self.count(ended);
        let play = ended.play;
        let name = play.board.name.strip_prefix(&self.prefix);
        let score = match &play.outcome.result {
            Ok(score) => plain_cell(wording::figure(*score)),
            Err(failure) => (failure.verdict.to_string(), RED),
        };
        let mean = self.scores.mean();
        let mean = Precision::of_scores(mean).show_or_dash(mean);
        let cells = [
            plain_cell(wording::plain(name.unwrap_or(&play.board.name))),
            score,
            plain_cell(ended.share_of_best()),
            change_cell(ended.change()),
            plain_cell(wording::time(play.outcome.time)),
            plain_cell(mean),
            change_cell(self.pairs.as_ref().and_then(ScoreChange::of_means)),
        ];
        text + &self.line(layout, cells)
    }

    /// On a first run every score is the best known, so that column would tell nothing.
    fn layout_for(&self, first: &EndedPlay<'_>) -> RowLayout {
        let score = first.play.outcome.score().map(wording::figure);
        RowLayout {
            score_width: NARROWEST_SCORE.max(score.map_or(0, |score| score.len() + 2)),
            has_best: self.has_earlier || first.has_rival(),
        }
    }

    fn head(&self, layout: RowLayout) -> String {
        let name = if self.prefix.ends_with(':') {
            "seed"
        } else {
            "board"
        };
        let titles = [
            name,
            "score",
            "of best",
            "change",
            "time",
            "mean so far",
            "change",
        ];
        let titles = self.line(layout, titles.map(|title| (title.to_owned(), DIM)));
        format!("{BOLD}{}{BOLD:#}\n{titles}", wording::plain(&self.title))
    }

    /// Adds a play to the running means, as the ranking will count it.
    fn count(&mut self, EndedPlay { play, earlier, .. }: &EndedPlay<'_>) {
        let scoring = play.board.scoring();
        let score = play.outcome.score();
        let counts_zero = scoring.counts_failure_as_zero();
        if let Some(score) = score.or(counts_zero.then_some(0.0)) {
            self.scores.push(score);
        }
        if let Some(earlier) = earlier {
            let pairs = self.pairs.get_or_insert_with(|| Paired::new(scoring));
            pairs.push(earlier.outcome.score(), score);
        }
    }

    fn line(&self, layout: RowLayout, cells: [Cell; 7]) -> String {
        let change_width = self.has_earlier.then_some(PERCENT_WIDTH);
        let widths = [
            Some(self.name_width),
            Some(layout.score_width),
            layout.has_best.then_some(PERCENT_WIDTH),
            change_width,
            Some(TIME_WIDTH),
            Some(layout.score_width),
            change_width,
        ];
        let pad = |((text, style), width): (Cell, Option<usize>)| {
            let padding = " ".repeat(width?.saturating_sub(text.width()));
            Some(format!("{padding}{style}{text}{style:#}"))
        };
        let cells: Vec<String> = cells.into_iter().zip(widths).filter_map(pad).collect();
        cells.join("  ") + "\n"
    }
}

impl EndedPlay<'_> {
    /// Whether the board has a published score, or has had one from any other play.
    fn has_rival(&self) -> bool {
        let is_of_another = |best: &Best| {
            // The store's clock counts whole milliseconds.
            let earlier_by = self.play.ended.duration_since(best.first_scored);
            best.play != Some(self.play.id) || earlier_by.is_ok_and(|time| time.as_millis() > 0)
        };
        self.facts.published(self.play).is_some() || self.stores_best().is_some_and(is_of_another)
    }

    fn stores_best(&self) -> Option<&Best> {
        self.facts.bests.get(&self.play.board.hash)
    }

    fn share_of_best(&self) -> String {
        let play = self.play;
        let scoring = play.board.scoring();
        let known = play.outcome.score().zip(self.facts.best_known(play));
        let Some((score, best)) = known.filter(|_| self.has_rival()) else {
            return "-".to_owned();
        };
        let is_record = match self.facts.published(play) {
            Some(published) => scoring.goal.cost(score) < scoring.goal.cost(published),
            None => !play.reused && self.stores_best().and_then(|best| best.play) == Some(play.id),
        };
        if is_record {
            "new best".to_owned()
        } else if Field::new(scoring.goal, &[Some(score), Some(best)]).has_ratios(scoring) {
            percent(share_of_best(Some(score), Some(best)))
        } else {
            "-".to_owned()
        }
    }

    fn change(&self) -> Option<ScoreChange> {
        let before = self.earlier?.outcome.score()?;
        let after = self.play.outcome.score()?;
        Some(ScoreChange::new(before, after, self.play.board.game.goal))
    }
}

fn plain_cell(text: String) -> Cell {
    (text, Style::new())
}

fn change_cell(change: Option<ScoreChange>) -> Cell {
    change.map_or(plain_cell("-".to_owned()), |change| {
        (change.text(), change.style())
    })
}
