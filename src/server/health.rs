//! Finds out whether the database works.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use crate::model::{Error, Result};
use crate::queue::{Database, now, query};

/// Anyone may ask, so a write that succeeded is not repeated for this long.
const WRITE_INTERVAL: Duration = Duration::from_secs(2);
const TIME_LIMIT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct HealthCheck {
    last_good_write: Mutex<Option<Instant>>,
}

impl HealthCheck {
    /// Fails unless the database answers and takes writes, which it does not on a full disk.
    pub async fn run(&self, database: &Database) -> Result<()> {
        let outcome = tokio::time::timeout(TIME_LIMIT, self.read_and_write(database)).await;
        outcome.unwrap_or_else(|_| Err(Error::system("the database did not answer in time")))
    }

    async fn read_and_write(&self, database: &Database) -> Result<()> {
        query("SELECT checked_at FROM health").fetch_one::<(i64,)>(database).await?;
        let mut last_good_write = self.last_good_write.lock().await;
        if last_good_write.is_none_or(|time| time.elapsed() > WRITE_INTERVAL) {
            query("UPDATE health SET checked_at = $1").bind(now()).execute(database).await?;
            *last_good_write = Some(Instant::now());
        }
        Ok(())
    }
}
