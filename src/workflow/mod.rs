//! The jobs that are built on judging.

pub mod doctor;
pub mod generate;
pub mod one_input;
pub mod verify;
