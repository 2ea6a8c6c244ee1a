//! Prepares `problems/`, `src/templates/` and the built-in languages for embedding in the binary,
//! chooses how it is linked, and sets `cfg(confinable)` on the targets where the sandbox can confine a
//! program.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(confinable)");
    let os = env::var("CARGO_CFG_TARGET_OS")?;
    let architecture = env::var("CARGO_CFG_TARGET_ARCH")?;
    if os == "linux" && matches!(architecture.as_str(), "x86_64" | "aarch64") {
        println!("cargo::rustc-cfg=confinable");
    }

    // A position-independent executable relocates some 45,000 pointers whenever it starts, and every
    // helper process starts it again. That would add a third to the time of a run with one test. The
    // libraries, the heap and the stack still get random addresses. A static build needs other flags.
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|on| on.contains("crt-static"));
    if os == "linux" && env::var("CARGO_CFG_TARGET_ENV")? == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }

    // The bundled problems are unpacked into the cache under this digest.
    let problems_digest = embed_folder("problems")?.to_hex();
    println!("cargo::rustc-env=PROBLEMS_DIGEST={}", &problems_digest[..16]);
    embed_folder("src/templates")?;
    convert_languages()
}

/// Writes the built-in languages as JSON into cargo's output folder.
fn convert_languages() -> Result<(), Box<dyn Error>> {
    let source = "src/language/languages.yaml";
    println!("cargo::rerun-if-changed={source}");
    let languages: serde_json::Value = serde_yaml::from_str(&fs::read_to_string(source)?)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("languages.json"), languages.to_string())?;
    Ok(())
}

/// Writes a Rust file with the name of `folder` into cargo's output folder. It holds a slice with the
/// relative path and the contents of each file in `folder`. Returns a digest of those paths and
/// contents.
fn embed_folder(folder: &str) -> Result<blake3::Hash, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder);
    let mut elements = String::new();
    let mut hasher = blake3::Hasher::new();
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_ignored(entry)) {
        let path = entry?.into_path();
        if !path.is_file() {
            continue;
        }
        let name = path.strip_prefix(&root)?;
        // The generated code must not hold an absolute path, because cargo does not generate it
        // again when the checkout is moved.
        let source = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/{folder}/", {name:?})"#);
        writeln!(elements, "({name:?}, include_bytes!({source})),")?;
        let content_digest = blake3::hash(&fs::read(&path)?);
        hasher.update(format!("{name:?} {content_digest}").as_bytes());
    }
    let folder_name = root.file_name().ok_or("the folder has no name")?;
    let generated = Path::new(&env::var("OUT_DIR")?).join(folder_name).with_extension("rs");
    fs::write(generated, format!("&[{elements}]"))?;
    Ok(hasher.finalize())
}

/// Returns whether an entry is hidden, or is a cache that Python has left behind.
fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name == "__pycache__"
}
