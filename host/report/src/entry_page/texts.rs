//! The markup of a play's texts on an entry's page. It has the classes that `html/style/texts.css`
//! lays out, as the main page's script does.

use maud::{Markup, html};

use crate::replay::dialogue::{Dialogue, Message};
use crate::replay::listing::{Listing, Original, Part};
use boardbench_model::text::wording::{self, plain_lines};
use boardbench_model::transcript::Speaker;

/// The cause of a failure. Its first line is a sentence, which wraps. Any further lines are a
/// program's output, which keeps its columns so that a compiler's carets point at the right place.
pub fn cause(text: &str) -> Markup {
    let text = plain_lines(text);
    let (sentence, output) = text.split_once('\n').unwrap_or((&text, ""));
    html! {
        div.cause {
            p { (sentence) }
            @if !output.is_empty() { (preformatted(output)) }
        }
    }
}

/// What a solver printed on stderr, scrolled to its last line.
pub fn log(text: &str) -> Markup {
    html! {
        div.listing {
            header { h4 { "Log" } }
            pre.log.from-end tabindex="0" { (plain_lines(text)) }
        }
    }
}

/// A board or an answer, with a button that copies its exact bytes, or else the command that
/// writes them to a file.
pub fn listing(part: Part, listing: &Listing) -> Markup {
    let title = match part {
        Part::Board => "Board",
        Part::Answer => "Answer",
    };
    // JSON keeps the carriage returns that a browser would drop from an attribute.
    let exact = match &listing.original {
        Original::Held { exact } => Some(serde_json::Value::from(exact.as_str()).to_string()),
        _ => None,
    };
    let is_stored = matches!(listing.original, Original::Stored { .. });
    let is_empty = listing.shown.is_empty();
    html! {
        div class={ "listing " (part.name()) } {
            header {
                h4 { (title) }
                @if !is_empty { span.hint { (wording::count(listing.lines, "line")) } }
                @if !is_empty && !is_stored {
                    button.copy type="button" aria-label={ "Copy the " (part.name()) }
                        aria-live="polite" data-exact=[exact] { "Copy" }
                }
            }
            @if !is_empty { (preformatted(&listing.shown)) }
            @if let Original::Stored { reason, command } = &listing.original {
                p.hint { (reason) " Whoever ran the contest can get its exact bytes with:" }
                div.command { code { (command) } }
            } @else if is_empty {
                p.hint { "It is empty." }
            }
        }
    }
}

/// What judge and solver said, turn by turn. `opens_at_end` scrolls it to the last turn, which is
/// where a play fails.
pub fn dialogue(dialogue: &Dialogue, opens_at_end: bool) -> Markup {
    let last = dialogue.tail.last().or(dialogue.head.last());
    html! {
        div.listing {
            header {
                h4 { "Dialogue" }
                @if let Some(last) = last { span.hint { (wording::count(last.turn, "turn")) } }
            }
            @if last.is_none() {
                p.hint { "Nothing was said." }
            } @else {
                div.dialogue.from-end[opens_at_end] tabindex="0" {
                    ol {
                        @for said in &dialogue.head { (message(said)) }
                        @if dialogue.omitted > 0 {
                            li.omitted {
                                "… " (wording::count(dialogue.omitted, "message")) " left out …"
                            }
                        }
                        @for said in &dialogue.tail { (message(said)) }
                    }
                }
            }
        }
    }
}

fn message(message: &Message) -> Markup {
    let speaker = match message.speaker {
        Speaker::Judge => "judge",
        Speaker::Solver => "solver",
    };
    html! {
        li class={ "from-" (speaker) } {
            span.turn { (message.turn) }
            span.speaker { (speaker) }
            samp { (message.text) }
        }
    }
}

/// A box that holds exactly this text. Browsers drop a line end that directly follows `<pre>`, so
/// the text goes in a `<code>`.
fn preformatted(text: &str) -> Markup {
    html! { pre tabindex="0" { code { (text) } } }
}
