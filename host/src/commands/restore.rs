//! `boardbench restore`

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::{Archive, KeptFile};
use boardbench_model::entrant::Version;
use boardbench_model::text::wording;
use boardbench_package::{DraftFolder, place, write_kept_file};
use boardbench_store::Store;

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, versions};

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
    let store = Store::open(&args.out.out)?;
    let games = args.plugins.games_if_any();
    let version = versions::find(&store, &args.solver, &args.plugins, &games)?.version;
    let label = format!("{}@{}", version.name, version.number);
    let Archive { launch, files } = files_to_write(&store, &version, &label)?;
    let draft = DraftFolder::begin(&args.target)?;
    let target = args.target.display();
    ensure!(
        draft.is_target_empty(),
        "{target} is not empty; name a new folder"
    );

    // Files that lay above the solver's folder keep their places, so that folder goes further down.
    let places = files
        .iter()
        .map(KeptFile::place)
        .collect::<Result<Vec<_>>>()?;
    let levels = places
        .iter()
        .map(|place| place::levels_up(place))
        .max()
        .unwrap_or(0);
    let original = launch
        .as_ref()
        .map_or(Path::new(""), |launch| &launch.folder);
    let own_folder = place::folder_below(Path::new(""), original, levels);
    for (file, place) in files.iter().zip(&places) {
        write_kept_file(
            file,
            &draft.path().join(place::normalise(&own_folder.join(place))),
        )?;
    }
    draft.finish()?;

    let mut text = format!(
        "Wrote {} of {label} to {target}.",
        wording::count(files.len(), "file")
    );
    if levels > 0 {
        text += &format!(
            " Its own folder is {}.",
            args.target.join(own_folder).display()
        );
    }
    if let Some(launch) = launch {
        if launch.manifest.is_none() && launch.library.is_none() {
            text += &format!(" It ran as: {}", launch.command);
        }
        for file in &launch.left_out {
            log::warn!("{} is not stored, so it is missing", file.path);
        }
    }
    to_stdout(|out| Ok(writeln!(out, "{}", wording::plain(&text))?))?;
    Ok(Status::Done)
}

/// A version's source, or what was built from it if no source is stored.
fn files_to_write(store: &Store, version: &Version, label: &str) -> Result<Archive> {
    if let Some(mut archive) = store.archive(version)? {
        if archive.source().next().is_some() {
            archive.files.retain(|file| !file.is_built);
        } else if !archive.files.is_empty() {
            log::warn!("the source of {label} is not stored, so this is what was built from it");
        }
        return Ok(archive);
    }
    let bytes = store.library(version)?;
    let library = KeptFile {
        path: format!("solver{DLL_SUFFIX}"),
        bytes: bytes.with_context(|| format!("the code of {label} is not stored"))?,
        is_built: true,
        is_executable: true,
    };
    log::warn!("the source of {label} is not stored, so this is its library");
    Ok(Archive {
        launch: None,
        files: vec![library],
    })
}
