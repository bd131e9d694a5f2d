//! Getting entries to the disk without making a world wait. Worlds append to a buffer, and a thread writes it out.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use devias_world::GameSource;
use devias_world::host::Input;

use super::build::Build;
use super::data::History;
use super::entry::{DataNumber, Ending, Entry};
use super::file::{FRAME_HEAD_BYTES, FileWriter, LONGEST_FRAME};
use crate::home::Home;
use crate::settings::ServeSettings;

/// A server that is killed loses about this much of its journal.
pub const FLUSH_INTERVAL: Duration = Duration::from_millis(100);
/// Recording stops if more than this many bytes wait for the disk.
const MOST_UNWRITTEN: usize = LONGEST_FRAME / 2;
/// This much of the limit is kept for the last entry and the heads of the last frames.
const ROOM_FOR_END: u64 = 64;

struct Buffer {
    unwritten: Vec<u8>,
    /// The bytes that may still be added before the journal is full.
    room: u64,
    ending: Option<Ending>,
    /// Whether any world has begun.
    has_world: bool,
}

struct Shared {
    buffer: Mutex<Buffer>,
    /// It is false once the recording has ended. Worlds look at it before they do any work for the journal.
    is_recording: AtomicBool,
    history: Mutex<History>,
}

impl Shared {
    fn new(room: u64) -> Shared {
        let buffer = Buffer { unwritten: Vec::new(), room, ending: None, has_world: false };
        Shared { buffer: Mutex::new(buffer), is_recording: AtomicBool::new(true), history: Mutex::default() }
    }

    /// Nobody holds this lock while waiting for the disk.
    fn buffer(&self) -> MutexGuard<'_, Buffer> {
        self.buffer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn append(&self, entry: &Entry<&Input>) {
        let mut buffer = self.buffer();
        if buffer.ending.is_some() {
            return;
        }
        let before = buffer.unwritten.len();
        encode(entry, &mut buffer.unwritten);
        let added = (buffer.unwritten.len() - before) as u64;
        let ending = if added > buffer.room {
            Ending::Full
        } else if buffer.unwritten.len() > MOST_UNWRITTEN {
            Ending::Behind
        } else {
            buffer.room -= added;
            buffer.has_world |= matches!(entry, Entry::Begin(..));
            return;
        };
        buffer.unwritten.truncate(before);
        self.end(&mut buffer, ending);
    }

    fn end(&self, buffer: &mut Buffer, ending: Ending) {
        if buffer.ending.is_none() {
            encode(&Entry::End(ending), &mut buffer.unwritten);
            buffer.ending = Some(ending);
            self.is_recording.store(false, Ordering::Relaxed);
        }
    }

    /// Writes what has gathered, again and again, until the recording has ended.
    fn keep_writing(&self, file: &mut FileWriter) -> std::io::Result<Ending> {
        let mut frame = Vec::new();
        loop {
            thread::park_timeout(FLUSH_INTERVAL);
            let mut buffer = self.buffer();
            if buffer.unwritten.is_empty() {
                continue;
            }
            std::mem::swap(&mut buffer.unwritten, &mut frame);
            buffer.room = buffer.room.saturating_sub(FRAME_HEAD_BYTES);
            let ending = buffer.ending;
            drop(buffer);

            file.append_frame(&frame)?;
            frame.clear();
            if let Some(ending) = ending {
                file.sync()?;
                return Ok(ending);
            }
        }
    }
}

fn encode(entry: &Entry<&Input>, bytes: &mut Vec<u8>) {
    postcard::to_io(entry, bytes).expect("postcard can write every entry, and a Vec takes any bytes");
}

/// A journal that is being written. Dropping it writes the rest and closes the file.
pub struct Recording {
    shared: Arc<Shared>,
    path: PathBuf,
    writer: Option<JoinHandle<()>>,
}

impl Recording {
    /// Starts one if the settings ask for it.
    pub fn as_set(settings: &ServeSettings, home: &Home) -> Result<Option<Recording>> {
        settings.record.as_ref().map(|path| Recording::start(path, settings.record_limit, home)).transpose()
    }

    /// Creates the file, which will never be larger than `limit` mebibytes.
    fn start(path: &Path, limit: u32, home: &Home) -> Result<Recording> {
        let name = path.display().to_string();
        let mut file = match FileWriter::create(path, &Build::this(home.plugin_names())?) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!("cannot record to {name}: it exists already; move it away, or choose another path")
            }
            created => created.with_context(|| format!("cannot record to {name}"))?,
        };
        let room = (u64::from(limit) << 20).saturating_sub(file.length() + ROOM_FOR_END);
        let shared = Arc::new(Shared::new(room));
        tracing::info!("recording to {name}, up to {limit} MiB");

        let for_writer = shared.clone();
        let writer = thread::Builder::new().name("journal".into()).spawn(move || {
            let cause = match for_writer.keep_writing(&mut file) {
                Ok(Ending::Stopped) => return,
                Ok(Ending::Full) => format!("it has reached its limit of {limit} MiB"),
                Ok(Ending::Behind) => "the disk does not keep up".into(),
                Err(error) => format!("it cannot be written: {error}"),
            };
            for_writer.end(&mut for_writer.buffer(), Ending::Behind);
            tracing::warn!("recording to {name} has stopped, because {cause}; what it holds can be replayed");
        })?;
        Ok(Recording { shared, path: path.into(), writer: Some(writer) })
    }

    pub fn journal(&self) -> Journal {
        Journal(Some(self.shared.clone()))
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let mut buffer = self.shared.buffer();
        self.shared.end(&mut buffer, Ending::Stopped);
        let has_world = buffer.has_world;
        drop(buffer);
        if let Some(writer) = self.writer.take() {
            writer.thread().unpark();
            _ = writer.join();
        }
        // The server failed to start, and the file would only be in the way of the next try.
        if !has_world {
            _ = std::fs::remove_file(&self.path);
        }
    }
}

/// What a server's parts write to. The default one records nothing.
#[derive(Clone, Default)]
pub struct Journal(Option<Arc<Shared>>);

impl Journal {
    pub(super) fn is_recording(&self) -> bool {
        self.0.as_ref().is_some_and(|shared| shared.is_recording.load(Ordering::Relaxed))
    }

    pub(super) fn append(&self, entry: &Entry<&Input>) {
        if let Some(shared) = &self.0 {
            shared.append(entry);
        }
    }

    /// Notes a set of data that worlds are about to use. It hashes all files, so it is not for a world's thread.
    pub fn add_data(&self, source: &GameSource) -> Result<DataNumber> {
        let Some(shared) = self.0.as_ref().filter(|_| self.is_recording()) else {
            return Ok(DataNumber::default());
        };
        let mut history = shared.history.lock().unwrap_or_else(PoisonError::into_inner);
        history.add(source, |entry| shared.append(&entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_takes_nothing_ends_the_recording_instead_of_filling_the_memory() {
        // No thread empties this buffer.
        let shared = Shared::new(u64::MAX);
        let file = Entry::File(vec![0; 1 << 20]);
        for _ in 0..40 {
            shared.append(&file);
        }
        assert!(!shared.is_recording.load(Ordering::Relaxed));
        let buffer = shared.buffer();
        assert_eq!(buffer.ending, Some(Ending::Behind));
        assert!(buffer.unwritten.len() <= MOST_UNWRITTEN + ROOM_FOR_END as usize);
    }
}
