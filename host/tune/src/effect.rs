//! What each parameter does to the score, with the others at their best values.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::space::{Domain, Parameter, Setting};

/// How many steps a curve has along a range.
const CURVE_STEPS: usize = 24;
/// A parameter has an effect if its curve falls by this many standard deviations somewhere.
const SURE: f64 = 3.0;
/// An optimum within this share of a range from its end lies at that end.
const EDGE: f64 = 0.02;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub name: String,
    /// The range or the choices, as `--param` takes them.
    pub range: String,
    pub is_choice: bool,
    pub best: String,
    /// Where the best value lies, from 0 to 1.
    pub best_position: f64,
    /// The share of the score that the worst value loses, failures included.
    pub importance: f64,
    /// Whether the games show that the parameter changes anything.
    pub has_effect: bool,
    /// The end of the range at which the optimum lies, if the parameter has an effect.
    pub edge: Option<RangeEnd>,
    pub curve: Vec<CurvePoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RangeEnd {
    Low,
    High,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurvePoint {
    pub value: String,
    /// Where the value lies, from 0 to 1.
    pub position: f64,
    /// The share of the score that is lost against the best value, in games that do not fail.
    pub loss: f64,
    /// Half the width of the model's 95% interval for the loss.
    pub margin: f64,
    pub failure_chance: f64,
}

impl Effect {
    pub(crate) fn of(model: &Model<'_>, best: &Setting, group: usize, index: usize) -> Self {
        let Parameter { name, domain } = &model.space.parameters()[index];
        let grid = domain.grid(CURVE_STEPS);
        let position = |coordinate: f64| coordinate / grid[grid.len() - 1];
        let mut settings = vec![best.clone(); grid.len() + 1];
        for (setting, &coordinate) in settings[1..].iter_mut().zip(&grid) {
            setting[index] = coordinate;
        }
        let inputs: Vec<_> = settings.iter().map(|at| model.input(at, group)).collect();
        let surface = model.surface.as_ref();
        let covariance = surface.map(|surface| surface.lead_covariance(&inputs));
        let top = model.solved_worth(best, group);
        let point = |(place, setting): (usize, &Setting)| {
            let variance = covariance.as_ref().map_or(0.0, |all| all[(place, place)]);
            CurvePoint {
                value: domain.value(setting[index]),
                position: position(setting[index]),
                loss: top - model.solved_worth(setting, group),
                margin: 1.96 * variance.max(0.0).sqrt(),
                failure_chance: model.failure_chance(setting, group),
            }
        };
        let curve: Vec<CurvePoint> = settings.iter().enumerate().skip(1).map(point).collect();

        let usual_risk = model.failure_chance(best, group);
        let added_risk = |point: &CurvePoint| (point.failure_chance - usual_risk).max(0.0);
        let has_effect = curve.iter().any(|point| {
            point.loss > (SURE * point.margin / 1.96).max(1e-12) || added_risk(point) > 0.1
        });
        let losses = curve
            .iter()
            .map(|point| point.loss + (1.0 - point.loss) * added_risk(point));
        let has_inside = matches!(domain, Domain::Range { .. }) && grid.len() > 2;
        let edge = match best[index] {
            at if at <= EDGE => Some(RangeEnd::Low),
            at if at >= 1.0 - EDGE => Some(RangeEnd::High),
            _ => None,
        };
        Self {
            name: name.clone(),
            range: domain.to_string(),
            is_choice: domain.is_choice(),
            best: domain.value(best[index]),
            best_position: position(best[index]),
            importance: losses.fold(0.0, f64::max).min(1.0),
            has_effect,
            edge: edge.filter(|_| has_effect && has_inside),
            curve,
        }
    }
}
