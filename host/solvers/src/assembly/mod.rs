//! A .NET assembly as a plugin: what its file says of it, and how its runtime is started.

mod metadata;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use boardbench_package::folder::BUILT;
use boardbench_package::{Package, PackageFile, PrivateCopy};
use boardbench_play::{Command, RUNNER_FILES};
use object::pe::IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR;
use object::{Object, ObjectSegment};

use metadata::{AssemblyMetadata, MethodDefinition, take_counted};

/// How an assembly's file name ends, on every system.
pub const SUFFIX: &str = ".dll";

/// The key under which `[assembly: AssemblyMetadata(KEY, GAME)]` names the game that it plays.
const GAME_KEY: &[u8] = b"boardbench.game";

/// What the host needs to know of an assembly. None of its code is run to learn this.
pub struct Assembly {
    /// `None` if it names no game, and so plays any.
    pub game: Option<String>,
    /// The names of the assemblies that it uses, without their [`SUFFIX`].
    pub references: Vec<String>,
    has_move: bool,
    has_main: bool,
}

/// Whether a file is a PE image with the header of .NET.
pub fn has_header(file: &object::File<'_>) -> bool {
    let header = IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR;
    match file {
        object::File::Pe32(file) => file.data_directory(header).is_some(),
        object::File::Pe64(file) => file.data_directory(header).is_some(),
        _ => false,
    }
}

impl Assembly {
    pub fn read(file: &object::File<'_>) -> Result<Self> {
        let metadata = match file {
            object::File::Pe32(file) => AssemblyMetadata::of(file),
            object::File::Pe64(file) => AssemblyMetadata::of(file),
            _ => None,
        };
        let is_whole = file.segments().all(|segment| segment.data().is_ok());
        let assembly = metadata.filter(|_| is_whole).and_then(|metadata| {
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            let mut attributes = metadata.attribute_arguments()?.into_iter();
            Some(Self {
                game: attributes.find_map(game_in).map(text),
                references: metadata.references()?.into_iter().map(text).collect(),
                has_move: metadata.methods()?.iter().any(is_move),
                has_main: metadata.has_entry_point,
            })
        });
        assembly.context("the .NET assembly is truncated or damaged")
    }

    /// Fails unless it has a `Move` method that some game could call.
    pub fn require_move(&self) -> Result<()> {
        if self.has_move {
            return Ok(());
        }
        if self.has_main {
            bail!(
                "not a plugin: it is a .NET program with a Main and no Move method; name it as \
                 'exec:dotnet NAME.dll', or give it a solver.toml"
            );
        }
        bail!(
            "the .NET assembly has no Move method; a class needs `public string Move(string[] rows, \
             int[] numbers)`, or `public string Move(TextReader input)` in a custom game"
        )
    }

    /// How the assembly at `place` in a copy is started. The copy must be [`with_runner`].
    pub fn command(&self, copy: &PrivateCopy, place: &str) -> Result<Command> {
        let runtime = self.runtime()?;
        let runner = runner_place(RUNNER_FILES[0].0);
        Ok(Command {
            arguments: vec![runner.display().to_string(), format!("./{place}")],
            folder: copy.folder().to_owned(),
            copy: copy.root().to_owned(),
            tools: vec![runtime.clone()],
            executable: runtime,
            ..Command::default()
        })
    }

    /// The installed runtime that plays it. Only .NET runs what was built for .NET. What was built for
    /// Mono, the .NET Framework or .NET Standard goes to Mono if that is installed.
    fn runtime(&self) -> Result<PathBuf> {
        let uses = |name: &str| self.references.iter().any(|used| used == name);
        let dotnet = which::which("dotnet");
        if uses("mscorlib") || uses("netstandard") {
            return which::which("mono").or(dotnet).ok().context(
                "it is a .NET assembly, and no runtime is installed: neither `dotnet` nor `mono` is \
                 on the PATH",
            );
        }
        dotnet.ok().context(
            "it was built for .NET, whose runtime is not installed: `dotnet` is not on the PATH",
        )
    }
}

/// A package with the files that play its assembly. They belong in its copy, but not in its version.
pub fn with_runner(package: &Package) -> Package {
    let mut package = package.clone();
    for (name, bytes) in RUNNER_FILES {
        let file = PackageFile::from_bytes(bytes.to_vec(), false);
        package.files.insert(runner_place(name), file);
    }
    package
}

fn runner_place(name: &str) -> PathBuf {
    Path::new(BUILT).join(name)
}

/// The game in an attribute's arguments, if they are [`GAME_KEY`] and a string.
fn game_in(arguments: &[u8]) -> Option<&[u8]> {
    let mut rest = arguments.strip_prefix(&[1, 0])?;
    (take_counted(&mut rest)? == GAME_KEY).then(|| take_counted(&mut rest))?
}

/// Whether a method is `string Move(string[], int[])`, or `string Move` of one object. The runner
/// checks that the object is a `TextReader`.
fn is_move(method: &MethodDefinition<'_>) -> bool {
    const INT: u8 = 0x08;
    const STRING: u8 = 0x0E;
    const CLASS: u8 = 0x12;
    const ARRAY: u8 = 0x1D;
    let has_signature = matches!(
        method.signature,
        [_, 2, STRING, ARRAY, STRING, ARRAY, INT] | [_, 1, STRING, CLASS, ..]
    );
    method.name == b"Move" && method.is_public && !method.is_abstract && has_signature
}
