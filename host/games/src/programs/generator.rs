//! Makes boards with a game's generator, and keeps them until the game's files change.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use boardbench_model::board::MAX_BOARD;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params::{self, Params};
use boardbench_model::text::wording;
use boardbench_package::folder::entries;

use super::board_cache::BoardCache;
use super::run::{Call, with_launcher};
use super::template::Template;
use super::{ProgramGame, STATE};
use crate::Request;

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

/// A game's command that makes boards.
#[derive(Clone, Copy)]
pub struct GeneratorCommand<'a> {
    pub command: &'a Template,
    /// The folder into which it writes many boards at once. `None` if it prints one.
    pub output_folder: Option<&'a str>,
}

impl ProgramGame {
    /// The board that is requested: a kept one, or else a new one.
    pub(super) fn generated_board(
        &self,
        generator: GeneratorCommand<'_>,
        request: Request<'_>,
    ) -> Result<Vec<u8>> {
        let cache = self.board_cache(generator.command, &request)?;
        let wanted = cache.file(request.seed);
        let Underway { files, done } = &self.underway;
        let lock = || files.lock().unwrap_or_else(PoisonError::into_inner);
        let underway = done.wait_while(lock(), |files| files.contains(&wanted));
        let mut underway = underway.unwrap_or_else(PoisonError::into_inner);
        if let Some(board) = cache.read(request.seed) {
            return Ok(board);
        }
        let room = if generator.output_folder.is_some() {
            BATCH - 1
        } else {
            0
        };
        let upcoming = request
            .upcoming
            .take(room)
            .filter(|&seed| !cache.file(seed).exists());
        let mut seeds: Vec<u64> = [request.seed].into_iter().chain(upcoming).collect();
        seeds.retain(|&seed| underway.insert(cache.file(seed)));
        drop(underway);

        let made = self.generate_into(&cache, generator, &seeds, request.options);
        let mut underway = lock();
        for &seed in &seeds {
            underway.remove(&cache.file(seed));
        }
        done.notify_all();
        made.with_context(|| format!("{}: the generator failed", self.keys.place("generate")))
    }

    /// Where the boards of one set of options are kept. Secret ones go when the command ends, and so do
    /// all where the game's folder is read-only.
    fn board_cache(&self, command: &Template, request: &Request<'_>) -> Result<BoardCache> {
        let kept = self.kept_boards.get_or_init(|| {
            BoardCache::make_parent(
                &self.package.folder.join(STATE),
                &self.package.hash().short(),
            )
        });
        let parent = match kept.as_deref().filter(|_| !request.is_secret) {
            Some(kept) => kept,
            None => self.temporary()?,
        };
        let build = self.settings.build.as_ref().map_or("", |build| &build.line);
        let options = params::write(request.options);
        let outside = self
            .outside()?
            .hash()
            .map(|hash| hash.to_string())
            .unwrap_or_default();
        let key = Fingerprint::of([
            &command.line,
            build,
            &self.settings.option,
            &options,
            &outside,
        ]);
        Ok(BoardCache {
            folder: parent.join(key.short()),
        })
    }

    /// Makes and keeps the boards of some seeds, and returns the first.
    fn generate_into(
        &self,
        cache: &BoardCache,
        generator: GeneratorCommand<'_>,
        seeds: &[u64],
        options: &Params,
    ) -> Result<Vec<u8>> {
        let copy = self.copy()?;
        let keep = |seed: u64, board: &[u8]| {
            ensure!(!board.is_empty(), "it made an empty board");
            cache.write(seed, board)
        };
        let made = with_launcher(|launcher, scratch| {
            let list: String = seeds.iter().map(|seed| format!("{seed}\n")).collect();
            let list = scratch.write("seeds.txt", list.as_bytes())?;
            let substitutions = [
                ("seed", vec![seeds[0].to_string()]),
                ("seeds", vec![list.to_string_lossy().into_owned()]),
                ("options", self.option_words(options)),
            ];
            // Two calls must not write into one folder.
            let folder = match generator.output_folder {
                Some(_) => scratch.path(),
                None => self.working_folder(copy, scratch),
            };
            let call = Call {
                command: self.command(generator.command, &substitutions, copy, folder)?,
                stdin: Some(File::open(list)?),
                deadline: self.settings.deadline + TIME_FOR_A_BOARD * (seeds.len() - 1) as u32,
                most_output: generator.output_folder.is_none().then_some(MAX_BOARD),
            };
            let printed = call.run(launcher)?;
            let Some(output_folder) = generator.output_folder else {
                return keep(seeds[0], &printed).map(|()| printed);
            };
            let mut files = entries(&folder.join(output_folder))?;
            files.retain(|file| !file.ends_with("seeds.txt"));
            files.sort_by_key(|file| file.as_os_str().len());
            ensure!(
                files.len() == seeds.len(),
                "it wrote {} in {output_folder} for {}",
                wording::count(files.len(), "file"),
                wording::count(seeds.len(), "seed")
            );
            for (&seed, file) in seeds.iter().zip(&files) {
                keep(seed, &read_board(file)?)?;
            }
            read_board(&files[0])
        });
        made.map_err(|error| self.explain_error(error, copy))
    }
}

/// A file's bytes as they are. `-` is stdin.
pub fn read_board(path: &Path) -> Result<Vec<u8>> {
    boardbench_model::text::read_bytes(path, MAX_BOARD as u64)
}
