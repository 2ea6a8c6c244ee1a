//! Lists the routes of the Judge0 API.

use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Router};
use tower_http::cors::{AllowHeaders, AllowMethods, Any, CorsLayer};

use super::access::{AdminRequester, Requester};
use super::catalog::Catalog;
use super::{create, info, read, statistics};
use crate::server::state::AppState;

pub fn routes(catalog: Catalog) -> Router<AppState> {
    let routes: [(&str, MethodRouter<AppState>); 17] = [
        ("/submissions", post(create::create_one).get(read::list)),
        ("/submissions/batch", post(create::create_batch).get(read::show_batch)),
        ("/submissions/{token}", get(read::show_one).delete(read::delete)),
        ("/languages", get(info::languages)),
        ("/languages/all", get(info::all_languages)),
        ("/languages/{id}", get(info::one_language)),
        ("/statuses", get(info::statuses)),
        ("/about", get(info::about)),
        ("/config_info", get(info::config_info)),
        ("/workers", get(info::workers)),
        ("/system_info", get(info::system_info)),
        ("/statistics", get(statistics::statistics)),
        ("/version", get(info::version)),
        ("/isolate", get(info::isolate)),
        ("/license", get(info::license)),
        ("/authenticate", post(async |_: Requester| ())),
        ("/authorize", post(async |_: AdminRequester| ())),
    ];
    // The layer for CORS answers every OPTIONS request, but only sees those that have a route.
    let with_options = |methods: MethodRouter<AppState>| methods.options(async || ());
    let mut router = Router::new();
    for (path, methods) in routes {
        let methods = with_options(methods);
        router = router.route(&format!("{path}/"), methods.clone()).route(path, methods);
    }
    // These routes never look at a cookie, so a page of another site gains nothing by calling them.
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request());
    router.layer(Extension(catalog)).layer(cors)
}
