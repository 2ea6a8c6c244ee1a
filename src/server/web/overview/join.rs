//! Lets a contestant join a contest whose registration is open.

use axum::extract::State;
use axum::response::Response;

use crate::contest::{Phase, Registration};
use crate::server::contests::{ContestAccess, ParticipantOrigin, add_participant, bump_revision};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::web::form::{Form, NoFields};
use crate::server::web::links;
use crate::server::web::reply::redirect_with_notice;
use crate::server::web::visitor::SignedIn;

/// Returns whether the visitor could join now, once they have signed in.
pub fn may_join(access: &ContestAccess) -> bool {
    access.contest.definition.registration == Registration::Open
        && matches!(access.phase(), Phase::NotStarted | Phase::Running)
        && !access.is_participant
        && !access.is_judge
}

pub async fn join_contest(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(contest): Path<String>,
    _: Form<NoFields>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &contest, Some(&visitor.user)).await?;
    if may_join(&access) {
        let mut transaction = state.database.begin().await?;
        let name = &visitor.user.name;
        add_participant(&mut transaction, &contest, name, ParticipantOrigin::Joined).await?;
        bump_revision(&mut transaction, &contest).await?;
        transaction.commit().await?;
    } else if !access.is_participant {
        return Err(ApiError::forbidden(match access.contest.definition.registration {
            _ if access.is_judge => "a judge cannot take part in a contest",
            Registration::Closed => "only an organiser can add you to this contest",
            Registration::Open => "this contest has ended",
        }));
    }
    Ok(redirect_with_notice(&links::contest(&contest), "You take part in this contest."))
}
