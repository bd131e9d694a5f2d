//! The folder that holds one server's settings, database, terrain and edited data.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use devias_protocol::MapId;
use devias_world::maps::Terrain;
use devias_world::{GameSource, Plugin};

use crate::settings::{self, ServeSettings, SettingsFile};
use crate::store::Store;

/// Its presence says that this home has had a database.
const DATABASE_MARKER: &str = "database-was-created.txt";

pub struct Home {
    pub root: PathBuf,
    pub settings: ServeSettings,
    database: PathBuf,
    plugins: Vec<Arc<dyn Plugin>>,
    switched_off: Vec<String>,
}

/// `None` if there is no such file.
fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        let unfinished =
            path.with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().display()));
        File::create(&unfinished)?.write_all(bytes)?;
        fs::rename(&unfinished, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn database_path(url: &str) -> Result<PathBuf> {
    match url.split_once("://") {
        Some((scheme, _)) if scheme != "sqlite" => {
            bail!("{scheme} databases are not supported; give the path of an SQLite file")
        }
        _ => {}
    }
    let path = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:")).unwrap_or(url);
    let path = path.split_once('?').map_or(path, |(path, _options)| path);
    if matches!(path, "" | ":memory:") {
        bail!("the database must be a file, or nothing would be saved");
    }
    Ok(path.into())
}

impl Home {
    /// Reads the settings. Nothing is created yet.
    pub fn open(root: PathBuf, database: Option<&str>, plugins: Vec<Arc<dyn Plugin>>) -> Result<Home> {
        let names: Vec<_> = plugins.iter().map(|plugin| plugin.name()).collect();
        let file = SettingsFile::read(read_if_there(&root.join(settings::FILE))?.unwrap_or_default(), &names)
            .with_context(|| format!("the settings in {} cannot be used", root.display()))?;
        let database = match database {
            Some(url) => database_path(url)?,
            None => root.join(database_path(file.database.as_deref().unwrap_or("devias.db"))?),
        };
        Ok(Home { root, settings: file.serve, database, plugins, switched_off: file.switched_off })
    }

    /// The built-in data alone.
    pub fn built_in_source(&self) -> GameSource {
        let (plugins, switched_off) = (self.plugins.clone(), self.switched_off.clone());
        GameSource { files: crate::built_in_files(), terrain: BTreeMap::new(), plugins, switched_off }
    }

    /// The built-in data under the admin's, without terrain.
    pub fn edited_source(&self) -> Result<GameSource> {
        let mut source = self.built_in_source();
        source.files.add_edited_from(&self.root)?;
        Ok(source)
    }

    /// The built-in data under the admin's, with the imported terrain.
    pub fn source(&self) -> Result<GameSource> {
        let mut source = self.edited_source()?;
        for map in (0..=u8::MAX).map(MapId) {
            let path = self.terrain_path(map);
            if let Some(bytes) = read_if_there(&path)? {
                let damaged = || format!("{} is damaged; run `devias maps import` again", path.display());
                source.terrain.insert(map, Terrain::from_file(&bytes).with_context(damaged)?);
            }
        }
        Ok(source)
    }

    pub fn terrain_path(&self, map: MapId) -> PathBuf {
        self.root.join("terrain").join(format!("Terrain{}.att", u16::from(map.0) + 1))
    }

    /// Creates the database only in a home that never had one.
    pub async fn open_store(&self) -> Result<Store> {
        let marker = self.root.join(DATABASE_MARKER);
        let is_there = fs::metadata(&self.database).is_ok_and(|file| file.len() > 0);
        if marker.exists() && !is_there {
            bail!(
                "the database {} is missing or empty, but this home has had one. Put it back, or delete {} to start a new world",
                self.database.display(),
                marker.display()
            );
        }
        fs::create_dir_all(&self.root).with_context(|| format!("cannot create {}", self.root.display()))?;
        let store = Store::open(&self.database).await?;
        if !marker.exists() {
            write_file(
                &marker,
                b"While this file is here, a missing database is an error instead of a new world.\n",
            )?;
        }
        Ok(store)
    }

    /// Keeps a second server off the database for as long as the returned file is open.
    pub fn lock_database(&self) -> Result<File> {
        let path = self.database.canonicalize()?.with_added_extension("lock");
        let file = File::create(&path).with_context(|| format!("cannot create {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => {
                bail!("another server is running on {}", self.database.display())
            }
            Err(TryLockError::Error(error)) => {
                Err(error).with_context(|| format!("cannot lock {}", path.display()))
            }
        }
    }
}
