//! A row of stops on the way to a goal, as a part of a panel.

use super::panel_parts::Symbol;
use super::texts::Text;

/// One stop of a [`Part::Track`](super::Part::Track), such as a day of a week.
#[derive(Debug, Clone, PartialEq)]
pub struct Stop {
    /// Says which stop this is, such as `Monday`.
    pub label: Text,
    /// What waits there.
    pub title: Text,
    /// What is won there. Its name is shown below the picture.
    pub prize: Symbol,
    /// Whether the visitor has the prize. The picture is faded if not, so say it in the prize's name as well.
    pub is_earned: bool,
    /// Whether this is the present stop, which stands out.
    pub is_current: bool,
}
