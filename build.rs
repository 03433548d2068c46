//! Lists the benchmark's reference results, so that adding one takes only its file.

use std::{env, fs, io, path::Path};

const FOLDER: &str = "benches/references";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut entries = Vec::new();
    for file in fs::read_dir(FOLDER)? {
        if let Some(stem) = file?.file_name().to_string_lossy().strip_suffix(".json") {
            let (name, path) = (stem.replace('_', " "), format!("/{FOLDER}/{stem}.json"));
            let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
            entries.push(format!("({name:?}, {bytes})"));
        }
    }
    entries.sort();
    let folder = env::var_os("OUT_DIR").ok_or(io::Error::other("Cargo has not set OUT_DIR"))?;
    fs::write(Path::new(&folder).join("references.rs"), format!("&[{}]", entries.join(", ")))
}
