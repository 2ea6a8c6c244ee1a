//! Renders a stored statement, once for each version of it.

use tokio::task::spawn_blocking;

use super::cache::Cache;
use crate::model::units::MIB;
use crate::model::{Context, Digest, Result};
use crate::queue::Database;
use crate::queue::problems::{Revision, StoredStatement, Summary, find_public, find_revision};
use crate::report::html::{StatementContent, StatementView};
use crate::server::error::{ApiError, ApiResult};
use crate::server::web::links;

static VIEWS: Cache<LoadedStatement> = Cache::new(64 * MIB as usize, |loaded| loaded.view.size());

#[derive(Clone)]
pub struct LoadedStatement {
    pub view: StatementView,
    pub summary: Summary,
    /// It changes with the statement, the limits and the samples, but not with the hidden tests.
    pub digest: Digest,
}

/// Returns the statement of a problem, whose id is as in the database. The caller must have checked
/// that the visitor may see the problem.
pub async fn load_view(database: &Database, id: &str) -> ApiResult<LoadedStatement> {
    let revision = find_revision(database, id).await?;
    let revision =
        revision.ok_or_else(|| ApiError::not_found(format!("there is no problem `{id}`")))?;
    let key = Digest::of_key(&(id, revision.version, revision.statement));
    Ok(VIEWS.get(key, render(database, id, revision)).await?)
}

async fn render(database: &Database, id: &str, revision: Revision) -> Result<LoadedStatement> {
    let (summary, samples) = find_public(database, revision.version).await?;
    let stored = StoredStatement::find(database, revision.statement).await?;
    let text = stored.text(database).await?;
    let with_address = |name: String| {
        let segments: Vec<String> = name.split('/').map(links::escaped).collect();
        let address = format!("{}/files/{}", links::problem(id), segments.join("/"));
        (name, address)
    };
    let addresses = stored.files.into_keys().map(with_address).collect();
    let settings = stored.settings;
    let render = move || {
        let (view, _warnings) = StatementView::new(&StatementContent {
            text: text.as_deref(),
            settings: &settings,
            addresses,
            summary: &summary,
            samples: &samples,
        })?;
        let digest = Digest::of_key(&(revision.statement, &summary, &samples));
        Ok(LoadedStatement { view, summary, digest })
    };
    spawn_blocking(render).await.or_system_error(|| "cannot render the statement")?
}
