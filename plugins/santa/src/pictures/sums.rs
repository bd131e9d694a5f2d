//! Sums in symbols. Either other sums tell what each symbol stands for, or it has to be counted.

use devias_world::seed::{Complaint, Field, Record, quoted};
use devias_world::{Text, ToText, text};

use super::canvas::{Canvas, Pen, dashed, rectangle, solid};
use super::colours::{INK, OLD_GOLD, RED};
use super::formula::{Formula, Values};
use super::{Motif, Picture, Setting, cut_outs};

/// The highest number that a symbol can stand for.
const HIGHEST: u16 = 100;
/// The most things that a party's host is asked to cut out.
const MOST_TO_COUNT: u32 = 40;
const ROW_HEIGHT: f64 = 145.0;
/// The width of an equals sign, a result and a margin.
const RESULT_WIDTH: f64 = 200.0;

struct Equation {
    formula: Formula,
    result: u16,
}

impl Field for Equation {
    fn parse(text: &str) -> Result<Equation, Complaint> {
        let unreadable = || {
            let problem = format!("{} does not end in = and a whole number", quoted(text));
            Complaint::new(problem, "write it like \"tree + bell = 8\"")
        };
        let (formula, result) = text.split_once('=').ok_or_else(unreadable)?;
        let result = result.trim().parse().map_err(|_| unreadable())?;
        Ok(Equation { formula: Formula::parse(formula.trim())?, result })
    }
}

impl ToText for Equation {
    fn to_text(&self) -> Text {
        text!("santa.equals", left = self.formula, right = self.result)
    }
}

/// Solves the equations as a guest would, each time by one that has a single symbol left. It returns the problem if
/// they cannot be solved like that.
fn solve(equations: &[Equation]) -> Result<Values, String> {
    let mut values = Values::new();
    let mut open: Vec<(usize, &Equation)> = (1..).zip(equations).collect();
    while !open.is_empty() {
        let unknown = |equation: &Equation| -> Vec<Motif> {
            equation.formula.symbols().into_iter().filter(|symbol| !values.contains_key(symbol)).collect()
        };
        let next = open.iter().position(|(_, equation)| unknown(equation).len() <= 1);
        let next = next.ok_or_else(|| format!("sum {} has more than one unknown symbol", open[0].0))?;
        let (number, equation) = open.remove(next);
        let holds = |values: &Values| equation.formula.value(values) == Some(equation.result.into());
        let Some(&symbol) = unknown(equation).first() else {
            if holds(&values) {
                continue;
            }
            return Err(format!("sum {number} contradicts the others"));
        };
        let fits = |value: &u16| {
            values.insert(symbol, *value);
            holds(&values)
        };
        match (0..=HIGHEST).filter(fits).collect::<Vec<_>>()[..] {
            [value] => values.insert(symbol, value),
            [] => return Err(format!("no whole number from 0 to {HIGHEST} solves sum {number}")),
            _ => return Err(format!("more than one number solves sum {number}")),
        };
    }
    Ok(values)
}

/// Reads the formula that the puzzle asks for.
fn read_question(record: &Record) -> Option<Formula> {
    let asked = record.optional("asked");
    record.require(asked.is_some(), "asked", "\"asked\" has no value", "write it like \"tree + star\"");
    asked
}

/// Returns the answer, and the sum with numbers in place of its symbols.
fn work_out(record: &Record, asked: &Formula, values: &Values) -> Option<(u32, Text)> {
    let has_values = asked.symbols().iter().all(|symbol| values.contains_key(symbol));
    let problem = "nothing tells what one of these symbols stands for";
    record.require(has_values, "asked", problem, "use only symbols of the given sums").then_some(())?;
    let answer = asked.value(values);
    record.require(answer.is_some(), "asked", "this makes a fraction, or less than zero", "change the sum");
    let in_numbers = asked.written(|symbol| values[&symbol].to_text());
    Some((answer?, text!("santa.equals", left = in_numbers, right = answer?)))
}

/// Draws a row whose equals sign begins at the pen's origin. A row without a result gets an empty box.
fn draw_row(mut pen: Pen, formula: &Formula, result: Option<u16>) {
    formula.draw(pen.at((0.0, 0.0), 100.0));
    pen.sign((36.0, 0.0), 64.0, RED, '=');
    match result {
        Some(result) => pen.label((128.0, 0.0), 80.0, 120.0, INK, result),
        None => {
            pen.polygon(&rectangle((80.0, -48.0), (176.0, 48.0)), None, Some(dashed(INK, 2.5)));
            pen.sign((128.0, 0.0), 80.0, RED, '?');
        }
    }
}

pub(super) fn read_equations(record: &Record, _: &Setting) -> Option<Picture> {
    let given: Vec<Equation> = record.list("given");
    let asked = read_question(record)?;
    let suggestion = "write it like [\"tree + tree = 10\", \"tree + bell = 8\"]";
    record
        .require((1..=5).contains(&given.len()), "given", "1 to 5 sums are given", suggestion)
        .then_some(())?;
    let values = solve(&given)
        .inspect_err(|problem| {
            record.require(false, "given", problem, "let each sum tell what one more symbol stands for");
        })
        .ok()?;
    let (answer, last_step) = work_out(record, &asked, &values)?;

    let equals_at =
        20.0 + given.iter().map(|equation| equation.formula.width()).fold(asked.width(), f64::max);
    let rule = given.len() as f64 * ROW_HEIGHT;
    let mut canvas = Canvas::new(equals_at + RESULT_WIDTH, rule + ROW_HEIGHT);
    let mut pen = canvas.pen();
    for (row, equation) in given.iter().enumerate() {
        let y = (row as f64 + 0.5) * ROW_HEIGHT;
        draw_row(pen.at((equals_at, y), 100.0), &equation.formula, Some(equation.result));
    }
    pen.line(&[(20.0, rule), (equals_at + RESULT_WIDTH - 20.0, rule)], solid(OLD_GOLD, 3.0));
    draw_row(pen.at((equals_at, rule + ROW_HEIGHT / 2.0), 100.0), &asked, None);

    let description = text!("santa.equations_words", given = Text::join(&given, "; "), asked = asked);
    let steps =
        values.iter().map(|(symbol, value)| text!("santa.equals", left = symbol.name(), right = value));
    let solution = text!("santa.equations_solution", values = Text::join(steps, ", "), sum = last_step);
    Some(Picture::new(canvas.described(description), Motif::Bell, answer, solution))
}

/// Counts the NPCs on the hunt's map whose names begin like this.
fn count_npcs(setting: &Setting, name: &str) -> u32 {
    let spawns = setting.data.maps.get(setting.map).into_iter().flat_map(|map| &map.spawns);
    let named = spawns.filter(|spawn| setting.data.monsters.name(spawn.monster).starts_with(name));
    named.map(|spawn| u32::from(spawn.count)).sum()
}

pub(super) fn read_count(record: &Record, setting: &Setting) -> Option<Picture> {
    let npcs: String = record.get("npcs");
    let asked = read_question(record)?;
    let symbols = asked.symbols();
    let suggestion = "use one symbol for what is counted, like \"santa * 2 + santa\"";
    record.require(symbols.len() == 1, "asked", "this needs exactly one symbol", suggestion).then_some(())?;
    let symbol = *symbols.first()?;
    let count = count_npcs(setting, &npcs);
    let problem = format!("the hunt's map has {count} NPCs whose names begin with {}", quoted(&npcs));
    let suggestion = format!("name some of which it has 1 to {MOST_TO_COUNT}");
    record.require((1..=MOST_TO_COUNT).contains(&count), "npcs", problem, &suggestion).then_some(())?;
    let (answer, sum) = work_out(record, &asked, &Values::from([(symbol, count as u16)]))?;

    let mut canvas = Canvas::new(600.0, 520.0);
    let mut pen = canvas.pen();
    pen.circle((300.0, 160.0), 150.0, None, Some(solid(OLD_GOLD, 3.0)));
    symbol.draw(pen.at((300.0, 160.0), 220.0));
    pen.label((300.0, 350.0), 34.0, 580.0, INK, text!("santa.count_legend"));
    let width = asked.width() + RESULT_WIDTH;
    let mut row = pen.at((300.0, 450.0), (100.0 * 590.0 / width).min(100.0));
    draw_row(row.at((asked.width() - width / 2.0 + 10.0, 0.0), 100.0), &asked, None);

    let formula = asked.written(|_| "N".into());
    let description = text!("santa.count_words", thing = symbol.name(), asked = formula);
    let solution = text!("santa.count_solution", count = count, sum = sum);
    let draw_one = |_, mut pen: Pen| symbol.draw(pen.at((0.0, -6.0), 66.0));
    Some(Picture {
        cut_outs: cut_outs::sheets(count as usize, setting.title, symbol.name(), draw_one),
        set_up: Some(text!("santa.count_set_up", count = count, thing = symbol.name())),
        ..Picture::new(canvas.described(description), symbol, answer, solution)
    })
}
