//! Makes accounts from a list of names. A roster only fills that list in, for the admin to check,
//! because an account cannot be renamed or removed.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde::Deserialize;

use super::name_list::{LineFault, MOST_NAMES, NameList, has_several_columns};
use super::sheet::SheetRequest;
use crate::model::{Digest, count_of, name_key};
use crate::server::accounts::{self, Account, Role, new_secret};
use crate::server::contests::{StoredContest, find_contest, list_contests};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Query;
use crate::server::state::AppState;
use crate::server::web::form::FormWithFiles;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::reply::{as_refusal, render};
use crate::server::web::visitor::{SignedIn, SignedInAdmin};
use crate::workflow::grade::{AccountNames, NameColumn, read_account_names};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NewAccounts {
    names: String,
    role: Option<Role>,
    /// The id of the contest to add them to. It is empty for none.
    contest: String,
    /// It is set once the admin has confirmed that the accounts which exist are these people's. It
    /// holds the `Findings::existing_digest` that they saw, so it covers no name that is added later.
    keep_existing: Option<String>,
    nonce: String,
    /// Which column of a roster to read.
    column: NameColumn,
}

#[derive(Deserialize)]
pub struct Preset {
    #[serde(default)]
    contest: String,
}

#[derive(Template)]
#[template(path = "accounts/create.html")]
struct CreatePage {
    layout: Layout,
    form: NewAccounts,
    contests: Vec<StoredContest>,
    findings: Findings,
    most_names: usize,
}

/// What the admin is told above the form.
#[derive(Default)]
struct Findings {
    error: Option<String>,
    faults: Vec<LineFault>,
    existing: Vec<Account>,
    roster: Option<AccountNames>,
    /// How many names the list had before the roster's were added.
    earlier_names: usize,
}

impl Findings {
    fn existing_digest(&self) -> String {
        let ids: Vec<i64> = self.existing.iter().map(|account| account.user.id).collect();
        Digest::of_key(&ids).to_string()
    }
}

impl NewAccounts {
    fn role(&self) -> Role {
        self.role.unwrap_or(Role::Contestant)
    }
}

impl CreatePage {
    fn confirms_existing(&self) -> bool {
        self.form.keep_existing == Some(self.findings.existing_digest())
    }
}

pub async fn show_form(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Query(Preset { contest }): Query<Preset>,
) -> ApiResult<Response> {
    let form = NewAccounts { contest, ..NewAccounts::default() };
    render_form(&state, &admin, form, Findings::default()).await
}

/// Adds the names on a roster to those in the form, and changes nothing.
pub async fn read_roster(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    FormWithFiles(mut form, files): FormWithFiles<NewAccounts>,
) -> ApiResult<Response> {
    let (mut findings, column) = (Findings::default(), form.column);
    let outcome = async {
        let file = files.into_iter().next();
        let file = file.ok_or_else(|| ApiError::bad_request("choose the roster's file first"))?;
        let read = move || read_account_names(&file.name, &file.content, column);
        let roster = tokio::task::spawn_blocking(read).await;
        let roster =
            roster.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
        let typed = form.names.lines().filter(|line| !line.trim().is_empty());
        findings.earlier_names = typed.clone().count();
        form.names =
            typed.chain(roster.names.iter().map(|name| &**name)).collect::<Vec<_>>().join("\n");
        findings.roster = Some(roster);
        check_names(&state, &form, &mut findings).await
    };
    match outcome.await {
        Ok(_) => render_form(&state, &admin, form, findings).await,
        Err(error) => refuse(&state, &admin, form, findings, error).await,
    }
}

pub async fn create(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    headers: HeaderMap,
    FormWithFiles(form, files): FormWithFiles<NewAccounts>,
) -> ApiResult<Response> {
    if !files.is_empty() {
        // The admin has chosen a roster, and has not had it read yet.
        return read_roster(State(state), SignedInAdmin(admin), FormWithFiles(form, files)).await;
    }
    let content = ["create", form.role().as_str(), &form.contest, &form.names];
    let request = SheetRequest::new(&admin, &form.nonce, &content);
    let mut findings = Findings::default();
    if !request.is_done(&state).await?
        && let Err(error) = create_users(&state, &admin, &form, &request, &mut findings).await
        // The names may exist because the first click of two has just made them.
        && !request.is_done(&state).await?
    {
        return refuse(&state, &admin, form, findings, error).await;
    }
    let name_count = NameList::parse(&form.names)?.names.len();
    request.render(&state, &admin, &headers, name_count).await
}

async fn create_users(
    state: &AppState,
    admin: &SignedIn,
    form: &NewAccounts,
    request: &SheetRequest,
    findings: &mut Findings,
) -> ApiResult<()> {
    let list = check_names(state, form, findings).await?;
    if !findings.faults.is_empty() {
        let lines = count_of(findings.faults.len(), "line");
        return Err(ApiError::bad_request(format!("no account was made; correct {lines} first")));
    }
    if !findings.existing.is_empty() && form.keep_existing != Some(findings.existing_digest()) {
        return Err(ApiError::conflict("no account was made, because some of the names are taken"));
    }
    let contest = Some(form.contest.as_str()).filter(|id| !id.is_empty());
    if let Some(id) = contest {
        if form.role() != Role::Contestant {
            return Err(ApiError::bad_request("only contestants can be added to a contest"));
        }
        if find_contest(&state.database, id).await?.is_none() {
            return Err(ApiError::not_found(format!("there is no contest `{id}`")));
        }
    }
    let new: Vec<_> = list.names.iter().map(|(_, name)| name).collect();
    let existing: Vec<_> = findings.existing.iter().map(|account| &account.user).collect();
    request.sheet.create_users(&state.database, &new, form.role(), &existing, contest).await?;
    let (count, role) = (new.len(), form.role().as_str());
    tracing::info!(count, role, contest, by = admin.user.name, "made users");
    Ok(())
}

/// Returns the names that are new, and puts the others into `findings`.
async fn check_names(
    state: &AppState,
    form: &NewAccounts,
    findings: &mut Findings,
) -> ApiResult<NameList> {
    let mut list = NameList::parse(&form.names)?;
    let mut accounts = accounts::find_accounts(&state.database, &list.texts()).await?;
    findings.faults.append(&mut list.faults);
    let lines: Vec<&str> = form.names.lines().collect();
    list.names.retain(|(line, name)| {
        let Some(account) = accounts.remove(&name_key(name.as_str())) else {
            let is_row = has_several_columns(lines[line - 1]);
            if is_row {
                let cause = "it has several columns; paste only one, or upload the roster";
                findings.faults.push(LineFault::new(*line, name.as_str(), cause));
            }
            return !is_row;
        };
        if account.user.role == form.role() {
            findings.existing.push(account);
        } else {
            let cause =
                format!("it is taken by an account with the role {}", account.user.role.as_str());
            findings.faults.push(LineFault::new(*line, name.as_str(), cause));
        }
        false
    });
    findings.faults.sort_by_key(|fault| fault.line);
    Ok(list)
}

async fn refuse(
    state: &AppState,
    admin: &SignedIn,
    form: NewAccounts,
    findings: Findings,
    error: ApiError,
) -> ApiResult<Response> {
    let findings = Findings { error: Some(error.message.clone()), ..findings };
    as_refusal(render_form(state, admin, form, findings).await?, error)
}

async fn render_form(
    state: &AppState,
    admin: &SignedIn,
    form: NewAccounts,
    findings: Findings,
) -> ApiResult<Response> {
    render(CreatePage {
        layout: Layout::new(admin, "New accounts").in_jury(JuryTab::Accounts),
        form: NewAccounts { nonce: new_secret()?, ..form },
        contests: list_contests(&state.database).await?,
        findings,
        most_names: MOST_NAMES,
    })
}
