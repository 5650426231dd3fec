//! The few variables that solvers, games' programs and entries' builds get. The rest of the user's
//! environment may hold tokens, and could change a score without changing its key.

use std::env;
use std::ffi::OsString;

use anyhow::{Result, ensure};
use boardbench_model::fingerprint::Fingerprint;

use super::language::{self, heap_variable_names};

/// Pairs of a variable's name and its value.
pub type Variables = Vec<(OsString, OsString)>;

/// What any program needs in order to run. A name that ends in `*` stands for all that start so.
#[rustfmt::skip]
const MACHINE: &[&str] = &[
    "PATH", "HOME", "TMPDIR", "LANG", "LANGUAGE", "LC_*", "TZ", "LOCALE_ARCHIVE", "XDG_CACHE_HOME",
    "ASDF_DIR", "ASDF_DATA_DIR", "DEVELOPER_DIR", "SDKROOT",
];

/// What Windows needs in addition. Its names are compared without regard to case.
#[rustfmt::skip]
const WINDOWS: &[&str] = &[
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE",
    "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES*", "NUMBER_OF_PROCESSORS",
    "PROCESSOR_ARCHITECTURE", "WINE*",
];

/// What a game's build needs in addition, to fetch its dependencies.
#[rustfmt::skip]
const NETWORK: &[&str] = &[
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy",
    "no_proxy", "SSL_CERT_*", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
    "SSH_AUTH_SOCK", "GIT_SSL_*", "CARGO_HTTP_*", "CARGO_NET_*", "CARGO_REGISTR*", "CARGO_SOURCE_*",
    "PIP_*", "NPM_CONFIG_*", "GOPROXY",
];

/// What shells, terminals and `cargo run` set by themselves. Nobody means these as a solver's settings.
#[rustfmt::skip]
const OF_THE_SHELL: &[&str] = &[
    "_", "PWD", "OLDPWD", "SHLVL", "SHELL", "TERM*", "LINES", "COLUMNS", "USER", "LOGNAME", "NAME",
    "HOSTNAME", "MAIL", "EDITOR", "DISPLAY", "OS", "TMUX*", "SSH_*", "XDG_*", "WINDOWID", "COLORTERM",
    "CARGO", "CARGO_MANIFEST_*", "CARGO_PKG_*",
];

/// Whether a variable is in a list, in which a name that ends in `*` stands for all that start so.
fn is_among<'a>(name: &str, patterns: impl IntoIterator<Item = &'a str>) -> bool {
    let is_same = |a: &str, b: &str| a == b || (cfg!(windows) && a.eq_ignore_ascii_case(b));
    patterns
        .into_iter()
        .any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => name
                .get(..start.len())
                .is_some_and(|own| is_same(own, start)),
            None => is_same(name, pattern),
        })
}

/// The user's variables whose names pass a test, in order of their names.
fn matching(is_wanted: impl Fn(&str) -> bool) -> Variables {
    let mut variables: Variables = env::vars_os()
        .filter(|(name, _)| name.to_str().is_some_and(&is_wanted))
        .collect();
    variables.sort();
    variables
}

fn is_runtime_setting(name: &str) -> bool {
    is_among(
        name,
        language::of_all(|language| language.settings).chain(heap_variable_names()),
    )
}

fn is_always_passed(name: &str) -> bool {
    let of_languages = language::of_all(|language| language.installation_variables)
        .chain(language::of_all(|language| language.search_paths));
    is_among(name, MACHINE.iter().copied().chain(of_languages))
        || (cfg!(windows) && is_among(name, WINDOWS.iter().copied()))
        || is_runtime_setting(name)
}

fn is_asked_for(name: &str, asked: &[String]) -> bool {
    is_among(name, asked.iter().map(String::as_str))
}

/// The variables that every solver and game gets, and those that were `asked` for.
pub fn clean(asked: &[String]) -> Variables {
    matching(|name| is_always_passed(name) || is_asked_for(name, asked))
}

/// The variables for a game's build, which may need the network.
pub fn for_game_build(asked: &[String]) -> Variables {
    matching(|name| {
        is_always_passed(name)
            || is_asked_for(name, asked)
            || is_among(name, NETWORK.iter().copied())
    })
}

/// All of the user's variables, for the build of their own solver.
pub fn whole() -> Variables {
    env::vars_os().collect()
}

/// The variables that were `asked` for and are set.
pub fn asked_for(asked: &[String]) -> Variables {
    // Every play asks, and usually for none.
    if asked.is_empty() {
        return Variables::default();
    }
    matching(|name| is_asked_for(name, asked))
}

/// The runtimes' own settings that are set.
pub fn runtime_settings() -> Variables {
    matching(is_runtime_setting)
}

/// The variables that compilers are known to heed.
pub fn heeded_by_compilers() -> Variables {
    matching(|name| is_among(name, language::of_all(|language| language.build_variables)))
}

/// The variables that a makefile or a script may heed, which is all but the shell's own.
pub fn heeded_by_scripts() -> Variables {
    matching(|name| !is_among(name, OF_THE_SHELL.iter().copied()))
}

/// The names of the variables that the user has set, and that a program does not get.
pub fn withheld(asked: &[String]) -> Vec<String> {
    let variables = matching(|name| {
        !is_always_passed(name)
            && !is_asked_for(name, asked)
            && !is_among(name, OF_THE_SHELL.iter().copied())
            && !name.starts_with("BOARDBENCH_")
    });
    let names = variables.into_iter().map(|(name, _)| name.into_string());
    names.flatten().collect()
}

/// Variables as a command line takes them.
pub fn as_text(variables: Variables) -> Vec<(String, String)> {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let pairs = variables.into_iter();
    pairs
        .map(|(name, value)| (text(name), text(value)))
        .collect()
}

/// The hash of some variables' names and values. Only this is ever stored of them.
pub fn hash(variables: &Variables) -> Fingerprint {
    let texts = variables.iter().flat_map(|(name, value)| [name, value]);
    Fingerprint::of(texts.map(|text| text.as_encoded_bytes()))
}

/// Checks a name that `--pass-env` or an `env` key gives.
pub fn check_name(name: &str) -> Result<String> {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
    ensure!(
        !name.is_empty() && name.chars().all(is_allowed),
        "name a variable with letters, digits and '_' alone; it gets the value that it has in your \
         environment"
    );
    Ok(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn search_paths_the_locale_and_runtimes_settings_pass_and_tokens_do_not() {
        for name in [
            "PATH",
            "LC_ALL",
            "PYTHONPATH",
            "JAVA_TOOL_OPTIONS",
            "OMP_NUM_THREADS",
        ] {
            assert!(is_always_passed(name), "{name}");
        }
        for name in [
            "GITHUB_TOKEN",
            "CARGO_REGISTRY_TOKEN",
            "HTTPS_PROXY",
            "BEAM",
            "PATHS",
        ] {
            assert!(!is_always_passed(name), "{name}");
        }
    }
}
