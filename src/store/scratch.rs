//! A database on a PostgreSQL server that exists for one load test.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Location;

pub struct ScratchDatabase {
    /// It may hold a password.
    pub url: String,
    name: String,
    server: Location,
}

impl ScratchDatabase {
    /// Makes an empty database beside the one that `server_url` names. That one is not changed.
    pub async fn create(server_url: &str) -> Result<ScratchDatabase> {
        let server = Location::parse(server_url, Path::new(""))?;
        ensure!(server.is_shared(), "give a PostgreSQL server as postgres://USER:PASSWORD@HOST/NAME");
        let name = format!("devias_load_{:x}", rand::random::<u64>());
        let separator = if server_url.contains('?') { '&' } else { '?' };
        let database = ScratchDatabase { url: format!("{server_url}{separator}dbname={name}"), name, server };
        database.administer(format!("CREATE DATABASE {}", database.name)).await?;
        Ok(database)
    }

    pub async fn remove(self) -> Result<()> {
        self.administer(format!("DROP DATABASE {} WITH (FORCE)", self.name)).await
    }

    async fn administer(&self, sql: String) -> Result<()> {
        let run = async {
            let mut db = self.server.connect(false).await?;
            db.run_script(&sql).await?;
            db.close().await
        };
        run.await.with_context(|| format!("{} refuses {sql}", self.server))
    }
}
