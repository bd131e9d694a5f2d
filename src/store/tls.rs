//! What `sslmode` means to libpq, and so to `psql` and to admins. sqlx reads the same words more loosely.
//!
//! The rules are those of <https://www.postgresql.org/docs/current/libpq-ssl.html>.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, PgConnection};

/// The SQLSTATE of a connection for which `pg_hba.conf` has no line.
const NO_SUCH_ENTRY: &str = "28000";

/// How to connect to a PostgreSQL server.
#[derive(Clone)]
pub struct Attempts {
    pub first: PgConnectOptions,
    /// For `allow` and `prefer`, which try the other way if the first is turned down.
    second: Option<PgConnectOptions>,
}

/// The file of authorities that libpq uses if none is named, if it is there.
fn default_root_file() -> Option<PathBuf> {
    let folder = if cfg!(windows) {
        PathBuf::from(std::env::var_os("APPDATA")?).join("postgresql")
    } else {
        std::env::home_dir()?.join(".postgresql")
    };
    Some(folder.join("root.crt")).filter(|file| file.exists())
}

fn is_turned_down(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.code().as_deref() == Some(NO_SUCH_ENTRY))
}

fn is_tls_failure(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Tls(_) => true,
        // This is how rustls reports a certificate that it does not trust.
        sqlx::Error::Io(error) => error.kind() == ErrorKind::InvalidData,
        _ => false,
    }
}

impl Attempts {
    /// `url_names_root` says whether the URL of these options has `sslrootcert`.
    pub fn new(mut options: PgConnectOptions, url_names_root: bool) -> Result<Attempts> {
        use PgSslMode::{Allow, Disable, Prefer, Require, VerifyCa, VerifyFull};

        // sqlx would take a misspelt one for `prefer`.
        let is_known = std::env::var("PGSSLMODE").ok().is_none_or(|mode| mode.parse::<PgSslMode>().is_ok());
        ensure!(is_known, "PGSSLMODE must be disable, allow, prefer, require, verify-ca or verify-full");

        let mut has_root = url_names_root || std::env::var_os("PGSSLROOTCERT").is_some();
        if !has_root && let Some(file) = default_root_file() {
            options = options.ssl_root_cert(file);
            has_root = true;
        }
        // Once libpq has authorities, it checks the server's certificate in every mode.
        let encrypted = if has_root { VerifyCa } else { Require };
        let (first, second) = match options.get_ssl_mode() {
            _ if options.get_socket().is_some() => (Disable, None),
            Disable => (Disable, None),
            Allow => (Disable, Some(encrypted)),
            Prefer => (encrypted, Some(Disable)),
            Require => (encrypted, None),
            VerifyCa if has_root => (VerifyCa, None),
            VerifyCa => bail!("sslmode=verify-ca needs sslrootcert; for a public authority use verify-full"),
            VerifyFull => (VerifyFull, None),
        };
        let second = second.map(|mode| options.clone().ssl_mode(mode));
        Ok(Attempts { first: options.ssl_mode(first), second })
    }

    pub async fn connect(&self) -> sqlx::Result<PgConnection> {
        self.try_in_turn(connect).await
    }

    /// Connects in the first way, and in the second if that is turned down.
    pub async fn try_in_turn<T, F>(&self, connect: impl Fn(PgConnectOptions) -> F) -> sqlx::Result<T>
    where
        F: Future<Output = sqlx::Result<T>>,
    {
        let first_error = match connect(self.first.clone()).await {
            Ok(connection) => return Ok(connection),
            Err(error) => error,
        };
        match &self.second {
            Some(second) if is_turned_down(&first_error) || is_tls_failure(&first_error) => {
                connect(second.clone()).await.map_err(|error| both_failed(first_error, error))
            }
            _ => Err(first_error),
        }
    }
}

async fn connect(options: PgConnectOptions) -> sqlx::Result<PgConnection> {
    options.connect().await.map_err(|error| match error {
        // sqlx would say no more than that some file is missing.
        sqlx::Error::Io(error) if error.kind() == ErrorKind::NotFound => {
            let what = "the server's socket, or a file that sslrootcert, sslcert or sslkey names, is missing";
            std::io::Error::new(error.kind(), what).into()
        }
        other => other,
    })
}

/// Returns the error that names the cause. A server's answer says more than that it has no TLS.
fn both_failed(first: sqlx::Error, second: sqlx::Error) -> sqlx::Error {
    let lacks_tls = |error: &sqlx::Error| matches!(error, sqlx::Error::Tls(_));
    if lacks_tls(&second) || is_turned_down(&second) && !lacks_tls(&first) { first } else { second }
}
