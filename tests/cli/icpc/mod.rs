//! Problem packages in the ICPC format, in its legacy version and in version 2025-09.

mod labels;
mod layout;
mod packages;
mod programs;
mod scoring;
mod time_limits;
