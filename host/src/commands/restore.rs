//! `boardbench restore`

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, versions};
use boardbench_model::archive::{Archive, KeptFile};
use boardbench_model::text::wording;
use boardbench_solvers::archive;
use boardbench_store::Store;

/// Where the files go that lay outside the solver's folder.
const OUTSIDE: &str = "outside";

/// Write a stored version's source into a new folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardbench restore mine@3 third")]
pub struct Args {
    /// NAME for its latest stored version, or NAME@VERSION
    #[arg(value_name = "VERSION")]
    solver: String,

    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    target: PathBuf,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let (store, folder) = (Store::open(&args.out.out)?, args.target.display());
    let games = args.plugins.games_if_any();
    let version = versions::find(&store, &args.solver, &args.plugins, &games)?.version;
    let label = format!("{}@{}", version.name, version.number);
    let is_taken = fs::read_dir(&args.target).is_ok_and(|mut it| it.next().is_some());
    ensure!(!is_taken, "{folder} is not empty; name a new folder");
    let archive = match store.archive(&version)? {
        Some(archive) => archive,
        None => {
            let bytes = store
                .library(&version)?
                .with_context(|| format!("the code of {label} is not stored"))?;
            log::warn!("the source of {label} is not stored, so this is its library");
            let path = format!("solver{DLL_SUFFIX}");
            Archive {
                launch: None,
                files: vec![KeptFile {
                    path,
                    bytes,
                    is_built: false,
                    is_executable: true,
                }],
            }
        }
    };
    let places = archive
        .source()
        .map(KeptFile::place)
        .collect::<Result<Vec<_>>>()?;
    for (file, (ups, rest)) in archive.source().zip(&places) {
        let path = args
            .target
            .join(if *ups == 0 { "" } else { OUTSIDE })
            .join(rest);
        archive::write(file, &path)?;
        if *ups > 0 {
            log::warn!("{} is now {}", file.path, path.display());
        }
    }
    let mut text = format!(
        "Wrote {} of {label} to {folder}.",
        wording::count(places.len(), "file")
    );
    if let Some(launch) = archive.launch.as_ref().filter(|it| it.manifest.is_none()) {
        text += &format!(" It ran as: {}", launch.command);
    }
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain(&text))?))?;
    Ok(Status::Done)
}
