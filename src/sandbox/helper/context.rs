//! Adds the name of the failed operation to an I/O error, so that a user learns which operation
//! the machine refused.

use std::io;

pub trait IoContext<T> {
    /// Changes the message of an error to "cannot `action`: ...". The new error has the same kind,
    /// but no `errno`.
    fn or_cannot(self, action: &str) -> io::Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn or_cannot(self, action: &str) -> io::Result<T> {
        self.map_err(|error| {
            let error = error.into();
            io::Error::new(error.kind(), format!("cannot {action}: {error}"))
        })
    }
}
