//! A relay on Unix sends its stdin and stdout over a socket, so that nothing is copied.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use rustix::stdio::{dup2_stdin, dup2_stdout};

use super::pipes::{Reader, Writer};
use super::wire;

const SOCKET: &str = "relay.socket";

/// A stand-in program whose stdin and stdout are served by the host, so that whoever starts it
/// talks to the host. It exits with status 0 when this is dropped.
pub struct Relay {
    program: PathBuf,
    /// The listening socket, until the program has connected.
    listener: Option<UnixListener>,
    /// What the host waits on: the listening socket, and later the connection.
    news: Reader,
}

impl Relay {
    /// Creates the program in `folder`, which no other user may be able to enter.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let program = folder.join(crate::RELAY_NAME);
        // A socket's path may have only about a hundred bytes.
        let handle = File::open(folder)?;
        let (own, socket) = if cfg!(target_os = "linux") {
            (
                format!("/proc/{}/exe", std::process::id()).into(),
                format!("/proc/self/fd/{}/{SOCKET}", handle.as_raw_fd()).into(),
            )
        } else {
            (super::own_executable()?, folder.join(SOCKET))
        };
        std::os::unix::fs::symlink(own, &program)?;
        let listener = UnixListener::bind(socket)?;
        Ok(Self {
            program,
            news: Reader::new(OwnedFd::from(listener.try_clone()?).into())?,
            listener: Some(listener),
        })
    }

    /// The path of the program, which takes no arguments and can be started once.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The program's stdin and stdout, once it has been started. This never blocks for long.
    pub fn accept(&mut self) -> io::Result<Option<(Reader, Writer)>> {
        let connection = match self.listener.as_ref().map(UnixListener::accept) {
            None => return Ok(None),
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            Some(accepted) => accepted?.0,
        };
        self.listener = None;
        connection.set_nonblocking(false)?;
        // If it was killed this early, the connection's end says so.
        let files = wire::receive::<()>(&connection).map_or(Vec::new(), |(_, files)| files);
        self.news = Reader::new(OwnedFd::from(connection).into())?;
        let Ok([stdin, stdout]) = <[File; 2]>::try_from(files) else {
            return Ok(None);
        };
        Ok(Some((Reader::new(stdin)?, Writer::new(stdout)?)))
    }

    /// Whether the program has been started and killed.
    pub fn is_gone(&mut self) -> io::Result<bool> {
        if self.listener.is_none() {
            self.news.read()?;
        }
        Ok(self.news.has_ended())
    }

    /// A reader to [`wait`](crate::wait) on, which becomes ready when the program starts or ends.
    pub fn news(&self) -> &Reader {
        &self.news
    }
}

/// The relay program's `main`: sends its stdin and stdout to the host, and waits to be dropped.
pub fn stand_in(folder: &Path) -> io::Result<()> {
    std::env::set_current_dir(folder)?;
    let mut connection = UnixStream::connect(SOCKET)?;
    wire::send(
        &connection,
        &(),
        &[io::stdin().as_fd(), io::stdout().as_fd()],
    )?;
    // Only the host decides when the streams end.
    let nothing = File::open("/dev/null")?;
    dup2_stdin(&nothing).and(dup2_stdout(&nothing))?;
    connection.read(&mut [0]).map(drop)
}
