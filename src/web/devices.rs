//! Naming a browser in words that its owner recognises.

use devias_world::{Text, text};

/// Follows the description of a session in the console.
pub(super) const IN_CONSOLE: &str = ", in the console";
const UNKNOWN: &str = "A browser";

/// Each browser also claims to be those below it, so the first match counts.
const BROWSERS: [(&str, &str); 9] = [
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("YaBrowser/", "Yandex Browser"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("CriOS/", "Chrome"),
    ("Chrome/", "Chrome"),
    ("Safari/", "Safari"),
];
const SYSTEMS: [(&str, &str); 7] = [
    ("Android", "Android"),
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Windows", "Windows"),
    ("Mac OS", "macOS"),
    ("CrOS", "ChromeOS"),
    ("Linux", "Linux"),
];

/// Turns a `User-Agent` into words such as "Firefox on Android". None of the sender's own text is kept.
pub(super) fn describe(user_agent: &str) -> String {
    let find = |known: &[(&str, &'static str)]| {
        known.iter().find(|(sign, _)| user_agent.contains(sign)).map(|(_, name)| *name)
    };
    let browser = find(&BROWSERS).unwrap_or(UNKNOWN);
    match find(&SYSTEMS) {
        Some(system) => format!("{browser} on {system}"),
        None => browser.into(),
    }
}

/// Returns a description, which the store keeps in English, as a text for any language.
pub(super) fn as_text(description: &str) -> Text {
    if let Some(device) = description.strip_suffix(IN_CONSOLE) {
        return text!("site.in_console", device = as_text(device));
    }
    match description.split_once(" on ") {
        Some((browser, system)) => text!("site.device", browser = as_text(browser), system = system),
        None if description == UNKNOWN => text!("site.some_browser"),
        None => description.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_is_not_taken_for_those_that_it_claims_to_be() {
        for (agent, words) in [
            ("Mozilla/5.0 (Linux; Android 10; K) Chrome/120.0 Mobile Safari/537.36", "Chrome on Android"),
            ("Mozilla/5.0 (Windows NT 10.0) Chrome/120.0 Safari/537.36 Edg/120.0", "Edge on Windows"),
            ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X) Safari/604.1", "Safari on iPhone"),
            ("<b>curl</b>", "A browser"),
        ] {
            assert_eq!(describe(agent), words);
        }
    }
}
