//! The route that gives the numbers of submissions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use axum::extract::State;
use axum::{Extension, Json};
use chrono::NaiveDate;
use serde_json::{Map, Value, json};

use super::access::Requester;
use super::catalog::Catalog;
use super::counts::{self, Count, DAY_MS};
use super::refusal::Reply;
use super::status::Status;
use crate::model::units::show_size;
use crate::queue::now;
use crate::queue::status::database_size;
use crate::server::state::AppState;
use crate::server::time::Timestamp;

pub async fn statistics(
    State(state): State<AppState>,
    Extension(catalog): Extension<Catalog>,
    _: Requester,
) -> Reply<Json<Value>> {
    let counts = counts::all(&state.database).await?;
    let list = catalog.languages().await?;
    let size = database_size(&state.database).await?;
    let now = now();
    let today = now / DAY_MS;

    let by_day: BTreeMap<i64, i64> = totals(&counts, |count| count.day).into_iter().collect();
    let on_day = |day: i64| by_day.get(&day).copied().unwrap_or(0);
    let mut last_30_days = Map::new();
    for day in (today - 30..today).rev() {
        let date = NaiveDate::from_epoch_days(day as i32).unwrap_or_default();
        last_30_days.insert(date.to_string(), on_day(day).into());
    }
    let languages = totals(&counts, |count| count.language_id).into_iter().map(|(id, count)| {
        let name = list.find(id).map(|language| &language.name);
        json!({"language": {"id": id, "name": name}, "count": count})
    });
    let statuses = totals(&counts, |count| count.status.0).into_iter().map(|(id, count)| {
        json!({"status": {"id": id, "name": Status(id).description()}, "count": count})
    });
    Ok(Json(json!({
        "created_at": Timestamp(now),
        "cached_until": Timestamp(now),
        "submissions": {
            "total": by_day.values().sum::<i64>(),
            "today": on_day(today),
            "last_30_days": last_30_days,
        },
        "languages": languages.collect::<Value>(),
        "statuses": statuses.collect::<Value>(),
        "database": {"size_pretty": show_size(size), "size_in_bytes": size},
    })))
}

/// Returns each value of `key` with the number of its submissions, the most frequent first.
fn totals(counts: &[Count], key: impl Fn(&Count) -> i64) -> Vec<(i64, i64)> {
    let mut totals = BTreeMap::new();
    for count in counts {
        *totals.entry(key(count)).or_insert(0) += count.total;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, total)| Reverse(total));
    totals
}
