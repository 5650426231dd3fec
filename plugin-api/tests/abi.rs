//! The ABI stays as it was released, and the C header matches it.

use std::mem::{offset_of, size_of};
use std::path::Path;

use abi_stable::StableAbi;
use abi_stable::abi_stability::check_layout_compatibility;
use boardbench_plugin_api::C_HEADER;
use boardbench_plugin_api::abi::{BoardbenchBoard, BoardbenchMove, BoardbenchPlugin};
use boardbench_plugin_api::protein::Operation;

#[test]
fn the_c_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap())
        .with_src(root.join("src/abi.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let generated = String::from_utf8(generated).unwrap();
    if std::env::var_os("UPDATE_HEADER").is_some() {
        return std::fs::write(root.join("include/boardbench.h"), generated).unwrap();
    }
    assert!(C_HEADER == generated, "run this test with UPDATE_HEADER=1");
}

#[test]
fn the_header_numbers_protein_operations_as_the_rules_do() {
    let defined: Vec<String> = C_HEADER
        .lines()
        .filter_map(|line| line.strip_prefix("#define BOARDBENCH_PROTEIN_"))
        .map(|definition| definition.replace('_', ""))
        .collect();
    let expected = Operation::ALL.map(|op| format!("{} {}", op.name().to_uppercase(), op as i32));
    assert_eq!(defined, expected);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn sizes_and_offsets_are_frozen() {
    assert_eq!(size_of::<BoardbenchPlugin>(), 100);
    assert_eq!(offset_of!(BoardbenchPlugin, abi_version), 0);
    assert_eq!(size_of::<BoardbenchMove>(), 32);
    assert_eq!(size_of::<BoardbenchBoard>(), 88);
    assert_eq!(offset_of!(BoardbenchBoard, time_left_ns), 48);
    assert_eq!(offset_of!(BoardbenchBoard, moves_made), 84);
}

/// The layout of a copy of `BoardbenchMove` whose `arguments` have the given type. The copy has the
/// real type's name and package, so that only the fields can differ.
macro_rules! move_with {
    ($arguments:ty) => {{
        #[repr(C)]
        #[derive(StableAbi)]
        struct BoardbenchMove {
            action: i32,
            operation: i32,
            arguments: $arguments,
        }
        BoardbenchMove::LAYOUT
    }};
}

#[test]
fn the_layout_check_accepts_a_copy_and_refuses_a_changed_field() {
    let check = |layout| check_layout_compatibility(BoardbenchMove::LAYOUT, layout);
    assert!(check(move_with!([i32; 6])).is_ok());
    assert!(check(move_with!([u32; 6])).is_err());
    assert!(check(move_with!([i32; 4])).is_err());
}

#[test]
fn the_macro_exports_the_symbol_that_abi_stable_looks_for() {
    let symbol = abi_stable::library::ROOT_MODULE_LOADER_NAME;
    assert!(include_str!("../src/export.rs").contains(&format!("export_name = \"{symbol}\"")));
}
