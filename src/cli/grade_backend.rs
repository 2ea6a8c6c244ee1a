//! Chooses where `grade` has the students' programs judged: here, or on the workers of `--database`.

use super::arguments::grade::GradeArguments;
use crate::judge::Job;
use crate::model::{Error, Result};
#[cfg(feature = "server")]
use crate::queue::{Database, DatabaseLocation, grading::QueueBackend, migrate};
use crate::workflow::grade::backend::JudgingBackend;
use crate::workflow::grade::local_backend::LocalBackend;

pub enum BackendChoice {
    Local,
    #[cfg(feature = "server")]
    Workers(DatabaseLocation),
}

impl BackendChoice {
    /// Without the flag, `OJUDGE_DATABASE` is not read, so nothing leaves the machine by accident.
    pub fn new(arguments: &GradeArguments) -> Result<Self> {
        match &arguments.database {
            None => Ok(Self::Local),
            Some(url) => Self::of_flag(url.as_deref()),
        }
    }

    #[cfg(feature = "server")]
    fn of_flag(url: Option<&str>) -> Result<Self> {
        // The word is not quoted, because it may be a mistyped URL with a password.
        if url.is_some_and(|word| !word.contains("://")) {
            return Err(Error::invalid("the word after --database is not the URL of a PostgreSQL database")
                .help("if it is a problem, name it before the flag; a URL looks like postgres://USER@HOST/DATABASE"));
        }
        let location = super::service::database_location(url)?.ok_or_else(|| {
            Error::invalid("--database has no URL, and OJUDGE_DATABASE is not set")
                .help("give the URL of the workers' PostgreSQL database in either")
        })?;
        Ok(Self::Workers(location))
    }

    #[cfg(not(feature = "server"))]
    fn of_flag(_url: Option<&str>) -> Result<Self> {
        Err(Error::invalid("this build of ojudge has no `grade --database`")
            .help("build it with the default Cargo feature `server`"))
    }

    /// Calls `work` with the chosen backend.
    #[cfg_attr(
        not(feature = "server"),
        expect(unused_variables, reason = "only workers need the job")
    )]
    pub fn with_backend<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&dyn JudgingBackend) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Local => work(&LocalBackend),
            #[cfg(feature = "server")]
            Self::Workers(location) => {
                let runtime = super::service::runtime()?;
                let database = runtime.block_on(Database::connect(location))?;
                runtime.block_on(migrate(&database))?;
                // A connection that is dropped outside the runtime could not be closed.
                let _context = runtime.enter();
                work(&QueueBackend::new(job, database, runtime.handle())?)
            }
        }
    }
}
