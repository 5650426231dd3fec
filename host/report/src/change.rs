//! The change from an earlier score to a later one, as the run of one solver shows it.

use anstyle::{AnsiColor, Style};
use boardbench_model::game::Goal;
use boardbench_model::text::figures::{Precision, without_rounding_error};
use boardbench_model::text::wording;
use boardbench_stats::{Paired, Side};

#[derive(Clone, Copy)]
pub struct ScoreChange {
    before: f64,
    after: f64,
    goal: Goal,
}

impl ScoreChange {
    pub fn new(before: f64, after: f64, goal: Goal) -> Self {
        Self {
            before: without_rounding_error(before),
            after: without_rounding_error(after),
            goal,
        }
    }

    /// From A's mean score to B's, unless no board counts for both.
    pub fn of_means(paired: &Paired) -> Option<Self> {
        let before = paired.mean_score(Side::A)?;
        let after = paired.mean_score(Side::B)?;
        Some(Self::new(before, after, paired.scoring().goal))
    }

    /// The side with the better score, where B is the later one.
    pub fn better(self) -> Option<Side> {
        let is_gain = self.goal.cost(self.after) < self.goal.cost(self.before);
        (self.before != self.after).then_some(if is_gain { Side::B } else { Side::A })
    }

    /// "+1.25%". A change from 0 is given in points.
    pub fn text(self) -> String {
        let difference = self.after - self.before;
        if difference == 0.0 {
            return "same".to_owned();
        }
        if self.before == 0.0 {
            let sign = if difference > 0.0 { "+" } else { "" };
            return format!("{sign}{}", wording::figure(difference));
        }
        let percent = 100.0 * difference / self.before.abs();
        let precision = match percent.abs() {
            100.0.. => Precision::fixed(0),
            size => Precision::fixed(2).showing(size, 1, 2),
        };
        let sign = if difference > 0.0 { '+' } else { '-' };
        format!("{sign}{}%", precision.show(percent.abs()))
    }

    /// Green for a gain, and red for a loss.
    pub fn style(self) -> Style {
        match self.better() {
            Some(Side::B) => AnsiColor::Green.on_default(),
            Some(Side::A) => AnsiColor::Red.on_default(),
            None => Style::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_follows_the_score_and_the_goal_says_which_is_better() {
        let text = |before, after| ScoreChange::new(before, after, Goal::Lower).text();
        assert_eq!(text(200.0, 203.0), "+1.50%");
        assert_eq!(text(-200.0, -100.0), "+50.00%");
        assert_eq!(text(1e5, 99_997.0), "-0.003%");
        assert_eq!(text(1.0, 30.0), "+2,900%");
        assert_eq!(text(0.0, 7.0), "+7");
        assert_eq!(text(0.1 + 0.2, 0.3), "same");
        let better = |goal| ScoreChange::new(2.0, 1.0, goal).better();
        assert_eq!(better(Goal::Lower), Some(Side::B));
        assert_eq!(better(Goal::Higher), Some(Side::A));
    }
}
