//! The options with which a generator makes boards.

use anyhow::{Result, ensure};

use boardbench_model::params::{self, Params};

/// Parses a generator's options. They are written as parameters are, but a value may be a range of
/// two numbers, as in `N=10,20,M=3`.
pub fn parse_options(text: &str) -> Result<Params> {
    let is_number = |text: &str| text.trim().parse().is_ok_and(f64::is_finite);
    let mut pairs: Vec<&str> = Vec::new();
    let mut range_ends = Vec::new();
    let mut open_key = None;
    for piece in text.split(',') {
        match open_key.take() {
            Some(key) if is_number(piece) => range_ends.push((key, piece.trim())),
            _ => {
                let pair = piece.trim().split_once('=');
                ensure!(
                    pair.is_some() || piece.trim().is_empty(),
                    "an option is written KEY=VALUE, or KEY=LOW,HIGH for a range of numbers"
                );
                open_key = pair
                    .filter(|(_, value)| is_number(value))
                    .map(|(key, _)| key);
                pairs.push(piece);
            }
        }
    }
    let mut options = params::parse(&pairs.join(","))?;
    for (key, end) in range_ends {
        *options.entry(key.to_owned()).or_default() += &format!(",{end}");
    }
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;
    use boardbench_model::params::write;

    #[test]
    fn an_option_may_be_a_range_and_is_read_back_as_one() {
        let options = parse_options("N=10, 20,mode=x,P=0.1,0.5").unwrap();
        assert_eq!(options["N"], "10,20");
        assert_eq!(write(&options), "N=10,20,P=0.1,0.5,mode=x");
        assert_eq!(parse_options(&write(&options)).unwrap(), options);
        for text in ["10", "N=1,2,3", "N=a,2", "N=1,b", "N=1,2,N=3"] {
            assert!(parse_options(text).is_err(), "{text}");
        }
    }
}
