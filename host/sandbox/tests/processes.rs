//! Tests with real processes. Each is this executable again, run as a command or as a call.

use std::env;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use boardbench_sandbox::{
    self as sandbox, CommandLine, Error, Event, ExitReason, Invocation, Launcher, Process, Reader,
    Stdin, Writer,
};

/// A timeout that catches a hang, and is no measure of speed. A missed wake-up lasts this long.
const TIMEOUT: Duration = Duration::from_secs(120);

fn main() -> ExitCode {
    if let Some(code) = sandbox::serve(print_bytes_and_files) {
        return code;
    }
    match env::var("ROLE").as_deref() {
        Ok("copy") => copy(io::stdin()),
        Ok("sleep") => std::thread::sleep(2 * TIMEOUT),
        Ok(_) => return ExitCode::from(7),
        Err(_) => run_tests(),
    }
    ExitCode::SUCCESS
}

fn run_tests() {
    macro_rules! run {
        ($($test:ident),*) => {$(
            let temporary = tempfile::tempdir().unwrap();
            $test(temporary.path());
            println!("test {} ... ok", stringify!($test));
        )*};
    }
    run!(
        stdin_is_nothing_a_file_or_a_pipe,
        a_process_that_never_reads_or_has_gone_holds_nothing_up,
        a_line_is_answered_while_the_pipe_stays_open,
        one_thread_relays_through_two_processes_and_a_further_pipe,
        a_call_gets_its_bytes_and_files,
        a_failure_to_start_says_whose_it_is
    );
}

fn copy(mut from: impl Read) {
    let mut buffer = [0; 8192];
    while let length @ 1.. = from.read(&mut buffer).unwrap() {
        io::stdout().write_all(&buffer[..length]).unwrap();
        io::stdout().flush().unwrap();
    }
}

fn print_bytes_and_files(bytes: &[u8], files: Vec<File>) -> io::Result<Box<dyn FnOnce()>> {
    let text = String::from_utf8(bytes.to_vec()).map_err(|_| io::Error::other("not text"))?;
    Ok(Box::new(move || {
        copy(text.as_bytes());
        files.into_iter().for_each(copy);
        copy(io::stdin());
    }))
}

fn launcher(temporary: &Path) -> Launcher {
    Launcher::new(temporary, std::env::vars_os().collect()).unwrap()
}

fn command(role: &str) -> CommandLine {
    CommandLine {
        executable: env::current_exe().unwrap().into(),
        arguments: Vec::new(),
        folder: ".".into(),
        variables: vec![("ROLE".into(), role.into())],
    }
}

fn start<'a>(launcher: &'a mut Launcher, role: &str, stdin: Stdin<'_>) -> Process<'a> {
    let started = launcher.start(Invocation::Command(&command(role)), stdin, None);
    started.unwrap()
}

fn input<'a>(process: &'a mut Process<'_>) -> &'a mut Writer {
    process.input.as_mut().unwrap()
}

fn wait(processes: &[&Process<'_>], readers: &[&Reader], writers: &[&Writer]) {
    let started = Instant::now();
    sandbox::wait(processes, readers, writers, TIMEOUT).unwrap();
    assert!(started.elapsed() < TIMEOUT, "nothing woke the host");
}

fn next(process: &mut Process<'_>) -> Result<Event, Error> {
    loop {
        match process.poll()? {
            Some(event) => return Ok(event),
            None => wait(&[process], &[], &[]),
        }
    }
}

/// Runs the process to its end, and returns all that it printed and how it ended.
fn finish(process: &mut Process<'_>) -> Result<(Vec<u8>, ExitReason), Error> {
    let mut printed = Vec::new();
    loop {
        match next(process)? {
            Event::Output(bytes) | Event::Log(bytes) => printed.extend(bytes),
            Event::Exited(exit) => return Ok((printed, exit.reason)),
        }
    }
}

/// Far more data than any pipe holds.
fn ten_megabytes() -> Vec<u8> {
    (0..2_500_000_u32).flat_map(u32::to_le_bytes).collect()
}

fn stdin_is_nothing_a_file_or_a_pipe(temporary: &Path) {
    let mut launcher = launcher(temporary);
    let success = ExitReason::Code(0);
    let file = sandbox::file_holding(b"text").unwrap();
    for (stdin, expected) in [(Stdin::Nothing, ""), (Stdin::File(&file), "text")] {
        let ended = finish(&mut start(&mut launcher, "copy", stdin));
        assert_eq!(ended.unwrap(), (expected.into(), success));
    }
    let mut process = start(&mut launcher, "copy", Stdin::Pipe);
    input(&mut process).write(&ten_megabytes());
    input(&mut process).close();
    input(&mut process).write(b"too late");
    assert!(finish(&mut process).unwrap() == (ten_megabytes(), success));
}

fn a_process_that_never_reads_or_has_gone_holds_nothing_up(temporary: &Path) {
    let mut launcher = launcher(temporary);
    let mut process = start(&mut launcher, "sleep", Stdin::Pipe);
    input(&mut process).write(&ten_megabytes());
    assert!(process.poll().unwrap().is_none());
    process.stop();
    assert_ne!(finish(&mut process).unwrap().1, ExitReason::Code(0));
    drop(process);
    // Its end must not be taken for that of the next one.
    drop(start(&mut launcher, "sleep", Stdin::Pipe));

    let mut process = start(&mut launcher, "exit", Stdin::Pipe);
    for _ in 0..2 {
        input(&mut process).write(&ten_megabytes());
        assert_eq!(finish(&mut process).unwrap().1, ExitReason::Code(7));
    }
}

fn a_line_is_answered_while_the_pipe_stays_open(temporary: &Path) {
    let mut launcher = launcher(temporary);
    let mut process = start(&mut launcher, "copy", Stdin::Pipe);
    for line in (0..100).map(|number| format!("{number}\n").into_bytes()) {
        input(&mut process).write(&line);
        assert!(matches!(next(&mut process), Ok(Event::Output(bytes)) if bytes == line));
    }
}

fn one_thread_relays_through_two_processes_and_a_further_pipe(temporary: &Path) {
    #[cfg(unix)]
    use std::os::fd::OwnedFd as Owned;
    #[cfg(windows)]
    use std::os::windows::io::OwnedHandle as Owned;

    let mut launchers = [launcher(temporary), launcher(temporary)];
    let [mut first, mut second] = launchers
        .each_mut()
        .map(|launcher| start(launcher, "copy", Stdin::Pipe));
    let (reader, writer) = io::pipe().unwrap();
    let mut reader = Reader::new(Owned::from(reader).into()).unwrap();
    let mut writer = Writer::new(Owned::from(writer).into()).unwrap();
    input(&mut first).write(&ten_megabytes());
    input(&mut first).close();
    let relay = |from: &mut Process<'_>, to: &mut Writer| {
        while let Some(event) = from.poll().unwrap() {
            match event {
                Event::Output(bytes) | Event::Log(bytes) => to.write(&bytes),
                Event::Exited(_) => return to.close(),
            }
        }
    };
    let mut arrived = Vec::new();
    loop {
        relay(&mut first, input(&mut second));
        relay(&mut second, &mut writer);
        writer.flush();
        match reader.read().unwrap() {
            Some(bytes) => arrived.extend(bytes),
            None if reader.has_ended() => break,
            None => wait(&[&first, &second], &[&reader], &[&writer]),
        }
    }
    assert!(arrived == ten_megabytes());
}

fn a_call_gets_its_bytes_and_files(temporary: &Path) {
    let [b, c, d] = [b"b", b"c", b"d"].map(|bytes| sandbox::file_holding(bytes).unwrap());
    let mut launcher = launcher(temporary);
    let started = launcher.start(Invocation::Call(b"a", &[&b, &c]), Stdin::File(&d), None);
    let ended = finish(&mut started.unwrap()).unwrap();
    assert_eq!(ended, ("abcd".into(), ExitReason::Code(0)));
}

fn a_failure_to_start_says_whose_it_is(temporary: &Path) {
    let mut launcher = launcher(temporary);
    let mut failure = |invocation| {
        let started = launcher.start(invocation, Stdin::Nothing, None);
        finish(&mut started.unwrap()).unwrap_err()
    };
    let missing = CommandLine {
        executable: temporary.join("missing").into(),
        ..command("copy")
    };
    let error = failure(Invocation::Command(&missing));
    assert!(matches!(error, Error::Program(_)), "{error:?}");
    let error = failure(Invocation::Call(b"\xff", &[]));
    assert!(matches!(error, Error::Machine(cause) if cause == "not text"));
}
