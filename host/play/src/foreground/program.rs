//! A contest program in the foreground, with its stderr on the terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use anyhow::Result;
use boardbench_sandbox::{CommandLine, file_holding};

use super::Seat;
#[cfg(unix)]
use super::debugger;
use boardbench_model::outcome::{Failure, Verdict};

pub struct RunningProgram {
    /// To drop it ends the program's input, unless that is a file.
    pub input: Option<Box<dyn Write + Send>>,
    pub output: Box<dyn Read + Send>,
    /// `None` where the debugger has the process.
    pub child: Option<Child>,
}

impl RunningProgram {
    /// `whole_input` is given to it as a file.
    pub fn start(
        line: &CommandLine,
        whole_input: Option<&[u8]>,
        seat: Seat,
    ) -> Result<Result<Self, Failure>> {
        let (mut command, file) = (
            line.to_command(),
            whole_input.map(file_holding).transpose()?,
        );
        let cannot_start = |error| {
            let program = Path::new(&line.executable).display();
            Verdict::LoadError.because(format!("cannot start {program}: {error}"))
        };
        match seat {
            #[cfg(unix)]
            Seat::Debugged(referee) if debugger::is_attached() => {
                let error = debugger::become_program(command, file, referee)?;
                return Ok(Err(cannot_start(error)));
            }
            #[cfg(unix)]
            Seat::Parent => {
                let (input, output) = debugger::parents_streams()?;
                return Ok(Ok(Self {
                    input: Some(Box::new(input)),
                    output: Box::new(output),
                    child: None,
                }));
            }
            Seat::Debugged(_referee) => {}
            _ => {}
        }
        command.stdin(file.map_or_else(Stdio::piped, Stdio::from));
        let child = command.stdout(Stdio::piped()).spawn();
        Ok(child.map_err(cannot_start).map(|mut child| Self {
            input: child.stdin.take().map(|it| Box::new(it) as _),
            output: Box::new(child.stdout.take().expect("it is piped")),
            child: Some(child),
        }))
    }
}
