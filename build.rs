//! Embeds `problems/` and `templates/` in the binary, and says whether the target has the
//! sandboxed levels.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(confinable)");
    let architecture = env::var("CARGO_CFG_TARGET_ARCH")?;
    if env::var("CARGO_CFG_TARGET_OS")? == "linux"
        && ["x86_64", "aarch64"].contains(&&*architecture)
    {
        println!("cargo::rustc-cfg=confinable");
    }
    println!("cargo::rustc-env=PROBLEMS_DIGEST={}", &embed("problems")?.to_hex()[..16]);
    embed("templates").map(drop)
}

/// Writes `FOLDER.rs`, a slice of names and contents, and gives a digest of them.
fn embed(folder: &str) -> Result<blake3::Hash, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder);
    let (mut files, mut digest) = (String::new(), blake3::Hasher::new());
    let is_litter = |name: &str| name.starts_with('.') || name == "__pycache__";
    let walk = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(&root)?;
            // Not the absolute path: cargo keeps this file when the checkout is moved.
            let source = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{folder}/", {name:?})"#);
            writeln!(files, "({name:?}, include_bytes!({source})),")?;
            digest.update(format!("{name:?} {}", blake3::hash(&fs::read(&path)?)).as_bytes());
        }
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join(folder).with_extension("rs"),
        format!("&[{files}]"),
    )?;
    Ok(digest.finalize())
}
