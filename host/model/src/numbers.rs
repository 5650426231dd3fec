//! Named numbers: a board's features, and the counters that a solver prints.

/// In the order in which they were given. No name comes twice.
pub type Numbers = Vec<(String, f64)>;

pub fn find(numbers: &[(String, f64)], name: &str) -> Option<f64> {
    let found = numbers.iter().find(|(other, _)| other == name);
    found.map(|&(_, value)| value)
}
