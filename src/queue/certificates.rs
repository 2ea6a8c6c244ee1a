//! Explains why a TLS connection was refused, as the libraries give only the name of the cause.

use std::{env, fs};

use url::Url;

use crate::model::{Context, Error, Result};

/// The files that a connection to PostgreSQL may read. Each has the names of its parameter in the
/// URL, and the variable that is used in their absence.
const DATABASE_FILES: [(&[&str], &str); 3] = [
    (&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT"),
    (&["sslcert", "ssl-cert"], "PGSSLCERT"),
    (&["sslkey", "ssl-key"], "PGSSLKEY"),
];

/// Adds advice to `error` if it is about the other side's certificate. `setting` is what names the
/// file of the certificates to trust.
pub fn explain_certificate_error(error: Error, setting: &str) -> Error {
    let cause = error.to_string();
    if cause.contains("CaUsedAsEndEntity") {
        error.help(format!(
            "the server's certificate is marked as an authority's, as `openssl req -x509` does by \
             default; make it again with `-addext basicConstraints=critical,CA:FALSE -addext \
             subjectAltName=DNS:HOST`, and name it in {setting}"
        ))
    } else if cause.contains("UnknownIssuer") || cause.contains("BadSignature") {
        error.help(format!(
            "to trust a private authority or a self-signed certificate, name its PEM file in {setting}"
        ))
    } else if cause.contains("not valid for name") {
        error.help("the host in the URL must be in the certificate's subjectAltName")
    } else {
        error
    }
}

/// Fails if a certificate or a key that is named for the database at `url` cannot be read.
pub(super) fn require_readable_files(url: &str) -> Result<()> {
    let Ok(url) = Url::parse(url) else { return Ok(()) };
    for (names, variable) in DATABASE_FILES {
        let in_url = url.query_pairs().filter(|(name, _)| names.contains(&&**name)).last();
        let (setting, file) = match in_url {
            Some((name, file)) => (name.into_owned(), file.into_owned()),
            None => (variable.to_owned(), env::var(variable).unwrap_or_default()),
        };
        // A variable may hold the key itself, which must not be shown.
        if !file.is_empty() && !file.contains("-----BEGIN") {
            fs::read(&file).or_invalid(|| format!("cannot read {file}, which {setting} names"))?;
        }
    }
    Ok(())
}
