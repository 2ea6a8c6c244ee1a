//! What an open page tells its reader about: answers and announcements, or for a judge, the
//! questions that wait.

use serde::Serialize;

use super::read::Question;
use crate::model::{printable_name, truncated};
use crate::server::contests::ContestAccess;

const MAX_ITEMS: usize = 20;
const LONGEST_EXCERPT: usize = 200;

#[derive(Serialize)]
pub struct News {
    /// The latest comes first.
    items: Vec<Item>,
    /// For a judge, how many questions have no answer.
    waiting: Option<usize>,
}

#[derive(Serialize)]
struct Item {
    key: String,
    heading: String,
    text: String,
}

/// `visible` has the questions that the reader may see, in the order of `list_questions`.
pub fn news_for(access: &ContestAccess, user_id: i64, visible: &[&Question]) -> News {
    let (waiting, answered) = visible.split_at(visible.partition_point(|one| one.is_waiting()));
    let item = |question: &&Question| Item::new(question, access, user_id);
    if access.is_judge {
        let items = waiting.iter().rev().take(MAX_ITEMS).map(item).collect();
        News { items, waiting: Some(waiting.len()) }
    } else {
        News { items: answered.iter().take(MAX_ITEMS).map(item).collect(), waiting: None }
    }
}

impl Item {
    fn new(question: &Question, access: &ContestAccess, user_id: i64) -> Self {
        let mut heading = match question.asker {
            _ if question.is_waiting() => "New question",
            None => "Announcement",
            Some(asker) if asker == user_id => "Answer to your question",
            Some(_) => "Answer to everyone",
        }
        .to_owned();
        if let Some(label) = question.label(access) {
            heading += &format!(" about problem {label}");
        }
        if question.is_corrected() {
            heading += " (corrected)";
        }
        // An answer such as "Yes." means nothing without its question.
        let parts = [&question.question, &question.answer].into_iter().flatten();
        let text = parts.map(|part| excerpt(part)).collect::<Vec<_>>().join("\n");
        Self { key: question.key(), heading, text }
    }
}

fn excerpt(text: &str) -> String {
    let one_line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    printable_name(truncated(&one_line, LONGEST_EXCERPT))
}
