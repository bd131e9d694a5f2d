//! The formula by which the client works out the chance that it shows for a mix.

/// What a formula can read of the items in the machine.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// The worth of all items, of first wings, and of excellent items, equipment and ancient items.
    pub worth: [f32; 5],
    pub first_level: f32,
    pub worth_without_jewels: f32,
    pub has_luck: bool,
}

#[derive(Debug)]
enum Expression {
    Number(f32),
    Read(fn(&Contents) -> f32),
    Worth(usize),
    Whole(Box<Expression>),
    Operation(Box<Expression>, fn(f32, f32) -> f32, Box<Expression>),
}

impl Expression {
    fn value(&self, contents: &Contents) -> f32 {
        match self {
            Expression::Number(number) => *number,
            Expression::Read(read) => read(contents),
            Expression::Worth(sort) => contents.worth[*sort],
            Expression::Whole(inner) => inner.value(contents).trunc(),
            Expression::Operation(left, operate, right) => {
                operate(left.value(contents), right.value(contents))
            }
        }
    }
}

/// A mix's formula, and the most that it can give.
#[derive(Debug)]
pub(super) struct Rate {
    formula: Expression,
    most: u32,
}

impl Rate {
    /// Reads tokens in the order in which a formula is written. Each is a code, and a value that only numbers use.
    pub fn parse(tokens: &[(u32, f32)], most: u32) -> Option<Rate> {
        let mut reader = Reader { tokens, most };
        let formula = reader.operations(0)?;
        reader.tokens.is_empty().then_some(Rate { formula, most })
    }

    /// Returns the chance in whole percent.
    pub fn percent(&self, contents: &Contents) -> u32 {
        (self.formula.value(contents) as u32).min(self.most).min(100)
    }
}

type Operator = (u32, fn(f32, f32) -> f32);

/// The codes of the operators, with those that bind less tightly first.
const OPERATORS: [[Operator; 2]; 2] =
    [[(1, |a, b| a + b), (2, |a, b| a - b)], [(3, |a, b| a * b), (4, |a, b| a / b)]];
const OPEN: u32 = 5;
const CLOSE: u32 = 6;

struct Reader<'a> {
    tokens: &'a [(u32, f32)],
    most: u32,
}

impl Reader<'_> {
    /// Takes the next token if it has this code.
    fn takes(&mut self, code: u32) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.0 == code);
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn operations(&mut self, tightness: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(tightness) else { return self.operand() };
        let mut left = self.operations(tightness + 1)?;
        while let Some((_, operate)) = operators.iter().find(|(code, _)| self.takes(*code)) {
            left = Expression::Operation(left.into(), *operate, self.operations(tightness + 1)?.into());
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expression> {
        let (&(code, number), rest) = self.tokens.split_first()?;
        self.tokens = rest;
        Some(match code {
            0 => Expression::Number(number),
            OPEN => self.operations(0).filter(|_| self.takes(CLOSE))?,
            7 => Expression::Whole(self.operand()?.into()),
            32 => Expression::Number(self.most as f32),
            33..=37 => Expression::Worth(code as usize - 33),
            38 => Expression::Read(|contents| contents.first_level),
            39 => Expression::Read(|contents| contents.worth_without_jewels),
            64 => Expression::Read(|contents| if contents.has_luck { 25.0 } else { 0.0 }),
            _ => return None,
        })
    }
}
