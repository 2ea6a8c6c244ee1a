//! Splits a list into pages. A page starts after the key of the previous page's last item, so it
//! costs the same anywhere in the list, and new items never make it skip or repeat one.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::error::{ApiError, ApiResult};
use super::extract::Query;
use super::state::AppState;

const DEFAULT_LIMIT: usize = 100;
const LARGEST_LIMIT: usize = 1000;

/// Which page is asked for. It is an extractor, and goes into a route's `params(...)`.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The most items on the page.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the previous page.
    #[param(pattern = "^[0-9]{1,18}$")]
    pub after: Option<String>,
}

/// It takes the place of `Paging` in the `params(...)` of a list whose key is not a number.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it only describes the parameters")]
pub struct PagingByName {
    /// The most items on the page.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the previous page.
    after: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// What to send as `after` to get the next page. It is null on the last page.
    #[schema(required)]
    pub next: Option<String>,
}

impl FromRequestParts<AppState> for Paging {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let Query(paging) = Query::<Self>::from_request_parts(parts, state).await?;
        if !(1..=LARGEST_LIMIT).contains(&paging.limit()) {
            return Err(ApiError::bad_request(format!(
                "`limit` must be from 1 to {LARGEST_LIMIT}"
            )));
        }
        Ok(paging)
    }
}

impl Paging {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    /// Returns the `LIMIT` for the SQL. The one extra row shows whether there is another page.
    pub fn rows_to_fetch(&self) -> i64 {
        self.limit() as i64 + 1
    }

    /// Returns `after`, for a list whose key is a number.
    pub fn after_id(&self) -> ApiResult<Option<i64>> {
        let Some(after) = &self.after else { return Ok(None) };
        let is_plain = after.len() <= 18 && after.bytes().all(|byte| byte.is_ascii_digit());
        match after.parse() {
            Ok(id) if is_plain => Ok(Some(id)),
            _ => Err(ApiError::bad_request("`after` must be the `next` of an earlier page")),
        }
    }

    /// Makes the page from at most `rows_to_fetch` items.
    pub fn page<T, K: ToString>(&self, mut items: Vec<T>, key: impl Fn(&T) -> K) -> Page<T> {
        let has_more = items.len() > self.limit();
        items.truncate(self.limit());
        let next = items.last().filter(|_| has_more).map(|last| key(last).to_string());
        Page { items, next }
    }
}
