//! Answers that a judge must rule on, made by spoiling a sound one.

/// The name of one way to spoil an answer, and the answers that it gives, each with a description.
pub type BadAnswers = (&'static str, Vec<(String, Vec<u8>)>);

/// The name of the kind of bad answer that holds nothing.
pub const EMPTY: &str = "empty";

/// Spoils a sound answer in each of the ways that a judge should cope with.
pub fn from(sound: &[u8]) -> [BadAnswers; 6] {
    let one = |about: &str, answer: &[u8]| (about.to_owned(), answer.to_owned());
    let words = sound.trim_ascii_end();
    let last_line = words.iter().rposition(|&byte| byte == b'\n');
    let cut = vec![
        one("only its first half", &words[..words.len() / 2]),
        one(
            "without its last line",
            &words[..last_line.map_or(0, |at| at + 1)],
        ),
    ];
    let empty = vec![one("nothing at all", b""), one("a blank line", b"\n")];
    let twice = [words, b"\n"].concat().repeat(2);
    [
        (EMPTY, empty),
        ("cut", cut),
        ("garbled", replaced(sound, &[b"oops", b"nan", b"1.5"])),
        ("out of range", replaced(sound, &[b"-1", &[b'9'; 20]])),
        ("not text", replaced(sound, &[b"\xff\0\xfe"])),
        ("too long", vec![one("said twice", &twice)]),
    ]
}

/// Variants of an answer, with each of `wrong_words` in place of its first word, and of its last.
fn replaced(sound: &[u8], wrong_words: &[&[u8]]) -> Vec<(String, Vec<u8>)> {
    let words = sound.trim_ascii();
    let is_blank = u8::is_ascii_whitespace;
    let after_first = &words[words.iter().position(is_blank).unwrap_or(words.len())..];
    let before_last = &words[..words.iter().rposition(is_blank).map_or(0, |at| at + 1)];
    let at_both_ends = |&wrong_word: &&[u8]| {
        let about = |end| format!("with {} as its {end} word", wrong_word.escape_ascii());
        [
            (about("first"), [wrong_word, after_first, b"\n"].concat()),
            (about("last"), [before_last, wrong_word, b"\n"].concat()),
        ]
    };
    wrong_words.iter().flat_map(at_both_ends).collect()
}
