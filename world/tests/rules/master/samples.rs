//! OpenMU's master skills and curves, as its running Season 6 configuration gave them, and the few figures in which
//! the client's own table differs. The client's figures win, since players see them.

use devias_world::protocol::ClassId;

/// The skills whose first level the client shows with another curve, by that curve.
const CLIENTS_CURVES: [(u8, &[u16]); 2] =
    [(11, &[326, 385, 414, 416, 435, 479, 484, 487, 508]), (14, &[327, 328, 329, 330, 378, 379, 382, 509])];
/// The skills for which OpenMU shows a share where the client's text says percent, by the curve in percent.
const SHOWN_IN_PERCENT: [(u8, &[u16]); 3] = [(6, &[313, 354, 355, 452]), (5, &[451, 453]), (8, &[415, 419])];
/// The skills whose text says percent, and for which OpenMU applies a figure that is a hundred times too large.
const APPLIED_AS_SHARES: [u16; 4] = [304, 306, 308, 311];
/// Each skill that needs another master skill in the client's tree, but not in OpenMU's.
const CLIENTS_NEEDS: [(u16, u16); 2] = [(419, 415), (533, 529)];

/// One skill in the tree of one class.
#[derive(Debug, Clone)]
pub struct Sample {
    pub skill: u16,
    pub class: ClassId,
    pub place: u8,
    pub first_points: u8,
    pub max_level: u8,
    pub needs: Vec<u16>,
    pub replaces: Option<u16>,
    value_curve: u8,
    shown_curve: u8,
}

impl Sample {
    fn read(cells: &[&str], class: ClassId) -> Sample {
        let mut sample = Sample {
            skill: cells[0].parse().unwrap(),
            class,
            place: cells[2].parse().unwrap(),
            first_points: cells[3].parse().unwrap(),
            max_level: cells[4].parse().unwrap(),
            needs: cells[5].split_whitespace().map(|need| need.parse().unwrap()).collect(),
            replaces: cells[6].parse().ok(),
            value_curve: cells[7].parse().unwrap(),
            shown_curve: cells[8].parse().unwrap(),
        };
        let skill = sample.skill;
        let listed_in = |lists: &[(u8, &[u16])]| {
            lists.iter().find(|(_, skills)| skills.contains(&skill)).map(|(curve, _)| *curve)
        };
        if let Some(curve) = listed_in(&CLIENTS_CURVES) {
            sample.value_curve = curve;
            sample.shown_curve = curve;
        }
        sample.shown_curve = listed_in(&SHOWN_IN_PERCENT).unwrap_or(sample.shown_curve);
        if APPLIED_AS_SHARES.contains(&skill) {
            sample.value_curve = 7;
        }
        sample.needs.extend(CLIENTS_NEEDS.iter().filter(|(of, _)| *of == skill).map(|(_, need)| *need));
        match skill {
            // The client's window has nothing at OpenMU's place for it.
            489 => sample.place = 55,
            // The client cannot cast this number, so Berserker keeps the one before.
            470 => sample.replaces = None,
            // The client's window lets it rise no further.
            571 => sample.max_level = 10,
            _ => {}
        }
        sample
    }

    /// Returns whether the other skill is in the next rank of the same branch.
    pub fn is_a_rank_before(&self, other: &Sample) -> bool {
        let rank = |sample: &Sample| (sample.place - 1) / 4;
        rank(self) + 1 == rank(other) && rank(self) / 9 == rank(other) / 9
    }

    /// Returns the figure that the rules apply at this level.
    pub fn value(&self, level: u8) -> f64 {
        curve(self.value_curve, level)
    }

    /// Returns the figure that the skill's description shows at this level.
    pub fn shown(&self, level: u8) -> f64 {
        curve(self.shown_curve, level.min(self.max_level))
    }
}

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().skip(1).map(|row| row.split(',').collect())
}

fn curve(number: u8, level: u8) -> f64 {
    let cells = rows(include_str!("curve-samples.csv")).find(|cells| cells[0].parse() == Ok(number));
    cells.unwrap()[usize::from(level)].parse().unwrap()
}

pub fn tree_of(class: ClassId) -> Vec<Sample> {
    let is_of_class = |cells: &Vec<&str>| cells[1].split(' ').any(|number| number.parse() == Ok(class.0));
    let own = rows(include_str!("skill-samples.csv")).filter(is_of_class);
    own.map(|cells| Sample::read(&cells, class)).collect()
}

/// Returns each master level with the total experience at which it is reached.
pub fn experience() -> Vec<(u16, u64)> {
    let table = rows(include_str!("experience-samples.csv"));
    table.map(|cells| (cells[0].parse().unwrap(), cells[1].parse().unwrap())).collect()
}
