//! Reads a plugin's name and game out of its file. Nothing in the file is ever run here.

use std::env::consts::DLL_SUFFIX;
use std::fs::File;
use std::io::Read;
use std::mem::offset_of;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use boardbench_plugin_api::abi::{
    BOARDBENCH_ABI_VERSION, BoardbenchPlugin, MOVE_SYMBOL, PLUGIN_SYMBOL,
};
use object::read::ExportTarget;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{Architecture, BinaryFormat, FileKind, Object, ObjectSegment};

use boardbench_model::text::wording;
use boardbench_package::folder::file_name;

use crate::assembly::{self, Assembly};

const MAX_LIBRARY: u64 = 256 << 20;

const NATIVE_FORMAT: BinaryFormat = if cfg!(windows) {
    BinaryFormat::Pe
} else if cfg!(target_vendor = "apple") {
    BinaryFormat::MachO
} else {
    BinaryFormat::Elf
};

/// What a plugin says of itself.
pub struct Description {
    /// `None` for a .NET assembly, which goes by the name of its file.
    pub name: Option<String>,
    /// `None` for a .NET assembly that names no game.
    pub game: Option<String>,
}

pub fn is_library(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["so", "dylib", "dll"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).context("cannot read it")?;
    let limit = wording::exact_memory(MAX_LIBRARY);
    ensure!(
        file.metadata()?.len() <= MAX_LIBRARY,
        "the file is over the limit of {limit}"
    );
    let mut bytes = Vec::new();
    file.take(MAX_LIBRARY)
        .read_to_end(&mut bytes)
        .context("cannot read it")?;
    Ok(bytes)
}

/// The error is the cause of a `load-error`.
pub fn describe(bytes: &[u8]) -> Result<Description> {
    if let Some(assembly) = as_assembly(bytes).transpose()? {
        assembly.require_move()?;
        return Ok(Description {
            name: None,
            game: assembly.game,
        });
    }
    let file = parse(bytes)?;
    let missing = |symbol| {
        let cure = if symbol == PLUGIN_SYMBOL {
            "add BOARDBENCH_PLUGIN(\"NAME\", \"GAME\"); in C or C++, or export_solver!(TYPE); in Rust \
             (name a program as exec:COMMAND)"
        } else {
            "define that function, in a file that includes boardbench.h"
        };
        anyhow!("not a plugin: it does not export {symbol}; {cure}")
    };
    let address = export(&file, PLUGIN_SYMBOL).ok_or_else(|| missing(PLUGIN_SYMBOL))?;
    let constant = |length: usize| {
        let mut segments = file.segments();
        let data = segments.find_map(|segment| segment.data_range(address, length as u64).ok()?);
        data.with_context(|| format!("{PLUGIN_SYMBOL} is not a compile-time constant"))
    };
    let version = u32::from_ne_bytes(constant(4)?.try_into()?);
    ensure!(
        version == BOARDBENCH_ABI_VERSION,
        "built for ABI version {version}, but this host has version {BOARDBENCH_ABI_VERSION}"
    );
    export(&file, MOVE_SYMBOL).ok_or_else(|| missing(MOVE_SYMBOL))?;

    let fields = constant(size_of::<BoardbenchPlugin>())?;
    let (before_game, game) = fields.split_at(offset_of!(BoardbenchPlugin, game));
    let name = text(&before_game[offset_of!(BoardbenchPlugin, name)..]);
    ensure!(!name.is_empty(), "the name in {PLUGIN_SYMBOL} is empty");
    Ok(Description {
        name: Some(name),
        game: Some(text(game)),
    })
}

/// The file names of the libraries that a library links to.
pub fn linked_names(bytes: &[u8]) -> Vec<String> {
    if let Some(Ok(assembly)) = as_assembly(bytes) {
        let names = assembly.references.iter();
        return names
            .map(|name| file_name(format!("{name}{}", assembly::SUFFIX).as_ref()))
            .collect();
    }
    let file = native_part(bytes).and_then(object::File::parse);
    let imports = file
        .as_ref()
        .ok()
        .and_then(|file| file.import_libraries().ok());
    let imports = imports.into_iter().flatten().map_while(Result::ok);
    // On macOS a name is a path, such as `@rpath/libhelper.dylib`.
    imports
        .map(|import| file_name(String::from_utf8_lossy(import.name()).as_ref().as_ref()))
        .collect()
}

fn parse(bytes: &[u8]) -> Result<object::File<'_>> {
    ensure!(!bytes.is_empty(), "not a library: the file is empty");
    ensure!(
        FileKind::parse(bytes).is_ok() || (bytes.starts_with(b"MZ") && bytes.len() > 64),
        "not a library: it is no ELF, Mach-O or PE file (name a program as exec:COMMAND)"
    );
    let damaged = |error| anyhow!("the library is truncated or damaged ({error})");
    let file = object::File::parse(native_part(bytes).map_err(damaged)?).map_err(damaged)?;
    if let Some(error) = file.segments().find_map(|segment| segment.data().err()) {
        return Err(damaged(error));
    }
    let format = file.format();
    let machine = file.architecture();
    // Elsewhere the system's loader finds the mismatch.
    let native_machine = native_machine().unwrap_or(machine);
    ensure!(
        (format, machine) == (NATIVE_FORMAT, native_machine),
        "built for another machine: it is {format:?} for {machine:?}, \
         and this host needs {NATIVE_FORMAT:?} for {native_machine:?}"
    );
    Ok(file)
}

fn native_machine() -> Option<Architecture> {
    match std::env::consts::ARCH {
        "x86_64" => Some(Architecture::X86_64),
        "aarch64" => Some(Architecture::Aarch64),
        _ => None,
    }
}

/// A universal library holds one for each processor. If this machine's is not there, any other
/// shows what it was built for.
fn native_part(bytes: &[u8]) -> object::Result<&[u8]> {
    fn choose<'a>(parts: &[impl FatArch], bytes: &'a [u8]) -> object::Result<&'a [u8]> {
        let native = parts
            .iter()
            .find(|part| Some(part.architecture()) == native_machine());
        native
            .or(parts.first())
            .map_or(Ok(bytes), |part| part.data(bytes))
    }
    match FileKind::parse(bytes)? {
        FileKind::MachOFat32 => choose(MachOFatFile32::parse(bytes)?.arches(), bytes),
        FileKind::MachOFat64 => choose(MachOFatFile64::parse(bytes)?.arches(), bytes),
        _ => Ok(bytes),
    }
}

/// Reads a library as a .NET assembly, or returns `None` if it is not one. One that also exports the
/// plugin's symbol, as C++/CLI can, is a native plugin.
pub(crate) fn as_assembly(bytes: &[u8]) -> Option<Result<Assembly>> {
    let file = object::File::parse(bytes).ok()?;
    let is_assembly = assembly::has_header(&file) && export(&file, PLUGIN_SYMBOL).is_none();
    is_assembly.then(|| Assembly::read(&file))
}

/// The file name for a library that has lost its own, as one in the store has.
pub fn plain_name(bytes: &[u8]) -> String {
    let suffix = as_assembly(bytes).map_or(DLL_SUFFIX, |_| assembly::SUFFIX);
    format!("solver{suffix}")
}

fn export(file: &object::File<'_>, symbol: &str) -> Option<u64> {
    let prefix = if file.format() == BinaryFormat::MachO {
        "_"
    } else {
        ""
    };
    let wanted = format!("{prefix}{symbol}");
    file.exports()
        .ok()?
        .map_while(Result::ok)
        .find_map(|export| {
            let is_wanted = export.name().into_name() == Some(wanted.as_bytes());
            match export.target() {
                ExportTarget::Address { address } if is_wanted => Some(address),
                _ => None,
            }
        })
}

fn text(field: &[u8]) -> String {
    let bytes = field.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(bytes).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The header of an empty 64-bit Mach-O library.
    fn dylib(processor: u32) -> Vec<u8> {
        [0xFEED_FACF, processor, 0, 6, 0, 0, 0, 0]
            .map(u32::to_le_bytes)
            .concat()
    }

    #[test]
    fn a_universal_library_is_read_as_its_part_for_this_machine() {
        let intel = 0x0100_0007;
        let arm = 0x0100_000C;
        for (first, second) in [(intel, arm), (arm, intel)] {
            let header = [0xCAFE_BABE, 2, first, 0, 48, 32, 0, second, 0, 80, 32, 0];
            let bytes = [
                header.map(u32::to_be_bytes).concat(),
                dylib(first),
                dylib(second),
            ]
            .concat();
            let part = object::File::parse(native_part(&bytes).unwrap()).unwrap();
            assert_eq!(Some(part.architecture()), native_machine());
            let error = describe(&bytes).err().unwrap().to_string();
            let expected = if cfg!(target_os = "macos") {
                "does not export"
            } else {
                "it is MachO"
            };
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn a_dotnet_assembly_without_its_tables_is_damaged() {
        let mut bytes = vec![0; 512];
        let signature = 64;
        let optional = 88;
        for (at, field) in [
            (0, &b"MZ"[..]),
            (60, &[signature as u8]),
            (signature, b"PE\0\0\x4C\x01"),
            (optional - 4, &[224]),
            (optional, &[0x0B, 0x01]),
            (optional + 92, &[16]),
            (optional + 96 + 14 * 8, &[8, 32, 0, 0, 72]),
        ] {
            bytes[at..at + field.len()].copy_from_slice(field);
        }
        let error = describe(&bytes).err().unwrap().to_string();
        assert!(
            error.contains("assembly is truncated or damaged"),
            "{error}"
        );
    }
}
