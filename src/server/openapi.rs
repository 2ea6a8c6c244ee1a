//! Completes the OpenAPI document that the routes describe, and serves it.
//!
//! A route lists only the statuses that are particular to it, and needs a token unless it says
//! `security(())`. The errors that the extractors and the limits give are added here, and so is the
//! body of every error.

use axum::body::Bytes;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Router};
use serde_json::{Value, json};
use utoipa::PartialSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::auth::Anyone;
use super::error::ErrorBody;
use super::state::AppState;

#[derive(Clone)]
struct Document(Bytes);

/// Returns `routes`, together with a route that describes them.
pub fn with_description(routes: OpenApiRouter<AppState>) -> Router<AppState> {
    let (own_route, own_part) =
        OpenApiRouter::new().routes(routes!(describe_api)).split_for_parts();
    let (router, mut document) = routes.split_for_parts();
    document.merge(own_part);
    let document = Document(completed(json!(document)).to_string().into());
    // Many tools look for the document at the root.
    router.merge(own_route.route("/openapi.json", get(describe_api)).layer(Extension(document)))
}

/// Describe this API
#[utoipa::path(get, path = "/api/v1/openapi.json", tag = "operations", security(()), responses(
    (status = 200, description = "This document", body = Object),
))]
async fn describe_api(_: Anyone, Extension(document): Extension<Document>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], document.0)
}

fn completed(mut document: Value) -> Value {
    document["info"] = json!({
        "title": "ojudge",
        "description": "The HTTP API of `ojudge serve`.",
        "version": env!("CARGO_PKG_VERSION"),
    });
    document["components"]["schemas"]["Error"] = json!(ErrorBody::schema());
    document["components"]["securitySchemes"] =
        json!({"token": {"type": "http", "scheme": "bearer"}});
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    for (path, operations) in paths {
        for (_, operation) in operations.as_object_mut().into_iter().flatten() {
            complete_operation(path, operation);
        }
    }
    document
}

fn complete_operation(path: &str, operation: &mut Value) {
    let needs_token = operation.get("security").is_none();
    if needs_token {
        operation["security"] = json!([{"token": []}]);
    }
    let has_body = operation.get("requestBody").is_some();
    let common_errors = [
        ("400", true, "The request is malformed, or a value in it is wrong"),
        ("401", needs_token, "The token is missing, wrong or revoked"),
        ("403", needs_token, "The caller's role does not allow this"),
        ("404", path.contains('{'), "There is no such thing, or the caller may not see it"),
        ("408", has_body, "The body did not arrive in time"),
        ("413", has_body, "The body, or something in it, is too large"),
        ("429", true, "A limit on rates, backlogs or connections was reached"),
        ("500", true, "The server has a bug"),
        ("503", true, "The database or the machine failed, or the server is stopping"),
    ];
    let responses = &mut operation["responses"];
    for (status, applies, description) in common_errors {
        if applies && responses.get(status).is_none() {
            responses[status] = json!({"description": description});
        }
    }
    for (status, response) in responses.as_object_mut().into_iter().flatten() {
        if status.starts_with(['4', '5']) && response.get("content").is_none() {
            response["content"]["application/json"]["schema"] =
                json!({"$ref": "#/components/schemas/Error"});
        }
        if status == "429" || status == "503" {
            response["headers"]["Retry-After"] =
                json!({"description": "How many seconds to wait", "schema": {"type": "integer"}});
        }
    }
    responses["431"] = json!({"description": "The headers are too large. The body is empty"});
}
