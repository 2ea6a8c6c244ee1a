//! The flags of `serve`, `worker`, `submit` and `backup`. The doc comments in this file are the text
//! of `--help`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::model::units::{parse_duration, parse_size};

fn parse_limit(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 1 to 4000000000")
}

fn parse_days(text: &str) -> Result<Duration, &'static str> {
    let days = text.parse().ok().filter(|days: &f64| *days > 0.0 && *days <= 100_000.0);
    let days = days.ok_or("it must be a number above 0 and up to 100000")?;
    Ok(Duration::from_secs_f64(days * 24.0 * 60.0 * 60.0))
}

#[derive(Args)]
pub struct ServeArguments {
    /// Contests (a contest.yaml or its folder), problems, folders of either, or ids [default: the bundled problems]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The address and port to serve on; 0.0.0.0:8420 is open to the network, and port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8420")]
    pub listen: String,
    /// The folder that holds the SQLite database
    #[arg(long, value_name = "DIR", default_value = "./ojudge-data")]
    pub data: PathBuf,
    /// A PostgreSQL database to use in place of SQLite; OJUDGE_DATABASE also sets it, and may hold a password
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
    /// The languages to offer, separated by commas, as in c,python [default: all that work on this machine]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub languages: Vec<String>,
    /// Also offer the Judge0 API, at the root
    #[arg(long)]
    pub judge0: bool,
    /// Let anyone use the Judge0 API, without a token
    #[arg(long, requires = "judge0")]
    pub judge0_no_token: bool,
    /// How many days the submissions of the Judge0 API are kept
    #[arg(long, requires = "judge0", value_name = "DAYS", default_value = "7", value_parser = parse_days)]
    pub judge0_keep: Duration,
    /// Believe the X-Forwarded-For of the reverse proxies at these addresses or ranges, separated by commas
    #[arg(long = "trusted-proxy", value_name = "ADDRS", value_delimiter = ',')]
    pub trusted_proxies: Vec<String>,
    /// Give `admin` a new password, enable it, revoke its tokens, and exit; a server may be running meanwhile
    #[arg(long)]
    pub reset_admin: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// The largest body of a request
    #[arg(long, value_name = "SIZE", default_value = "4MiB", value_parser = parse_size)]
    pub max_request: u64,
    /// The largest submission, with all its files
    #[arg(long, value_name = "SIZE", default_value = "256KiB", value_parser = parse_size)]
    pub max_source: u64,
    /// The most unfinished submissions of one user; admins have no limit
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    pub max_backlog: NonZeroU32,
    /// The most requests a minute from one user; admins have no limit
    #[arg(long, value_name = "N", default_value = "1200", value_parser = parse_limit)]
    pub request_rate: NonZeroU32,
    /// The most logins a minute for one name from one address
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_limit)]
    pub login_rate: NonZeroU32,
    /// The most open connections
    #[arg(long, value_name = "N", default_value = "2048", value_parser = parse_limit)]
    pub max_connections: NonZeroU32,
    /// How long a client may take to send its headers, or leave a connection idle
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = parse_duration)]
    pub header_timeout: Duration,
    /// How long a client may take to send a body, or go without reading any of a reply
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = parse_duration)]
    pub body_timeout: Duration,
}

#[derive(Args)]
pub struct WorkerArguments {
    /// The server's PostgreSQL database, without a password [default: $OJUDGE_DATABASE]
    #[arg(long, value_name = "URL")]
    pub database: Option<String>,
}

#[derive(Args)]
pub struct SubmitArguments {
    /// The id of one of the server's problems
    pub problem: String,
    /// A source file, or a folder of them
    pub submission: PathBuf,
    /// The contest to submit in
    #[arg(long, value_name = "ID")]
    pub contest: Option<String>,
    /// The submission's language, when its extension does not tell
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    /// Only the samples
    #[arg(long)]
    pub samples: bool,
    /// Show every test, and all that the compiler said
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct BackupArguments {
    /// The server's data folder
    #[arg(long, value_name = "DIR", default_value = "ojudge-data")]
    pub data: PathBuf,
    /// The file to write, or to replace
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// It is only accepted so that the error can point to pg_dump
    #[arg(long, hide = true)]
    pub database: Option<Option<String>>,
}
