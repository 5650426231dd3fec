//! Turns the scores of each round into one reading for each candidate, with the boards' own
//! difficulty taken out.

use boardbench_model::game::{Goal, Measure, Scoring};

use crate::mean::mean;
use crate::round::Round;
use crate::space::Setting;

/// A game further than this many standard deviations from what its board and candidate predict
/// counts as if it were just so far.
const CLIP: f64 = 2.2;
/// A variance is drawn toward that of the level above, which counts as this many observations.
const POOLING: f64 = 8.0;
/// How sure it must be, in standard deviations, that boards with large scores want other values.
const SURE: f64 = 4.0;
/// A candidate has collapsed if on every board it loses this share of the best score, and also
/// `COLLAPSE_RATIO` times as much as the round's good candidates do.
const COLLAPSE_LOSS: f64 = 0.25;
const COLLAPSE_RATIO: f64 = 8.0;

/// How well one candidate did in its round.
pub struct Reading {
    pub setting: Setting,
    pub group: usize,
    pub round: usize,
    /// Its mean lead over the round's other candidates, as a share of the score.
    pub value: f64,
    pub variance: f64,
    /// How far it surely lies behind the round's best.
    pub deficit: f64,
}

/// How often one candidate failed.
pub struct FailureCount {
    pub setting: Setting,
    pub group: usize,
    pub games: usize,
    pub failures: usize,
}

pub struct Readings {
    pub solved: Vec<Reading>,
    pub failures: Vec<FailureCount>,
}

/// One round's results, by board and then by candidate. Higher is better, and a failure is `None`.
struct Worths {
    rows: Vec<Vec<Option<f64>>>,
    /// The size of each board's scores.
    sizes: Vec<f64>,
}

/// A round's results split into an effect for each candidate and what is left over.
struct Decomposition {
    effects: Vec<f64>,
    /// For each candidate, its number of results and the sum of their squared residuals.
    counts: Vec<usize>,
    squares: Vec<f64>,
    degrees_of_freedom: f64,
}

/// How the games of a candidate whose scores fell off a cliff are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collapses {
    /// As failures, which keeps the cliff from bending the model near the optimum.
    Failed,
    /// Collapsed games count with their real scores, as in the figures that are shown to the user.
    Scored,
}

impl Readings {
    pub fn of(rounds: &[Round], scoring: Scoring, collapses: Collapses) -> Self {
        let mut tables: Vec<Worths> = rounds
            .iter()
            .map(|round| Worths::relative(round, scoring.goal))
            .collect();
        if collapses == Collapses::Failed {
            tables.iter_mut().for_each(Worths::fail_collapsed);
        }
        if scoring.measure == Measure::Mean && do_large_boards_differ(&tables) {
            tables.iter_mut().for_each(Worths::weigh_by_size);
        }
        let parts: Vec<Decomposition> = rounds
            .iter()
            .zip(&tables)
            .map(|(round, table)| table.decompose(round.candidates.len()))
            .collect();
        let mut variances: Vec<f64> = parts.iter().filter_map(Decomposition::variance).collect();
        variances.sort_by(f64::total_cmp);
        let usual_variance = variances.get(variances.len() / 2).copied().unwrap_or(0.0);

        let mut readings = Self {
            solved: Vec::new(),
            failures: Vec::new(),
        };
        for (index, round) in rounds.iter().enumerate() {
            let solved = parts[index].readings(round, index, usual_variance);
            readings.solved.extend(solved);
            readings.failures.extend(tables[index].failures(round));
        }
        readings
    }
}

impl Worths {
    /// Each score as the share by which it falls short of the best on its board.
    fn relative(round: &Round, goal: Goal) -> Self {
        let mut rows = Vec::new();
        let mut sizes = Vec::new();
        for scores in round.finished_boards() {
            let costs = scores.iter().flatten().map(|&score| goal.cost(score));
            let best = costs.fold(f64::INFINITY, f64::min);
            let worth = |score: f64| {
                let size = score.abs().max(best.abs()).max(f64::MIN_POSITIVE);
                best / size - goal.cost(score) / size
            };
            rows.push(scores.iter().map(|score| score.map(worth)).collect());
            sizes.push(mean(scores.iter().flatten().map(|score| score.abs())));
        }
        Self { rows, sizes }
    }

    /// Counts a candidate whose scores fell off a cliff as having failed. No smooth model fits it.
    fn fail_collapsed(&mut self) {
        let candidates = self.rows.first().map_or(0, Vec::len);
        let mut has_collapsed = vec![self.rows.len() > 1; candidates];
        for row in &self.rows {
            let mut losses: Vec<f64> = row.iter().flatten().map(|worth| -worth).collect();
            losses.sort_by(f64::total_cmp);
            let usual = losses.get((losses.len() / 3).max(1)).unwrap_or(&1.0);
            let limit = COLLAPSE_LOSS.max(COLLAPSE_RATIO * usual);
            for (has_collapsed, worth) in has_collapsed.iter_mut().zip(row) {
                *has_collapsed &= worth.is_none_or(|worth| -worth > limit);
            }
        }
        for row in &mut self.rows {
            for (worth, &has_collapsed) in row.iter_mut().zip(&has_collapsed) {
                worth.take_if(|_| has_collapsed);
            }
        }
    }

    /// Makes each board count as much as it does in a mean of scores.
    fn weigh_by_size(&mut self) {
        let usual = mean(self.sizes.iter().copied()).max(f64::MIN_POSITIVE);
        for (row, size) in self.rows.iter_mut().zip(&self.sizes) {
            for worth in row.iter_mut().flatten() {
                *worth *= size / usual;
            }
        }
    }

    /// A board that every candidate fails says nothing about them, unless no board was solved.
    fn failures(&self, round: &Round) -> Vec<FailureCount> {
        let is_solved = |row: &&Vec<Option<f64>>| row.iter().any(Option::is_some);
        let mut rows: Vec<_> = self.rows.iter().filter(is_solved).collect();
        if rows.is_empty() {
            rows.extend(&self.rows);
        }
        let count = |(candidate, setting): (usize, &Setting)| FailureCount {
            setting: setting.clone(),
            group: round.group,
            games: rows.len(),
            failures: rows.iter().filter(|row| row[candidate].is_none()).count(),
        };
        let counts = round.candidates.iter().enumerate().map(count);
        counts.filter(|count| count.games > 0).collect()
    }

    /// Fits board effect plus candidate effect by turns, and clips the outliers.
    fn decompose(&self, candidates: usize) -> Decomposition {
        struct Entry {
            board: usize,
            candidate: usize,
            worth: f64,
            residual: f64,
        }
        let mut entries = Vec::new();
        let mut row_counts = vec![0; self.rows.len()];
        let mut counts = vec![0; candidates];
        for (board, row) in self.rows.iter().enumerate() {
            if row.iter().flatten().count() < 2 {
                continue;
            }
            for (candidate, worth) in row.iter().enumerate() {
                let Some(worth) = *worth else { continue };
                row_counts[board] += 1;
                counts[candidate] += 1;
                entries.push(Entry {
                    board,
                    candidate,
                    worth,
                    residual: worth,
                });
            }
        }
        let fitted = counts.iter().chain(&row_counts).filter(|&&count| count > 0);
        let degrees_of_freedom = (entries.len() as f64 + 1.0 - fitted.count() as f64).max(0.0);
        let mut board_effects = vec![0.0; self.rows.len()];
        let mut effects = vec![0.0; candidates];
        let mut limit = f64::INFINITY;
        for _ in 0..4 {
            for entry in &entries {
                board_effects[entry.board] += entry.residual / row_counts[entry.board] as f64;
            }
            let residual = |entry: &Entry, effects: &[f64]| {
                let predicted = board_effects[entry.board] + effects[entry.candidate];
                (entry.worth - predicted).clamp(-limit, limit)
            };
            let before = effects.clone();
            for entry in &entries {
                effects[entry.candidate] +=
                    residual(entry, &before) / counts[entry.candidate] as f64;
            }
            for entry in &mut entries {
                entry.residual = residual(entry, &effects);
            }
            // With two boards, nothing tells which of a candidate's games is the outlier.
            if self.rows.len() > 2 && degrees_of_freedom > 0.0 {
                let squares: f64 = entries.iter().map(|entry| entry.residual.powi(2)).sum();
                limit = CLIP * (squares / degrees_of_freedom).sqrt();
                for entry in &mut entries {
                    entry.residual = entry.residual.clamp(-limit, limit);
                }
            }
        }
        let mut squares = vec![0.0; candidates];
        for entry in &entries {
            squares[entry.candidate] += entry.residual.powi(2);
        }
        Decomposition {
            effects,
            counts,
            squares,
            degrees_of_freedom,
        }
    }
}

impl Decomposition {
    fn variance(&self) -> Option<f64> {
        (self.degrees_of_freedom > 0.0)
            .then(|| self.squares.iter().sum::<f64>() / self.degrees_of_freedom)
    }

    fn readings(&self, round: &Round, index: usize, usual_variance: f64) -> Vec<Reading> {
        let pool =
            |prior: f64, squares: f64, count: f64| (POOLING * prior + squares) / (POOLING + count);
        let all_squares = self.squares.iter().sum();
        let of_round = pool(usual_variance, all_squares, self.degrees_of_freedom);
        let played = || (0..self.counts.len()).filter(|&candidate| self.counts[candidate] > 0);
        let effects = || played().map(|candidate| self.effects[candidate]);
        let centre = mean(effects());
        let best = effects().fold(f64::NEG_INFINITY, f64::max);
        let reading = |candidate: usize| {
            let count = self.counts[candidate] as f64;
            let variance = pool(of_round, self.squares[candidate], count - 1.0) / count;
            Reading {
                setting: round.candidates[candidate].clone(),
                group: round.group,
                round: index,
                value: self.effects[candidate] - centre,
                variance,
                deficit: (best - self.effects[candidate] - 2.0 * variance.sqrt()).max(0.0),
            }
        };
        played().map(reading).collect()
    }
}

/// Whether candidates' leads change with the size of a board's scores. If they do not, counting all
/// boards equally finds the same optimum as the mean score has, on fewer games.
fn do_large_boards_differ(tables: &[Worths]) -> bool {
    // For each candidate, the squared correlation of its leads with the boards' sizes. Without a
    // link it has a beta distribution, whose mean and variance follow from the number of boards.
    let mut excess = 0.0;
    let mut variance = 0.0;
    for table in tables {
        let centres = table.rows.iter();
        let centres: Vec<f64> = centres
            .map(|row| mean(row.iter().flatten().copied()))
            .collect();
        for candidate in 0..table.rows.first().map_or(0, Vec::len) {
            let boards = table.rows.iter().zip(&centres).zip(&table.sizes);
            let points: Vec<(f64, f64)> = boards
                .filter_map(|((row, centre), &size)| Some((size, row[candidate]? - centre)))
                .collect();
            let count = points.len() as f64;
            if let Some(squared) = squared_correlation(&points).filter(|_| count > 2.0) {
                // Longer rounds say more.
                let weight = count - 2.0;
                excess += weight * (squared - 1.0 / (count - 1.0));
                variance += weight.powi(3) * 2.0 / ((count - 1.0).powi(2) * (count + 1.0));
            }
        }
    }
    excess > SURE * variance.sqrt()
}

fn squared_correlation(points: &[(f64, f64)]) -> Option<f64> {
    let mean_x = mean(points.iter().map(|point| point.0));
    let mean_y = mean(points.iter().map(|point| point.1));
    let centred = || points.iter().map(|(x, y)| (x - mean_x, y - mean_y));
    let product: f64 = centred().map(|(x, y)| x * y).sum();
    let of_x: f64 = centred().map(|(x, _)| x * x).sum();
    let of_y: f64 = centred().map(|(_, y)| y * y).sum();
    Some(product * product / (of_x * of_y)).filter(|squared| squared.is_finite())
}
