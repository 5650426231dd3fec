//! The files that a C compiler's arguments make it look for, beyond those in its dependency file.

use std::env;
use std::path::{Path, PathBuf};

use crate::installed::is_system;
use crate::place;

/// The arguments, with those that `-Wl,` passes on to the linker taken apart.
fn flatten(arguments: &[String]) -> Vec<&str> {
    let words = arguments
        .iter()
        .map(|word| match word.strip_prefix("-Wl,") {
            Some(list) => list.split([',', '=']).collect(),
            None => vec![word.as_str()],
        });
    words.flatten().collect()
}

/// The values of a flag, given as `-Lvalue` or as `-L value`.
fn values_of<'a>(flag: &str, words: &[&'a str]) -> Vec<&'a str> {
    let value = |(index, word): (usize, &&'a str)| match word.strip_prefix(flag)? {
        "" => words.get(index + 1).copied(),
        attached => Some(attached),
    };
    words.iter().enumerate().filter_map(value).collect()
}

/// The folders that some flags and variables list.
fn search_folders(words: &[&str], flags: &[&str], variables: &[&str], base: &Path) -> Vec<PathBuf> {
    let given = flags.iter().flat_map(|flag| values_of(flag, words));
    let mut folders: Vec<PathBuf> = given.map(PathBuf::from).collect();
    for list in variables.iter().filter_map(env::var_os) {
        folders.extend(env::split_paths(&list));
    }
    folders
        .iter()
        .map(|folder| place::normalise(&base.join(folder)))
        .collect()
}

/// The files that the arguments name, and every path at which `-l` may find a library, whether or not
/// one is there. Not every linker can list what it has read.
pub fn linked_files(arguments: &[String], base: &Path) -> Vec<PathBuf> {
    let words = flatten(arguments);
    let named = words.iter().map(|word| place::normalise(&base.join(word)));
    let mut files: Vec<PathBuf> = named.filter(|path| path.is_file()).collect();
    let folders = search_folders(&words, &["-L"], &["LIBRARY_PATH"], base);
    for library in values_of("-l", &words) {
        let names = match library.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => vec![
                format!("lib{library}.a"),
                format!("lib{library}{}", env::consts::DLL_SUFFIX),
                format!("{library}.lib"),
            ],
        };
        for folder in &folders {
            files.extend(names.iter().map(|name| folder.join(name)));
        }
    }
    files
}

/// The paths at which a new header would be found in place of one of the user's own `inputs`. A
/// dependency file lists only the headers that were found.
pub fn shadowing_headers(arguments: &[String], inputs: &[PathBuf], base: &Path) -> Vec<PathBuf> {
    let flags = ["-I", "-iquote", "-isystem", "-idirafter"];
    let variables = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
    let mut folders = search_folders(&flatten(arguments), &flags, &variables, base);
    let own: Vec<&PathBuf> = inputs.iter().filter(|input| !is_system(input)).collect();
    let mut names: Vec<&Path> = Vec::new();
    for input in &own {
        names.extend(folders.iter().flat_map(|folder| input.strip_prefix(folder)));
    }
    folders.extend(
        own.iter()
            .filter_map(|input| Some(input.parent()?.to_owned())),
    );
    let paths = folders
        .iter()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.filter(|path| !path.exists()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linked_files_are_found_however_they_are_named() {
        let base = tempfile::tempdir().unwrap();
        let names = ["a.o", "b.a", "lib/libc.a", "other/libd.a", "lib/e.a"];
        for name in names.iter().chain(&["lib/libunused.a"]) {
            crate::folder::write_if_changed(&base.path().join(name), b"").unwrap();
        }
        let line = "-O2 a.o -Wl,--whole-archive,b.a -lc -Llib -L other -l d -l:e.a -lm";
        let arguments: Vec<String> = line.split(' ').map(str::to_owned).collect();
        let mut files = linked_files(&arguments, base.path());
        files.retain(|file| file.exists());
        assert_eq!(files, names.map(|name| base.path().join(name)));
    }
}
