//! Reads the edition of a Rust project.

use serde::Deserialize;

use super::program::SourceSet;

#[derive(Deserialize)]
struct Manifest {
    package: Package,
}

#[derive(Deserialize)]
struct Package {
    edition: String,
}

impl SourceSet {
    /// Returns the edition that the nearest `Cargo.toml` above the main file states.
    pub fn cargo_edition(&self) -> Option<String> {
        let mut folders = self.files.first()?.name.ancestors().skip(1);
        let manifest = folders.find_map(|folder| {
            self.files.iter().find(|file| file.name == folder.join("Cargo.toml"))
        })?;
        let manifest: Manifest = toml::from_slice(&manifest.content).ok()?;
        Some(manifest.package.edition)
    }
}
