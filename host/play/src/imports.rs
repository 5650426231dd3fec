//! What a Windows plugin needs in order to load, read from its bytes.

use object::{BinaryFormat, Object};

/// The file names that a DLL imports from.
pub fn imported_dlls(library: &[u8]) -> Vec<String> {
    let file = object::File::parse(library).ok();
    let file = file.filter(|file| file.format() == BinaryFormat::Pe);
    let imports = file.as_ref().and_then(|file| file.import_libraries().ok());
    let imports = imports.into_iter().flatten().map_while(Result::ok);
    let names = imports.map(|import| String::from_utf8_lossy(import.name()).into_owned());
    names
        .filter(|name| !name.contains(['/', '\\', ':']))
        .collect()
}
