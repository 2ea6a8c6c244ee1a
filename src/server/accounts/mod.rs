//! Users, with their passwords, tokens and sessions.

mod credentials;
mod directory;
mod disabling;
mod login;
mod password_hash;
mod password_sheets;
mod passwords;
mod sessions;
mod sign_up;
mod tokens;
mod users;

pub use credentials::{Credentials, create_first_admin, create_user, reset_credentials};
pub use directory::{Account, find_accounts, list_names_never_signed_in, search_accounts};
pub use disabling::{disable_user, enable_user};
pub use login::{VerifiedLogin, verify_login};
pub use password_sheets::{PasswordSheet, Slip};
pub use passwords::{ChosenPassword, Passwords, SHORTEST_PASSWORD};
pub use sessions::{
    end_session, find_ended_sessions, find_user_by_session, issue_token_to_session,
};
pub use sign_up::sign_up;
pub use tokens::{AdminToken, find_user_by_token, new_secret, revoke_token};
pub use users::{FIRST_ADMIN, Role, User, find_enabled_user, find_user, list_users};
