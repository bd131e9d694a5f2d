//! `devias print`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::data::load;
use super::say;
use crate::home::{Home, write_file};
use crate::web::{Papers, printable};

#[derive(clap::Args)]
pub struct Flags {
    /// The folder to write the files into
    dir: PathBuf,
    /// The language to print in, such as pt [default: the server's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    #[command(flatten)]
    papers: Papers,
}

pub fn run(home: &Home, flags: Flags) -> Result<()> {
    let game = load(home, &home.source()?)?;
    let english = &game.data.texts;
    let find = |code: String| {
        let known: Vec<_> = english.all_languages().map(|texts| texts.language().to_string()).collect();
        let unknown = || format!("there are no texts in the language {code:?}; use {}", known.join(", "));
        english.find_language(&code).with_context(unknown)
    };
    let texts = english.in_language(flags.language.map(find).transpose()?);
    let handouts = game.handouts();
    ensure!(!handouts.is_empty(), "no game that is switched on has anything to print");
    for handout in handouts {
        let name = handout.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let path = flags.dir.join(format!("{name}.html"));
        write_file(&path, printable(&handout, &game.data, &texts, flags.papers)?.as_bytes())?;
        say!("Wrote {}", path.display());
    }
    say!("Open each file in a browser, and print it or save it as a PDF.");
    Ok(())
}
