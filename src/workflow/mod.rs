//! The jobs that are built on judging.

pub mod doctor;
pub mod generate;
pub mod grade;
pub mod init;
pub mod one_input;
pub mod stress;
pub mod verify;
