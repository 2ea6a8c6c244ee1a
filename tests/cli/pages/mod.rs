//! The HTML reports in a real browser.

mod adjustments;
mod class_page;
mod classes;
mod failed_tests;
mod safety;
mod student_page;
mod verify_page;
