//! Counting a script's work in steps, and stopping it at its limits. A step is one Lua instruction, or as much other work.

use mlua::{AppDataRefMut, Error, HookTriggers, Lua, Result, VmState};

/// The most bytes in one string.
pub(super) const LONGEST_STRING: usize = 32 << 10;
/// The most that a script may keep in its variables.
const MOST_MEMORY: usize = 16 << 20;
/// Lua refuses to allocate more. Only one huge allocation gets here before the collection that checks the real limit.
const MOST_MEMORY_WITH_GARBAGE: usize = 4 * MOST_MEMORY;
const DEEPEST_CALLS: usize = 200;
/// The most arguments or results of one function.
const MOST_VALUES: u64 = 1000;

const INSTRUCTIONS_PER_HOOK: u32 = 200;
const BYTES_PER_STEP: usize = 8;
/// One instruction can compare two whole strings, so instructions count once more for each this many bytes of the
/// longest string that the script has had.
const BYTES_PER_COMPARISON: usize = 2048;
/// Lua's own collector is stopped, because its timing depends on addresses. Garbage is collected by the count of steps.
const STEPS_PER_COLLECTION: u64 = 250_000;

/// A limit that a script has broken. `pcall` cannot catch it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overrun {
    Steps,
    Depth,
    Memory,
    StringLength,
    Values,
}

impl std::fmt::Display for Overrun {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Overrun::Steps => {
                write!(f, "the script took too many steps; does a loop or a pattern never end?")
            }
            Overrun::Depth => {
                write!(f, "calls are nested over {DEEPEST_CALLS} deep; does a function call itself?")
            }
            Overrun::Memory => write!(f, "the script holds over {} MiB of memory", MOST_MEMORY >> 20),
            Overrun::StringLength => write!(f, "a string would be longer than {LONGEST_STRING} bytes"),
            Overrun::Values => write!(f, "a function would get or return over {MOST_VALUES} values"),
        }
    }
}

/// The count for one call of a handler.
#[derive(Default)]
pub(super) struct Count {
    allowed: u64,
    used: u64,
    overrun: Option<Overrun>,
}

#[derive(Default)]
struct Meter {
    count: Count,
    steps_since_collection: u64,
    longest_string: usize,
    /// What the last collection has found.
    was_over_its_memory: bool,
    living_bytes: usize,
}

fn meter(lua: &Lua) -> AppDataRefMut<'_, Meter> {
    lua.app_data_mut().expect("a sandbox has a meter")
}

pub(super) fn install(lua: &Lua) -> Result<()> {
    lua.set_app_data(Meter::default());
    lua.gc_stop();
    lua.set_memory_limit(MOST_MEMORY_WITH_GARBAGE)?;
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_HOOK), |lua, _| {
        // mlua adds a traceback only to the errors of functions.
        count_instructions(lua).map_err(|cause| Error::CallbackError {
            traceback: lua.traceback(None, 0).map(|lines| lines.to_string_lossy()).unwrap_or_default(),
            cause: cause.into(),
        })?;
        Ok(VmState::Continue)
    })
}

fn count_instructions(lua: &Lua) -> Result<()> {
    if lua.inspect_stack(DEEPEST_CALLS, |_| ()).is_some() {
        return Err(stop(lua, Overrun::Depth));
    }
    let weight = 1 + meter(lua).longest_string / BYTES_PER_COMPARISON;
    charge(lua, u64::from(INSTRUCTIONS_PER_HOOK) * weight as u64)
}

/// Starts a count, and returns the one that it interrupts.
pub(super) fn begin(lua: &Lua, allowed: u64) -> Count {
    std::mem::replace(&mut meter(lua).count, Count { allowed, ..Count::default() })
}

/// Goes back to the interrupted count. Returns the steps that were used, and the limit that was broken.
pub(super) fn end(lua: &Lua, outer: Count) -> (u64, Option<Overrun>) {
    let count = std::mem::replace(&mut meter(lua).count, outer);
    (count.used.min(count.allowed), count.overrun)
}

fn stop(lua: &Lua, overrun: Overrun) -> Error {
    Error::runtime(meter(lua).count.overrun.get_or_insert(overrun))
}

/// Fails if this call has broken a limit.
pub(crate) fn check_not_overrun(lua: &Lua) -> Result<()> {
    meter(lua).count.overrun.map_or(Ok(()), |overrun| Err(Error::runtime(overrun)))
}

/// Counts work, and fails if the call may not do so much.
pub(crate) fn charge(lua: &Lua, steps: u64) -> Result<()> {
    let mut counts = meter(lua);
    counts.count.used = counts.count.used.saturating_add(steps);
    counts.steps_since_collection = counts.steps_since_collection.saturating_add(steps);
    let is_over = counts.count.used > counts.count.allowed || counts.count.overrun.is_some();
    let is_time_to_collect = counts.steps_since_collection >= STEPS_PER_COLLECTION;
    drop(counts);
    if is_over {
        return Err(stop(lua, Overrun::Steps));
    }
    if is_time_to_collect { collect_garbage(lua).map_err(|overrun| stop(lua, overrun)) } else { Ok(()) }
}

/// Returns how many steps this call may still take.
pub(super) fn steps_left(lua: &Lua) -> u64 {
    let count = &meter(lua).count;
    count.allowed.saturating_sub(count.used)
}

pub(super) fn collect_garbage(lua: &Lua) -> std::result::Result<(), Overrun> {
    meter(lua).steps_since_collection = 0;
    let is_over = lua.gc_collect().is_err() || lua.used_memory() > MOST_MEMORY;
    meter(lua).was_over_its_memory = is_over;
    meter(lua).living_bytes = lua.used_memory();
    if is_over { Err(Overrun::Memory) } else { Ok(()) }
}

pub(super) fn was_over_its_memory(lua: &Lua) -> bool {
    meter(lua).was_over_its_memory
}

/// Counts going through a table's empty places. Lua does not tell how many there are, so the script's memory bounds them.
pub(super) fn charge_scan(lua: &Lua) -> Result<()> {
    /// It is coarse, because the size of a table can differ a little from run to run.
    const BYTES_PER_PORTION: usize = 512 << 10;
    const STEPS_PER_PORTION: u64 = 2000;
    let portions = meter(lua).living_bytes / BYTES_PER_PORTION;
    charge(lua, 50 + STEPS_PER_PORTION * portions as u64)
}

/// Counts the making or the reading of a string, and fails if no string may be so long.
pub(crate) fn charge_bytes(lua: &Lua, bytes: usize) -> Result<()> {
    if bytes > LONGEST_STRING {
        return Err(stop(lua, Overrun::StringLength));
    }
    note_string(lua, bytes);
    charge(lua, (bytes / BYTES_PER_STEP) as u64)
}

pub(super) fn note_string(lua: &Lua, bytes: usize) {
    let mut counts = meter(lua);
    counts.longest_string = counts.longest_string.max(bytes);
}

/// Counts the passing of many values at once, and fails if they are too many.
pub(super) fn charge_values(lua: &Lua, count: u64) -> Result<()> {
    if count > MOST_VALUES { Err(stop(lua, Overrun::Values)) } else { charge(lua, count) }
}
