//! Seed files that a plugin makes out of another file, as the scripts' plugin does from a script.

use super::{PluginError, Registry};
use crate::seed::{Finding, SeedFiles};

/// Where the lines of a derived file come from.
pub(crate) struct Derivation {
    path: String,
    /// What findings call the derived file.
    label: String,
    source: String,
    /// For each of its lines, the line of the source.
    lines: Vec<usize>,
}

impl Registry {
    /// Adds a built-in seed file that is made from the file `source`. Each of its `lines` comes with the number of the
    /// source's line, and a mistake in it is reported there. Admins can patch the file as any other.
    pub fn derived_file(
        &mut self,
        files: &SeedFiles,
        path: &str,
        source: &str,
        lines: &[(usize, String)],
    ) -> Result<(), PluginError> {
        let what = format!("the file {path}");
        if files.built_in(path).is_some() {
            return Err(PluginError::Conflict { what, first: Registry::CORE, second: self.current });
        }
        self.claim(what)?;
        let text: String = lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        self.files.push((path.into(), text.into_bytes().into()));
        self.derivations.push(Derivation {
            path: path.into(),
            label: if files.is_edited(path) { format!("{path} (built in)") } else { path.into() },
            source: source.into(),
            lines: lines.iter().map(|(number, _)| *number).collect(),
        });
        Ok(())
    }

    pub(crate) fn forget_derived_files(&mut self) {
        let derivations = std::mem::take(&mut self.derivations);
        self.files.retain(|(path, _)| derivations.iter().all(|derivation| derivation.path != *path));
    }

    /// Moves each finding about a derived file to the line that the admin can edit.
    pub(crate) fn trace_to_sources(&self, findings: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
        let trace = |mut finding: Finding| {
            if let Some(derivation) = self.derivations.iter().find(|it| it.label == finding.file) {
                finding.file.clone_from(&derivation.source);
                finding.line = derivation.lines.get(finding.line.saturating_sub(1)).copied().unwrap_or(1);
            }
            finding
        };
        let mut traced: Vec<Finding> = findings.into_iter().map(trace).collect();
        traced.dedup();
        traced
    }
}
