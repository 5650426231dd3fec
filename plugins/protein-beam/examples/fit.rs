//! Fits the evaluation from scratch, and writes its weights to `src/weights.in`.

fn main() -> std::io::Result<()> {
    let weights = boardbench_protein_beam::fit::fit(|done, error| {
        eprint!("\r{:3.0}% done, error {error:.3} moves", done * 100.0);
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.in");
    std::fs::write(path, weights)?;
    eprintln!("\nwrote {path}");
    Ok(())
}
