//! What a search has found, for the terminal, for scripts and for the page.

use std::io::{self, Write};

use anstyle::Style;
use boardbench_model::game::GameInfo;
use boardbench_model::record::Record;
use boardbench_model::text::wording::{self, plain};
use boardbench_report::comparison::{self, Comparison};
use boardbench_report::table::{Align, Table};
use boardbench_session::tuning::{FeatureRange, TuningProgress};
use boardbench_stats::Side;
use boardbench_store::SearchPlay;
use boardbench_tune::{Effect, RangeEnd};
use serde_json::{Map, Value, json};

const BOLD: Style = Style::new().bold();

/// The best values for one group of boards, or for all of them.
pub struct Winner {
    /// The solver argument that plays it.
    pub argument: String,
    /// Whether its values are those that the user gave as the defaults.
    pub is_default: bool,
    pub range: Option<FeatureRange>,
    pub effects: Vec<Effect>,
    /// The defaults' play and the winner's on each unseen board.
    pub holdout: Vec<[Record; 2]>,
}

pub struct Findings<'a> {
    pub name: &'a str,
    pub game: &'a GameInfo,
    pub progress: TuningProgress,
    pub first_failure: Option<&'a SearchPlay>,
    /// One for each range of `--by`, or else just one.
    pub winners: Vec<Winner>,
}

fn compare<'a>(pairs: impl Iterator<Item = &'a [Record; 2]> + Clone) -> Option<Comparison<'a>> {
    Comparison::new(pairs.clone().map(|[a, _]| a), pairs.map(|[_, b]| b))
}

fn is_win(holdout: Option<&Comparison<'_>>) -> bool {
    holdout.is_some_and(|holdout| holdout.finding().better() == Some(Side::B))
}

/// The fields `confirmed` and `holdout`.
fn test_as_json(holdout: Option<&Comparison<'_>>) -> Value {
    json!({
        "confirmed": is_win(holdout),
        "holdout": holdout.map(|holdout| comparison::json::value(holdout, &[])),
    })
}

impl Winner {
    /// "cells <= 400", or "400 < cells <= 900".
    fn boards(&self) -> Option<String> {
        let range = self.range.as_ref()?;
        let feature = &range.feature;
        Some(match (range.above, range.up_to) {
            (Some(above), Some(up_to)) => format!("{above} < {feature} <= {up_to}"),
            (None, Some(up_to)) => format!("{feature} <= {up_to}"),
            (Some(above), None) => format!("{feature} > {above}"),
            (None, None) => format!("any {feature}"),
        })
    }

    fn json(&self) -> Value {
        let typed = |effect: &Effect| {
            let literal = serde_json::from_str::<Value>(&effect.best).ok();
            // A choice such as 1.10 would not read the same as a number.
            let literal = literal.filter(|value| {
                (value.is_number() || value.is_boolean())
                    && (!effect.is_choice || effect.best.eq(&value.to_string()))
            });
            let value = literal.unwrap_or_else(|| json!(effect.best));
            (effect.name.clone(), value)
        };
        let mut value = test_as_json(compare(self.holdout.iter()).as_ref());
        value["solver"] = json!(self.argument);
        value["params"] = self.effects.iter().map(typed).collect::<Map<_, _>>().into();
        value["effects"] = json!(self.effects);
        if let Some(range) = &self.range {
            value["feature"] = json!(range.feature);
            value["above"] = json!(range.above);
            value["up_to"] = json!(range.up_to);
        }
        value
    }
}

impl Findings<'_> {
    pub fn pairs(&self) -> impl Iterator<Item = &[Record; 2]> + Clone {
        self.winners.iter().flat_map(|winner| &winner.holdout)
    }

    /// The winner, unless each range of a feature has its own.
    fn only_winner(&self) -> Option<&Winner> {
        self.winners.first().filter(|winner| winner.range.is_none())
    }

    /// Scripts depend on these fields: add to them, never change them.
    pub fn json(&self) -> Value {
        let mut value = match self.only_winner() {
            Some(winner) => winner.json(),
            None => {
                let mut value = test_as_json(compare(self.pairs()).as_ref());
                value["solver"] = Value::Null;
                value["params"] = Value::Null;
                value["groups"] = self.winners.iter().map(Winner::json).collect();
                value
            }
        };
        value["measure"] = json!(self.game.measure);
        value["games"] = json!(self.progress.games);
        value["failures"] = json!(self.progress.failures);
        value["seconds"] = json!(self.progress.spent.as_secs_f64());
        value["summary"] = json!(self.conclusion());
        value
    }

    pub fn for_the_page(&self) -> Value {
        let winner = |winner: &Winner| {
            json!({
                "solver": winner.argument,
                "boards": winner.boards(),
                "effects": winner.effects,
            })
        };
        json!({
            "name": self.name,
            "game": self.game.name,
            "games": self.progress.games,
            "summary": self.conclusion(),
            "notes": self.notes(),
            "winners": self.winners.iter().map(winner).collect::<Value>(),
        })
    }

    fn conclusion(&self) -> String {
        let Some(holdout) = compare(self.pairs()) else {
            return if self.winners.iter().all(|winner| winner.is_default) {
                "Keep the defaults: they are the best values that were found.".to_owned()
            } else {
                "These values are unconfirmed: no unseen board has tested them.".to_owned()
            };
        };
        let boards = wording::count(holdout.pairs.len(), "unseen board");
        match holdout.finding().better() {
            Some(Side::B) => format!("Use these values: they beat the defaults on {boards}."),
            Some(Side::A) => format!("Keep the defaults: they beat these values on {boards}."),
            None => format!("Keep the defaults: these values were not surely better on {boards}."),
        }
    }

    /// What the user should know of the ranges and the failures.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (index, Effect { name, range, .. }) in self.winners[0].effects.iter().enumerate() {
            let effects = || self.winners.iter().map(|winner| &winner.effects[index]);
            if effects().all(|effect| !effect.has_effect) {
                notes.push(format!(
                    "{name} had no effect that these games can show. Does the solver read it?"
                ));
            }
            for (end, word) in [(RangeEnd::Low, "lower"), (RangeEnd::High, "upper")] {
                if effects().any(|effect| effect.edge == Some(end)) {
                    notes.push(format!(
                        "The best {name} lies at the {word} edge of {range}. Try a wider range."
                    ));
                }
            }
        }
        if let Some(play) = self.first_failure
            && let Err(failure) = &play.result
        {
            notes.push(format!(
                "{} failed. The first was {} on {}: {failure}",
                wording::count(self.progress.failures, "game"),
                play.params,
                play.board_name
            ));
        }
        notes
    }

    /// The verdict comes last, where the eye rests. `out` must strip colour where it is not wanted.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let games = wording::count(self.progress.games, "game");
        let time = wording::time(self.progress.spent);
        let title = plain(&format!("{} on {}", self.name, self.game.name));
        writeln!(out, "{BOLD}{title}: {games} in {time}{BOLD:#}")?;
        writeln!(out, "{}", self.parameter_table().render())?;
        if self.only_winner().is_none() {
            writeln!(out, "{}", self.range_table().render())?;
        }
        for note in self.notes() {
            writeln!(out, "{}", plain(&note))?;
        }
        let holdout = compare(self.pairs());
        if let Some(holdout) = &holdout {
            writeln!(
                out,
                "On unseen boards, with the defaults as A and the values above as B:"
            )?;
            boardbench_report::comparison::terminal::write_differences(holdout, out)?;
            writeln!(out, "{}", plain(&holdout.summary()))?;
        }
        writeln!(out, "{BOLD}{}{BOLD:#}", self.conclusion())?;
        if holdout.is_some() && !is_win(holdout.as_ref()) {
            writeln!(out, "The values that did not prove better:")?;
        }
        for winner in &self.winners {
            let argument = wording::command_line([&winner.argument]);
            let boards = winner.boards().map(|boards| format!("  # {boards}"));
            writeln!(
                out,
                "  {}",
                plain(&(argument + &boards.unwrap_or_default()))
            )?;
        }
        Ok(())
    }

    /// The parameters, the most important first.
    fn parameter_table(&self) -> Table {
        let mut columns = vec![("parameter", Align::Left), ("range", Align::Name)];
        columns.extend(self.only_winner().map(|_| ("best", Align::Right)));
        columns.push(("worst value loses", Align::Right));
        let mut table = Table::new(columns);
        let importance = |index: usize| {
            let effects = self.winners.iter().map(|winner| &winner.effects[index]);
            let shown = effects.filter(|effect| effect.has_effect);
            shown.map(|effect| effect.importance).fold(0.0, f64::max)
        };
        let mut effects: Vec<_> = self.winners[0].effects.iter().enumerate().collect();
        effects.sort_by(|a, b| importance(b.0).total_cmp(&importance(a.0)));
        for (index, effect) in effects {
            let mut cells = vec![effect.name.clone(), effect.range.clone()];
            cells.extend(self.only_winner().map(|_| effect.best.clone()));
            cells.push(match 100.0 * importance(index) {
                0.0 => "-".to_owned(),
                percent => {
                    let decimals = (1.0 - percent.log10().floor()).max(0.0) as usize;
                    format!("{percent:.decimals$}%")
                }
            });
            table.add(Style::new(), cells);
        }
        table
    }

    /// The values for each range of the feature, to be pasted into the solver.
    fn range_table(&self) -> Table {
        let names = self.winners[0].effects.iter();
        let mut columns = vec![("boards", Align::Left)];
        columns.extend(names.map(|effect| (effect.name.as_str(), Align::Right)));
        columns.push(("against the defaults", Align::Left));
        let mut table = Table::new(columns);
        for winner in &self.winners {
            let mut cells = vec![winner.boards().unwrap_or_default()];
            cells.extend(winner.effects.iter().map(|effect| effect.best.clone()));
            let holdout = compare(winner.holdout.iter());
            let verdict = match holdout.map(|holdout| holdout.finding().better()) {
                Some(Some(Side::B)) => "better",
                Some(Some(Side::A)) => "worse",
                Some(None) => "not surely different",
                None if winner.is_default => "the same",
                None => "untested",
            };
            cells.push(verdict.to_owned());
            table.add(Style::new(), cells);
        }
        table
    }
}
