//! Named numbers: a board's features, and the counters that a solver prints.

/// Numbers with their names, in the order in which they were given. No name appears twice.
pub type Numbers = Vec<(String, f64)>;

/// The number with this name, if there is one.
pub fn find(numbers: &[(String, f64)], name: &str) -> Option<f64> {
    let found = numbers.iter().find(|(other, _)| other == name);
    found.map(|&(_, value)| value)
}
