//! The route that lists the languages on offer.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::queue::languages::offered;
use crate::server::auth::Caller;
use crate::server::error::ApiResult;
use crate::server::paging::{Page, Paging, PagingByName};
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(list_languages))
}

#[derive(Serialize, ToSchema)]
struct LanguageView {
    /// What a submission gives as its `language`.
    id: String,
    name: String,
}

/// List the languages
///
/// They are sorted by id. A problem may allow only some of them.
#[utoipa::path(get, path = "/languages", tag = "problems", params(PagingByName), responses(
    (status = 200, description = "A page of languages", body = Page<LanguageView>),
))]
async fn list_languages(
    State(state): State<AppState>,
    _: Caller,
    paging: Paging,
) -> ApiResult<Json<Page<LanguageView>>> {
    let mut languages = offered(&state.database).await?;
    languages.retain(|language| paging.after.as_ref().is_none_or(|after| language.id > *after));
    let views = languages.into_iter().map(|found| LanguageView { id: found.id, name: found.name });
    Ok(Json(paging.page(views.collect(), |language| language.id.clone())))
}
