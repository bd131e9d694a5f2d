//! Finding a name here for each account and character. OpenMU tells `Bob` from `bob` and allows any sign; we do not.

use std::collections::{HashMap, HashSet};

use devias_protocol::Name;
use devias_world::characters::Character;

use crate::store::parse_account_name;

/// Which names are allowed.
#[derive(Clone, Copy)]
pub enum Rule {
    Login,
    Character,
}

impl Rule {
    fn allow(self, text: &str) -> Option<Name> {
        match self {
            Rule::Login => parse_account_name(text).ok(),
            Rule::Character => Name::new(text).filter(|name| Character::is_valid_name(*name)),
        }
    }
}

/// Returns what a new name is made from: the old one's letters and digits, if it has enough.
fn stem_of(old: &str) -> String {
    let plain: String = old.chars().filter(char::is_ascii_alphanumeric).take(Name::MAX).collect();
    if plain.len() >= 2 { plain } else { format!("{plain}Player") }
}

/// Returns the name for each id. `wanted` holds ids with their old names, and of two that collide the earlier one keeps
/// its name. `taken` is in lower case.
pub fn assign(rule: Rule, wanted: &[(&str, &str)], mut taken: HashSet<String>) -> HashMap<String, Name> {
    let mut claim = |text: &str| rule.allow(text).filter(|_| taken.insert(text.to_ascii_lowercase()));
    let mut names = HashMap::new();
    // All who can keep their names go first, so that no new name takes one of theirs.
    let mut nameless = Vec::new();
    for (id, old) in wanted {
        match claim(old) {
            Some(name) => _ = names.insert(id.to_string(), name),
            None => nameless.push((id, stem_of(old))),
        }
    }
    // Thousands of names in another alphabet all have one stem, so each goes on from the number before it.
    let mut last_numbers = HashMap::<String, u32>::new();
    for (id, stem) in nameless {
        let number = last_numbers.entry(stem.to_ascii_lowercase()).or_insert(1);
        let mut candidate = stem.clone();
        let name = loop {
            if let Some(name) = claim(&candidate) {
                break name;
            }
            *number += 1;
            let digits = number.to_string();
            candidate = format!("{}{digits}", &stem[..stem.len().min(Name::MAX - digits.len())]);
        };
        names.insert(id.to_string(), name);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(rule: Rule, old: &[&str], taken: &[&str]) -> Vec<String> {
        let wanted: Vec<_> = old.iter().map(|name| (*name, *name)).collect();
        let names = assign(rule, &wanted, taken.iter().map(|name| name.to_string()).collect());
        old.iter().map(|name| names[*name].to_string()).collect()
    }

    #[test]
    fn an_imported_name_changes_only_if_it_must() {
        let old = ["Bob", "bob", "BOB2", "j.doe", "a_b", "Admin", "Tenletters", "tenletters", ""];
        let new = ["Bob", "bob3", "BOB2", "jdoe", "a_b", "Admin2", "Tenletters", "tenletter2", "Player"];
        assert_eq!(assigned(Rule::Login, &old, &["admin"]), new);
        let old = ["a_b", "Al", "Иван", "Пётр", "João"];
        assert_eq!(assigned(Rule::Character, &old, &[]), ["ab2", "Al2", "Player", "Player2", "Joo"]);
    }
}
