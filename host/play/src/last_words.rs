//! Finds the line in a dead solver's log that says what it died of.

use boardbench_package::language;

/// What Rust and the sanitizers print about a full stack. A plugin's worker is a Rust program too.
const OUT_OF_STACK: [&str; 2] = ["has overflowed its stack", "Sanitizer: stack-overflow"];
/// How many of a log's last lines may say that an allocation failed, since a shell may add a line or two.
const LAST_LINES: usize = 3;
/// How many of a log's last lines are searched for a message that a backtrace follows.
const LONGEST_BACKTRACE: usize = 200;

/// How lines start that shells and runtimes print after the one that names the fault.
const TRAILERS: [&str; 11] = [
    "Aborted",
    "CallStack (from HasCallStack)",
    "Node.js v",
    "SUMMARY: UndefinedBehaviorSanitizer: undefined-behavior",
    "Stacktrace:",
    "in expression starting at",
    "note: Some details are omitted",
    "note: run with `RUST_",
    "stack backtrace:",
    "stack traceback:",
    "}",
];

/// The lines of a log that may tell of the solver's end, last first.
pub fn lines(log: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = log.lines().rev().filter(|line| !line.trim().is_empty());
    lines.take(LONGEST_BACKTRACE)
}

fn contains_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Whether one message says that an allocation failed.
pub fn is_out_of_memory(message: &str) -> bool {
    language::of_all(|language| language.out_of_memory).any(|phrase| message.contains(phrase))
}

/// Whether a message or a line starts the backtrace of a failed allocation.
pub fn starts_out_of_memory_report(line: &str) -> bool {
    let mut phrases = language::of_all(|language| language.out_of_memory_then_backtrace);
    phrases.any(|phrase| line.contains(phrase))
}

/// Whether a log says that the stack was full.
pub fn is_out_of_stack(log: &str) -> bool {
    lines(log).any(|line| contains_any(line, &OUT_OF_STACK))
}

/// The line of a log that says that an allocation failed, if the solver died of that.
pub fn failed_allocation(log: &str) -> Option<String> {
    let (_, line) = lines(log).enumerate().find(|&(age, line)| {
        starts_out_of_memory_report(line) || (age < LAST_LINES && is_out_of_memory(line))
    })?;
    Some(cpp_exception(log).unwrap_or_else(|| line.trim().to_owned()))
}

/// The line of a log that names the fault: the headline of a runtime's report, or else the last
/// line that is not part of a backtrace.
pub fn fault(log: &str) -> Option<String> {
    let headline = cpp_exception(log)
        .or_else(|| sanitizer_summary(log))
        .or_else(|| rust_panic(log))
        .or_else(|| go_panic(log))
        .or_else(|| python_exception(log));
    headline.or_else(|| {
        let last = lines(log).find(|line| is_message(line));
        Some(last.or_else(|| lines(log).next())?.trim().to_owned())
    })
}

/// Whether a line is neither blank, nor indented as those of a backtrace are, nor a trailer.
fn is_message(line: &str) -> bool {
    !line.is_empty()
        && !line.starts_with([' ', '\t'])
        && !TRAILERS.iter().any(|start| line.starts_with(start))
}

/// The type and the text of an uncaught exception, as GNU's C++ library reports them.
fn cpp_exception(log: &str) -> Option<String> {
    let (_, report) = log.rsplit_once("terminate called after throwing an instance of '")?;
    let (kind, rest) = report.split_once("'\n")?;
    let text = rest.trim_start().strip_prefix("what():");
    let text = text.and_then(|text| text.trim().lines().next());
    Some(match text.filter(|&text| text != kind) {
        Some(text) => format!("uncaught {kind}: {text}"),
        None => format!("uncaught {kind}"),
    })
}

/// The line in which a sanitizer sums up its report. A map of memory and a legend may follow it.
fn sanitizer_summary(log: &str) -> Option<String> {
    let mut summaries = lines(log)
        .filter(|line| is_message(line))
        .filter_map(|line| line.strip_prefix("SUMMARY: "));
    summaries
        .find(|summary| summary.contains("Sanitizer: "))
        .map(str::to_owned)
}

/// The place and the message of Rust's last panic, unless the solver wrote more after its report.
fn rust_panic(log: &str) -> Option<String> {
    let (_, report) = log.rsplit_once(" panicked at ")?;
    let mut rest = report.lines();
    let place = rest.next()?;
    // Before Rust 1.73 the message was on the first line too.
    let headline = match place.strip_suffix(':') {
        Some(place) => format!("panicked at {place}: {}", rest.next()?),
        None => format!("panicked at {place}"),
    };
    let mut after_report = rest.skip_while(|line| !line.starts_with("note: "));
    (!after_report.any(is_message)).then_some(headline)
}

/// The message of a panic or a fatal error in Go, whose backtraces are only partly indented.
fn go_panic(log: &str) -> Option<String> {
    let (before_backtrace, _) = log.split_once("\ngoroutine ")?;
    lines(before_backtrace)
        .find(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))
        .map(str::to_owned)
}

/// The first line of Python's last exception, whose message may have more, unless the solver wrote
/// much after it.
fn python_exception(log: &str) -> Option<String> {
    let (_, report) = log.rsplit_once("Traceback (most recent call last):\n")?;
    let mut messages = report.lines().filter(|line| is_message(line));
    let headline = messages.next()?;
    let rest: Vec<&str> = messages.collect();
    // A further line that looks like an error's own may be the one that ended the solver.
    let is_continued = rest.len() <= LAST_LINES && !rest.iter().any(|line| line.contains("Error"));
    is_continued.then(|| headline.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtrace_hides_neither_the_fault_nor_a_lack_of_memory() {
        let trace = "\tat Main.f(Main.java:3)\n".repeat(50);
        let log = format!("round 1\njava.lang.IllegalStateException: no\n{trace}");
        assert_eq!(fault(&log).unwrap(), "java.lang.IllegalStateException: no");
        assert_eq!(failed_allocation(&log), None);
        let log = format!("java.lang.OutOfMemoryError: Java heap space\n{trace}");
        assert!(failed_allocation(&log).unwrap().ends_with("heap space"));
        let recovered = format!("MemoryError, so a smaller table\n{}", "round\n".repeat(5));
        assert_eq!(failed_allocation(&recovered), None);
    }

    #[test]
    fn the_line_that_names_the_fault_is_found_in_each_runtimes_report() {
        let reports = [
            (
                "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x5020\n    #0 main\n\
                 SUMMARY: AddressSanitizer: heap-buffer-overflow a.c:3 in main\n\
                 Shadow bytes around the buggy address:\n=>0x5020: fa fa\n\
                 Shadow byte legend (one shadow byte represents 8 application bytes):\n  \
                 Addressable: 00\n==7==ABORTING\n",
                "AddressSanitizer: heap-buffer-overflow a.c:3 in main",
            ),
            (
                "a.c:3:9: runtime error: signed integer overflow\n\
                 SUMMARY: UndefinedBehaviorSanitizer: undefined-behavior a.c:3:9\n",
                "a.c:3:9: runtime error: signed integer overflow",
            ),
            (
                "\nthread 'main' (7) panicked at a.rs:2:5:\nno way\nout\nstack backtrace:\n   \
                 0: a::main\nnote: Some details are omitted, run with `RUST_BACKTRACE=full`\n",
                "panicked at a.rs:2:5: no way",
            ),
            (
                "thread 'main' panicked at a.rs:2:5:\nno way\nstack backtrace:\n   0: 0x55\nAborted\n",
                "panicked at a.rs:2:5: no way",
            ),
            (
                "thread 'main' panicked at 'no way', a.rs:2:5\nnote: run with `RUST_BACKTRACE=1`\n",
                "panicked at 'no way', a.rs:2:5",
            ),
            (
                "thread 'a' panicked at a.rs:2:5:\ncaught\nnote: run with `RUST_BACKTRACE=1`\nError: 3\n",
                "Error: 3",
            ),
            (
                "panic: runtime error: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n\
                 \t/a.go:5 +0x1d\nexit status 2\n",
                "panic: runtime error: index out of range",
            ),
            (
                "Error: no file\n    at open (node:fs:1) {\n  code: 'ENOENT'\n}\n\nNode.js v22.1.0\n",
                "Error: no file",
            ),
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 1\nValueError: no way\nout\n",
                "ValueError: no way",
            ),
            (
                "lua: a.lua:1: no way\nstack traceback:\n\t[C]: in ?\n",
                "lua: a.lua:1: no way",
            ),
        ];
        for (report, expected) in reports {
            assert_eq!(fault(&format!("round 1\n{report}")).unwrap(), expected);
        }
    }
}
