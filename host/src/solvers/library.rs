//! Reads a plugin's name and game out of its file. Nothing in the file is ever run here.

use std::fs::File;
use std::io::Read;
use std::mem::offset_of;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use boardbench_plugin_api::abi::{
    BOARDBENCH_ABI_VERSION, BoardbenchPlugin, MOVE_SYMBOL, PLUGIN_SYMBOL,
};
use object::read::ExportTarget;
use object::{Architecture, BinaryFormat, FileKind, Object, ObjectSegment};

use crate::text::wording;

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
    pub name: String,
    pub game: String,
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
    let file = parse(bytes)?;
    let missing = |symbol| {
        anyhow!("not a plugin: it does not export {symbol} (name a program as exec:COMMAND)")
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
        name,
        game: text(game),
    })
}

fn parse(bytes: &[u8]) -> Result<object::File<'_>> {
    ensure!(!bytes.is_empty(), "not a library: the file is empty");
    ensure!(
        FileKind::parse(bytes).is_ok(),
        "not a library: it is no ELF, Mach-O or PE file (name a program as exec:COMMAND)"
    );
    let damaged = |error| anyhow!("the library is truncated or damaged ({error})");
    let file = object::File::parse(bytes).map_err(damaged)?;
    if let Some(error) = file.segments().find_map(|segment| segment.data().err()) {
        return Err(damaged(error));
    }
    let (format, machine) = (file.format(), file.architecture());
    let native_machine = match std::env::consts::ARCH {
        "x86_64" => Architecture::X86_64,
        "aarch64" => Architecture::Aarch64,
        // Elsewhere the system's loader finds the mismatch.
        _ => machine,
    };
    ensure!(
        (format, machine) == (NATIVE_FORMAT, native_machine),
        "built for another machine: it is {format:?} for {machine:?}, \
         and this host needs {NATIVE_FORMAT:?} for {native_machine:?}"
    );
    Ok(file)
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
