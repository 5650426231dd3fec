//! A game that is a `game.toml` and some programs. Its boards and answers pass through untouched.

mod board_cache;
mod copy;
mod deadline;
mod draw;
pub mod examples;
mod generator;
pub mod judge;
mod keys;
mod kit;
mod listing;
pub mod options;
mod packed;
mod reached;
mod ruling;
mod run;
mod seed_board;
mod settings;
mod template;

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardbench_model::real_path::RealPath;
use boardbench_sandbox::{CommandLine, interrupt};
use tempfile::TempDir;

use copy::{GameCopy, LazyCopy};
pub use generator::read_board;
pub use judge::{Heard, Judge, Ruling};
pub use keys::Keys;
use listing::GameListing;
pub use packed::PackedGame;
pub use ruling::{JudgeExit, RulingReader, Stream};
pub use run::Scratch;
pub use settings::{BoardSource, JudgeKind, MAX_NAME, Settings, check_name};
use template::Template;
pub use template::{Substitution, path_word, substitute};

use super::{Practice, Request};
use boardbench_model::board::{Board, Features};
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::game::GameInfo;
use boardbench_model::outcome::Verdict;
use boardbench_model::params::Params;
use boardbench_model::record::Played;
use boardbench_model::text::{self, Text};
use boardbench_package::folder::GAME_FILE;
use boardbench_package::{Cache, CacheFolder, Outside, Package, environment};

/// The folder beside it for generated boards. It can be deleted at any time.
const STATE: &str = ".boardbench";
/// The practice boards of a game that names none.
const USUAL_SEEDS: std::ops::RangeInclusive<u64> = 1..=20;

pub struct ProgramGame {
    /// Its `game.toml`, as the user would write it.
    pub file: PathBuf,
    pub settings: Settings,
    /// The text of its `game.toml`.
    text: String,
    info: Arc<GameInfo>,
    version: Fingerprint,
    keys: Keys,
    listing: GameListing,
    /// The files that decide its boards and rulings.
    package: Package,
    /// The game's files together with those that only `draw` needs, if there are any.
    drawing_package: Option<Package>,
    /// The names of the variables that its programs get beyond the usual ones.
    variables: Vec<String>,
    copy: LazyCopy,
    drawing_copy: LazyCopy,
    outside: OnceLock<Outside>,
    kept_boards: OnceLock<Option<PathBuf>>,
    temporary: OnceLock<std::io::Result<TempDir>>,
    underway: generator::Underway,
}

/// What a `game.toml` says.
struct Definition {
    text: String,
    /// The real path of its folder.
    folder: PathBuf,
    keys: Keys,
    settings: Settings,
    listing: GameListing,
}

impl Definition {
    fn read(file: &Path, is_whole: bool) -> Result<Self> {
        let text = Text::read(file, text::MAX_TOML)?;
        let folder = path::absolute(file)?.with_file_name("").real_path()?;
        let keys = Keys::read(&text, &folder)?;
        let settings = Settings::new(&keys, &folder)?;
        Ok(Self {
            listing: GameListing::new(&keys, &settings, &folder, is_whole)?,
            text: text.content().to_owned(),
            folder,
            keys,
            settings,
        })
    }
}

/// The real paths that belong to the game in a folder, if there is one that can be read.
pub fn private_paths(folder: &Path) -> BTreeSet<PathBuf> {
    let file = folder.join(GAME_FILE);
    match Definition::read(&file, false) {
        Ok(definition) => definition.listing.private_paths(),
        Err(_) => file.real_path().into_iter().collect(),
    }
}

/// The part of the user's cache for the game in a folder.
fn cache_for(folder: &Path) -> Result<CacheFolder> {
    Cache::of_user()?.folder_for(folder, "game")
}

impl ProgramGame {
    /// Reads a `game.toml` and hashes the game's files, but runs nothing. `is_whole` says that all of its
    /// folder is the game's, and `passed` has the names that `--pass-env` gives.
    pub fn read(file: &Path, is_whole: bool, passed: &[String]) -> Result<Self> {
        let definition = Definition::read(file, is_whole)?;
        let Definition {
            keys,
            settings,
            listing,
            ..
        } = &definition;
        if listing.takes_in_a_solver() {
            log::warn!(
                "{}: files takes in the solver too, so each edit of it makes a new version of \
                 the game; list only the game's own",
                keys.place("files")
            );
        }
        let mut hashes = cache_for(&definition.folder)?.hashes();
        let package = listing.deciding_files()?.hash(&mut hashes)?;
        let mut drawing = listing.drawing_files()?.hash(&mut hashes)?;
        drawing.files.extend(package.files.clone());
        drawing.folders.extend(package.folders.clone());
        let values = environment::asked_for(&settings.variables);
        let mut parts = vec![keys.hash(), package.hash()];
        parts.extend((!values.is_empty()).then(|| environment::hash(&values)));
        let version = Fingerprint::of(parts.iter().map(|part| part.0));
        let variables = [&settings.variables, passed].concat();
        let has_own_drawing = drawing.files.len() > package.files.len();
        Ok(Self {
            drawing_package: has_own_drawing.then_some(drawing),
            ..Self::new(file, definition, package, version, variables)
        })
    }

    fn new(
        file: &Path,
        definition: Definition,
        package: Package,
        version: Fingerprint,
        variables: Vec<String>,
    ) -> Self {
        let settings = definition.settings;
        let info = GameInfo {
            name: settings.name.clone(),
            version: Some(version),
            goal: settings.goal,
            measure: settings.measure,
            failure: settings.failure,
            counts_negative_as_zero: false,
        };
        Self {
            file: file.to_owned(),
            settings,
            text: definition.text,
            info: info.into(),
            version,
            keys: definition.keys,
            listing: definition.listing,
            package,
            drawing_package: None,
            variables,
            copy: OnceLock::new(),
            drawing_copy: OnceLock::new(),
            outside: OnceLock::new(),
            kept_boards: OnceLock::new(),
            temporary: OnceLock::new(),
            underway: generator::Underway::default(),
        }
    }

    /// The same game as if it were read anew, which has generated no board yet.
    pub fn read_again(&self) -> Result<Self> {
        Self::read(&self.file, self.listing.is_whole, &self.variables)
    }

    /// The real paths that no solver may read.
    pub fn private_paths(&self) -> BTreeSet<PathBuf> {
        self.listing.private_paths()
    }

    /// The places of the files that decide its boards and rulings, in order.
    pub fn file_places(&self) -> impl Iterator<Item = &Path> {
        self.package.files.keys().map(PathBuf::as_path)
    }

    /// The files whose change makes it another game.
    pub fn watched_files(&self) -> impl Iterator<Item = &Path> {
        self.package.paths().chain([self.file.as_path()])
    }

    fn cache(&self) -> Result<CacheFolder> {
        cache_for(&self.package.folder)
    }

    /// The folder or the pattern of its boards, if they are fixed.
    pub fn fixed_boards(&self) -> Option<PathBuf> {
        match &self.settings.source {
            BoardSource::Fixed(boards) => Some(self.file.with_file_name(boards)),
            _ => None,
        }
    }

    fn temporary(&self) -> Result<&Path> {
        let made = self
            .temporary
            .get_or_init(|| run::private_folder(&std::env::temp_dir()));
        let made = made.as_ref().map(TempDir::path);
        made.map_err(|error| anyhow!("cannot make a temporary folder: {error}"))
    }

    /// The folder in which one of its programs runs, unless that must have an empty one.
    fn working_folder<'a>(&self, copy: &'a GameCopy, scratch: &'a Scratch) -> &'a Path {
        if self.settings.own_folder {
            scratch.path()
        } else {
            &copy.folder
        }
    }

    /// One of its commands, with the files of `copy`, as it runs in `folder`.
    fn command(
        &self,
        template: &Template,
        substitutions: &[Substitution<'_>],
        copy: &GameCopy,
        folder: &Path,
    ) -> Result<CommandLine> {
        let substitutions = [substitutions, &[copy::built(&copy.folder)]].concat();
        let template = template.redirected(&self.package.folder, &copy.folder);
        let mut command = template.fill(&substitutions, &copy.folder, folder)?;
        command.variables = environment::as_text(environment::asked_for(&self.variables));
        // Python would leave its cache among the game's files.
        command
            .variables
            .push(("PYTHONDONTWRITEBYTECODE".into(), "1".into()));
        // A backtrace would take the place of a judge's last words.
        command
            .variables
            .push(("RUST_BACKTRACE".into(), "0".into()));
        Ok(command)
    }

    /// Writes a board and an answer into `scratch`. Returns what stands for them, and their files.
    fn substitutions(
        &self,
        scratch: &Scratch,
        board: &Board,
        answer: &[u8],
    ) -> Result<(Vec<Substitution<'static>>, [PathBuf; 2])> {
        let files = [
            scratch.write("board.txt", &board.bytes)?,
            scratch.write("answer.txt", answer)?,
        ];
        let [board_file, answer_file] = files.each_ref().map(|file| template::path_word(file));
        let mut substitutions = vec![("board", board_file), ("answer", answer_file)];
        if let BoardSource::Seeds = self.settings.source {
            let (seed, options) = seed_board::read(&board.bytes)?;
            substitutions.push(("seed", vec![seed.to_string()]));
            substitutions.push(("options", self.option_words(&options)));
        }
        Ok((substitutions, files))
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

/// What [`Game`](super::Game) passes on to a game that is made of programs.
impl ProgramGame {
    pub fn info(&self) -> &Arc<GameInfo> {
        &self.info
    }

    pub fn practice(&self) -> Practice {
        Practice {
            options: Params::new(),
            seeds: (self.settings.seeds.clone()).unwrap_or_else(|| USUAL_SEEDS.collect()),
            time_limit: self.settings.time_limit,
        }
    }

    pub(super) fn check(&self, options: &Params) -> Result<()> {
        let options = self.with_usual_options(options);
        let name = &self.settings.name;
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
        let is_plain = |letter: char| letter.is_alphanumeric() || "-+_./:".contains(letter);
        match options
            .iter()
            .find(|(_, value)| !value.chars().all(is_plain))
        {
            Some((key, _)) => bail!("the option {key} may hold only letters, digits and -+_./:"),
            None => Ok(()),
        }
    }

    pub fn generate(&self, request: Request<'_>) -> Result<Vec<u8>> {
        self.check(request.options)?;
        let options = &self.with_usual_options(request.options);
        match &self.settings.source {
            BoardSource::Generator { command, generated } => {
                let generator = generator::GeneratorCommand {
                    command,
                    output_folder: generated.as_deref(),
                };
                let request = Request {
                    options,
                    upcoming: &mut *request.upcoming,
                    ..request
                };
                self.generated_board(generator, request)
            }
            _ => Ok(seed_board::write(request.seed, options)),
        }
    }

    pub(super) fn hash(&self, board: &[u8]) -> Fingerprint {
        self.info.hash_of(board, None).expect("it has a version")
    }

    /// The first numbers of what the solver is given first.
    pub(super) fn features(&self, board: &[u8], replies: &[u8]) -> Features {
        let opening = match self.settings.source {
            BoardSource::Seeds => replies,
            _ => board,
        };
        let words = opening
            .split(u8::is_ascii_whitespace)
            .filter_map(|word| str::from_utf8(word).ok());
        let numbers = words.filter_map(|word| word.parse().ok());
        let numbers = numbers.filter(|number: &f64| number.is_finite());
        let named = self.settings.features.iter().cloned().zip(numbers);
        named.filter(|(name, _)| name != "_").collect()
    }

    /// The watchdog's verdicts are taken on trust, and so is a judge's error.
    pub(super) fn disagreement(&self, played: &Played) -> Result<Option<String>> {
        let outcome = &played.record.outcome;
        let answer = &played.transcript.answer;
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
        let stored = describe(&outcome.result);
        let ruling = describe(&ruling);
        Ok((!agrees).then(|| format!("it claims {stored}, but its answer gives {ruling}")))
    }
}
