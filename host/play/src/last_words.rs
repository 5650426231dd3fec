//! Finds in a dead solver's log what it died of.

/// What runtimes print last when an allocation is refused outright, so that memory never grows.
const OUT_OF_MEMORY: [&str; 5] = [
    "std::bad_alloc",
    "MemoryError",
    "Cannot allocate memory",
    "Out of memory",
    "out of memory",
];
/// The same, from runtimes that go on to print a long backtrace.
const OUT_OF_MEMORY_THEN_BACKTRACE: [&str; 7] = [
    "memory allocation of",
    "java.lang.OutOfMemoryError",
    "System.OutOfMemoryException",
    "JavaScript heap out of memory",
    "runtime: out of memory",
    "OutOfMemoryError()",
    "Sanitizer: requested allocation size",
];
/// What runtimes print that catch the bad access past a full stack, and end in another way. A
/// plugin's worker is a Rust program too.
const OUT_OF_STACK: [&str; 2] = ["has overflowed its stack", "Sanitizer: stack-overflow"];
/// A shell or a runtime may add a line or two to the last words.
const LAST_LINES: usize = 3;
const LONGEST_BACKTRACE: usize = 200;

/// How the lines start that a shell, Julia, Node and Rust add after the cause.
const AFTERWORDS: [&str; 4] = [
    "Aborted",
    "Stacktrace:",
    "Node.js v",
    "note: run with `RUST_",
];

/// How GNU's C++ library introduces an uncaught exception's type, and its text.
const THROWN: &str = "terminate called after throwing an instance of '";
const WHAT: &str = "what():";

/// The lines that may tell of the end, last first.
pub fn lines(log: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = log.lines().rev().filter(|line| !line.trim().is_empty());
    lines.take(LONGEST_BACKTRACE)
}

pub fn is_out_of_memory(words: &str) -> bool {
    OUT_OF_MEMORY.iter().any(|it| words.contains(it))
}

pub fn is_out_of_stack(log: &str) -> bool {
    lines(log).any(|line| OUT_OF_STACK.iter().any(|it| line.contains(it)))
}

/// The line that says that an allocation failed.
pub fn refused_allocation(log: &str) -> Option<String> {
    let has_backtrace = |line: &str| {
        OUT_OF_MEMORY_THEN_BACKTRACE
            .iter()
            .any(|it| line.contains(it))
    };
    let (_, line) = (lines(log).enumerate())
        .find(|&(age, line)| has_backtrace(line) || (age < LAST_LINES && is_out_of_memory(line)))?;
    Some(exception(log).unwrap_or_else(|| line.trim().to_owned()))
}

/// A C++ exception, or else the last line that is not indented, as those of a backtrace are.
pub fn cause(log: &str) -> Option<String> {
    let mut telling = lines(log).filter(|line| !AFTERWORDS.iter().any(|it| line.starts_with(it)));
    let unindented = telling.find(|line| !line.starts_with([' ', '\t']));
    let last = unindented.or_else(|| lines(log).next());
    exception(log).or_else(|| Some(last?.trim().to_owned()))
}

fn exception(log: &str) -> Option<String> {
    let (kind, rest) = log.rsplit_once(THROWN)?.1.split_once("'\n")?;
    let text = rest.trim_start().strip_prefix(WHAT);
    let text = text.and_then(|text| text.trim().lines().next());
    Some(match text.filter(|&text| text != kind) {
        Some(text) => format!("uncaught {kind}: {text}"),
        None => format!("uncaught {kind}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtrace_hides_neither_the_cause_nor_a_lack_of_memory() {
        let trace = "\tat Main.f(Main.java:3)\n".repeat(50);
        let log = format!("round 1\njava.lang.IllegalStateException: no\n{trace}");
        assert_eq!(cause(&log).unwrap(), "java.lang.IllegalStateException: no");
        assert_eq!(refused_allocation(&log), None);
        let log = format!("java.lang.OutOfMemoryError: Java heap space\n{trace}");
        assert!(refused_allocation(&log).unwrap().ends_with("heap space"));
        let recovered = format!("MemoryError, so a smaller table\n{}", "round\n".repeat(5));
        assert_eq!(refused_allocation(&recovered), None);
    }
}
