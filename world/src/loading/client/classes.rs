//! Which classes a client allows, in the words of the data files.

use devias_protocol::ClassId;

use super::report::Subject;
use super::rows_of;
use super::tables::ClassSteps;
use crate::seed::Seed;

/// The classes of the data, each with its code.
pub(super) struct Codes(Vec<(ClassId, String)>);

impl Codes {
    pub fn read(seed: &Seed) -> Codes {
        let rows = rows_of(seed, "seed-data/classes.csv", "class", |row| {
            (ClassId(row.get("class")), row.get("code"))
        });
        Codes(rows.into_iter().map(|(class, _)| class).collect())
    }

    fn of(&self, is_allowed: impl Fn(ClassId) -> bool) -> String {
        let allowed = self.0.iter().filter(|(class, _)| is_allowed(*class));
        let codes: Vec<&str> = allowed.map(|(_, code)| code.as_str()).collect();
        match codes.len() {
            0 => "none".into(),
            count if count == self.0.len() => "all".into(),
            _ => codes.join(" "),
        }
    }

    /// Compares a `classes` column with the client's steps.
    pub fn compare(&self, subject: &mut Subject, own: &[ClassId], steps: ClassSteps) {
        subject.compare(
            "classes",
            self.of(|class| own.contains(&class)),
            self.of(|class| allows(steps, class)),
        );
    }
}

/// Each line of classes has four numbers. Its first is the first step, its third the second, and the others the third.
fn allows(steps: ClassSteps, class: ClassId) -> bool {
    let step = [1, 3, 2, 3][usize::from(class.0 % 4)];
    steps.get(usize::from(class.0 / 4)).is_some_and(|lowest| (1..=step).contains(lowest))
}
