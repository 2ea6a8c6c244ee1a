//! Extractors that read a form. They refuse one that another site made the browser send.

use std::convert::Infallible;

use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, header};
use futures_util::stream;
use serde::de::DeserializeOwned;

use super::cookies;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::read_body;
use crate::server::plain_types::with_plain_types;
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;
use crate::server::throttle::SMALL_BODY;

/// The name of the hidden field that holds the `form_token`.
const TOKEN_FIELD: &str = "form_token";
const MAX_PARTS: usize = 200;

/// The fields of a form, whose texts hold no NUL. One that has no fields is a `Form<NoFields>`.
pub struct Form<T>(pub T);

#[derive(serde::Deserialize)]
pub struct NoFields {}

/// A form that is sent as `multipart/form-data`. Its fields hold no NUL.
pub struct FormWithFiles<T>(pub T, pub Vec<UploadedFile>);

/// The same, for a page that gives the user's text back if the token is out of date. It must change
/// nothing unless `has_current_token` is set.
pub struct UncheckedFormWithFiles<T> {
    pub fields: T,
    pub files: Vec<UploadedFile>,
    pub has_current_token: bool,
}

pub struct UploadedFile {
    pub name: String,
    pub content: Vec<u8>,
}

/// Returns the value that the forms of a session carry. Another site cannot read or compute it.
pub fn form_token(session: &str) -> blake3::Hash {
    blake3::derive_key("ojudge form token", session.as_bytes()).into()
}

impl<T: DeserializeOwned> FromRequest<AppState> for Form<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> ApiResult<Self> {
        let expected = expected_token(request.headers())?;
        let body = read_form(state, request).await?;
        if !has_token(&body, expected) {
            return Err(out_of_date());
        }
        Ok(Self(parse_fields(&body)?))
    }
}

impl<T: DeserializeOwned> FromRequest<AppState> for FormWithFiles<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> ApiResult<Self> {
        let form = UncheckedFormWithFiles::from_request(request, state).await?;
        if !form.has_current_token {
            return Err(out_of_date());
        }
        Ok(Self(form.fields, form.files))
    }
}

impl<T: DeserializeOwned> FromRequest<AppState> for UncheckedFormWithFiles<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &AppState) -> ApiResult<Self> {
        let malformed = |error| ApiError::bad_request(format!("the form is malformed: {error}"));
        let expected = expected_token(request.headers())?;
        let content_type = text_of(request.headers(), header::CONTENT_TYPE.as_str());
        let boundary =
            multer::parse_boundary(content_type.unwrap_or_default()).map_err(malformed)?;
        let body = read_form(state, request).await?;

        let mut parts = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
        let (mut fields, mut files) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next_field().await.map_err(malformed)? {
            if part.index() >= MAX_PARTS {
                return Err(ApiError::too_large(format!("the form has over {MAX_PARTS} parts")));
            }
            let field = part.name().unwrap_or_default().to_owned();
            match part.file_name().map(str::to_owned) {
                None => fields.push((field, part.text().await.map_err(malformed)?)),
                // This is what a browser sends if no file was chosen.
                Some(name) if name.is_empty() => {}
                Some(name) => {
                    let content = part.bytes().await.map_err(malformed)?.into();
                    files.push(UploadedFile { name, content });
                }
            }
        }
        let encoded = serde_urlencoded::to_string(fields).expect("pairs of texts can be encoded");
        let has_current_token = has_token(encoded.as_bytes(), expected);
        Ok(Self { fields: parse_fields(encoded.as_bytes())?, files, has_current_token })
    }
}

/// Someone who has not signed in can send no more than a login to the API can.
async fn read_form(state: &AppState, request: Request) -> ApiResult<Vec<u8>> {
    let is_signed_in = RequestContext::of(request.extensions()).user().is_some();
    let limit = if is_signed_in { state.limits.request_size } else { SMALL_BODY };
    read_body(state, request, limit).await
}

fn expected_token(headers: &HeaderMap) -> ApiResult<blake3::Hash> {
    // Another port or subdomain of this host can set our cookie, and so can know the token.
    let is_from_elsewhere = match (text_of(headers, "sec-fetch-site"), text_of(headers, "origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        // Over plain HTTP, browsers send only the origin.
        (None, Some(origin)) => {
            origin.split_once("://").map(|(_, host)| host) != text_of(headers, "host")
        }
        (None, None) => false,
    };
    if is_from_elsewhere {
        return Err(ApiError::forbidden(
            "this form was sent from another site, or a reverse proxy has changed the Host header",
        ));
    }
    let session = cookies::read(headers, cookies::SESSION).ok_or_else(|| {
        ApiError::forbidden("the browser sent no cookie; allow cookies, and open the page again")
    })?;
    Ok(form_token(&session))
}

fn has_token(encoded: &[u8], expected: blake3::Hash) -> bool {
    let field = url::form_urlencoded::parse(encoded).find(|(name, _)| name == TOKEN_FIELD);
    // The comparison of two hashes takes constant time.
    field.and_then(|(_, value)| blake3::Hash::from_hex(&*value).ok()) == Some(expected)
}

fn out_of_date() -> ApiError {
    ApiError::forbidden("this form is out of date; go back, and reload the page")
}

fn parse_fields<T: DeserializeOwned>(encoded: &[u8]) -> ApiResult<T> {
    if url::form_urlencoded::parse(encoded).any(|(_, value)| value.contains('\0')) {
        return Err(ApiError::bad_request("the form has a NUL character"));
    }
    serde_urlencoded::from_bytes(encoded).map_err(|error| {
        ApiError::bad_request(format!(
            "the form is wrong: {}",
            with_plain_types(&error.to_string())
        ))
    })
}

fn text_of<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
