//! The layout of a journal's file: a header, and then frames with checksums.
//!
//! The header says how much of the file is complete, and is rewritten after each frame. So a frame that a killed server
//! left half written is ignored, while a file that was cut short afterwards is noticed.
//!
//! The first frame names the [`Build`]. Each of the others holds whole entries.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::build::Build;
use super::entry::Entry;
use crate::private;

const MAGIC: &[u8] = b"Devias journal\n";
/// After the magic come the complete length and its checksum.
const HEADER_BYTES: u64 = MAGIC.len() as u64 + 8 + 4;
/// Each frame begins with its length and its checksum.
pub(super) const FRAME_HEAD_BYTES: u64 = 4 + 4;
/// No frame is longer than this.
pub(super) const LONGEST_FRAME: usize = 64 << 20;

pub(super) struct FileWriter {
    file: File,
    length: u64,
}

impl FileWriter {
    /// Makes a file that only its owner can read. It fails if there is one already.
    pub fn create(path: &Path, build: &Build) -> io::Result<FileWriter> {
        let mut file = private::file_options().create_new(true).open(path)?;
        file.write_all(MAGIC)?;
        let mut writer = FileWriter { file, length: HEADER_BYTES };
        writer.append_frame(&serde_json::to_vec(build)?)?;
        Ok(writer)
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn append_frame(&mut self, frame: &[u8]) -> io::Result<()> {
        let head = [frame.len() as u32, crc32fast::hash(frame)].map(u32::to_le_bytes);
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(head.as_flattened())?;
        self.file.write_all(frame)?;
        self.length += FRAME_HEAD_BYTES + frame.len() as u64;

        let length = self.length.to_le_bytes();
        self.file.seek(SeekFrom::Start(MAGIC.len() as u64))?;
        self.file.write_all(&[&length[..], &crc32fast::hash(&length).to_le_bytes()].concat())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }
}

pub(super) struct FileReader {
    file: BufReader<File>,
    /// Where the next frame begins.
    position: u64,
    /// How much the header says was written.
    length: u64,
    frame: Vec<u8>,
    /// How much of the frame has been read.
    read_of_frame: usize,
}

impl FileReader {
    /// Returns the reader, and the build that wrote the journal.
    pub fn open(path: &Path) -> Result<(FileReader, Build)> {
        let mut file = BufReader::new(File::open(path)?);
        let mut header = Vec::new();
        file.by_ref().take(HEADER_BYTES).read_to_end(&mut header)?;
        let rest = header.strip_prefix(MAGIC).context("it is not a journal that --record wrote")?;
        let (length, checksum) = rest.split_first_chunk().context("it is cut short in its header")?;
        ensure!(checksum == crc32fast::hash(length).to_le_bytes(), "its header is damaged");

        let length = u64::from_le_bytes(*length);
        let mut reader =
            FileReader { file, position: HEADER_BYTES, length, frame: Vec::new(), read_of_frame: 0 };
        reader.read_frame()?;
        let build = serde_json::from_slice(&reader.frame).context("it does not name its build")?;
        reader.frame.clear();
        Ok((reader, build))
    }

    /// Returns `None` after the last.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while self.read_of_frame == self.frame.len() {
            if self.position >= self.length {
                return Ok(None);
            }
            self.read_frame()?;
        }
        let (entry, rest) = postcard::take_from_bytes(&self.frame[self.read_of_frame..])
            .with_context(|| format!("this build cannot read an entry before byte {}", self.position))?;
        self.read_of_frame = self.frame.len() - rest.len();
        Ok(Some(entry))
    }

    fn read_frame(&mut self) -> Result<()> {
        let start = self.position;
        let damaged = || format!("it is damaged in the part that begins at byte {start}");
        let length = self.read_number()? as usize;
        let checksum = self.read_number()?;
        let end = self.position + length as u64;
        ensure!(length <= LONGEST_FRAME && end <= self.length, damaged());
        self.read_bytes(length)?;
        ensure!(crc32fast::hash(&self.frame) == checksum, damaged());
        self.read_of_frame = 0;
        Ok(())
    }

    fn read_number(&mut self) -> Result<u32> {
        self.read_bytes(4)?;
        Ok(u32::from_le_bytes(self.frame[..].try_into()?))
    }

    /// Reads them into `frame`.
    fn read_bytes(&mut self, count: usize) -> Result<()> {
        self.frame.clear();
        self.position += self.file.by_ref().take(count as u64).read_to_end(&mut self.frame)? as u64;
        ensure!(
            self.frame.len() == count,
            "it is cut short: it has {} of the {} bytes that were written",
            self.position,
            self.length
        );
        Ok(())
    }
}
