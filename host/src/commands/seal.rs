//! `boardbench seal`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Status, fingerprint};
use crate::boards::{self, MAX_BOARDS};
use crate::games::Registry;
use crate::model::fingerprint::Fingerprint;
use crate::text;
use crate::text::wording;

/// Make a set of unseen boards from a new secret, and print its fingerprint
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  boardbench seal final.toml --game protein --size 32 --count 20"
)]
pub struct Args {
    /// The TOML file to write; it holds the secret
    file: PathBuf,

    /// The game's name
    #[arg(long)]
    game: String,

    /// The number of rows and columns [default: as in the game's contest]
    #[arg(long, value_name = "N")]
    size: Option<usize>,

    /// The number of boards
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=MAX_BOARDS))]
    count: u64,

    /// The time that a solver has for each board [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = boards::parse_time_limit)]
    time_limit: Option<Duration>,
}

pub fn run(args: &Args, games: &Registry) -> Result<Status> {
    let file = args.file.display();
    ensure!(
        text::is_toml(&args.file),
        "{file}: a set's file ends in .toml"
    );
    let game = games.find(&args.game)?;
    game.generate(args.size, 1)?;

    let lines = [
        Some("# Whoever reads this file knows the boards. Keep it until the final is over.".into()),
        Some(format!("game = \"{}\"", game.name())),
        args.size.map(|size| format!("size = {size}")),
        Some(format!("seeds = \"1-{}\"", args.count)),
        (args.time_limit).map(|it| format!("time_limit = \"{}\"", humantime::format_duration(it))),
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
    fingerprint::run(&fingerprint::Args { set }, games)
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
