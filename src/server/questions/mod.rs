//! Questions to the judges, their answers, and announcements.

mod news;
mod read;
mod write;

pub use news::{News, news_for};
pub use read::{
    Question, find_question, list_questions, list_visible_questions, questions_revision,
};
pub use write::{Answer, LONGEST_TEXT, MAX_UNANSWERED, announce, answer, ask};
