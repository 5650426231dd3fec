//! Writes each target's samples into `corpus/TARGET/`.

use libfuzzer_sys as _;
use std::fs;
use std::path::Path;

fn main() -> std::io::Result<()> {
    for target in boardbench::fuzz::ALL {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(target.name);
        fs::create_dir_all(&folder)?;
        for (index, sample) in (target.samples)().iter().enumerate() {
            fs::write(folder.join(format!("sample-{index}")), sample)?;
        }
    }
    Ok(())
}
