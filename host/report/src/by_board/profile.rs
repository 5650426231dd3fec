//! A solver's performance profile: on how many boards its mean is within each gap of the best known.

use serde::Serialize;

use super::GapTable;

/// A profile with more steps than this keeps evenly spread ones.
const MOST_STEPS: usize = 100;

#[derive(Debug, PartialEq, Serialize)]
pub struct ProfileStep {
    /// The gap to the best known, in percent.
    pub gap: f64,
    /// The number of boards on which the solver's mean gap is at most that.
    pub boards: usize,
}

/// Each solver's steps, by ascending gap. A board with a failed run is within no gap, and a solver
/// with no place has no steps.
pub fn of(table: &GapTable<'_, '_>) -> Vec<Vec<ProfileStep>> {
    let standings = &table.ranking.standings;
    let mut gaps = vec![Vec::new(); standings.len()];
    let boards = table
        .sections
        .iter()
        .filter(|section| section.board.is_some());
    for row in boards.flat_map(|section| &section.rows) {
        if row.solved == row.runs && standings[row.solver].place.is_some() {
            gaps[row.solver].extend(row.mean_gap);
        }
    }
    gaps.into_iter().map(steps).collect()
}

fn steps(mut gaps: Vec<f64>) -> Vec<ProfileStep> {
    gaps.sort_by(f64::total_cmp);
    let least_rise = gaps.len().div_ceil(MOST_STEPS);
    let mut steps: Vec<ProfileStep> = Vec::new();
    let mut boards = 0;
    for equal in gaps.chunk_by(f64::eq) {
        boards += equal.len();
        let is_due = steps
            .last()
            .is_none_or(|last| boards - last.boards >= least_rise);
        if is_due || boards == gaps.len() {
            steps.push(ProfileStep {
                gap: equal[0],
                boards,
            });
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_counts_the_boards_up_to_its_gap() {
        let expected =
            [(-1.0, 1), (0.0, 3), (2.5, 4)].map(|(gap, boards)| ProfileStep { gap, boards });
        assert_eq!(steps(vec![2.5, 0.0, -1.0, 0.0]), expected);

        let thinned = steps((1..=1005).map(f64::from).collect());
        assert!(thinned.len() <= MOST_STEPS + 1);
        assert!(thinned.iter().all(|step| step.gap == step.boards as f64));
        assert_eq!(thinned.last().map(|step| step.boards), Some(1005));
    }
}
