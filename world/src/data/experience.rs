//! The experience at which levels are reached. Clients have these formulas built in, so they cannot be settings.

/// The level from which a third class earns master experience.
pub(crate) const MASTERS_BEGIN_AT: u16 = 400;

/// Returns the total experience at which a level is reached.
pub fn experience_for_level(level: u16) -> u64 {
    let curve = |steps: u64| steps * steps * (steps + 9);
    let done = u64::from(level.saturating_sub(1));
    10 * curve(done) + 1000 * curve(done.saturating_sub(255))
}

/// Returns the total master experience at which a master level is reached. It is half of what the ordinary curve
/// would ask for beyond its end.
pub fn experience_for_master_level(level: u16) -> u64 {
    let start = MASTERS_BEGIN_AT + 1;
    (experience_for_level(start.saturating_add(level)) - experience_for_level(start)) / 2
}
