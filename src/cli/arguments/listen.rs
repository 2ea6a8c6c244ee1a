//! The flags of `listen`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct ListenArguments {
    /// The folder in which each problem gets a folder of its own
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// The port; 0 picks a free one [default: a free one that the extension tries]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The source to copy into each folder [default: ~/.config/ojudge/template.*]
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}
