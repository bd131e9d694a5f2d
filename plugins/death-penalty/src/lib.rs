//! Loss of experience and Zen on death. Nothing is lost until `death-penalty.toml` has a `[[loss]]`.

use std::ops::RangeInclusive;

use devias_world::protocol::Zen;
use devias_world::seed::{Record, Seed};
use devias_world::{
    Chance, Event, GameData, Killer, PlayerId, Plugin, PluginError, Registry, SessionId, Thousands, World,
    text,
};

/// The plugin that makes dying cost something.
pub struct DeathPenalty;

/// The kinds of killer that a loss can be for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    Monster,
    Player,
    Nothing,
}

impl Cause {
    const NAMES: [(Cause, &str); 3] =
        [(Cause::Monster, "monster"), (Cause::Player, "player"), (Cause::Nothing, "nothing")];

    fn of(killer: Option<Killer>) -> Cause {
        match killer {
            Some(Killer::Monster(..)) => Cause::Monster,
            Some(Killer::Player(_)) => Cause::Player,
            None => Cause::Nothing,
        }
    }
}

/// One `[[loss]]`: which deaths it is for, and what they cost.
struct Loss {
    levels: RangeInclusive<u16>,
    /// Whether it is only for characters that earn master experience, or only for the others. `None` is for both.
    for_masters: Option<bool>,
    causes: Vec<Cause>,
    applies_in_mini_games: bool,
    /// A share of the experience between the start of the character's level and the next level.
    experience: Chance,
    /// A share of the Zen that the character carries.
    zen: Chance,
    most_zen: Zen,
}

impl Loss {
    fn read(record: &Record, data: &GameData) -> Loss {
        let level = |key| record.optional_as(key, 1..=400u16);
        let loss = Loss {
            levels: level("min_level").unwrap_or(1)..=level("max_level").unwrap_or(u16::MAX),
            for_masters: record.optional("masters"),
            causes: if record.has("killers") {
                record.list_as("killers", Cause::NAMES)
            } else {
                vec![Cause::Monster]
            },
            applies_in_mini_games: record.or_default("in_mini_games"),
            experience: record.or_default("experience"),
            zen: record.or_default("zen"),
            most_zen: record.optional("most_zen").unwrap_or(Zen::MAX),
        };
        record.require(!loss.levels.is_empty(), "max_level", "`max_level` is below `min_level`", "swap them");
        record.require(
            !loss.causes.is_empty(),
            "killers",
            "with no `killers` this loss never applies",
            "list some, or remove the key",
        );
        data.rules.flag_unreachable_level(record, "min_level", *loss.levels.start());
        loss
    }

    /// Returns whether this loss applies to every death that the other one does.
    fn covers(&self, other: &Loss) -> bool {
        self.levels.contains(other.levels.start())
            && self.levels.contains(other.levels.end())
            && (self.for_masters.is_none() || self.for_masters == other.for_masters)
            && other.causes.iter().all(|cause| self.causes.contains(cause))
            && (self.applies_in_mini_games || !other.applies_in_mini_games)
    }
}

fn load(seed: &Seed, data: &mut GameData) -> Vec<Loss> {
    let mut losses: Vec<Loss> = Vec::new();
    for record in seed.document("seed-data/death-penalty.toml").sections("loss") {
        let loss = Loss::read(&record, data);
        record.flag_unless(
            !seed.is_clean() || !losses.iter().any(|earlier| earlier.covers(&loss)),
            "min_level",
            "this [[loss]] never applies, since an earlier one fits all its deaths",
            "move it above that one",
        );
        losses.push(loss);
    }
    losses
}

/// Returns whether the player is on the map of a game that resumes. Its members are accounts, so the event of a death
/// does not name its session.
fn is_at_accounts_game(world: &World, id: PlayerId) -> bool {
    let Some(here) = world.player(id).map(|player| player.instance()) else { return false };
    world
        .sessions()
        .any(|(session, _)| world.venue_of(session) == Some(here) && world.members(session).contains(&id))
}

/// Returns whether a member's death belongs to its game. A contest without a venue, such as a guild war, is only about
/// fights between its members. It must not make hunting safe, nor protect an outlaw.
fn is_part_of_game(world: &World, session: SessionId, killer: Option<Killer>) -> bool {
    let is_contest = world.session(session).is_some_and(|session| session.definition().is_contest());
    let is_by_member = matches!(killer, Some(Killer::Player(id)) if world.members(session).contains(&id));
    is_by_member || !is_contest || world.venue_of(session).is_some()
}

/// Rounds a share of an amount down. A floating-point error does not spare a whole point.
fn share_of(amount: u64, share: Chance) -> u64 {
    (amount as f64 * share.value() + 1e-6) as u64
}

/// Takes what the first loss that fits the death asks for, and tells the player.
fn punish(world: &mut World, losses: &[Loss], id: PlayerId, cause: Cause, was_in_session: bool) {
    let Some(player) = world.player(id) else { return };
    let level = player.level();
    let purse = player.character().zen;
    let is_master = player.character().earns_master_experience(world.data());
    let of_level = player.character().experience_of_level(world.data());
    let fits = |loss: &&Loss| {
        loss.levels.contains(&level)
            && loss.for_masters.is_none_or(|wanted| wanted == is_master)
            && loss.causes.contains(&cause)
            && (loss.applies_in_mini_games || !(was_in_session || is_at_accounts_game(world, id)))
    };
    let Some(loss) = losses.iter().find(fits) else { return };

    let experience = world.take_experience(id, share_of(of_level, loss.experience));
    if experience > 0 {
        world.tell(id, text!("death-penalty.experience", experience = Thousands(experience)));
    }
    let due = Zen(share_of(purse.0.into(), loss.zen) as u32).min(loss.most_zen);
    let zen = world.forfeit_zen(id, due, "death");
    if zen > Zen(0) {
        world.tell(id, text!("death-penalty.zen", zen = zen));
    }
}

impl Plugin for DeathPenalty {
    fn name(&self) -> &'static str {
        "death-penalty"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let losses = registry.seed_data(load);
        registry.on_event(move |world, event| {
            if let Event::PlayerDied { player, killer, session } = *event {
                let losses = world.data().plugin(losses);
                let cause = Cause::of(killer);
                let was_playing = session.is_some_and(|session| is_part_of_game(world, session, killer));
                punish(world, &losses, player, cause, was_playing);
            }
        });
        Ok(())
    }
}
