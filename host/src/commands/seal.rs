//! `boardbench seal`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::options::Plugins;
use super::{Status, fingerprint};
use boardbench_games as games;
use boardbench_games::boards::MAX_BOARDS;
use boardbench_games::programs::options::parse_options;
use boardbench_model::conditions::parse_time_limit;
use boardbench_model::fingerprint::Fingerprint;
use boardbench_model::params;
use boardbench_model::text;
use boardbench_model::text::wording;
use boardbench_solvers as solvers;

/// Make a set of unseen boards from a new secret, and print its fingerprint
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  boardbench seal final.toml --game protein --size 32 --count 20"
)]
pub struct Args {
    /// The TOML file to write; it holds the secret
    file: PathBuf,

    /// The game's name, then any [OPTION=VALUE,…] for its generator [default: that of ./game.toml]
    #[arg(long)]
    game: Option<String>,

    /// The number of rows and columns [default: as in the game's contest]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    /// The number of boards
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=MAX_BOARDS))]
    count: u64,

    /// The time that a solver has for each board [default: the game's own, or 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let games = &args.plugins.games(None)?;
    let file = args.file.display();
    ensure!(
        text::is_toml(&args.file),
        "{file}: a set's file ends in .toml"
    );
    let named = args
        .game
        .as_deref()
        .or(games.chosen().map(|game| game.name()));
    let named = named.context("add --game NAME")?;
    let (name, options) = solvers::bracketed(named).unwrap_or((named, ""));
    let game = games.find(name)?;
    let given = parse_options(options)?;
    game.check(
        &given
            .clone()
            .into_iter()
            .chain(games::sized(args.size))
            .collect(),
        [1; 2],
    )?;

    let lines = [
        Some("# Whoever reads this file knows the boards. Keep it until the final is over.".into()),
        Some(format!("game = \"{}\"", game.name())),
        args.size.map(|size| format!("size = {size}")),
        (!given.is_empty())
            .then(|| format!("options = {}", toml::Value::from(params::write(&given)))),
        Some(format!("seeds = \"1-{}\"", args.count)),
        (args.time_limit)
            .map(|limit| format!("time_limit = \"{}\"", humantime::format_duration(limit))),
        Some(format!("secret = \"{}\"\n", Fingerprint(rand::random()))),
    ];
    let lines: Vec<String> = lines.into_iter().flatten().collect();
    match write_for_owner(&args.file, &lines.join("\n")) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!(
                "{file} exists, and is left as it is; `boardbench fingerprint` prints its fingerprint"
            )
        }
        written => written.with_context(|| format!("cannot write {file}"))?,
    }
    log::info!(
        "Sealed {} in {file}. Keep the file private, and publish this fingerprint:",
        wording::count(args.count as usize, "board")
    );
    let set = file.to_string();
    fingerprint::print(&set, games)
}

/// Never replaces a file: a lost secret is a final that cannot be played as promised.
fn write_for_owner(path: &Path, content: &str) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(content.as_bytes())?;
    file.sync_all()
}
