//! How names, numbers and commands are put before the user.

use std::time::Duration;

pub use super::figures::figure;

/// Users' text, safe for one line of a terminal: characters that would move the cursor, start an
/// escape sequence or reorder the line are shown as escapes.
pub fn plain(text: &str) -> String {
    escape_controls(text, &[])
}

/// Like [`plain`], for a text that is shown as it is laid out: its tabs and line ends stay.
pub fn plain_block(text: &str) -> String {
    escape_controls(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

fn escape_controls(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() && !kept.contains(&character)) || reorders {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`plain`], for text that may have several lines.
pub fn plain_lines(text: &str) -> String {
    let lines = text.lines().map(|line| plain(&line.replace('\t', "    ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// "a, b, and 3 more": at most `most` of some items, and the number of the rest.
pub fn first_few(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<String> = items.by_ref().take(most).collect();
    let rest = items.count();
    named.extend((rest > 0).then(|| format!("and {rest} more")));
    named.join(", ")
}

/// The start of a text that may be very long.
pub fn excerpt(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// What to say after "there is no such thing": the nearest valid name, or else the first few.
pub fn suggest(wrong: &str, valid: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().into()).collect();
    let wrong = excerpt(wrong, 100).to_lowercase();
    // A name that holds the wrong one whole beats any that is a few edits away.
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let holds_wrong_name = wrong.len() > 2 && name.contains(&wrong);
        f64::from(holds_wrong_name) + strsim::normalized_damerau_levenshtein(&wrong, &name)
    };
    let nearest = valid
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        Some(name) if likeness(name) >= 0.5 => format!("did you mean {name}?"),
        Some(_) => format!("try {}", valid[..valid.len().min(8)].join(", ")),
        None => "there are none".to_owned(),
    }
}

/// "1 board", "2 boards".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time to about three digits.
pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 0.9995 => format!("{seconds:.2} s"),
        seconds if seconds >= 0.01 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{:.2} ms", seconds * 1e3),
    }
}

/// A limit as the command line takes it.
pub fn exact_time(time: Duration) -> String {
    humantime::format_duration(time)
        .to_string()
        .replace(' ', "")
}

/// An amount of memory as the command line takes it.
pub fn exact_memory(bytes: u64) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units
        .into_iter()
        .find(|(bits, _)| bytes.trailing_zeros() >= *bits)
    {
        Some((bits, unit)) => format!("{}{unit}", bytes >> bits),
        None => format!("{bytes}B"),
    }
}

/// A command that a POSIX shell splits back into these words.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |word: &str| {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_./:=@+,".contains(c);
        if !word.is_empty() && word.chars().all(is_safe) {
            return word.to_owned();
        }
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    let words: Vec<String> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_reordering_marks_are_shown_as_text() {
        assert_eq!(
            plain("é\x1b[2J\r\u{9b}\u{202e}"),
            r"é\u{1b}[2J\r\u{9b}\u{202e}"
        );
    }

    #[test]
    fn a_shell_splits_a_command_back_into_its_words() {
        let words = ["run", "it's $(here)", "", "a;b", "x[y=1]", "crystal:1-3"];
        assert_eq!(shlex::split(&command_line(words)).unwrap(), words);
    }

    #[test]
    fn the_nearest_name_is_suggested_only_when_it_is_near() {
        let names = ["protein-beam", "crystal-tabu"];
        assert_eq!(suggest("protein-baem", names), "did you mean protein-beam?");
        assert_eq!(suggest("tabu", names), "did you mean crystal-tabu?");
        assert_eq!(suggest("zzz", names), "try protein-beam, crystal-tabu");
    }

    #[test]
    fn a_name_that_holds_the_wrong_one_beats_a_near_one() {
        let names = ["my-solver", "my-solver (my-solver2.so)"];
        assert_eq!(
            suggest("my-solver2", names),
            format!("did you mean {}?", names[1])
        );
        assert_eq!(suggest("My-Solver", names), "did you mean my-solver?");
    }
}
