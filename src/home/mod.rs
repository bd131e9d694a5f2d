//! The folder that holds one server's settings, database, terrain and edited data.

mod copies;
mod own_files;
mod traded_names;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
pub use copies::{find_file, patch_file};
use devias_protocol::MapId;
use devias_world::maps::Terrain;
use devias_world::seed::{Finding, Origin, SeedFiles};
use devias_world::{Game, GameSource, Plugin};
pub use own_files::unpack_files;

use crate::private;
use crate::settings::{self, GivenSettings, ServeSettings, SettingsFile};
use crate::store::{Location, Opening, Store};

/// Its presence says that this home has had a database.
const DATABASE_MARKER: &str = "database-was-created.txt";
/// Version 0.1.0 wrote only the first line, which tells its homes from later ones.
const MARKER_WORDS: &str = "While this file is here, a missing database is an error instead of a new world.
Do not edit it: it also says that the data files of this home are patches.
";

#[derive(Clone)]
pub struct Home {
    pub root: PathBuf,
    settings: GivenSettings,
    database: Location,
    plugins: Vec<Arc<dyn Plugin>>,
    switched_off: Vec<String>,
    /// As it was when the settings were read.
    settings_file: Vec<u8>,
    /// Whether its data files are known to be patches, although no server has run in it yet.
    is_made_of_patches: bool,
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

/// Where a map's terrain lies in a home.
pub fn terrain_file(map: MapId) -> String {
    format!("terrain/Terrain{}.att", u16::from(map.0) + 1)
}

/// What to tell the admin if some maps are still open ground.
pub fn missing_terrain(game: &Game) -> Option<String> {
    let maps = &game.data.maps;
    let without = maps.iter().filter(|map| !map.has_imported_terrain).count();
    (without > 0).then(|| {
        format!(
            "{without} of {} maps have no terrain, so the server knows none of their walls; run `devias maps import` on a client's Data folder",
            maps.iter().count()
        )
    })
}

/// The game's gaps: those that are mistakes, and those that come only of plugins being switched off.
pub fn gaps(source: &GameSource, game: &Game) -> (Vec<Finding>, Vec<Finding>) {
    let gaps = game.gaps();
    if gaps.is_empty() || source.switched_off.is_empty() {
        return (gaps, Vec::new());
    }
    let with_all = GameSource { switched_off: Vec::new(), ..source.clone() }.load().map(|game| game.gaps());
    gaps.into_iter().partition(|gap| with_all.as_ref().ok().is_none_or(|all| all.contains(gap)))
}

impl Home {
    /// Reads the settings, and makes them private if they may hold a secret. Nothing is created yet.
    pub fn open(root: PathBuf, database: Option<&str>, plugins: Vec<Arc<dyn Plugin>>) -> Result<Home> {
        let names: Vec<_> =
            plugins.iter().map(|plugin| plugin.name()).chain(crate::built_in::script_names()).collect();
        let settings_file = read_if_there(&root.join(settings::FILE))?.unwrap_or_default();
        let file = SettingsFile::read(settings_file.clone(), &names)
            .with_context(|| format!("the settings in {} cannot be used", root.display()))?;
        let may_hold_secrets = file.may_hold_secrets();
        let database = match database {
            Some(url) => Location::parse(url, Path::new(""))?,
            None => Location::parse(file.database.as_deref().unwrap_or("devias.db"), &root)?,
        };
        let home = Home {
            root,
            settings: file.serve,
            database,
            plugins,
            switched_off: file.switched_off,
            settings_file,
            is_made_of_patches: false,
        };
        if may_hold_secrets {
            home.make_settings_private();
        }
        Ok(home)
    }

    /// The file's settings, with the defaults in their gaps.
    pub fn settings(&self) -> ServeSettings {
        self.settings_under(GivenSettings::default())
    }

    /// The same, but these flags override the file.
    pub fn settings_under(&self, flags: GivenSettings) -> ServeSettings {
        flags.or(self.settings.clone()).resolve()
    }

    /// The settings are where a database's password goes.
    pub fn make_settings_private(&self) {
        let path = self.root.join(settings::FILE);
        // If root owns them in a service's home, the service could not read them afterwards.
        if private::have_one_owner(&path, &self.root) {
            private::restrict(&path);
        } else if private::is_public(&path) {
            tracing::warn!(
                "every user can read {}; give it to the owner of {} with chown",
                path.display(),
                self.root.display()
            );
        }
    }

    /// Opens the database, and makes private what an earlier release or a plain copy has left open to everyone.
    async fn open_database(&self, opening: Opening<'_>) -> Result<Store> {
        let store = Store::open(&self.database, opening).await?;
        for path in self.database.files().into_iter().chain([self.backups()]) {
            private::restrict(&path);
        }
        Ok(store)
    }

    /// All that a running server has to say about data that loads.
    pub fn warnings(&self, source: &GameSource, game: &Game) -> Vec<Finding> {
        [self.settings_news(), gaps(source, game).0, game.data.warnings.clone()].concat()
    }

    /// What an admin who has edited the settings under a running server should know.
    fn settings_news(&self) -> Vec<Finding> {
        let now = read_if_there(&self.root.join(settings::FILE)).ok().flatten().unwrap_or_default();
        if now == self.settings_file {
            return Vec::new();
        }
        let changed = Origin::of_file(settings::FILE)
            .finding("the settings have changed".into(), "they take effect at the next start");
        SettingsFile::read(now, &Vec::from_iter(self.plugin_names().chain(crate::built_in::script_names())))
            .map_or_else(|mistakes| mistakes.0, |_| vec![changed])
    }

    /// Switched on or off.
    pub fn plugin_names(&self) -> impl Iterator<Item = &'static str> {
        self.plugins.iter().map(|plugin| plugin.name())
    }

    /// Returns whether the settings switch this plugin or built-in script off.
    pub fn is_switched_off(&self, name: &str) -> bool {
        self.switched_off.iter().any(|off| off == name)
    }

    /// The built-in data alone.
    pub fn built_in_source(&self) -> GameSource {
        let plugins = self.plugins.clone();
        let switched_off = self.switched_off.clone();
        GameSource {
            files: crate::built_in::built_in_files(),
            terrain: BTreeMap::new(),
            plugins,
            switched_off,
        }
    }

    /// The built-in data under the admin's, without terrain.
    pub fn edited_source(&self) -> Result<GameSource> {
        let mut source = self.built_in_source();
        source.files = self.files_as_written()?;
        // Only a command that may change the home writes these, since an older server may still be running in it.
        for (path, patch) in self.conversions(&source.files)? {
            match patch {
                Some(patch) => source.files.add_patch(&path, patch),
                None => source.files.remove_edited(&path),
            }
        }
        Ok(source)
    }

    /// The built-in files and those of the plugins, under the admin's.
    fn files_as_written(&self) -> Result<SeedFiles> {
        let mut files = self.built_in_source().shipped_files()?;
        files.add_edited_from(&self.root)?;
        Ok(files)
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

    /// A new home with this one's edited data, terrain and plugins, and none of its other settings or its database.
    /// It gets an SQLite file of its own, unless `database` names another.
    pub fn copy_data_to(&self, root: &Path, database: Option<&str>) -> Result<Home> {
        let switches: String = self.switched_off.iter().map(|name| format!("{name:?} = false\n")).collect();
        write_file(&root.join(settings::FILE), format!("[plugins]\n{switches}").as_bytes())?;
        let copy =
            Home { is_made_of_patches: true, ..Home::open(root.into(), database, self.plugins.clone())? };
        let files = self.edited_source()?.files;
        for path in files.paths().into_iter().filter(|path| files.get(path) != files.built_in(path)) {
            write_file(&root.join(path), files.get(path).unwrap_or_default())?;
        }
        for map in (0..=u8::MAX).map(MapId) {
            if let Some(terrain) = read_if_there(&self.terrain_path(map))? {
                write_file(&copy.terrain_path(map), &terrain)?;
            }
        }
        Ok(copy)
    }

    pub fn terrain_path(&self, map: MapId) -> PathBuf {
        self.root.join(terrain_file(map))
    }

    /// Where the backups go that are made before a migration or a restore.
    pub fn backups(&self) -> PathBuf {
        self.root.join("backups")
    }

    /// Where a running server puts its daily backups. It is the only folder from which any are removed.
    pub fn daily_backups(&self) -> PathBuf {
        self.backups().join("daily")
    }

    /// Creates the database only in a home that never had one.
    pub async fn open_store(&self) -> Result<Store> {
        let marker = self.root.join(DATABASE_MARKER);
        let missing = format!(
            "it is missing or empty, but this home has had one. Put it back, use `devias restore`, or delete {} to start a new world",
            marker.display()
        );
        self.open_or_create(marker.exists().then_some(&missing)).await
    }

    /// Works like [`open_store`](Self::open_store), but makes no home. A ban or a token in a mistyped one would seem to work.
    pub async fn open_store_of_existing_home(&self) -> Result<Store> {
        if self.root.is_dir() { self.open_store().await } else { self.open_existing_store(true).await }
    }

    /// For `restore`, whose very purpose may be to replace one that is lost.
    pub async fn open_or_create_store(&self) -> Result<Store> {
        self.open_or_create(None).await
    }

    async fn open_or_create(&self, if_missing: Option<&str>) -> Result<Store> {
        fs::create_dir_all(&self.root).with_context(|| format!("cannot create {}", self.root.display()))?;
        let store = self.open_database(Opening { if_missing, backups: Some(&self.backups()) }).await?;
        let marker = self.root.join(DATABASE_MARKER);
        // The new marker would make the next start take the copies for patches, so they are converted first.
        let words = match self.turn_copies_into_patches() {
            Ok(news) => {
                if let Some(news) = news {
                    tracing::warn!("{news}");
                }
                MARKER_WORDS
            }
            Err(error) => {
                tracing::warn!("the data files of version 0.1.0 stay as they are for now: {error:#}");
                MARKER_WORDS.lines().next().unwrap_or_default()
            }
        };
        if !marker.exists() {
            write_file(&marker, words.as_bytes())?;
        }
        Ok(store)
    }

    /// Returns where the home's database is.
    pub fn database(&self) -> &Location {
        &self.database
    }

    /// Creates none. One of an older release is upgraded only if `upgrade` says so.
    pub async fn open_existing_store(&self, upgrade: bool) -> Result<Store> {
        let backups = upgrade.then(|| self.backups());
        self.open_database(Opening {
            if_missing: Some("it is missing or empty"),
            backups: backups.as_deref(),
        })
        .await
    }
}
