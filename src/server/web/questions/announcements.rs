//! The latest announcements, as a part of a contest's page.

use askama::Template;
use askama::filters::HtmlSafe;

use super::pages::{Card, list_address};
use crate::model::Result;
use crate::queue::Database;
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::questions::list_visible_questions;
use crate::server::web::times::Time;

const SHOWN: usize = 3;

/// It keeps itself current, and shows nothing while there are no announcements.
#[derive(Template)]
#[template(path = "announcements.html")]
pub struct Announcements {
    cards: Vec<Card>,
    address: String,
}

impl HtmlSafe for Announcements {}

impl Announcements {
    pub async fn load(
        database: &Database,
        access: &ContestAccess,
        user: Option<&User>,
    ) -> Result<Self> {
        let mut cards = Vec::new();
        if let Some(user) = user {
            let visible = list_visible_questions(database, access, user.id).await?.into_iter();
            let latest = visible.filter(|one| one.is_announcement() && one.is_public).take(SHOWN);
            cards.extend(latest.map(|question| Card::new(question, access, user)));
        }
        Ok(Self { cards, address: list_address(access) })
    }
}
