//! The notation of a text's words: `You have {count} {count|day|days}.`

/// A part of a template.
#[derive(Clone, Copy)]
pub(super) enum Piece<'t> {
    Words(&'t str),
    /// What stands between a pair of braces.
    Placeholder(Placeholder<'t>),
}

/// Either `name`, which shows an argument, or `name|form|form`, which chooses a word by it.
#[derive(Clone, Copy)]
pub(super) struct Placeholder<'t>(pub &'t str);

impl<'t> Placeholder<'t> {
    pub fn name(self) -> &'t str {
        self.0.split('|').next().unwrap_or_default()
    }

    /// Returns the plural forms. A placeholder that shows its argument has none.
    pub fn forms(self) -> impl Iterator<Item = &'t str> {
        self.0.split('|').skip(1)
    }

    pub fn is_plural(self) -> bool {
        self.0.contains('|')
    }
}

/// Cuts a template into its pieces. A brace without its partner is one of the words.
pub(super) fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut parts = template.split('{');
    let first = parts.next().map(Piece::Words);
    first.into_iter().chain(parts.flat_map(|part| match part.split_once('}') {
        Some((inside, rest)) => [Piece::Placeholder(Placeholder(inside)), Piece::Words(rest)],
        None => [Piece::Words("{"), Piece::Words(part)],
    }))
}

pub(super) fn placeholders(template: &str) -> impl Iterator<Item = Placeholder<'_>> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Placeholder(placeholder) => Some(placeholder),
        Piece::Words(_) => None,
    })
}

/// Returns all that stands outside the placeholders.
pub(super) fn fixed_words(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Words(words) => Some(words),
        Piece::Placeholder(_) => None,
    })
}
