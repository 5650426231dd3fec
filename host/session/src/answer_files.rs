//! Writes one solver's answers and logs to files as its plays end, for a contest's visualiser.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use boardbench_model::entrant::Entrant;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::real_path::RealPath;
use boardbench_model::record::Record;
use boardbench_model::transcript::Transcript;
use boardbench_package::folder::{ANSWER_FOLDERS, file_stem};
use boardbench_solvers::Source;

use crate::answer_folder::AnswerFolder;
use crate::{Plan, Session};

/// The most characters of a board's name that go into a file's name.
const LONGEST_STEM: usize = 50;

pub struct AnswerFiles {
    /// `None` once a write that nobody asked for has failed.
    folder: Option<AnswerFolder>,
    entrant: Arc<Entrant>,
    /// Where a board is played with several seeds, the files are of this one.
    seed: u64,
    /// Each board's file name, by the board's name.
    names: HashMap<String, String>,
    /// Whether the user named the folder. Then sealed boards are written too, and a failure is an error.
    is_asked_for: bool,
}

impl AnswerFiles {
    /// Prepares the files of an entered plan: those of its one solver in the folder that is `asked`
    /// for, or else those of `./solver.toml` in the results folder. `None` if there are to be none.
    pub fn begin(
        session: &mut Session,
        plan: &mut Plan,
        asked: Option<&Path>,
    ) -> Result<Option<Self>> {
        let solver = match asked {
            Some(_) => {
                let count = plan.solvers.len();
                ensure!(
                    count == 1,
                    "--write takes one solver, and {count} would play"
                );
                Some(0)
            }
            None if session.is_unsaved || plan.shard.count > 1 => None,
            None => solver_here(plan),
        };
        let has_plays = |&index: &usize| !matches!(plan.solvers[index].source, Source::Broken(_));
        let Some(solver) = solver.filter(has_plays) else {
            return Ok(None);
        };
        let mut files = Self {
            folder: None,
            entrant: plan.entrants[solver].clone(),
            seed: plan.sets[0].1.seed,
            names: file_names(plan),
            is_asked_for: asked.is_some(),
        };
        let path = asked.unwrap_or(session.store.folder()).to_owned();
        let is_new = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let new_folder = path.ancestors().take_while(is_new).last();
        let opened = files.open(&path, plan);
        files.tolerate(opened)?;
        // A new folder must not pass for a change to what `--allow-read` has opened.
        if let Some(real) = new_folder.and_then(|folder| folder.real_path().ok()) {
            session.hidden.hide(&real);
            session.outside.closed.insert(real);
        }
        if files.folder.is_some() {
            plan.keeps_long_logs = true;
            for name in ANSWER_FOLDERS {
                session.hidden.hide(&path.join(name));
            }
        }
        Ok(Some(files))
    }

    fn open(&mut self, path: &Path, plan: &Plan) -> Result<()> {
        let mut folder = AnswerFolder::open(path)?;
        let foreign = folder.foreign_file(self.names.values().map(String::as_str));
        // A run that goes on without its files must not leave another version's in their place.
        if foreign.is_none() || !self.is_asked_for {
            folder.hand_to(&owner(&self.entrant, plan)?)?;
        }
        if let Some(file) = foreign {
            let file = file.display();
            bail!("{file} is yours or has been edited; move it, or --write to another folder");
        }
        self.folder = Some(folder);
        Ok(())
    }

    /// Writes a play's files, if it is one of this solver's. Without a `transcript`, it takes the stored one.
    pub fn write(
        &mut self,
        session: &Session,
        plan: &Plan,
        play: &Record,
        transcript: Option<&Transcript>,
    ) -> Result<()> {
        let is_wanted = play.entrant == self.entrant
            && play.conditions.seed == self.seed
            && (self.is_asked_for || !play.is_on_sealed_board());
        let name = self.names.get(&play.board.name).filter(|_| is_wanted);
        let Some((folder, name)) = self.folder.as_mut().zip(name) else {
            return Ok(());
        };
        let mut transcript = match transcript {
            Some(transcript) => transcript.clone(),
            None => Transcript {
                long_log: session.store.long_log(play.id)?,
                ..session.store.transcript(play.id)?
            },
        };
        let short_log = std::mem::take(&mut transcript.log).into_bytes();
        let log = transcript.long_log.take().unwrap_or(short_log);
        let answer = plan.games.answer(&play.board.game, transcript)?;
        let written = folder.write(name, &answer, &log);
        self.tolerate(written)
    }

    /// Files that nobody asked for are no reason to end a run.
    fn tolerate(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if !self.is_asked_for => {
                log::warn!("answers and logs are not written: {error:#}");
                self.folder = None;
                Ok(())
            }
            result => result,
        }
    }
}

/// The index of the plan's one solver from `./solver.toml`. The present version comes before earlier ones.
fn solver_here(plan: &Plan) -> Option<usize> {
    let solvers = &plan.solvers;
    let mut found: Vec<usize> = (0..solvers.len())
        .filter(|&index| solvers[index].origin.is_here())
        .collect();
    if found.len() > 1 {
        found.retain(|&index| !solvers[index].is_earlier);
    }
    found.first().copied().filter(|_| found.len() == 1)
}

/// A hash of all that the files of one folder have in common: the solver, the sets and the conditions.
fn owner(entrant: &Entrant, plan: &Plan) -> Result<String> {
    let mut sets = BTreeSet::new();
    for (set, conditions) in &plan.sets {
        let games = set.games().iter();
        sets.extend(games.map(|game| (&set.name, &game.name, game.version, conditions)));
    }
    let version = &entrant.version;
    let bytes = postcard::to_stdvec(&(&version.name, version.hash, &entrant.params, sets))?;
    Ok(Fingerprint::of([bytes]).to_string())
}

/// Seed 7 gives `0007.txt`, and `in/a280.tsp` gives `a280.txt`.
fn file_names(plan: &Plan) -> HashMap<String, String> {
    let stem_of = |(set, board): (usize, usize)| {
        let (set, _) = &plan.sets[set];
        let name = set.name_of(board);
        let seed = name.rsplit_once(':').map(|(_, seed)| seed.parse::<u64>());
        let stem = match seed {
            Some(Ok(seed)) => format!("{seed:04}"),
            _ => plain_stem(&name),
        };
        (name, stem)
    };
    tell_apart(plan.boards().map(stem_of).collect())
}

fn plain_stem(board: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    let stem = file_stem(Path::new(board));
    let characters = stem.chars().take(LONGEST_STEM);
    characters
        .map(|character| if is_plain(character) { character } else { '_' })
        .collect()
}

/// Turns boards' stems into file names. Those that would share one get the hashes of their boards' names.
fn tell_apart(mut stems: HashMap<String, String>) -> HashMap<String, String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for stem in stems.values() {
        *counts.entry(stem.to_lowercase()).or_default() += 1;
    }
    for (board, stem) in &mut stems {
        if counts[&stem.to_lowercase()] > 1 {
            *stem += &format!("-{}", Fingerprint::of([board]).short());
        }
        *stem += ".txt";
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_that_would_share_a_file_get_one_each() {
        let boards = ["a/x.in", "b/X.in", "a/two words\n.in"];
        let stems = boards.map(|board| (board.to_owned(), plain_stem(board)));
        let names = tell_apart(stems.into());
        assert_eq!(names[boards[2]], "two_words_.txt");
        let [first, second] = [boards[0], boards[1]].map(|board| names[board].to_lowercase());
        assert!(first.starts_with("x-") && second.starts_with("x-") && first != second);
    }
}
