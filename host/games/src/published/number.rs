//! Reads scores as spreadsheets and papers write them, with a decimal point or comma and with
//! grouped thousands.

use anyhow::{Context, Result, bail};

use boardbench_model::text::wording;

/// How the numbers of one file are written.
#[derive(Clone, Copy)]
pub struct Notation {
    /// The decimal mark, if any of the numbers shows it.
    decimal_mark: Option<char>,
    /// Whether a point may group thousands, as in the files that have semicolons between cells.
    may_group_with_points: bool,
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, may_group_with_points: bool) -> Self {
        let mut numbers = cells.filter(|cell| resembles(cell)).map(bare);
        Self {
            decimal_mark: numbers.find_map(|number| decimal_mark(&number)),
            may_group_with_points,
        }
    }

    pub fn read(self, cell: &str) -> Result<f64> {
        let number = bare(cell);
        let shown = wording::excerpt(cell, 40);
        let is_doubtful =
            number.contains(',') || (self.may_group_with_points && number.contains('.'));
        let mark = match decimal_mark(&number).or(self.decimal_mark) {
            Some(mark) => mark,
            None if is_doubtful && resembles(cell) => bail!(
                "{shown} could have decimals or grouped thousands; write it as {} or as {}0",
                number.replace([',', '.'], ""),
                number.replace(',', ".")
            ),
            None => '.',
        };
        value(&number, mark).with_context(|| format!("'{shown}' is not a number"))
    }
}

/// Whether a cell is a number in any notation.
pub fn resembles(cell: &str) -> bool {
    let number = bare(cell);
    value(&number, '.').or(value(&number, ',')).is_some()
}

/// A number without the remark in brackets or the star that may follow it, and without any spaces
/// or apostrophes between its thousands.
fn bare(cell: &str) -> String {
    let number = cell.split('(').next().unwrap_or_default();
    let number = number.trim().trim_end_matches('*').replace('−', "-");
    let groups = number.split(|mark: char| mark.is_whitespace() || matches!(mark, '\'' | '’'));
    let is_group = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if groups.clone().skip(1).all(is_group) {
        groups.collect()
    } else {
        number
    }
}

/// The only decimal mark with which a number can be read, if there is just one.
fn decimal_mark(number: &str) -> Option<char> {
    match (value(number, '.'), value(number, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// A number's value, if it can be read with this decimal mark. The other mark groups thousands.
fn value(number: &str, decimal_mark: char) -> Option<f64> {
    let grouping_mark = if decimal_mark == '.' { ',' } else { '.' };
    let (whole, fraction) = number.split_once(decimal_mark).unwrap_or((number, ""));
    if let Some((first, rest)) = whole.split_once(grouping_mark) {
        let first = first.trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest
                .split(grouping_mark)
                .all(|group| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit()));
        if !is_grouped {
            return None;
        }
    }
    if fraction.contains(grouping_mark) {
        return None;
    }
    let plain = number.replace(grouping_mark, "").replace(decimal_mark, ".");
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}
