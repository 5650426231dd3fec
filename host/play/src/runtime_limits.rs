//! Tells runtimes the memory limit. Left alone they size their heaps for the whole machine, and
//! pass the limit with garbage that they would have collected.

use std::env;

const MIB: u64 = 1 << 20;
/// What a runtime keeps beside its heap: this much code and stack, and a share for its tables.
const BESIDE_HEAP: u64 = 56 * MIB;
const TABLES_SHARE: u64 = 32;
/// The most that a JVM accepts.
const LARGEST_JAVA_STACK: u64 = 1024 * MIB;

/// How the lines start with which a JVM says that it has read its variables.
const NOTICES: [&str; 3] = [
    "NOTE: Picked up JDK_JAVA_OPTIONS: -Xss",
    "Picked up JAVA_TOOL_OPTIONS: -XX:",
    "Picked up _JAVA_OPTIONS: -Djava.io.tmpdir=",
];

/// The variables for a program. The user's own win over them, and so do a command's flags.
pub fn variables(limit: u64) -> Vec<(String, String)> {
    let heap = (limit.saturating_sub(BESIDE_HEAP + limit / TABLES_SHARE)).max(limit / 2);
    let mebibytes = heap / MIB;
    // `-Xmx` would clash with a command's own `-Xms`. The old generation must hold the largest
    // array, so it gets seven eighths. Warnings must stay out of the answer.
    let java = format!(
        "-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr -XX:MaxRAM={heap} \
         -XX:MinRAMPercentage=100 -XX:MaxRAMPercentage=100 -XX:InitialRAMPercentage=100 \
         -XX:NewRatio=7"
    );
    let lists = [
        ("JAVA_TOOL_OPTIONS", java),
        // Only the launcher's variable reaches the main thread.
        (
            "JDK_JAVA_OPTIONS",
            format!("-Xss{}m", limit.min(LARGEST_JAVA_STACK) / MIB),
        ),
        ("NODE_OPTIONS", format!("--max-old-space-size={mebibytes}")),
    ];
    let values = [
        ("DOTNET_GCHeapHardLimit", format!("{heap:#x}")),
        ("GOMEMLIMIT", format!("{mebibytes}MiB")),
        ("JULIA_HEAP_SIZE_HINT", format!("{mebibytes}M")),
        ("PYPY_GC_MAX", format!("{mebibytes}MB")),
        // Otherwise it is half of the processor's largest cache.
        ("PYPY_GC_NURSERY", "4MB".to_owned()),
    ];
    let lists = lists.map(|(name, ours)| match env::var(name) {
        Ok(users) => (name, format!("{ours} {users}")),
        Err(_) => (name, ours),
    });
    let values = values.into_iter().filter(|it| env::var_os(it.0).is_none());
    let all = lists.into_iter().chain(values);
    all.map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A log without the lines that these variables, and not the solver, gave rise to.
pub fn without_notices(log: &str) -> String {
    let is_notice = |line: &str| NOTICES.iter().any(|start| line.starts_with(start));
    let lines = log.split_inclusive('\n');
    lines.filter(|line| !is_notice(line)).collect()
}
