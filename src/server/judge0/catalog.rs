//! Keeps the list of languages in step with what the servers offer.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::languages::LanguageList;
use crate::judge::Job;
use crate::model::{Error, Result};
use crate::queue::Database;
use crate::queue::languages::offered;

/// Clones share their list.
#[derive(Clone)]
pub struct Catalog {
    job: Job,
    database: Database,
    latest: Arc<Mutex<Option<Arc<LanguageList>>>>,
}

impl Catalog {
    /// Makes the first list at once. Asking the toolchains for their versions can take seconds, which
    /// is longer than some clients wait for a reply.
    pub async fn load(job: Job, database: Database) -> Result<Self> {
        let catalog = Self { job, database, latest: Arc::default() };
        catalog.languages().await?;
        Ok(catalog)
    }

    /// Another server that starts on the same database may change the offer, so it is read each time.
    pub async fn languages(&self) -> Result<Arc<LanguageList>> {
        let ids: Vec<String> =
            offered(&self.database).await?.into_iter().map(|language| language.id).collect();
        let mut latest = self.latest.lock().await;
        if let Some(list) = latest.as_ref().filter(|list| list.offered == ids) {
            return Ok(list.clone());
        }
        let job = self.job.without_progress();
        let list = tokio::task::spawn_blocking(move || LanguageList::new(&job, ids))
            .await
            .map_err(|error| Error::system(format!("cannot list the languages: {error}")))??;
        Ok(latest.insert(Arc::new(list)).clone())
    }
}
