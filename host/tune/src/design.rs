//! Chooses the candidates of a round.
//!
//! The aim is to know the optimum at the end, not to score well on the way. So candidates are not
//! the most promising settings, but those whose games would best tell the promising ones apart. On a
//! smooth hill they lie well down its sides, where the slope shows through the noise.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use crate::Random;
use crate::model::Model;
use crate::space::{Setting, Space};

/// How many settings the candidates are chosen from.
const POOL: usize = 160;
/// How many possible surfaces are drawn to find the promising settings.
const DRAWS: usize = 128;
/// New candidates are random steps away from good settings. This is the range of those steps' spread.
const SPREADS: (f64, f64) = (0.02, 0.5);

/// What a round is to be like.
pub struct Brief {
    pub group: usize,
    pub candidates: usize,
    /// The variance that each candidate's reading will have.
    pub variance: f64,
}

/// A Latin hypercube: settings that cover each parameter's domain evenly. A small space gives fewer
/// than `count`, since a setting would only repeat its own game on the same board and seed.
pub fn spread_out(space: &Space, count: usize, random: &mut Random) -> Vec<Setting> {
    let mut settings = vec![Setting::new(); count];
    for domain in space.domains() {
        settings.shuffle(random);
        for (stratum, setting) in settings.iter_mut().enumerate() {
            let share = (stratum as f64 + random.random_range(0.0..0.999)) / count as f64;
            setting.push(domain.at_share(share));
        }
    }
    settings.sort_by(|a, b| a.partial_cmp(b).expect("coordinates are numbers"));
    settings.dedup();
    settings
}

/// The model's optimum, and then one by one the settings that most reduce the doubt about which
/// setting is best. Returns `None` if the model knows too little for that.
pub fn choose(model: &Model<'_>, brief: &Brief, random: &mut Random) -> Option<Vec<Setting>> {
    let surface = model.surface.as_ref()?;
    let group = brief.group;
    let pool = pool(model, group, random);
    let size = pool.len();
    let inputs: Vec<_> = pool.iter().map(|at| model.input(at, group)).collect();
    let mut covariance = surface.lead_covariance(&inputs);
    let worths: Vec<f64> = pool.iter().map(|at| model.worth(at, group)).collect();
    let jitter = DMatrix::identity(size, size) * surface.jitter();
    let promise = chances_to_be_best(&worths, &covariance + jitter, random)?;

    let top = model.solved_worth(&pool[0], group);
    let noise_at = |setting: &Setting| {
        let deficit = (top - model.solved_worth(setting, group)).max(0.0);
        surface.noise(brief.variance, deficit)
    };
    let noises: Vec<f64> = pool.iter().map(noise_at).collect();
    let survival = |setting: &Setting| 1.0 - model.failure_chance(setting, group);
    let survivals: Vec<f64> = pool.iter().map(survival).collect();
    // The round's level is known only through its first candidate.
    covariance.add_scalar_mut(noises[0]);

    let mut chosen = vec![pool[0].clone()];
    while chosen.len() < brief.candidates.min(size) {
        let gain = |index: usize| {
            if chosen.contains(&pool[index]) {
                return f64::NEG_INFINITY;
            }
            let column = covariance.column(index);
            let centre = column.dot(&promise);
            let spread = column.map(|entry| (entry - centre).powi(2)).dot(&promise);
            survivals[index] * spread / (column[index] + noises[index])
        };
        let gains = DVector::from_fn(size, |index, _| gain(index));
        let (index, _) = gains.argmax();
        let column = covariance.column(index).into_owned();
        covariance.ger(
            -1.0 / (column[index] + noises[index]),
            &column,
            &column,
            1.0,
        );
        chosen.push(pool[index].clone());
    }
    (chosen.len() > 1).then_some(chosen)
}

/// The model's optimum first, then its other peaks, settings near good ones, and some from anywhere.
fn pool(model: &Model<'_>, group: usize, random: &mut Random) -> Vec<Setting> {
    let played = model.played(group);
    let peaks = model.peaks(&played, group, random);
    let mut pool = peaks.clone();
    pool.dedup();
    let few = (2.0 / model.space.domains().len() as f64).min(0.5);
    for _ in pool.len()..POOL {
        let centre = match random.random_range(0..10) {
            0 | 1 => None,
            2 => played.get(random.random_range(0..=played.len() / 4)),
            3 => peaks.last(),
            _ => peaks.first(),
        };
        let setting = match centre {
            None => model.space.draw(random),
            Some(centre) => {
                let spread =
                    SPREADS.0 * (SPREADS.1 / SPREADS.0).powf(random.random::<f64>().sqrt());
                let share = if random.random_bool(0.6) { 1.0 } else { few };
                model.near(centre, spread, share, random)
            }
        };
        if !pool.contains(&setting) {
            pool.push(setting);
        }
    }
    pool
}

/// How often each setting is the best in surfaces that are drawn from the model. Where one always
/// wins, the runners-up still count a little, so that there is something to tell apart.
fn chances_to_be_best(
    worths: &[f64],
    covariance: DMatrix<f64>,
    random: &mut Random,
) -> Option<DVector<f64>> {
    let normals = DMatrix::from_fn(worths.len(), DRAWS, |_, _| random.sample(StandardNormal));
    let draws: DMatrix<f64> = covariance.cholesky()?.unpack() * normals;
    let worths = DVector::from_column_slice(worths);
    let mut wins = DVector::<f64>::zeros(worths.len());
    for draw in draws.column_iter() {
        let mut surface = &worths + draw * 1.5;
        for weight in [1.0, 0.1] {
            let (winner, _) = surface.argmax();
            wins[winner] += weight;
            surface[winner] = f64::NEG_INFINITY;
        }
    }
    Some(&wins / wins.sum())
}
