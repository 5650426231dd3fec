//! Tells runtimes the memory limit. Left alone they size their heaps for the whole machine, and
//! pass the limit with garbage that they would have collected.

use std::collections::BTreeMap;
use std::env;
use std::sync::{Mutex, PoisonError};

use super::{HeapVariable, LANGUAGES, of_all};

const MIB: u64 = 1 << 20;
/// What a runtime needs for code and stack, beside its heap.
const BESIDE_HEAP: u64 = 56 * MIB;
/// A runtime's own tables take about the memory limit divided by this.
const TABLES_SHARE: u64 = 32;
/// The largest stack that a JVM accepts.
const MAX_JAVA_STACK: u64 = 1024 * MIB;

impl HeapVariable {
    pub(super) const fn value(name: &'static str, template: &'static str) -> Self {
        Self {
            name,
            template,
            is_list: false,
        }
    }

    pub(super) const fn options(name: &'static str, template: &'static str) -> Self {
        Self {
            name,
            template,
            is_list: true,
        }
    }
}

/// The names of the variables that tell runtimes the memory limit.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let variables = LANGUAGES
        .iter()
        .flat_map(|language| language.heap_variables);
    variables.map(|variable| variable.name)
}

/// The variables that tell every runtime a memory limit in bytes. The user's own values win over
/// them, and so do a command's flags.
pub fn heap_variables(limit: u64) -> Vec<(String, String)> {
    // Every play asks, and a command has few different limits.
    static KNOWN: Mutex<BTreeMap<u64, Vec<(String, String)>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(limit).or_insert_with(|| fill_in(limit)).clone()
}

fn fill_in(limit: u64) -> Vec<(String, String)> {
    let heap = limit
        .saturating_sub(BESIDE_HEAP + limit / TABLES_SHARE)
        .max(limit / 2);
    let stack = limit.min(MAX_JAVA_STACK);
    let mut variables = Vec::new();
    for variable in LANGUAGES
        .iter()
        .flat_map(|language| language.heap_variables)
    {
        let ours = variable
            .template
            .replace("{bytes}", &heap.to_string())
            .replace("{hex_bytes}", &format!("{heap:#x}"))
            .replace("{mebibytes}", &(heap / MIB).to_string())
            .replace("{stack_mebibytes}", &(stack / MIB).to_string());
        let value = match env::var(variable.name) {
            Ok(users) if variable.is_list => format!("{ours} {users}"),
            Ok(users) => users,
            Err(_) => ours,
        };
        variables.push((variable.name.to_owned(), value));
    }
    variables
}

/// A log without the lines in which a runtime echoes those variables.
pub fn without_notices(log: &str) -> String {
    let is_notice =
        |line: &str| of_all(|language| language.notices).any(|start| line.starts_with(start));
    let lines = log.split_inclusive('\n');
    lines.filter(|line| !is_notice(line)).collect()
}
