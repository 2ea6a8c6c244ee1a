//! Tests of the judge on the fake sandbox. They start no process, and none depends on a clock.

mod digests;
mod jobs;
mod retries;
mod scheduling;
mod scoring;
mod support;
mod verdicts;
