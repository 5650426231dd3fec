//! A game that is a `game.toml` and some programs. Its boards and answers pass through untouched.

mod build;
mod deadline;
mod draw;
pub mod examples;
mod generator;
pub mod judge;
mod keys;
mod ruling;
mod run;
mod seed_board;
mod settings;
mod sources;
mod template;

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardbench_sandbox::{CommandLine, interrupt};
use tempfile::TempDir;

pub use generator::read_board;
pub use judge::{Heard, Judge, Ruling};
pub use keys::Keys;
pub use ruling::{RulingReader, Stream};
use run::Scratch;
pub use settings::{BoardSource, JudgeKind, MAX_NAME, Settings, check_name};
use sources::Sources;
use template::{Filling, Template};

use super::{Game, Practice, Request};
use boardbench_model::board::{Board, Features};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::outcome::Verdict;
use boardbench_model::params::Params;
use boardbench_model::record::Played;
use boardbench_model::text::{self, Text};
use boardbench_package::folder::GAME_FILE;
use boardbench_package::pinned::Pinned;

/// The folder beside it for what is built and generated. It can be deleted at any time.
const STATE: &str = ".boardbench";
/// The practice boards of a game that names none.
const USUAL_SEEDS: std::ops::RangeInclusive<u64> = 1..=20;

pub struct ProgramGame {
    /// Its `game.toml`, as the user would write it.
    pub file: PathBuf,
    /// Whether all of its folder is the game's.
    pub is_whole: bool,
    pub settings: Settings,
    info: Arc<GameInfo>,
    version: Fingerprint,
    /// Absolute.
    folder: PathBuf,
    keys: Keys,
    sources: Sources,
    files: Vec<Pinned>,
    sources_hash: Fingerprint,
    /// How its build went, once any of its programs is wanted.
    prepared: OnceLock<Result<(), String>>,
    kept_boards: OnceLock<Option<PathBuf>>,
    temporary: OnceLock<std::io::Result<TempDir>>,
    underway: generator::Underway,
}

/// The real paths that belong to the game in a folder, if there is one that can be read.
pub fn private_paths(folder: &Path) -> BTreeSet<PathBuf> {
    let found = parts(&folder.join(GAME_FILE), false);
    let found = found.map(|(keys, _, sources)| sources.private(keys.toolkit.as_deref()));
    found.unwrap_or_else(|_| folder.join(GAME_FILE).canonicalize().into_iter().collect())
}

fn parts(file: &Path, is_whole: bool) -> Result<(Keys, Settings, Sources)> {
    let text = Text::read(file, text::MAX_TOML)?;
    let folder = path::absolute(file)?.with_file_name("").canonicalize()?;
    let keys = Keys::read(&text, &folder)?;
    let settings = Settings::new(&keys, &folder)?;
    let sources = Sources::new(&keys, &settings, &folder, is_whole)?;
    Ok((keys, settings, sources))
}

impl ProgramGame {
    /// Reads a `game.toml` and hashes its files, but runs nothing.
    pub fn read(file: &Path, is_whole: bool) -> Result<Self> {
        let (keys, settings, sources) = parts(file, is_whole)?;
        if sources.takes_in_a_solver() {
            log::warn!(
                "{}: files takes in the solver too, so each edit of it makes a new version of \
                 the game; list only the game's own",
                keys.place("files")
            );
        }
        let files = sources.pin()?;
        let identities = BTreeSet::from_iter(files.iter().map(|it| it.identity().0));
        let sources_hash = Fingerprint::of(identities);
        let version = Fingerprint::of([keys.hash().0, sources_hash.0]);
        let info = GameInfo {
            name: settings.name.clone(),
            version: Some(version),
            goal: settings.goal,
            measure: settings.measure,
            failure: settings.failure,
            counts_negative_as_zero: false,
        };
        Ok(Self {
            file: file.to_owned(),
            is_whole,
            settings,
            info: info.into(),
            version,
            folder: path::absolute(file)?.with_file_name(""),
            keys,
            sources,
            files,
            sources_hash,
            prepared: OnceLock::new(),
            kept_boards: OnceLock::new(),
            temporary: OnceLock::new(),
            underway: Default::default(),
        })
    }

    /// Builds its programs if need be. Every use of them begins with this.
    pub fn prepare(&self) -> Result<()> {
        let build = || self.build_if_stale().map_err(|error| format!("{error:#}"));
        (self.prepared.get_or_init(build).clone()).map_err(|cause| anyhow!(cause))
    }

    /// The real paths that no solver may read.
    pub fn private_paths(&self) -> BTreeSet<PathBuf> {
        self.sources.private(self.keys.toolkit.as_deref())
    }

    /// The files whose change makes it another game.
    pub fn watched_files(&self) -> impl Iterator<Item = &Path> {
        let sources = self.files.iter().filter(|it| !it.may_be_output);
        sources.map(|it| &*it.file).chain([&*self.file])
    }

    /// The folder of its boards, if they are fixed.
    pub fn fixed_boards(&self) -> Option<PathBuf> {
        match &self.settings.source {
            BoardSource::Fixed(folder) => Some(self.file.with_file_name(folder)),
            _ => None,
        }
    }

    /// What a changed program has made must not be kept under the old version.
    fn check_unchanged(&self) -> Result<()> {
        let mut sources = self.files.iter().filter(|it| !it.may_be_output);
        match sources.find(|it| it.has_changed()) {
            Some(changed) => bail!(
                "{} has changed, so {} is another game now; run the command again",
                changed.file.display(),
                self.settings.name
            ),
            None => Ok(()),
        }
    }

    fn state(&self) -> PathBuf {
        self.folder.join(STATE)
    }

    fn make_state(&self) -> Result<PathBuf> {
        let (state, ignore) = (self.state(), self.state().join(".gitignore"));
        if !ignore.exists() {
            let made = fs::create_dir_all(&state).and_then(|()| fs::write(ignore, "*\n"));
            made.with_context(|| format!("cannot write in {}", state.display()))?;
        }
        Ok(state)
    }

    fn temporary(&self) -> Result<&Path> {
        let made = self
            .temporary
            .get_or_init(|| run::private_folder(&std::env::temp_dir()));
        let made = made.as_ref().map(TempDir::path);
        made.map_err(|error| anyhow!("cannot make a temporary folder: {error}"))
    }

    fn built(&self) -> PathBuf {
        self.state().join("built")
    }

    fn built_filling(&self) -> Filling<'static> {
        ("built", vec![self.built().to_string_lossy().into_owned()])
    }

    fn working_folder<'a>(&'a self, scratch: &'a Scratch) -> &'a Path {
        match self.settings.own_folder {
            true => scratch.path(),
            false => &self.folder,
        }
    }

    fn command(
        &self,
        template: &Template,
        fillings: &[Filling<'_>],
        folder: &Path,
    ) -> Result<CommandLine> {
        let fillings = [fillings, &[self.built_filling()]].concat();
        let mut command = template.fill(&fillings, &self.folder, folder)?;
        // Python would leave its cache among the game's files.
        command
            .variables
            .push(("PYTHONDONTWRITEBYTECODE".into(), "1".into()));
        // A backtrace would take the place of a judge's last words.
        (command.variables).push(("RUST_BACKTRACE".into(), "0".into()));
        Ok(command)
    }

    /// Writes a board and an answer into `scratch`. Returns what stands for them, and their files.
    fn fillings(
        &self,
        scratch: &Scratch,
        board: &Board,
        answer: &[u8],
    ) -> Result<(Vec<Filling<'static>>, [PathBuf; 2])> {
        let files = [
            scratch.write("board.txt", &board.bytes)?,
            scratch.write("answer.txt", answer)?,
        ];
        let [board_file, answer_file] =
            files.each_ref().map(|it| vec![it.to_string_lossy().into()]);
        let mut fillings = vec![("board", board_file), ("answer", answer_file)];
        if let BoardSource::Seeds = self.settings.source {
            let (seed, options) = seed_board::read(&board.bytes)?;
            fillings.push(("seed", vec![seed.to_string()]));
            fillings.push(("options", self.option_words(&options)));
        }
        Ok((fillings, files))
    }

    fn option_words(&self, options: &Params) -> Vec<String> {
        let words = options.iter().flat_map(|(key, value)| {
            let words = self.settings.option.split_whitespace();
            words.map(move |word| word.replace("{key}", key).replace("{value}", value))
        });
        words.collect()
    }

    fn with_usual_options(&self, options: &Params) -> Params {
        let usual = self.settings.options.clone().into_iter();
        usual.chain(options.clone()).collect()
    }
}

impl Drop for ProgramGame {
    fn drop(&mut self) {
        // Without the note, its plays are only repeated.
        if self.prepared.get().is_some() {
            let _ = self.sources.note_written(&self.files);
        }
    }
}

impl Game for ProgramGame {
    fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    fn practice(&self) -> Practice {
        Practice {
            options: Params::new(),
            seeds: (self.settings.seeds.clone()).unwrap_or_else(|| USUAL_SEEDS.collect()),
            time_limit: self.settings.time_limit,
        }
    }

    fn check(&self, options: &Params, _: [u64; 2]) -> Result<()> {
        let (options, name) = (self.with_usual_options(options), &self.settings.name);
        let taker = match &self.settings.source {
            BoardSource::Generator { command, .. } => command,
            BoardSource::Fixed(_) => bail!("{name} has fixed boards, and no generator"),
            BoardSource::Seeds => return seed_board::check(&options, &self.settings.judge),
        };
        ensure!(
            options.is_empty() || taker.takes("options"),
            "{name} takes no options, since its generator's command has no {{options}}"
        );
        // Then they mean the same to a shell, however they are quoted.
        let is_plain = |it: char| it.is_alphanumeric() || "-+_./:".contains(it);
        match options
            .iter()
            .find(|(_, value)| !value.chars().all(is_plain))
        {
            Some((key, _)) => bail!("the option {key} may hold only letters, digits and -+_./:"),
            None => Ok(()),
        }
    }

    fn generate(&self, request: Request<'_>) -> Result<Vec<u8>> {
        self.check(request.options, [request.seed; 2])?;
        let options = &self.with_usual_options(request.options);
        match &self.settings.source {
            BoardSource::Generator { command, generated } => {
                let Request {
                    seed,
                    upcoming,
                    is_secret,
                    ..
                } = request;
                let request = Request {
                    options,
                    seed,
                    upcoming: &mut *upcoming,
                    is_secret,
                };
                self.generated_board(command, generated.as_deref(), request)
            }
            _ => Ok(seed_board::write(request.seed, options)),
        }
    }

    fn hash(&self, board: &[u8]) -> Result<Fingerprint> {
        Ok(self.info.hash_of(board).expect("it has a version"))
    }

    /// The first numbers of what the solver is given first.
    fn features(&self, board: &[u8], replies: &[u8]) -> Result<Features> {
        let opening = match self.settings.source {
            BoardSource::Seeds => replies,
            _ => board,
        };
        let words = opening
            .split(u8::is_ascii_whitespace)
            .filter_map(|it| str::from_utf8(it).ok());
        let numbers = words.filter_map(|it| it.parse().ok().filter(|it: &f64| it.is_finite()));
        let named = self.settings.features.iter().cloned().zip(numbers);
        Ok(named.filter(|(name, _)| name != "_").collect())
    }

    /// The watchdog's verdicts are taken on trust, and so is a judge's error.
    fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        let (outcome, answer) = (&played.record.outcome, &played.transcript.answer);
        if !matches!(outcome.verdict(), Verdict::Ok | Verdict::IllegalMove)
            || played.transcript.is_full()
        {
            return Ok(None);
        }
        let ruling = self.rule(&played.board, answer, &interrupt::requested)?;
        let ruling = ruling.context("the judge was interrupted")?;
        let describe = |ruling: &Ruling| match ruling {
            Ok(score) => format!("a score of {score}"),
            Err(failure) => format!("{} ({failure})", failure.verdict),
        };
        let agrees = match (&outcome.result, &ruling) {
            (Ok(stored), Ok(score)) => stored == score,
            (stored, ruling) => stored.is_err() && ruling.is_err(),
        };
        let (stored, ruling) = (describe(&outcome.result), describe(&ruling));
        Ok((!agrees).then(|| format!("it claims {stored}, but its answer gives {ruling}")))
    }

    fn programs(&self) -> Option<&ProgramGame> {
        Some(self)
    }
}
