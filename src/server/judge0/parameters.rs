//! The parameters of a request. As in Judge0, each may be in the query or in the body of a POST.

use axum::extract::{FromRequest, Request};
use axum::http::{Method, Uri, header};
use serde_json::{Map, Value};

use super::body::{KnownKeys, is_known_key};
use super::document::View;
use super::refusal::{Refusal, Reply};
use crate::server::error::ApiResult;
use crate::server::extract::{parse_json, read_body};
use crate::server::state::AppState;

pub struct Parameters(pub Map<String, Value>);

impl FromRequest<AppState> for Parameters {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &AppState) -> Reply<Self> {
        let from_query = Self::of_query(request.uri());
        if request.method() != Method::POST {
            return Ok(from_query);
        }
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let says_form = content_type.is_some_and(|value| {
            value.as_bytes().starts_with(b"application/x-www-form-urlencoded")
        });
        let body = read_body(state, request, state.limits.request_size).await?;
        let body = body.trim_ascii();
        // curl says that a body is a form unless it is told otherwise.
        let is_form = body.is_empty() || (says_form && !body.starts_with(b"{"));
        let mut parameters = if is_form {
            decode_form(body, is_known_key)
        } else {
            parse_json::<KnownKeys>(body)?.0
        };
        parameters.extend(from_query.0);
        Ok(Self(parameters))
    }
}

impl Parameters {
    pub fn of_query(uri: &Uri) -> Self {
        Self(decode_form(uri.query().unwrap_or_default().as_bytes(), |_| true))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// Only the exact text `true` counts.
    pub fn is_true(&self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    pub fn view(&self) -> ApiResult<View> {
        View::new(self.text("fields").unwrap_or_default(), self.is_true("base64_encoded"))
    }
}

fn decode_form(encoded: &[u8], is_kept: fn(&str) -> bool) -> Map<String, Value> {
    let mut kept = Map::new();
    for (name, value) in url::form_urlencoded::parse(encoded).filter(|(name, _)| is_kept(name)) {
        kept.insert(name.into(), value.into());
    }
    kept
}
