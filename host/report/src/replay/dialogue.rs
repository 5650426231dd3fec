//! What an interactive judge and a solver said to each other, in numbered turns for a web page.

use serde::Serialize;

use super::listing;
use boardbench_model::transcript::{Speaker, Transcript};

/// The room that a message takes beyond its text, which bounds the number of short messages.
const BYTES_A_MESSAGE: usize = 64;

/// The start and the end of a dialogue. `tail` is empty if `head` holds all of it.
#[derive(Serialize)]
pub struct Dialogue {
    pub head: Vec<Message>,
    /// The number of messages between `head` and `tail`.
    pub omitted: usize,
    pub tail: Vec<Message>,
}

/// All that one side said before the other side spoke again.
#[derive(Serialize)]
pub struct Message {
    /// From 1. A turn is a message of the side that spoke first, and the other side's reply.
    pub turn: usize,
    pub speaker: Speaker,
    pub text: String,
}

impl Dialogue {
    /// Keeps the messages that fit in about `bytes_at_each_end` at each end of the transcript.
    pub fn new(transcript: &Transcript, bytes_at_each_end: usize) -> Self {
        // A longer message loses its middle, so that it leaves room for others.
        let longest = bytes_at_each_end / 2;
        let cost = |said: &[u8]| said.len().min(longest) + BYTES_A_MESSAGE;
        let total: usize = transcript.exchange().map(|(_, said)| cost(said)).sum();

        let mut dialogue = Self {
            head: Vec::new(),
            omitted: 0,
            tail: Vec::new(),
        };
        let mut spent = 0;
        for (index, (speaker, said)) in transcript.exchange().enumerate() {
            let is_near_start = spent < bytes_at_each_end;
            spent += cost(said);
            let is_near_end = total - spent < bytes_at_each_end;
            if !is_near_start && !is_near_end {
                dialogue.omitted += 1;
                continue;
            }
            let text = listing::excerpt(said, longest / 2);
            let message = Message {
                // The two sides alternate.
                turn: index / 2 + 1,
                speaker,
                text: text.strip_suffix('\n').unwrap_or(&text).to_owned(),
            };
            if dialogue.omitted == 0 {
                dialogue.head.push(message);
            } else {
                dialogue.tail.push(message);
            }
        }
        dialogue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting_to(turns: usize) -> Transcript {
        let mut transcript = Transcript::default();
        for turn in 1..=turns {
            transcript.add_reply(format!("? {turn}\n").as_bytes());
            transcript.add_answer(format!("! {turn}\n").as_bytes());
        }
        transcript
    }

    #[test]
    fn a_short_dialogue_is_whole() {
        let dialogue = Dialogue::new(&counting_to(3), 1000);
        let turns: Vec<_> = dialogue.head.iter().map(|message| message.turn).collect();
        assert_eq!(turns, [1, 1, 2, 2, 3, 3]);
        assert!(dialogue.omitted == 0 && dialogue.tail.is_empty());
    }

    #[test]
    fn turns_keep_their_numbers_after_the_part_that_is_left_out() {
        let dialogue = Dialogue::new(&counting_to(500), 1000);
        assert!(dialogue.omitted > 900);
        assert_eq!(
            dialogue.head.len() + dialogue.omitted + dialogue.tail.len(),
            1000
        );
        for message in dialogue.head.iter().chain(&dialogue.tail) {
            assert_eq!(message.text[2..], message.turn.to_string());
        }
    }
}
