//! Stores the contents of files by their digests.
//!
//! A long content is stored in parts, over several transactions, so that neither memory nor the
//! time for which SQLite is locked grows with it. Part 0 is written last, and marks it as whole.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;

use super::database::{Database, Transaction};
use super::query::{Query, query};
use crate::model::{Cancellation, Context, Data, Digest, Error, Result};

/// Every part of a content but the last has this many bytes.
const PART_SIZE: usize = 1 << 20;
/// One transaction or query carries about this many bytes at most, and this many parts at most.
const BATCH_BYTES: usize = 2 * PART_SIZE;
const BATCH_PARTS: usize = 200;

/// A file whose content is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredFile {
    /// A relative path.
    pub name: String,
    pub digest: Digest,
}

/// Stores `content`, unless it is there already.
pub async fn put(transaction: &mut Transaction, content: &[u8]) -> Result<Digest> {
    let digest = Digest::of_bytes(content);
    for part in 0..content.len().div_ceil(PART_SIZE).max(1) {
        let rest = &content[part * PART_SIZE..];
        insert_part(digest, part, rest[..rest.len().min(PART_SIZE)].to_vec())
            .execute(&mut *transaction)
            .await?;
    }
    Ok(digest)
}

/// Returns a content that is small enough to hold in memory.
pub async fn get(database: &Database, digest: Digest) -> Result<Vec<u8>> {
    let parts: Vec<(Vec<u8>,)> = query("SELECT content FROM blobs WHERE digest = $1 ORDER BY part")
        .bind(digest)
        .fetch_all(database)
        .await?;
    let has_parts = !parts.is_empty();
    let content: Vec<u8> = parts.into_iter().flat_map(|(part,)| part).collect();
    if !has_parts || Digest::of_bytes(&content) != digest {
        return Err(damaged(digest));
    }
    Ok(content)
}

/// Moves many contents, of any size, to and from the database. It blocks, so it is for plain threads.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub database: &'a Database,
    pub runtime: &'a Handle,
    pub cancellation: &'a Cancellation,
}

impl Transfer<'_> {
    /// Stores those of `contents` that are not there yet. It fails if one does not have its digest.
    pub fn upload(self, contents: &BTreeMap<Digest, Data>) -> Result<()> {
        let digests: Vec<Digest> = contents.keys().copied().collect();
        let mut batch = Batch { transfer: self, inserts: Vec::new(), bytes: 0 };
        for some in digests.chunks(BATCH_PARTS) {
            let rows: Vec<(String,)> =
                self.runtime.block_on(first_parts("digest", some).fetch_all(self.database))?;
            let stored: HashSet<String> = rows.into_iter().map(|(digest,)| digest).collect();
            for digest in some.iter().filter(|digest| !stored.contains(&digest.to_string())) {
                batch.add_content(*digest, &contents[digest])?;
            }
        }
        batch.commit()
    }

    /// Writes each content to the writer that `open` gives for it. `sizes` has the size of each.
    pub fn download<W: Write>(
        self,
        sizes: &BTreeMap<Digest, u64>,
        open: impl Fn(Digest) -> io::Result<W>,
    ) -> Result<()> {
        let mut wanted = sizes.iter().peekable();
        while wanted.peek().is_some() {
            self.cancellation.check()?;
            let mut some = Vec::new();
            let mut bytes = 0;
            while some.len() < BATCH_PARTS
                && bytes < BATCH_BYTES as u64
                && let Some((&digest, &size)) = wanted.next()
            {
                some.push(digest);
                bytes += size.min(PART_SIZE as u64);
            }
            let select = first_parts("digest, content", &some);
            let rows: Vec<(String, Vec<u8>)> =
                self.runtime.block_on(select.fetch_all(self.database))?;
            let mut first_parts: BTreeMap<String, Vec<u8>> = rows.into_iter().collect();
            for digest in some {
                let first =
                    first_parts.remove(&digest.to_string()).ok_or_else(|| damaged(digest))?;
                let target = open(digest).or_system_error(cannot_save)?;
                self.download_rest(digest, sizes[&digest], first, target)?;
            }
        }
        Ok(())
    }

    fn download_rest(
        self,
        digest: Digest,
        size: u64,
        first_part: Vec<u8>,
        mut target: impl Write,
    ) -> Result<()> {
        let mut hasher = blake3::Hasher::new();
        let mut write = |bytes: Vec<u8>| {
            hasher.update(&bytes);
            target.write_all(&bytes).or_system_error(cannot_save)
        };
        write(first_part)?;
        for part in 1..size.div_ceil(PART_SIZE as u64) {
            self.cancellation.check()?;
            let select = query("SELECT content FROM blobs WHERE digest = $1 AND part = $2")
                .bind(digest)
                .bind(part as i64);
            let row: Option<(Vec<u8>,)> =
                self.runtime.block_on(select.fetch_optional(self.database))?;
            write(row.ok_or_else(|| damaged(digest))?.0)?;
        }
        if Digest::from(hasher.finalize()) != digest {
            return Err(damaged(digest));
        }
        Ok(())
    }
}

/// The parts that the next transaction will store.
struct Batch<'a> {
    transfer: Transfer<'a>,
    inserts: Vec<Query>,
    bytes: usize,
}

impl Batch<'_> {
    /// A stored part is never replaced, so a wrong one must never be stored, even if the file is
    /// being edited. The file is therefore read twice. The first reading checks the whole digest,
    /// and the second checks each part against the first.
    fn add_content(&mut self, digest: Digest, content: &Data) -> Result<()> {
        let changed = || match content {
            Data::File { path, .. } => {
                Error::system(format!("{} changed while it was being stored", path.display()))
            }
            _ => Error::system("a file changed while it was being stored"),
        };
        let mut reader = content.open().or_system_error(cannot_read)?;
        let first_part = read_part(&mut reader)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(&first_part);
        let mut later_parts = Vec::new();
        loop {
            self.transfer.cancellation.check()?;
            let part = read_part(&mut reader)?;
            if part.is_empty() {
                break;
            }
            hasher.update(&part);
            later_parts.push(Digest::of_bytes(part));
        }
        if Digest::from(hasher.finalize()) != digest {
            return Err(changed());
        }

        if !later_parts.is_empty() {
            let mut reader = content.open().or_system_error(cannot_read)?;
            read_part(&mut reader)?;
            for (number, expected) in (1..).zip(later_parts) {
                let part = read_part(&mut reader)?;
                if Digest::of_bytes(&part) != expected {
                    return Err(changed());
                }
                self.add_part(digest, number, part)?;
            }
        }
        self.add_part(digest, 0, first_part)
    }

    fn add_part(&mut self, digest: Digest, number: usize, part: Vec<u8>) -> Result<()> {
        self.bytes += part.len();
        self.inserts.push(insert_part(digest, number, part));
        if self.bytes >= BATCH_BYTES || self.inserts.len() >= BATCH_PARTS {
            self.commit()?;
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        let Transfer { database, runtime, cancellation } = self.transfer;
        cancellation.check()?;
        if self.inserts.is_empty() {
            return Ok(());
        }
        self.bytes = 0;
        runtime.block_on(async {
            let mut transaction = database.begin().await?;
            for insert in self.inserts.drain(..) {
                insert.execute(&mut transaction).await?;
            }
            transaction.commit().await
        })
    }
}

fn insert_part(digest: Digest, number: usize, part: Vec<u8>) -> Query {
    query("INSERT INTO blobs (digest, part, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
        .bind(digest)
        .bind(number as i64)
        .bind(part)
}

/// Returns the statement that selects `columns` from the first part of each of these contents.
fn first_parts(columns: &'static str, digests: &[Digest]) -> Query {
    let parameters: Vec<String> = (1..=digests.len()).map(|number| format!("${number}")).collect();
    let parameters = parameters.join(", ");
    let sql = format!("SELECT {columns} FROM blobs WHERE part = 0 AND digest IN ({parameters})");
    digests.iter().fold(query(sql), |query, &digest| query.bind(digest))
}

fn read_part(reader: &mut impl Read) -> Result<Vec<u8>> {
    let mut part = Vec::new();
    reader.take(PART_SIZE as u64).read_to_end(&mut part).or_system_error(cannot_read)?;
    Ok(part)
}

fn damaged(digest: Digest) -> Error {
    Error::system(format!("the stored file {digest} is missing or damaged"))
}

fn cannot_read() -> &'static str {
    "cannot read a file that is to be stored"
}

fn cannot_save() -> &'static str {
    "cannot save a file from the database"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::queue::{DatabaseLocation, migrate};

    fn with_transfer(test: impl FnOnce(Transfer)) {
        let folder = tempfile::tempdir().unwrap();
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let location = DatabaseLocation::Sqlite(folder.path().join("database"));
        let database = runtime.block_on(Database::connect(&location)).unwrap();
        runtime.block_on(migrate(&database)).unwrap();
        let cancellation = Cancellation::new().unwrap();
        test(Transfer {
            database: &database,
            runtime: runtime.handle(),
            cancellation: &cancellation,
        });
    }

    #[test]
    fn contents_of_any_size_and_number_come_back_as_they_were_stored() {
        let sizes =
            (0..2 * BATCH_PARTS).chain([PART_SIZE - 1, PART_SIZE, PART_SIZE + 1, 3 * PART_SIZE]);
        let contents = sizes.map(|size| (0..size).map(|at| (at % 251) as u8).collect::<Vec<u8>>());
        let contents: BTreeMap<Digest, Data> =
            contents.map(|bytes| (Digest::of_bytes(&bytes), bytes.into())).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = |digest: Digest| folder.path().join(digest.to_string());
        with_transfer(|transfer| {
            transfer.upload(&contents).unwrap();
            let sizes = contents.iter().map(|(&digest, data)| (digest, data.size())).collect();
            transfer.download(&sizes, |digest| std::fs::File::create(path(digest))).unwrap();
        });
        for &digest in contents.keys() {
            assert_eq!(Digest::of_bytes(std::fs::read(path(digest)).unwrap()), digest);
        }
    }

    #[test]
    fn a_file_that_has_changed_since_it_was_hashed_stores_nothing_wrong() {
        let original = vec![1; 4 * PART_SIZE];
        let digest = Digest::of_bytes(&original);
        with_transfer(|transfer| {
            let upload =
                |bytes: Vec<u8>| transfer.upload(&BTreeMap::from([(digest, bytes.into())]));
            assert!(upload(vec![2; 4 * PART_SIZE]).unwrap_err().to_string().contains("changed"));
            upload(original.clone()).unwrap();
            assert!(transfer.runtime.block_on(get(transfer.database, digest)).unwrap() == original);
        });
    }
}
