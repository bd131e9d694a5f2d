//! Where a database is, and connecting to it.

use std::fmt;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use tracing::subscriber::NoSubscriber;

use super::sql::{Db, in_time};
use super::tls::Attempts;
use crate::private;

/// A server that freezes in the middle of a transaction must not keep its locks, and a commit must be on disk.
const POSTGRES_SESSION: &str = "SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '8s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
const POSTGRES_PARAMETERS: [&str; 12] = [
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "application_name",
    "options",
];

/// It has no `Debug`, and its `Display` leaves the password out.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<Attempts>),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::Sqlite(path) => path.display().fmt(f),
            Location::Postgres(attempts) => {
                let at = &attempts.first;
                let user = at.get_username();
                let database = at.get_database().unwrap_or_default();
                write!(f, "postgres://{user}@{}:{}/{database}", at.get_host(), at.get_port())
            }
        }
    }
}

/// No error repeats any part of the URL, since in a malformed one any part may be the password.
fn parse_postgres(url: &str, after_scheme: &str) -> Result<Attempts> {
    const FORM: &str =
        "write it like postgres://USER:PASSWORD@HOST:5432/NAME, with signs in the password as %2F and so on";
    let after_host = after_scheme.find(['/', '?', '#']).map_or("", |at| &after_scheme[at..]);
    ensure!(!after_host.contains(['@', '#']), "the database URL cannot be read; {FORM}");
    let parameters = after_host.split_once('?').into_iter().flat_map(|(_, parameters)| parameters.split('&'));
    let keys: Vec<_> = parameters.map(|parameter| parameter.split('=').next().unwrap_or_default()).collect();
    ensure!(
        keys.iter().all(|key| POSTGRES_PARAMETERS.contains(key)),
        "the database URL has an unknown parameter; it may have {}",
        POSTGRES_PARAMETERS.join(", ")
    );
    // sqlx logs the lines of a .pgpass file that it cannot read.
    let options = tracing::subscriber::with_default(NoSubscriber::new(), || url.parse::<PgConnectOptions>());
    let options = options.ok().with_context(|| format!("the database URL cannot be read; {FORM}"))?;
    Attempts::new(options.disable_statement_logging(), keys.contains(&"sslrootcert"))
}

impl Location {
    /// A relative path starts from `folder`.
    pub fn parse(url: &str, folder: &Path) -> Result<Location> {
        const KINDS: &str = "give the path of an SQLite file, or postgres://USER:PASSWORD@HOST/NAME";
        let path = match url.split_once("://") {
            Some(("postgres" | "postgresql", rest)) => {
                return Ok(Location::Postgres(parse_postgres(url, rest)?.into()));
            }
            Some(("sqlite", path)) => path,
            Some((scheme, _)) if scheme.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                bail!("{scheme} databases are not supported; {KINDS}")
            }
            None if !(url.starts_with("postgres") && url.contains(':') || url.contains("password=")) => {
                url.strip_prefix("sqlite:").unwrap_or(url)
            }
            _ => bail!("the database URL cannot be read; {KINDS}"),
        };
        let path = path.split_once('?').map_or(path, |(path, _options)| path);
        ensure!(!matches!(path, "" | ":memory:"), "the database must be a file, or nothing would be saved");
        Ok(Location::Sqlite(folder.join(path)))
    }

    /// Whether servers in other processes may be using it too.
    pub fn is_shared(&self) -> bool {
        matches!(self, Location::Postgres(_))
    }

    /// It changes nothing in a database that is there.
    pub(super) async fn connect(&self, may_create: bool) -> sqlx::Result<Db> {
        match self {
            Location::Sqlite(path) => {
                if may_create {
                    // SQLite would let everyone read it. It gives its logs the mode that it finds here.
                    private::create_file(path)?;
                }
                let options = SqliteConnectOptions::new()
                    .filename(path)
                    .create_if_missing(may_create)
                    .synchronous(SqliteSynchronous::Full)
                    .busy_timeout(Duration::from_secs(5))
                    .disable_statement_logging();
                options.connect().await.map(Db::Sqlite)
            }
            Location::Postgres(attempts) => {
                let mut db = Db::Postgres(in_time(attempts.connect()).await?);
                in_time(db.run_script(POSTGRES_SESSION)).await.map(|()| db)
            }
        }
    }

    /// An SQLite file, and those that may lie beside it.
    pub fn files(&self) -> Vec<PathBuf> {
        let Location::Sqlite(path) = self else { return Vec::new() };
        let Ok(path) = path.canonicalize() else { return Vec::new() };
        let with_ending = |ending| {
            let mut name = path.clone().into_os_string();
            name.push(ending);
            PathBuf::from(name)
        };
        ["", "-wal", "-shm", "-journal", ".lock"].map(with_ending).into()
    }

    /// Tells an SQLite file from another that has taken its name. Windows lets nobody do that to an open file.
    pub(super) fn identity(&self) -> std::io::Result<u64> {
        let Location::Sqlite(path) = self else { return Ok(0) };
        let gone =
            |error: std::io::Error| std::io::Error::new(error.kind(), format!("{self} is gone: {error}"));
        let _file = std::fs::metadata(path).map_err(gone)?;
        #[cfg(unix)]
        return Ok(std::os::unix::fs::MetadataExt::ino(&_file));
        #[cfg(not(unix))]
        Ok(0)
    }

    /// Keeps a second server off an SQLite file for as long as the returned file is open.
    pub fn lock(&self) -> Result<Option<File>> {
        let Location::Sqlite(path) = self else { return Ok(None) };
        let path = path.canonicalize()?.with_added_extension("lock");
        let file = private::file_options()
            .create(true)
            .open(&path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => bail!("another server is running on {self}"),
            Err(TryLockError::Error(error)) => {
                Err(error).with_context(|| format!("cannot lock {}", path.display()))
            }
        }
    }
}
