//! The route that Prometheus reads.

use std::fmt::Display;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::queue::status::{self, QueueStatus};
use crate::server::auth::Judge;
use crate::server::error::ApiResult;
use crate::server::state::AppState;

const TEXT_FORMAT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(show_metrics))
}

/// Show the metrics, in the text format of Prometheus
///
/// For judges.
#[utoipa::path(get, path = "/metrics", tag = "operations", responses(
    (status = 200, description = "The metrics", body = String, content_type = "text/plain"),
))]
async fn show_metrics(State(state): State<AppState>, _: Judge) -> ApiResult<impl IntoResponse> {
    let mut metrics = Metrics::default();
    add_queue(&mut metrics, &status::read(&state.database).await?);
    add_requests(&mut metrics, &state);
    Ok(([(header::CONTENT_TYPE, TEXT_FORMAT)], metrics.0))
}

/// These describe the database, so they are the same on every server.
fn add_queue(metrics: &mut Metrics, queue: &QueueStatus) {
    let taking_jobs = || queue.workers.iter().filter(|worker| worker.paused.is_none());
    let paused = queue.workers.len() - taking_jobs().count();
    let slots: i64 = taking_jobs().map(|worker| worker.slots).sum();
    metrics.gauge("ojudge_jobs_queued", "Jobs that wait for a worker.", queue.queued);
    metrics.gauge("ojudge_jobs_running", "Jobs that have been started.", queue.running);
    metrics.gauge("ojudge_workers", "Workers that are alive.", queue.workers.len());
    metrics.gauge("ojudge_workers_paused", "Workers that are alive but take no jobs.", paused);
    metrics.gauge("ojudge_slots", "Slots of the workers that take jobs.", slots);
}

fn add_requests(metrics: &mut Metrics, state: &AppState) {
    let connections = state.throttle.connections.total();
    metrics.gauge("ojudge_http_connections", "Open connections to this server.", connections);
    let name = "ojudge_http_request_duration_seconds";
    metrics.describe(name, "summary", "The time until this server began its reply.");
    for ((route, status), tally) in state.request_counts.by_route_and_status() {
        // A route is a pattern from our own code, so it needs no escaping.
        let labels = format!(r#"{{route="{route}",status="{status}"}}"#);
        metrics.sample(&format!("{name}_count{labels}"), tally.count);
        metrics.sample(&format!("{name}_sum{labels}"), tally.time.as_secs_f64());
    }
}

#[derive(Default)]
struct Metrics(String);

impl Metrics {
    fn gauge(&mut self, name: &str, help: &str, value: impl Display) {
        self.describe(name, "gauge", help);
        self.sample(name, value);
    }

    fn describe(&mut self, name: &str, kind: &str, help: &str) {
        self.0 += &format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
    }

    fn sample(&mut self, series: &str, value: impl Display) {
        self.0 += &format!("{series} {value}\n");
    }
}
