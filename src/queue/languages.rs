//! The languages that the servers offer. There is one queue, so every worker must have them all.

use serde_json::Value;
use tokio::runtime::Handle;

use super::database::{Database, Pools};
use super::query::query;
use crate::judge::Job;
use crate::language::Language;
use crate::language::shared_definition::{LOCAL_KEYS, LanguageKeys};
use crate::model::{Digest, Error, Result};

/// A subquery for a text that changes whenever the offer does.
pub(super) const OFFER_DIGEST: &str = "(SELECT coalesce(min(offer), '') FROM offered_languages)";

#[derive(sqlx::FromRow)]
pub struct OfferedLanguage {
    pub id: String,
    /// The name to show, such as `C++`.
    pub name: String,
    /// Its keys in `languages.yaml`, as JSON.
    pub definition: String,
}

/// The stored offer, with all that a worker compares.
pub(super) struct Offer {
    /// The value of `OFFER_DIGEST`.
    pub digest: String,
    /// The id of each language, and its definition as JSON.
    definitions: Vec<(String, String)>,
}

/// Returns the offered languages, sorted by id.
pub async fn offered(database: &Database) -> Result<Vec<OfferedLanguage>> {
    allowed(database, &[]).await
}

/// Returns those of them that are in each of the lists of ids. `None` allows all.
pub async fn allowed(
    database: &Database,
    restrictions: &[Option<&Vec<String>>],
) -> Result<Vec<OfferedLanguage>> {
    let sql = "SELECT id, name, definition FROM offered_languages";
    let mut languages: Vec<OfferedLanguage> = query(sql).fetch_all(database).await?;
    languages.retain(|it| restrictions.iter().flatten().all(|ids| ids.contains(&it.id)));
    languages.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(languages)
}

/// Makes the offer of a server that is starting. It blocks, so it is for plain threads.
///
/// `chosen` is what the user named. If that is empty, the offer is what this machine has installed.
/// On a machine with no toolchain at all, an earlier offer stays as it is.
pub fn offer(
    job: &Job,
    database: &Database,
    runtime: &Handle,
    chosen: &[String],
    judges_here: bool,
) -> Result<()> {
    let languages = choose(job, chosen)?;
    if languages.is_empty() && (judges_here || runtime.block_on(offered(database))?.is_empty()) {
        return Err(Error::invalid("no language is installed on this machine").help(
            "install one (see `ojudge doctor`), or leave the judging to workers and name their \
            languages, as in `-j 0 --languages c,cpp,python`",
        ));
    }
    if judges_here {
        require_installed(job, languages.iter().map(|language| language.id.as_str()))?;
    }
    if !languages.is_empty() {
        runtime.block_on(store(database, &languages))?;
    }
    let offered = runtime.block_on(offered(database))?;
    let ids: Vec<&str> = offered.iter().map(|language| language.id.as_str()).collect();
    tracing::info!(languages = ids.join(","), "these languages are offered");
    Ok(())
}

fn choose<'a>(job: &'a Job, chosen: &[String]) -> Result<Vec<&'a Language>> {
    let known = job.languages()?;
    if chosen.is_empty() {
        return Ok(known.all().into_iter().filter(|known| job.is_installed(&known.id)).collect());
    }
    let mut languages = chosen.iter().map(|name| known.named(name)).collect::<Result<Vec<_>>>()?;
    languages.sort_by_key(|language| &language.id);
    languages.dedup_by_key(|language| language.id.clone());
    Ok(languages)
}

async fn store(database: &Database, languages: &[&Language]) -> Result<()> {
    let digest = Digest::of_key(&languages);
    let mut transaction = database.begin().await?;
    if let Pools::Postgres(_) = database.pools {
        // Two servers that start at once would otherwise mix their offers.
        query("LOCK TABLE offered_languages IN EXCLUSIVE MODE").execute(&mut transaction).await?;
    }
    query("DELETE FROM offered_languages").execute(&mut transaction).await?;
    for language in languages {
        query(
            "INSERT INTO offered_languages (id, name, definition, offer) VALUES ($1, $2, $3, $4)",
        )
        .bind(&language.id)
        .bind(&language.name)
        .bind(Value::Object(language.keys()).to_string())
        .bind(digest)
        .execute(&mut transaction)
        .await?;
    }
    transaction.commit().await
}

impl Offer {
    pub async fn read(database: &Database) -> Result<Self> {
        let sql = "SELECT offer, id, definition FROM offered_languages ORDER BY id";
        let rows: Vec<(String, String, String)> = query(sql).fetch_all(database).await?;
        Ok(Self {
            digest: rows.first().map(|(digest, ..)| digest.clone()).unwrap_or_default(),
            definitions: rows.into_iter().map(|(_, id, definition)| (id, definition)).collect(),
        })
    }

    /// Fails unless this machine has every offered language, and builds and runs it in the same way.
    /// It blocks, so it is for plain threads.
    pub fn require_on_this_machine(&self, job: &Job) -> Result<()> {
        require_installed(job, self.definitions.iter().map(|(id, _)| id.as_str()))?;
        for (id, offered) in &self.definitions {
            let offered: LanguageKeys = serde_json::from_str(offered).unwrap_or_default();
            let differences = job.languages()?.named(id)?.differences_from(&offered);
            let (local, shared): (Vec<&str>, Vec<&str>) =
                differences.into_iter().partition(|key| LOCAL_KEYS.contains(key));
            if !shared.is_empty() {
                let keys = shared.join("`, `");
                return Err(Error::system(format!(
                    "the offered language `{id}` is defined differently on this machine, in `{keys}`"
                ))
                .help("use the same release and the same languages.yaml as the server"));
            }
            if !local.is_empty() {
                let keys = local.join(",");
                tracing::warn!(language = id, keys, "the toolchain is not set up as on the server");
            }
        }
        Ok(())
    }
}

fn require_installed<'a>(job: &Job, ids: impl Iterator<Item = &'a str>) -> Result<()> {
    job.languages()?;
    let missing: Vec<&str> = ids.filter(|id| !job.is_installed(id)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let noun = if missing.len() == 1 { "language" } else { "languages" };
    Err(Error::system(format!("this machine lacks the offered {noun} `{}`", missing.join("`, `")))
        .help(
            "install the toolchain (see `ojudge doctor`), or offer less with `serve --languages`",
        ))
}
