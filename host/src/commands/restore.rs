//! `boardbench restore`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardbench_model::archive::{Archive, KeptFile};
use boardbench_model::entrant::Version;
use boardbench_model::text::wording;
use boardbench_package::{DraftFolder, place, write_kept_file};
use boardbench_session::put_back;
use boardbench_solvers::Catalog;
use boardbench_store::Store;

use super::options::{Out, Plugins};
use super::output::to_stdout;
use super::{Status, versions};

/// Put a stored version's source back in place, or write it into a new folder
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardbench restore mine@3\n  boardbench restore mine@3 third")]
pub struct Args {
    /// NAME for its latest stored version, or NAME@VERSION
    #[arg(value_name = "VERSION")]
    solver: String,

    /// A folder that is new or empty [default: in place, once the present source is stored]
    #[arg(value_name = "DIR")]
    target: Option<PathBuf>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    plugins: Plugins,
}

pub fn run(args: &Args) -> Result<Status> {
    let store = match args.target {
        Some(_) => Store::open(&args.out.out)?,
        None => Store::edit(&args.out.out)?,
    };
    let games = args.plugins.games_if_any();
    let version = versions::find(&store, &args.solver, &args.plugins, &games)?.version;
    let archive = files_to_write(&store, &version)?;
    for file in archive.launch.iter().flat_map(|launch| &launch.left_out) {
        log::warn!("{} is not stored, so it is left out", file.path);
    }
    let lines = match &args.target {
        Some(target) => vec![write_into(target, archive, &version.label())?],
        None => {
            let catalog = args.plugins.catalog(&games)?;
            write_in_place(&archive, &version, &catalog, &store).with_context(|| {
                let label = version.label();
                format!("{label} cannot be put back in place; name a new folder for it")
            })?
        }
    };
    to_stdout(|out| {
        for line in lines {
            writeln!(out, "{}", wording::plain(&line))?;
        }
        Ok(Status::Done)
    })
}

/// Returns the lines that say what was done.
fn write_in_place(
    archive: &Archive,
    version: &Version,
    catalog: &Catalog,
    store: &Store,
) -> Result<Vec<String>> {
    let label = version.label();
    ensure!(!version.is_entry(), "it is an entry");
    ensure!(
        archive.source().next().is_some(),
        "its source is not stored"
    );
    let solvers = catalog.present(&version.name);
    let solver = solvers
        .iter()
        .find(|solver| solver.stored_name() == version.name);
    let solver = solver.with_context(|| format!("no solver here is called {}", version.name))?;
    let done = put_back(&archive.files, solver, catalog, store)?;
    // The next edit starts from this version, and so is to be compared with it.
    store.make_latest(version)?;
    let list = |files: &[String]| wording::excerpt(&files.join(", "), 200);
    let mut lines = vec![if done.written.is_empty() {
        format!("The files of {label} are in place already.")
    } else {
        format!("Put back {label}: {}.", list(&done.written))
    }];
    if let Some(replaced) = done.replaced {
        let command = wording::command_line(["boardbench", "restore", &replaced.label()]);
        lines.push(format!("What was there is stored. To undo this: {command}"));
    }
    if !done.newer.is_empty() {
        lines.push(format!(
            "Left in place, though not of {label}: {}.",
            list(&done.newer)
        ));
    }
    Ok(lines)
}

/// Returns the line that says what was done.
fn write_into(folder: &Path, Archive { launch, files }: Archive, label: &str) -> Result<String> {
    let draft = DraftFolder::begin(folder)?;
    let target = folder.display();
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
        text += &format!(" Its own folder is {}.", folder.join(own_folder).display());
    }
    if let Some(launch) =
        launch.filter(|launch| launch.manifest.is_none() && launch.library.is_none())
    {
        text += &format!(" It ran as: {}", launch.command);
    }
    Ok(text)
}

/// A version's source, or what was built from it if no source is stored.
fn files_to_write(store: &Store, version: &Version) -> Result<Archive> {
    let label = version.label();
    if let Some(mut archive) = store.archive(version)? {
        if archive.source().next().is_some() {
            archive.files.retain(|file| !file.is_built);
        } else if !archive.files.is_empty() {
            log::warn!("the source of {label} is not stored, so this is what was built from it");
        }
        return Ok(archive);
    }
    let bytes = store.library(version)?;
    let bytes = bytes.with_context(|| format!("the code of {label} is not stored"))?;
    let library = KeptFile {
        path: boardbench_solvers::library::plain_name(&bytes),
        bytes,
        is_built: true,
        is_executable: true,
    };
    log::warn!("the source of {label} is not stored, so this is its library");
    Ok(Archive {
        launch: None,
        files: vec![library],
    })
}
