//! Telling the failures that can pass from those that cannot.

use sqlx::error::{DatabaseError, ErrorKind};
use sqlx::sqlite::SqliteError;

/// Why a channel could not do its work on the database. Only [`Passing`](Self::Passing) is worth another try.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// Such as a full disk, a locked file or a lost connection.
    #[error(transparent)]
    Passing(sqlx::Error),
    /// Such as a missing table, a damaged file or a right that was taken away.
    #[error("trying again would not help: {0}")]
    Lasting(sqlx::Error),
    #[error("it has lost its lease, and another server has taken over")]
    Superseded,
    #[error("the database and the running world disagree: {0}")]
    Inconsistent(String),
}

impl From<sqlx::Error> for WriteError {
    fn from(error: sqlx::Error) -> WriteError {
        let breaks_constraint = error.as_database_error().is_some_and(|it| it.kind() != ErrorKind::Other);
        if breaks_constraint {
            WriteError::Inconsistent(error.to_string())
        } else if can_pass(&error) {
            WriteError::Passing(error)
        } else {
            WriteError::Lasting(error)
        }
    }
}

pub(super) fn is_duplicate(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}

fn can_pass(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Database, Io, Protocol, Tls, WorkerCrashed};
    match error {
        Database(error) => answer_can_pass(error.as_ref()),
        // These end the connection, and the next try opens a new one.
        Io(_) | Tls(_) | Protocol(_) | WorkerCrashed => true,
        _ => false,
    }
}

fn answer_can_pass(error: &dyn DatabaseError) -> bool {
    let code = error.code().unwrap_or_default();
    if error.try_downcast_ref::<SqliteError>().is_some() {
        code.parse().is_ok_and(sqlite_code_can_pass)
    } else {
        sqlstate_can_pass(&code)
    }
}

/// The codes are those of <https://sqlite.org/rescode.html>.
fn sqlite_code_can_pass(extended_code: i32) -> bool {
    const BUSY: i32 = 5;
    const LOCKED: i32 = 6;
    const NOMEM: i32 = 7;

    const INTERRUPT: i32 = 9;
    const IOERR: i32 = 10;
    const FULL: i32 = 13;
    const CANTOPEN: i32 = 14;
    const PROTOCOL: i32 = 15;
    const SCHEMA: i32 = 17;
    const READONLY_RECOVERY: i32 = 264;
    const READONLY_CANTLOCK: i32 = 520;
    const READONLY_DBMOVED: i32 = 1032;
    const READONLY_CANTINIT: i32 = 1288;
    match extended_code {
        // The log is being recovered or set up, or the file was moved. Any other READONLY is a lack of the right to write.
        READONLY_RECOVERY | READONLY_CANTLOCK | READONLY_DBMOVED | READONLY_CANTINIT => true,
        // The lowest byte of an extended code is its primary code.
        _ => matches!(
            extended_code & 0xFF,
            BUSY | LOCKED | NOMEM | INTERRUPT | IOERR | FULL | CANTOPEN | PROTOCOL | SCHEMA
        ),
    }
}

/// The codes are those of <https://www.postgresql.org/docs/current/errcodes-appendix.html>.
fn sqlstate_can_pass(code: &str) -> bool {
    match code {
        // A constraint that is checked at the commit, and a database that was dropped.
        "40002" | "57P04" => false,
        // A standby that has yet to be promoted, and the two time limits on a transaction.
        "25006" | "25P03" | "25P04" => true,
        // A database that allows no connections for now, an object in use, and a lock that was not had in time.
        "55000" | "55006" | "55P03" => true,
        // Failures of the server's system and disk.
        "58000" | "58030" => true,
        // Lost connections, deadlocks, lack of disk, memory or connections, and cancelling or shutting down.
        _ => ["08", "40", "53", "57"].iter().any(|class| code.starts_with(class)),
    }
}
