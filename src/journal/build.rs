//! Telling one build of the server from another.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The program that wrote a journal. It is stored as JSON, so that every other build can read it and name it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    version: String,
    /// The CRC-32 of the program's file, which covers third-party plugins too.
    checksum: u32,
    /// All plugins, switched on or off, in the order in which their hooks run.
    pub plugins: Vec<String>,
}

impl Build {
    /// The program that is running.
    pub fn this(plugins: impl Iterator<Item = &'static str>) -> Result<Build> {
        Ok(Build {
            version: env!("CARGO_PKG_VERSION").into(),
            checksum: checksum_of_program().context("cannot read this program's own file")?,
            plugins: plugins.map(String::from).collect(),
        })
    }
}

fn checksum_of_program() -> std::io::Result<u32> {
    let mut program = BufReader::with_capacity(1 << 16, File::open(std::env::current_exe()?)?);
    let mut checksum = crc32fast::Hasher::new();
    loop {
        let bytes = program.fill_buf()?;
        let length = bytes.len();
        if length == 0 {
            return Ok(checksum.finalize());
        }
        checksum.update(bytes);
        program.consume(length);
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Devias {} (build {:08x})", self.version, self.checksum)
    }
}
