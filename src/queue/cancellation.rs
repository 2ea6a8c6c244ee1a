//! Lets async code wait for the cancellation of a job.

use std::time::Duration;

use crate::model::Cancellation;

pub async fn until_cancelled(cancellation: &Cancellation) {
    while cancellation.check().is_ok() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
