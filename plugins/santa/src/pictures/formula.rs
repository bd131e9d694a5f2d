//! Arithmetic in which symbols stand for numbers.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::seed::{Complaint, Field, Parser, quoted};
use devias_world::{Text, ToText};
use exmex::{Express, FlatEx};

use super::Motif;
use super::canvas::Pen;
use super::colours::{INK, RED};

/// More would be too small to read on a phone.
const MOST_TOKENS: usize = 13;

/// The number that each symbol stands for.
pub(super) type Values = BTreeMap<Motif, u16>;

#[derive(Clone, Copy)]
enum Token {
    Symbol(Motif),
    Number(u16),
    Sign(char),
}

/// Something like `tree + bell * 2`.
#[derive(Clone)]
pub(super) struct Formula {
    tokens: Vec<Token>,
    expression: FlatEx<f64>,
    /// The symbol of each of the expression's variables.
    variables: Vec<Motif>,
}

impl Field for Formula {
    fn parse(text: &str) -> Result<Formula, Complaint> {
        const SIGNS: &str = "+-*/()";
        let unreadable = || {
            let suggestion = "use symbols, whole numbers, + - * / and brackets, like \"tree + bell * 2\"";
            Complaint::new(format!("{} cannot be worked out", quoted(text)), suggestion)
        };
        let spaced =
            SIGNS.chars().fold(text.to_owned(), |text, sign| text.replace(sign, &format!(" {sign} ")));
        if spaced.split_whitespace().count() > MOST_TOKENS {
            let suggestion = format!("use at most {MOST_TOKENS} symbols, numbers and signs");
            return Err(Complaint::new(format!("{} is too long to draw", quoted(text)), suggestion));
        }
        let mut tokens = Vec::new();
        let mut source = Vec::new();
        for word in spaced.split_whitespace() {
            if word.starts_with(char::is_alphabetic) {
                tokens.push(Token::Symbol(Motif::SYMBOLS.parse(word)?));
                // Braces keep a symbol from being taken for a function.
                source.push(format!("{{{word}}}"));
            } else {
                tokens.push(match SIGNS.chars().find(|sign| word.starts_with(*sign)) {
                    Some(sign) => Token::Sign(sign),
                    None => Token::Number(word.parse().map_err(|_| unreadable())?),
                });
                source.push(word.to_owned());
            }
        }
        let expression = exmex::parse::<f64>(&source.join(" ")).map_err(|_| unreadable())?;
        let variables = expression.var_names().iter().map(|name| Motif::SYMBOLS.parse(name));
        Ok(Formula { tokens, variables: variables.collect::<Result<_, _>>()?, expression })
    }
}

impl ToText for Formula {
    fn to_text(&self) -> Text {
        self.written(Motif::name)
    }
}

impl Token {
    fn width(self) -> f64 {
        match self {
            Token::Symbol(_) => 104.0,
            Token::Number(number) => 12.0 + 40.0 * number.to_string().len() as f64,
            Token::Sign('(' | ')') => 32.0,
            Token::Sign(_) => 60.0,
        }
    }
}

impl Formula {
    pub fn symbols(&self) -> BTreeSet<Motif> {
        self.variables.iter().copied().collect()
    }

    /// Returns `None` if a symbol has no value, or if the result is a fraction or below zero.
    pub fn value(&self, values: &Values) -> Option<u32> {
        let known = self.variables.iter().map(|symbol| values.get(symbol).copied().map(f64::from));
        let value = self.expression.eval(&known.collect::<Option<Vec<_>>>()?).ok()?;
        let whole = value.round() as u32;
        ((value - f64::from(whole)).abs() < 1e-9).then_some(whole)
    }

    /// Returns the formula as text, with what `name` gives for each symbol.
    pub fn written(&self, name: impl Fn(Motif) -> Text) -> Text {
        let word = |token: &Token| match *token {
            Token::Symbol(symbol) => name(symbol),
            Token::Number(number) => number.to_text(),
            Token::Sign(sign @ ('(' | ')')) => sign.to_string().into(),
            Token::Sign(sign) => format!(" {sign} ").into(),
        };
        Text::join(self.tokens.iter().map(word), "")
    }

    /// Returns how wide the formula is drawn by a pen for which a symbol is 100 high.
    pub fn width(&self) -> f64 {
        self.tokens.iter().map(|token| token.width()).sum()
    }

    /// Draws the formula so that it ends at the pen's origin.
    pub fn draw(&self, mut pen: Pen) {
        let mut left = -self.width();
        for token in &self.tokens {
            let centre = (left + token.width() / 2.0, 0.0);
            match *token {
                Token::Symbol(symbol) => symbol.draw(pen.at(centre, 100.0)),
                Token::Number(number) => pen.label(centre, 72.0, token.width(), INK, number),
                Token::Sign('*') => pen.sign(centre, 64.0, RED, '×'),
                Token::Sign('/') => pen.sign(centre, 64.0, RED, '÷'),
                Token::Sign('-') => pen.sign(centre, 64.0, RED, '−'),
                Token::Sign(bracket @ ('(' | ')')) => pen.sign((centre.0, -8.0), 96.0, INK, bracket),
                Token::Sign(sign) => pen.sign(centre, 64.0, RED, sign),
            }
            left += token.width();
        }
    }
}
