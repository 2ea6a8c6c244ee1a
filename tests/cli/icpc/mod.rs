//! Problem packages in the ICPC format, in its legacy version and in version 2025-09.

mod feedback;
mod included_files;
mod labels;
mod layout;
mod packages;
mod programs;
mod scoring;
mod shared_sources;
mod time_limits;
