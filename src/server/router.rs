//! Lists the routes of each area.

use axum::http::{Method, StatusCode, header};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use tower_http::catch_panic::CatchPanicLayer;
use utoipa_axum::router::OpenApiRouter;

use super::error::{ApiError, ErrorBody};
use super::request_context::RequestContext;
use super::state::AppState;
use super::{judge0, middleware, openapi, routes, web};

/// The routes under `/api/v1`. openapi.rs adds the token and the common errors to their description.
fn api() -> OpenApiRouter<AppState> {
    let mut api = OpenApiRouter::new();
    api = api.merge(routes::contests::routes());
    api = api.merge(routes::event_feed::routes());
    api = api.merge(routes::languages::routes());
    api = api.merge(routes::problems::routes());
    api = api.merge(routes::rejudges::routes());
    api = api.merge(routes::scoreboards::routes());
    api = api.merge(routes::submissions::routes());
    api = api.merge(routes::tokens::routes());
    api = api.merge(routes::users::routes());
    api = api.merge(routes::workers::routes());
    api
}

pub fn router(state: &AppState) -> Router {
    let at_root = routes::health::routes().merge(routes::metrics::routes());
    let described = OpenApiRouter::new().nest("/api/v1", api()).merge(at_root);
    let mut router = openapi::with_description(described).merge(web::routes());
    if let Some(catalog) = &state.judge0 {
        router = router.merge(judge0::routes(catalog.clone()));
    }
    let router = router
        .fallback(unknown_route)
        .method_not_allowed_fallback(unknown_method)
        .layer(CatchPanicLayer::custom(middleware::reply_to_panic))
        .layer(from_fn_with_state(state.clone(), web::finish_page))
        .layer(from_fn_with_state(state.clone(), middleware::surround_request))
        .with_state(state.clone());
    // axum adds `Allow` outside all the layers of a router, so it takes a second one to read it.
    Router::new().fallback_service(router).layer(map_response(name_allowed_methods))
}

async fn unknown_route(context: RequestContext) -> ApiError {
    if context.is_for_page() {
        return ApiError::not_found("there is no page at this address");
    }
    ApiError::not_found("there is no such route; /api/v1/openapi.json lists them")
}

async fn unknown_method(method: Method) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
}

async fn name_allowed_methods(method: Method, response: Response) -> Response {
    let allowed = response.headers().get(header::ALLOW).and_then(|value| value.to_str().ok());
    let content_type = response.headers().get(header::CONTENT_TYPE);
    let is_json = content_type.is_some_and(|kind| kind == "application/json");
    let Some(allowed) =
        allowed.filter(|_| is_json && response.status() == StatusCode::METHOD_NOT_ALLOWED)
    else {
        return response;
    };
    let message = format!("this route does not take {method}, only {}", allowed.replace(',', ", "));
    let (mut parts, _) = response.into_parts();
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, Json(ErrorBody::new(&message))).into_response()
}
