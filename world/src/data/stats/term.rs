use super::names::Stat;
use super::{Sheet, Stats};
use crate::seed::{Complaint, Field, Parser};

/// A number, a stat, or two of them joined by an operator: `total_agility / 3`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Term {
    left: Operand,
    operator: fn(f64, f64) -> f64,
    right: Operand,
    is_product: bool,
}

#[derive(Debug, Clone, Copy)]
enum Operand {
    Number(f64),
    Stat(Stat),
}

impl Term {
    /// Returns a term that is just this number.
    pub fn constant(value: f64) -> Term {
        Term::alone(Operand::Number(value))
    }

    fn alone(left: Operand) -> Term {
        Term { left, operator: |left, _| left, right: Operand::Number(0.0), is_product: false }
    }

    /// Returns whether the term multiplies by a stat that nothing gives. `is_given` has an entry for each stat.
    pub(super) fn is_always_zero(self, is_given: &[bool]) -> bool {
        self.is_product && self.inputs().any(|input| !is_given[input.index()])
    }

    /// Calculates the term from the values of all stats.
    pub(super) fn value(&self, stats: &[f64]) -> f64 {
        let value = |operand| match operand {
            Operand::Number(number) => number,
            Operand::Stat(stat) => stats.get(stat.index()).copied().unwrap_or(0.0),
        };
        (self.operator)(value(self.left), value(self.right))
    }

    /// Returns the stats that the term reads.
    pub(super) fn inputs(self) -> impl Iterator<Item = Stat> {
        [self.left, self.right].into_iter().filter_map(|operand| match operand {
            Operand::Stat(stat) => Some(stat),
            Operand::Number(_) => None,
        })
    }
}

impl Default for Term {
    fn default() -> Term {
        Term::constant(0.0)
    }
}

/// A parser that reads a term.
pub(super) struct Terms<'a>(pub &'a Stats);

impl Parser for Terms<'_> {
    type Value = Term;

    fn parse(&self, text: &str) -> Result<Term, Complaint> {
        let operand = |word: &str| {
            if word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && word.starts_with(char::is_alphabetic)
            {
                self.0.index.parse(word).map(Operand::Stat)
            } else {
                <f64 as Field>::parse(word).map(Operand::Number)
            }
        };
        let malformed =
            || Complaint::new("this is not a term", "write A, or A op B with * / + - ^ min or max");
        let spaced = text.replace('*', " * ").replace('/', " / ").replace('^', " ^ ");
        match spaced.split_whitespace().collect::<Vec<_>>()[..] {
            [alone] => operand(alone).map(Term::alone),
            [left, operator, right] => {
                let is_product = operator == "*";
                let operator: fn(f64, f64) -> f64 = match operator.to_lowercase().as_str() {
                    "*" => |a, b| a * b,
                    "/" => |a, b| a / b,
                    "+" => |a, b| a + b,
                    "-" => |a, b| a - b,
                    "^" => f64::powf,
                    "min" => f64::min,
                    "max" => f64::max,
                    _ => return Err(malformed()),
                };
                Ok(Term { left: operand(left)?, operator, right: operand(right)?, is_product })
            }
            _ => Err(malformed()),
        }
    }
}

/// Terms added up: `5 + total_energy / 5`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Formula {
    terms: Vec<Term>,
    /// The share by which the sum of the terms is raised.
    extra_share: f64,
}

impl Formula {
    /// Adds a number to the formula.
    pub fn add(&mut self, amount: f64) {
        self.terms.push(Term::constant(amount));
    }

    /// Raises the result by a share of it. Several shares are added up, and do not multiply each other.
    pub fn add_share(&mut self, share: f64) {
        self.extra_share += share;
    }

    /// Calculates the formula on a sheet. A result that is not a finite number becomes 0.
    pub fn value(&self, sheet: &Sheet) -> f64 {
        let sum: f64 = self.terms.iter().map(|term| term.value(&sheet.0)).sum();
        let sum = sum * (1.0 + self.extra_share);
        // As in `Sheet::whole`, a rounding error must not cost a whole point. A 0 stays exact, for `0 ^ stat`.
        if sum.is_finite() && sum != 0.0 { sum + 1e-9 } else { 0.0 }
    }
}

/// A parser that reads a formula, and notes the stats that it reads.
pub(super) struct Formulas<'a>(pub &'a Stats);

impl Parser for Formulas<'_> {
    type Value = Formula;

    fn parse(&self, text: &str) -> Result<Formula, Complaint> {
        let terms: Vec<Term> =
            text.split('+').map(|term| Terms(self.0).parse(term)).collect::<Result<_, _>>()?;
        for stat in terms.iter().flat_map(|term| term.inputs()) {
            self.0.note_reader(stat);
        }
        Ok(Formula { terms, extra_share: 0.0 })
    }
}
