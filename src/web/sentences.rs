//! The site's own words, from `seed-data/texts/site.toml`, as the templates write them.

use std::fmt;

use askama::filters::{Html, HtmlSafe, escape};
use devias_world::{Text, Texts, ToText, text};

use super::layout::Layout;
use super::wording::Time;

/// Unicode keeps 32 characters from this one on for a program's own use. Each stands for a tag until the words are escaped.
const FIRST_MARK: u32 = 0xFDD0;

/// A text of `site.toml` with its arguments. It displays as HTML, in which all words are escaped. A translation decides
/// where a link or a bold word goes, but cannot add markup.
pub(super) struct Sentence<'a> {
    texts: &'a Texts,
    key: String,
    arguments: Vec<(&'static str, Text)>,
    tags: Vec<(char, String)>,
}

impl Layout {
    /// Begins the text that has this key in `site.toml`.
    pub fn t(&self, key: &str) -> Sentence<'_> {
        Sentence { texts: &self.texts, key: format!("site.{key}"), arguments: Vec::new(), tags: Vec::new() }
    }

    /// Returns the words of any text, or of a value such as an amount.
    pub fn say(&self, text: impl ToText) -> String {
        self.texts.render_for_page(&text.to_text())
    }

    /// Returns the translation of English words from seed data, or those words.
    pub fn phrase(&self, english: &str) -> String {
        self.say(Text::phrase(english))
    }

    pub fn list(&self, texts: &[Text], separator: &str) -> String {
        self.say(Text::join(texts, separator))
    }

    /// Returns how the language writes a date, with the placeholders left in for `pages.js`.
    pub fn date_pattern(&self) -> String {
        self.say(text!("core.date", year = "{year}", month = "{month}", day = "{day}"))
    }
}

fn escaped(words: &str) -> String {
    let Ok(html) = escape(words, Html);
    html.to_string()
}

impl Sentence<'_> {
    pub fn arg(mut self, name: &'static str, value: impl ToText) -> Self {
        self.arguments.push((name, value.to_text()));
        self
    }

    /// Adds an argument between two pieces of HTML, which must be safe.
    pub fn tag(mut self, name: &'static str, open: &str, value: impl ToText, close: &str) -> Self {
        let value = self.between(open, value, close);
        self.arg(name, value)
    }

    pub fn bold(self, name: &'static str, value: impl ToText) -> Self {
        self.tag(name, "<b>", value, "</b>")
    }

    /// Adds an argument that is several bold values, with "and" between them.
    pub fn bold_each(mut self, name: &'static str, values: &[Text]) -> Self {
        let values: Vec<_> = values.iter().map(|value| self.between("<b>", value, "</b>")).collect();
        let and = Text::join([" ".into(), text!("site.and"), " ".into()], "");
        self.arg(name, Text::join(values, and))
    }

    pub fn link(self, name: &'static str, address: &'static str, label: impl ToText) -> Self {
        self.tag(name, &format!("<a href=\"{address}\">"), label, "</a>")
    }

    /// Adds an instant, which `pages.js` puts into the visitor's time zone.
    pub fn time(self, name: &'static str, time: &Time) -> Self {
        self.tag(
            name,
            &format!("<time datetime=\"{}\" data-local>", time.instant),
            &time.at_server,
            "</time>",
        )
    }

    fn between(&mut self, open: &str, value: impl ToText, close: &str) -> Text {
        Text::join([self.mark_for(open), value.to_text(), self.mark_for(close)], "")
    }

    fn mark_for(&mut self, tag: &str) -> Text {
        if let Some((mark, _)) = self.tags.iter().find(|(_, known)| known == tag) {
            return mark.to_string().into();
        }
        let mark = char::from_u32(FIRST_MARK + self.tags.len() as u32).unwrap_or_default();
        self.tags.push((mark, tag.into()));
        mark.to_string().into()
    }
}

impl ToText for Sentence<'_> {
    fn to_text(&self) -> Text {
        Text::with_key(self.key.clone(), self.arguments.clone())
    }
}

impl fmt::Display for Sentence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut html = escaped(&self.texts.render_for_page(&self.to_text()));
        for (mark, tag) in &self.tags {
            html = html.replace(*mark, tag);
        }
        f.write_str(&html)
    }
}

impl HtmlSafe for Sentence<'_> {}
