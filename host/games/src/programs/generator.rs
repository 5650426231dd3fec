//! Makes boards with a game's generator, and keeps them until the game's files change.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::ProgramGame;
use super::run::{Call, with_launcher};
use super::template::Template;
use crate::Request;
use boardbench_model::board::MAX_BOARD;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params;
use boardbench_model::text::wording;
use boardbench_package::folder::entries;

/// The most boards that one call makes, if the generator can make many.
const BATCH: usize = 100;
/// What each board of a batch adds to the deadline.
const TIME_FOR_A_BOARD: Duration = Duration::from_secs(1);

/// The files that some thread is making, so that no other makes them too.
#[derive(Default)]
pub struct Underway {
    files: Mutex<HashSet<PathBuf>>,
    done: Condvar,
}

impl ProgramGame {
    /// `generated` is where a generator of many boards writes them.
    pub(super) fn generated_board(
        &self,
        command: &Template,
        generated: Option<&str>,
        request: Request<'_>,
    ) -> Result<Vec<u8>> {
        let cache = self.cache(command, &request)?;
        let file = |seed: u64| cache.join(seed.to_string());
        let (wanted, Underway { files, done }) = (file(request.seed), &self.underway);
        let underway = files.lock().unwrap_or_else(PoisonError::into_inner);
        let underway = done.wait_while(underway, |files| files.contains(&wanted));
        let mut underway = underway.unwrap_or_else(PoisonError::into_inner);
        if !wanted.exists() {
            let more = request
                .upcoming
                .take(if generated.is_some() { BATCH - 1 } else { 0 });
            let more = more.filter(|&seed| !file(seed).exists());
            let mut seeds = Vec::from_iter([request.seed].into_iter().chain(more));
            seeds.retain(|&seed| underway.insert(file(seed)));
            drop(underway);
            let made = self.generate_into(&cache, (command, generated), &seeds, request.options);
            underway = files.lock().unwrap_or_else(PoisonError::into_inner);
            seeds
                .iter()
                .for_each(|&seed| _ = underway.remove(&file(seed)));
            done.notify_all();
            made.with_context(|| format!("{}: the generator failed", self.keys.place("generate")))?;
        }
        drop(underway);
        read_board(&wanted)
    }

    /// The folder for the boards of one set of options. Secret ones go with the command, and so do
    /// all where the game's folder is read-only.
    fn cache(&self, command: &Template, request: &Request<'_>) -> Result<PathBuf> {
        let kept = self.kept_boards.get_or_init(|| {
            let all = self.make_state().ok()?.join("boards");
            let own = all.join(self.sources_hash.short());
            for outdated in entries(&all).ok()?.into_iter().filter(|it| *it != own) {
                let _ = fs::remove_dir_all(outdated);
            }
            fs::create_dir_all(&own).ok()?;
            tempfile::tempfile_in(&own).is_ok().then_some(own)
        });
        let parent = match kept.as_deref().filter(|_| !request.is_secret) {
            Some(kept) => kept,
            None => self.temporary()?,
        };
        let build = self.settings.build.as_ref().map_or("", |it| &it.line);
        let options = params::write(request.options);
        let key = Fingerprint::of([&command.line, build, &self.settings.option, &options]);
        Ok(parent.join(key.short()))
    }

    fn generate_into(
        &self,
        cache: &Path,
        (command, generated): (&Template, Option<&str>),
        seeds: &[u64],
        options: &params::Params,
    ) -> Result<()> {
        self.prepare()?;
        let keep = |seed: u64, board: &[u8]| {
            ensure!(!board.is_empty(), "it made an empty board");
            let write = || {
                fs::create_dir_all(cache)?;
                let mut draft = tempfile::NamedTempFile::new_in(cache)?;
                std::io::Write::write_all(&mut draft, board)?;
                anyhow::Ok(draft.persist(cache.join(seed.to_string())).map(drop)?)
            };
            write().with_context(|| format!("cannot write in {}", cache.display()))
        };
        with_launcher(|launcher, scratch| {
            let list: String = seeds.iter().map(|seed| format!("{seed}\n")).collect();
            let list = scratch.write("seeds.txt", list.as_bytes())?;
            let fillings = [
                ("seed", vec![seeds[0].to_string()]),
                ("seeds", vec![list.to_string_lossy().into_owned()]),
                ("options", self.option_words(options)),
            ];
            // It must not overwrite the boards that the user keeps under the same name.
            let folder = match generated {
                Some(_) => scratch.path(),
                None => self.working_folder(scratch),
            };
            let call = Call {
                command: self.command(command, &fillings, folder)?,
                stdin: Some(File::open(list)?),
                deadline: self.settings.deadline + TIME_FOR_A_BOARD * (seeds.len() - 1) as u32,
                most_output: generated.is_none().then_some(MAX_BOARD),
            };
            let printed = call.run(launcher)?;
            self.check_unchanged()?;
            let Some(generated) = generated else {
                return keep(seeds[0], &printed);
            };
            let mut made = entries(&folder.join(generated))?;
            made.retain(|file| !file.ends_with("seeds.txt"));
            made.sort_by_key(|file| file.as_os_str().len());
            ensure!(
                made.len() == seeds.len(),
                "it wrote {} in {generated} for {}",
                wording::count(made.len(), "file"),
                wording::count(seeds.len(), "seed")
            );
            (seeds.iter().zip(made)).try_for_each(|(&seed, file)| keep(seed, &read_board(&file)?))
        })
    }
}

/// A file's bytes as they are. `-` is stdin.
pub fn read_board(path: &Path) -> Result<Vec<u8>> {
    boardbench_model::text::read_bytes(path, MAX_BOARD as u64)
}
