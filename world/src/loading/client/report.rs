//! The differences that a comparison finds, and those that `client-differences.csv` accepts.

use std::fmt::{self, Display};

use crate::seed::{Origin, Seed};

/// The file that lists the differences which are meant.
pub const ACCEPTED_FILE: &str = "seed-data/client-differences.csv";

/// One value that the data and the client do not agree on.
#[derive(Debug, Clone)]
pub struct Difference {
    /// Where the server's value is written, or the file that lacks the thing.
    pub origin: Origin,
    /// The thing by its number, such as `item 0/3`.
    pub thing: String,
    /// The thing's name, if it has one.
    pub name: String,
    /// The column or key.
    pub field: String,
    /// The value in the server's data.
    pub server: String,
    /// The value in the client's table.
    pub client: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { origin, thing, name, field, server, client } = self;
        let name = if name.is_empty() { String::new() } else { format!(" ({name})") };
        write!(f, "{origin}: {thing}{name}: {field}: the server has {server}, the client {client}")
    }
}

/// The outcome of a comparison.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The differences that nobody has accepted, table by table.
    pub differences: Vec<Difference>,
    /// How many more there are that [`ACCEPTED_FILE`] lists.
    pub accepted: usize,
    /// How many values were compared.
    pub values: usize,
}

/// Returns each accepted difference: its thing, its field and both values.
pub(crate) fn read_accepted(seed: &Seed) -> Vec<[String; 4]> {
    let rows = seed.table(ACCEPTED_FILE, "thing");
    let accepted = rows.iter().map(|row| {
        // The reason is for people, but a row must have one.
        row.get::<String>("reason");
        ["thing", "field", "server", "client"].map(|column| row.get::<String>(column).to_lowercase())
    });
    accepted.collect()
}

impl Comparison {
    /// Starts on the values of one thing.
    pub(super) fn of(&mut self, thing: String, name: &str, origin: &Origin) -> Subject<'_> {
        Subject { comparison: self, thing, name: name.into(), origin: origin.clone() }
    }

    /// Takes out the differences that are accepted with exactly their two values.
    pub(super) fn accept(&mut self, accepted: &[[String; 4]]) {
        let before = self.differences.len();
        self.differences.retain(|found| {
            let cells = [&found.thing, &found.field, &found.server, &found.client];
            !accepted.contains(&cells.map(|cell| cell.to_lowercase()))
        });
        self.accepted += before - self.differences.len();
    }
}

/// One item, skill, warp, gate or mix while it is compared.
pub(super) struct Subject<'a> {
    comparison: &'a mut Comparison,
    thing: String,
    name: String,
    /// Where the values are written that are compared next.
    pub origin: Origin,
}

impl Subject<'_> {
    /// Notes a difference unless both values are written alike.
    pub fn compare(&mut self, field: &str, server: impl Display, client: impl Display) {
        self.comparison.values += 1;
        let server = server.to_string();
        let client = client.to_string();
        if server != client {
            self.comparison.differences.push(Difference {
                origin: self.origin.clone(),
                thing: self.thing.clone(),
                name: self.name.clone(),
                field: field.into(),
                server,
                client,
            });
        }
    }

    /// Compares the thing's name with the client's, by their letters and digits alone.
    pub fn compare_name(&mut self, client: &str) {
        let own = self.name.clone();
        self.compare("name", &own, if letters(&own) == letters(client) { &own } else { client });
    }

    /// Notes that the client lacks the thing.
    pub fn only_on_server(&mut self) {
        self.compare("entry", "one", "none");
    }

    /// Notes that the server lacks the thing.
    pub fn only_in_client(&mut self) {
        self.compare("entry", "none", "one");
    }
}

/// Returns a name's letters and digits, in lower case.
pub(super) fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
