//! `devias data`: looking at the data that is in force, and tidying the admin's patches.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use devias_world::seed::{Complaint, SeedFiles};

use super::{data, say};
use crate::home::{Home, find_file, patch_file, write_file};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a data file as it is in force, and where each row comes from; without FILE, list the files
    Show {
        /// Such as items.csv, or mini-games/gaion.toml
        file: Option<String>,
        /// Write it into this new file, for a spreadsheet or an editor. It can take the place of your patch
        #[arg(long, short, value_name = "PATH")]
        output: Option<PathBuf>,
    },
    /// Take out of your patches all that only repeats the built-in data, so that upgrades reach it
    Trim,
}

pub fn run(home: &Home, command: Command) -> Result<()> {
    let source = home.edited_source()?;
    let files = source.all_files()?;
    // Looking at the data helps to find a mistake, so a mistake does not stop it.
    if matches!(command, Command::Show { .. }) && source.load().is_err() {
        tracing::warn!("a server would refuse this data; `devias check` names its mistakes");
    }
    match command {
        Command::Show { file: None, output: Some(_) } => {
            bail!("name the file to write out, such as items.csv")
        }
        Command::Show { file: None, output: None } => list(&files),
        Command::Show { file: Some(file), output } => show(&files, &full_path(&files, &file)?, output)?,
        Command::Trim => trim(home)?,
    }
    Ok(())
}

fn list(files: &SeedFiles) {
    for path in files.paths() {
        let is_patched = files.patches().any(|patched| patched == path);
        let source = match files.built_in(path) {
            None => "yours",
            Some(_) if files.is_edited(path) && !is_patched => "yours, in place of the built-in one",
            Some(_) if is_patched => "built in, with your patch",
            Some(_) => "built in",
        };
        say!("{path:<48}{source}");
    }
}

/// Returns 0 for a file that holds no texts, 1 for English texts, and 2 for a translation.
fn depth_in_texts(path: &str) -> usize {
    path.strip_prefix("seed-data/texts/").map_or(0, |rest| rest.split('/').count())
}

/// Finds a file by the end of its path, with or without its extension. Many files have namesakes among the texts, which
/// are meant only if there is no other, and then in English.
fn full_path(files: &SeedFiles, typed: &str) -> Result<String> {
    let wanted = typed.to_lowercase().replace('\\', "/");
    let ends_as_wanted = |path: &str| path == wanted || path.ends_with(&format!("/{wanted}"));
    let is_meant = |path: &&str| {
        ends_as_wanted(path) || path.rsplit_once('.').is_some_and(|(stem, _)| ends_as_wanted(stem))
    };
    let paths = files.paths();
    let mut found: Vec<&str> = paths.iter().copied().filter(is_meant).collect();
    let nearest = found.iter().map(|path| depth_in_texts(path)).min();
    found.retain(|path| Some(depth_in_texts(path)) == nearest);
    match found[..] {
        [path] => Ok(path.into()),
        [] => {
            let names = paths.iter().filter_map(|path| path.rsplit('/').next());
            bail!("{}", Complaint::unknown("data file", typed, names, "`devias data show` lists them"))
        }
        ref several => bail!("several files have that name; choose one of {}", several.join(", ")),
    }
}

fn show(files: &SeedFiles, path: &str, output: Option<PathBuf>) -> Result<()> {
    let mut text = if files.scripts().any(|script| script == path) {
        files.text(path).map_err(|(line, complaint)| anyhow!("{path}:{line}: {complaint}"))?
    } else {
        files.in_force(path).with_context(|| format!("your {path} cannot be used"))?
    };
    if path.ends_with(".toml") && files.built_in(path).is_some() {
        if files.patches().all(|patched| patched != path) {
            // The file as it is shipped has comments that explain it.
            text = String::from_utf8_lossy(files.built_in(path).unwrap_or_default()).into_owned();
        }
        text = patch_file(
            path,
            &format!("## Here is all that is in force. A line without a remark is built in.\n{text}"),
        );
    }
    let Some(output) = output else {
        say!("{}", text.trim_end());
        return Ok(());
    };
    // Without the mark, Excel reads a CSV file in the system's code page.
    let mark = if path.ends_with(".csv") { "\u{feff}" } else { "" };
    let write = || {
        std::fs::create_dir_all(output.parent().unwrap_or(&output))?;
        std::fs::File::create_new(&output)?.write_all(format!("{mark}{text}").as_bytes())
    };
    write().with_context(|| format!("cannot create {}", output.display()))?;
    say!(
        "Wrote {}. After editing it, put it into the home as {path}, and run `devias data trim`.",
        output.display()
    );
    Ok(())
}

fn trim(home: &Home) -> Result<()> {
    ensure!(
        !home.has_copies()?,
        "this home has files of version 0.1.0; `devias init` turns them into patches"
    );
    let source = home.source()?;
    let game = data::load(home, &source)?;
    let files = source.all_files()?;
    let backup = home.backups().join(jiff::Timestamp::now().strftime("data-%Y-%m-%d-%H%M%S").to_string());
    let mut has_trimmed = false;
    for summary in game.data.patches.iter().filter(|summary| summary.repeated > 0) {
        let path = &summary.path;
        let patch = files.trimmed(path)?.unwrap_or_default();
        write_file(&backup.join(path), files.get(path).unwrap_or_default())?;
        write_file(&find_file(&home.root, path)?, patch_file(path, &patch).as_bytes())?;
        say!("Trimmed {path}.");
        has_trimmed = true;
    }
    if has_trimmed {
        say!("The files as they were, with your comments, are in {}.", backup.display());
    } else {
        say!("No patch repeats the built-in data.");
    }
    Ok(())
}
