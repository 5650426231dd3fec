//! End-to-end tests: the real executable, with real compiled plugins.

mod archives;
mod bench;
mod building;
#[cfg(unix)]
mod built_programs;
mod causes;
mod checking;
mod comparing;
mod contained_programs;
mod containment;
mod contest;
mod contest_commands;
mod conveniences;
mod debugging;
mod drift;
mod entries;
mod entries_untidy;
mod files;
mod finals;
mod finding;
mod frozen;
mod histories;
#[cfg(unix)]
mod init;
mod judges;
mod languages;
mod machine;
mod measures;
mod old_stores;
mod ordinary_programs;
mod own_games;
mod processes;
mod program_files;
mod programs;
mod rankings;
mod replays;
mod running;
mod score_game;
mod shards;
mod slurm;
mod store;
mod text_plugins;
mod tutorial;
mod versions;
mod watchdog;
mod windows;
