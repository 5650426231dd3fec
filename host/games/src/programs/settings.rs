//! What a `game.toml` says, checked.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::keys::Keys;
use super::ruling::{self, RulingFormat, StatusRules, Stream};
use super::template::Template;
use crate::board_files::{self, ReferenceRule};
use crate::programs::options::parse_options;
use boardbench_model::conditions::{parse_memory_limit, parse_time_limit};
use boardbench_model::game::{FailureRule, Goal, Measure};
use boardbench_model::params::Params;
use boardbench_model::{seeds, text};
use boardbench_package::folder::file_name;

/// The longest name that a game may have, in bytes, as in the ABI.
pub const MAX_NAME: usize = 31;
const DEFAULT_DEADLINE: Duration = Duration::from_secs(30);
const DEFAULT_GRACE: Duration = Duration::from_secs(10);
const DEFAULT_OPTION: &str = "--{key} {value}";

pub struct Settings {
    pub name: String,
    pub goal: Goal,
    pub measure: Measure,
    pub failure: FailureRule,
    pub time_limit: Option<Duration>,
    /// The memory limit, in bytes.
    pub memory_limit: Option<u64>,
    /// How long a solver may take to answer after the SIGTERM at its limit. `None` if it gets none.
    pub grace: Option<Duration>,
    /// The time that one of its programs may take of its own.
    pub deadline: Duration,
    /// The practice boards.
    pub seeds: Option<Vec<u64>>,
    pub source: BoardSource,
    pub reference: Option<ReferenceRule>,
    /// How one option is spelt on a command line, and those that apply unless others are given.
    pub option: String,
    pub options: Params,
    pub features: Vec<String>,
    pub kind: JudgeKind,
    pub judge: Template,
    pub ruling: RulingFormat,
    /// Whether a solver that exits with a status other than 0 has crashed.
    pub heeds_exit_status: bool,
    pub draw: Option<Template>,
    /// The files in which `draw` may leave its picture, if it does not print it.
    pub drawn: Vec<String>,
    pub build: Option<Template>,
    /// Whether each call runs in an empty folder, and not in the game's.
    pub own_folder: bool,
    /// The variables that its `env` key names.
    pub variables: Vec<String>,
    /// The file of published scores, from the game's folder.
    pub best_known: Option<String>,
}

pub enum BoardSource {
    /// A program prints one board, or with `generated` writes many into that folder.
    Generator {
        command: Template,
        generated: Option<String>,
    },
    /// The files of a folder, or those that match a pattern.
    Fixed(String),
    /// A board is its seed and options, from which the judge makes it.
    Seeds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgeKind {
    /// The program reads the answer once the solver has ended.
    Judge,
    /// The program talks with the solver on its own stdin and stdout.
    Interactor,
    /// The program starts the solver.
    Tester,
}

impl JudgeKind {
    /// Its key in `game.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Judge => "judge",
            Self::Interactor => "interactor",
            Self::Tester => "tester",
        }
    }
}

impl Settings {
    /// `folder` is the real path of the game's.
    pub fn new(keys: &Keys, folder: &Path) -> Result<Self> {
        let goals = [("lower", Goal::Lower), ("higher", Goal::Higher)];
        let goal = keys.choice("goal", &goals)?.with_context(|| {
            format!(
                "{}: add a line goal = \"lower\" or goal = \"higher\"",
                keys.place("goal")
            )
        })?;
        let measures = [
            ("mean", Measure::Mean),
            ("relative", Measure::Relative),
            ("rank", Measure::Rank),
        ];
        let measure = keys.choice("measure", &measures)?.unwrap_or(Measure::Mean);
        let failure = keys.get("failure", |text| {
            FailureRule::parse(text)?.check(goal, measure)
        })?;
        let source = source(keys, folder)?;
        let (kind, judge) = judge(keys, &source)?;
        let of_board = board_placeholders(&source);
        let exit_statuses = [("crash", true), ("ignored", false)];
        let draw = |line: &str| Template::parse(line, &[of_board, &["answer"]].concat());
        let is_drawn_as_kit_says = keys.is_own("drawn") || !keys.is_own("draw");
        Ok(Self {
            name: keys
                .get("name", check_name)?
                .map_or_else(|| folder_name(keys, folder), Ok)?,
            goal,
            measure,
            failure: failure.unwrap_or(measure.default_failure_rule()),
            time_limit: keys.get("time_limit", parse_time_limit)?,
            memory_limit: keys.get("memory_limit", parse_memory_limit)?,
            grace: grace(keys, kind)?,
            reference: reference(keys, &source)?,
            deadline: keys
                .get("deadline", parse_time_limit)?
                .unwrap_or(DEFAULT_DEADLINE),
            seeds: match (&source, keys.is_own("seeds")) {
                (BoardSource::Fixed(_), false) => None,
                _ => keys.get("seeds", seeds::parse)?,
            },
            option: keys
                .get("option", check_option)?
                .unwrap_or(DEFAULT_OPTION.to_owned()),
            options: keys.get("options", parse_options)?.unwrap_or_default(),
            features: keys.list("features")?.unwrap_or_default(),
            ruling: ruling(keys, kind, goal)?,
            heeds_exit_status: keys.choice("exit_status", &exit_statuses)?.unwrap_or(true),
            draw: keys.command("draw", draw)?,
            drawn: (keys.list("drawn")?.filter(|_| is_drawn_as_kit_says)).unwrap_or_default(),
            build: keys.command("build", |line| Template::parse(line, &[]))?,
            own_folder: keys.flag("own_folder")? == Some(true),
            variables: keys.variables("env")?,
            best_known: keys.get("best_known", |path| Ok(path.to_owned()))?,
            source,
            kind,
            judge,
        })
    }

    /// All of its commands.
    pub fn commands(&self) -> impl Iterator<Item = &Template> {
        let all = [
            self.generator(),
            Some(&self.judge),
            self.build.as_ref(),
            self.draw.as_ref(),
        ];
        all.into_iter().flatten()
    }

    pub fn generator(&self) -> Option<&Template> {
        match &self.source {
            BoardSource::Generator { command, .. } => Some(command),
            BoardSource::Fixed(_) | BoardSource::Seeds => None,
        }
    }
}

/// The name must suit the ABI, a folder and the argument of `--boards`.
pub fn check_name(name: &str) -> Result<String> {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    ensure!(
        name.len() <= MAX_NAME
            && name.starts_with(char::is_alphanumeric)
            && name.chars().all(is_allowed),
        "'{name}' cannot be a game's name: use up to {MAX_NAME} letters, digits, '-', '_' and '.'"
    );
    Ok(name.to_owned())
}

fn folder_name(keys: &Keys, folder: &Path) -> Result<String> {
    let advice = || format!("{}: add a line name = \"NAME\"", keys.place("name"));
    check_name(&file_name(folder)).with_context(advice)
}

fn check_option(spelling: &str) -> Result<String> {
    ensure!(
        spelling.contains("{value}"),
        "option says how one is passed, as in \"{DEFAULT_OPTION}\""
    );
    Ok(spelling.to_owned())
}

fn source(keys: &Keys, folder: &Path) -> Result<BoardSource> {
    if keys.has("generate") && keys.has("boards") {
        bail!(
            "{}: a game has generate or boards, not both",
            keys.place("boards")
        );
    }
    let fixed = keys.get("boards", |path| {
        let boards = folder.join(path);
        if board_files::is_pattern(&boards) {
            let found = board_files::list(&boards, None);
            ensure!(found.is_ok(), "no file beside this one matches {path}");
        } else {
            ensure!(
                boards.is_dir(),
                "{path} is no folder beside this file, and no pattern such as \"in/*.txt\""
            );
        }
        Ok(BoardSource::Fixed(path.to_owned()))
    })?;
    let generated = keys.get("generated", |path| Ok(path.to_owned()))?;
    let generator = keys.command("generate", |line| {
        let command = Template::parse(line, &["seed", "seeds", "options"])?;
        let generated = generated.filter(|_| !command.takes("seed"));
        ensure!(
            command.takes("seed") || generated.is_some(),
            "a generator takes {{seed}} and prints one board; for one that takes {{seeds}} and \
             writes many, name their folder with generated = \"FOLDER\""
        );
        ensure!(
            !command.takes("seed") || !command.takes("seeds"),
            "give it {{seed}} or {{seeds}}"
        );
        Ok(BoardSource::Generator { command, generated })
    })?;
    Ok(fixed.or(generator).unwrap_or(BoardSource::Seeds))
}

fn reference(keys: &Keys, source: &BoardSource) -> Result<Option<ReferenceRule>> {
    let is_fixed = matches!(source, BoardSource::Fixed(_));
    let rule = keys.get("reference", |written| {
        if written.eq_ignore_ascii_case("none") || !(is_fixed || keys.is_own("reference")) {
            return Ok(None);
        }
        ensure!(
            is_fixed,
            "a reference lies beside a board's file, so the game needs a line boards = \"PATTERN\""
        );
        ReferenceRule::parse(written).map(Some)
    })?;
    Ok(rule.flatten())
}

fn grace(keys: &Keys, kind: JudgeKind) -> Result<Option<Duration>> {
    let sends_sigterm = keys.choice("time_up", &[("kill", false), ("sigterm", true)])?;
    if sends_sigterm != Some(true) {
        ensure!(
            !keys.has("grace"),
            "{}: grace is the time after a SIGTERM, so add time_up = \"sigterm\"",
            keys.place("grace")
        );
        return Ok(None);
    }
    let place = keys.place("time_up");
    ensure!(
        cfg!(unix),
        "{place}: this system has no SIGTERM, so it cannot play this game; WSL can"
    );
    ensure!(
        kind == JudgeKind::Judge,
        "{place}: SIGTERM asks for a whole answer, so it needs a judge and no {}",
        kind.name()
    );
    let grace = keys.get("grace", parse_time_limit)?;
    Ok(Some(grace.unwrap_or(DEFAULT_GRACE)))
}

fn board_placeholders(source: &BoardSource) -> &'static [&'static str] {
    match source {
        BoardSource::Seeds => &["seed", "options"],
        _ => &["board"],
    }
}

fn judge(keys: &Keys, source: &BoardSource) -> Result<(JudgeKind, Template)> {
    let kinds = [JudgeKind::Judge, JudgeKind::Interactor, JudgeKind::Tester];
    let mut given = kinds.into_iter().filter(|kind| keys.has(kind.name()));
    let Some(kind) = given.next() else {
        bail!(
            "{}: add a line with judge, interactor or tester",
            keys.place("judge")
        );
    };
    if let Some(second) = given.next() {
        let place = keys.place(second.name());
        let first = kind.name();
        bail!("{place}: a game has one kind of judge, and this one has {first} too");
    }
    if let Some(is_interactive) = keys
        .flag("interactive")?
        .filter(|_| keys.is_own("interactive"))
    {
        ensure!(
            is_interactive == (kind != JudgeKind::Judge),
            "{}: this chooses between a kit's judge and its interactor, but the game has the key {}",
            keys.place("interactive"),
            kind.name()
        );
    }
    let own: &[&str] = match kind {
        JudgeKind::Judge => &["answer", "reference", "feedback"],
        JudgeKind::Interactor => &["reference", "feedback"],
        JudgeKind::Tester => &["solver", "reference", "feedback"],
    };
    let flags = keys.command("judge_flags", |line| Ok(format!(" {line}")))?;
    let command = keys.command(kind.name(), |line| {
        let is_seeded = matches!(source, BoardSource::Seeds);
        ensure!(
            !is_seeded || (kind != JudgeKind::Judge && line.contains("{seed}")),
            "the game has no boards: add generate or boards, or give {{seed}} to a tester or an \
             interactor"
        );
        let line = format!("{line}{}", flags.unwrap_or_default());
        let command = Template::parse(&line, &[board_placeholders(source), own].concat())?;
        ensure!(
            !command.takes("reference") || keys.has("reference"),
            "say which file {{reference}} is, with a line such as reference = \"{{stem}}.ans\""
        );
        ensure!(
            kind != JudgeKind::Tester || command.takes("solver"),
            "a tester starts {{solver}}, so its command must hold that"
        );
        Ok(command)
    })?;
    Ok((kind, command.expect("it has the key")))
}

fn ruling(keys: &Keys, kind: JudgeKind, goal: Goal) -> Result<RulingFormat> {
    let streams = [
        ("stderr", Some(Stream::Stderr)),
        ("stdout", Some(Stream::Stdout)),
        ("both", None),
    ];
    // An interactor's stdout goes to the solver.
    let streams = match kind {
        JudgeKind::Interactor if keys.is_own("ruling_on") => {
            keys.choice("ruling_on", &streams[..1])?
        }
        JudgeKind::Interactor => Some(streams[0].1),
        _ => keys.choice("ruling_on", &streams)?,
    };
    let score = keys.get("score_pattern", ruling::score_pattern)?;
    let invalid = keys.get("invalid_pattern", ruling::pattern)?;
    let number = |text: &str| match text {
        "none" => Ok(None),
        _ => (text.parse().map(Some).ok()).context("invalid_score is a number, or \"none\""),
    };
    Ok(RulingFormat {
        stream: streams.unwrap_or(Some(Stream::Stdout)),
        score: score.map_or_else(|| ruling::pattern(ruling::SCORE_PATTERN), Ok)?,
        invalid: invalid.map_or_else(|| ruling::pattern(ruling::INVALID_PATTERN), Ok)?,
        invalid_score: keys.get("invalid_score", number)?.flatten(),
        goal,
        statuses: statuses(keys)?,
        score_files: feedback_files(keys, "score_file")?,
        reason_files: feedback_files(keys, "reason_file")?,
    })
}

fn statuses(keys: &Keys) -> Result<StatusRules> {
    let numbers = |key| {
        keys.get(key, |list| {
            let numbers: Result<Vec<i32>, _> = text::words(list).map(str::parse).collect();
            let numbers = numbers.ok();
            numbers.with_context(|| format!("{key} is an exit status, or an array of them"))
        })
    };
    let rules = StatusRules {
        accepting: numbers("accept_status")?.unwrap_or_default(),
        scoring: numbers("score_status")?.unwrap_or_default(),
        rejecting: numbers("reject_status")?.unwrap_or_default(),
    };
    let mut good = rules.accepting.iter().chain(&rules.scoring);
    if let Some(status) = good.find(|status| rules.rejecting.contains(status)) {
        let place = keys.place("reject_status");
        bail!("{place}: the status {status} cannot both accept and reject an answer");
    }
    Ok(rules)
}

/// The names of some files in the folder that `{feedback}` stands for.
fn feedback_files(keys: &Keys, key: &str) -> Result<Vec<String>> {
    let names = keys.list(key)?.unwrap_or_default();
    ensure!(
        names
            .iter()
            .all(|name| *name == file_name(name.as_ref()) && !name.is_empty()),
        "{}: {key} is the name of a file that the judge writes in {{feedback}}, without a folder",
        keys.place(key)
    );
    Ok(names)
}
