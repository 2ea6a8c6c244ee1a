//! Stores a problem's statement with its files, and reads it back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Context, Data, Digest, Result};
use crate::problem::statement::{Markup, Statement, StatementSettings};
use crate::queue::blobs::{self, Transfer};
use crate::queue::database::Database;
use crate::queue::query::query;

/// It is stored as JSON, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredStatement {
    text: Option<Digest>,
    pub settings: StatementSettings,
    /// The content of each file, by its name.
    pub files: BTreeMap<String, Digest>,
}

/// Returns the digest by which the statement can be found, or `None` if it holds nothing.
pub fn store_statement(transfer: Transfer, statement: Statement) -> Result<Option<Digest>> {
    if statement.text.is_none() && statement.files.is_empty() {
        return Ok(None);
    }
    let mut contents = BTreeMap::new();
    let mut add = |content: Data| -> Result<Digest> {
        let digest = content.digest().or_invalid(|| "cannot read a file of the statement")?;
        contents.insert(digest, content);
        Ok(digest)
    };
    let text = statement.text.map(|text| add(text.into_bytes().into())).transpose()?;
    let mut files = BTreeMap::new();
    for (name, content) in statement.files {
        files.insert(name, add(content)?);
    }
    transfer.upload(&contents)?;

    let stored = StoredStatement { text, settings: statement.settings, files };
    let document = serde_json::to_string(&stored).or_system_error(|| "cannot store a statement")?;
    let digest = Digest::of_bytes(&document);
    let insert =
        query("INSERT INTO statements (digest, document) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    transfer.runtime.block_on(insert.bind(digest).bind(document).execute(transfer.database))?;
    Ok(Some(digest))
}

impl StoredStatement {
    /// `digest` is from the table `problems`. Without one, the statement is empty.
    pub async fn find(database: &Database, digest: Option<Digest>) -> Result<Self> {
        let Some(digest) = digest else { return Ok(Self::default()) };
        let select = query("SELECT document FROM statements WHERE digest = $1").bind(digest);
        if let Some((document,)) = select.fetch_optional::<(String,)>(database).await? {
            return serde_json::from_str(&document)
                .or_system_error(|| "cannot read a stored statement");
        }
        // An earlier release stored only the text. Each kind of LaTeX statement has its own start.
        let mut stored = Self { text: Some(digest), ..Self::default() };
        let text = stored.text(database).await?.unwrap_or_default();
        if text.contains("\\problemname") || text.contains("\\begin{problem}") {
            stored.settings.markup = Markup::Latex;
        }
        Ok(stored)
    }

    /// Returns whether there is a text or a PDF file to read.
    pub fn has_content(&self) -> bool {
        self.text.is_some() || self.settings.pdf.is_some()
    }

    pub async fn text(&self, database: &Database) -> Result<Option<String>> {
        let Some(digest) = self.text else { return Ok(None) };
        Ok(Some(String::from_utf8_lossy(&blobs::get(database, digest).await?).into()))
    }
}
