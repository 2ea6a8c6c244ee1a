//! What the commands do. Each workflow is a client of the engine in `judge`, and returns a value for
//! `report` to show.

mod answer_saver;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod generate;
pub mod grade;
pub mod harden;
pub mod init;
pub mod listen;
pub mod one_input;
pub mod public;
pub mod run;
pub mod stress;
pub mod verify;
pub mod watch;
