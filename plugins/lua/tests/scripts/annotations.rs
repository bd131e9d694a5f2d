//! Reading the annotation files, from which the reference and its examples come.

/// One documented thing: a heading, a type or a function.
#[derive(Default)]
pub struct Entry {
    /// The lines of a heading. The first is its title.
    pub heading: Vec<&'static str>,
    pub description: Vec<&'static str>,
    pub example: Vec<&'static str>,
    /// Each annotation's name, such as `param`, and the rest of its line.
    pub tags: Vec<(&'static str, &'static str)>,
    /// The line of code that the comments stand above.
    pub code: &'static str,
}

impl Entry {
    pub fn tags(&self, wanted: &str) -> impl Iterator<Item = &'static str> {
        self.tags.iter().filter(move |(name, _)| *name == wanted).map(|(_, rest)| *rest)
    }

    /// Returns what a script writes to use it, such as `Player:tell(text)` or `devias.server`.
    pub fn call(&self) -> Option<&'static str> {
        let function = self.code.strip_prefix("function ").and_then(|code| code.strip_suffix(" end"));
        function.or(self.code.strip_suffix(" = nil"))
    }

    /// Returns the call's name in the form `Player.tell`.
    pub fn name(&self) -> Option<String> {
        Some(self.call()?.split('(').next()?.replace(':', "."))
    }
}

pub fn entries(annotations: &'static str) -> Vec<Entry> {
    let read = |block: &'static str| {
        let mut entry = Entry::default();
        let mut is_in_example = false;
        for line in block.lines() {
            match line.strip_prefix("---").map(|rest| rest.strip_prefix(' ').unwrap_or(rest)) {
                Some(fence) if fence.starts_with("```") => is_in_example = !is_in_example,
                Some(code) if is_in_example => entry.example.push(code),
                Some(tag) if let Some(tag) = tag.strip_prefix('@') => entry.tags.extend(tag.split_once(' ')),
                Some(words) => entry.description.push(words),
                None if let Some(heading) = line.strip_prefix("--# ") => entry.heading.push(heading),
                None => entry.code = line,
            }
        }
        entry
    };
    // The first block says what the file is.
    annotations.split("\n\n").skip(1).map(read).collect()
}

/// Divides the rest of an annotation into its type, which may have spaces between brackets, and its description.
pub fn type_and_words(rest: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, letter) in rest.char_indices() {
        match letter {
            '(' | '<' | '{' => depth += 1,
            ')' | '>' | '}' => depth -= 1,
            ' ' if depth == 0 && !rest[..at].ends_with(':') => return (&rest[..at], &rest[at + 1..]),
            _ => {}
        }
    }
    (rest, "")
}
