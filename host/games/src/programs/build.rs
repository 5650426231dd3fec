//! Builds a game's programs whenever their source has changed. A stale judge would store its
//! rulings under the new version, so this waits for no `--build`.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context, Result};

use super::ProgramGame;
use super::run::{Call, with_launcher};
use super::template::Template;

const DEADLINE: Duration = Duration::from_secs(30 * 60);

impl ProgramGame {
    pub(super) fn build_if_stale(&self) -> Result<()> {
        let Some(command) = &self.settings.build else {
            return Ok(());
        };
        let (note, wanted) = (
            self.state().join("last-build"),
            format!("{} {OS} {ARCH}", self.version),
        );
        let is_fresh = || {
            fs::read_to_string(&note).is_ok_and(|it| it == wanted)
                && self
                    .command(&self.settings.judge, &[], &self.folder)
                    .is_ok()
        };
        if is_fresh() {
            return Ok(());
        }
        self.make_state()?;
        let lock = File::create(self.state().join("lock"))?;
        // Some cluster file systems have no locks, which is no reason to refuse.
        let _ = lock.lock();
        if !is_fresh() {
            log::info!("Building the tools of {}", self.settings.name);
            let _ = fs::remove_file(&note);
            let failed = || format!("{}: the build failed", self.keys.place("build"));
            self.build(command).with_context(failed)?;
            fs::write(&note, &wanted)?;
        }
        Ok(())
    }

    /// A build that writes to `{built}` runs in a copy of the sources, where it changes none of
    /// them, and where no workspace around the game's folder has a say.
    fn build(&self, command: &Template) -> Result<()> {
        with_launcher(|launcher, scratch| {
            let mut folder = &*self.folder;
            if command.takes("built") {
                folder = scratch.path();
                fs::create_dir_all(self.built())?;
                for (name, pinned) in self
                    .files
                    .iter()
                    .filter_map(|it| Some((it.name.as_ref()?, it)))
                {
                    let copy = folder.join(name);
                    fs::create_dir_all(copy.with_file_name(""))?;
                    fs::copy(&pinned.file, copy)?;
                }
            }
            let call = Call {
                command: command.fill(&[self.built_filling()], folder, folder)?,
                stdin: None,
                deadline: DEADLINE,
                most_output: None,
            };
            call.run(launcher).map(drop)
        })
    }
}
