//! Making a monster and taking it away.

use std::time::Duration;

use devias_protocol::{Direction, MonsterKind, Name, ObjectId, ServerMessage, Tile};

use super::{marching, spacing};
use crate::actors::{Buffs, Ctx, Effects, March, Monster, SpecialAttack, Stun, Team, Temper};
use crate::data::monsters::Figures;
use crate::kernel::{AccountId, InstanceId, MonsterId, SessionId};
use crate::seed::Chance;
use crate::space::{Body, Entity};

/// A monster for [`World::spawn_monster`](crate::World::spawn_monster). It does not respawn.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewMonster {
    /// The kind of monster.
    pub kind: MonsterKind,
    /// Where the monster appears. One that roams appears beside that tile if another monster is there.
    pub tile: Tile,
    /// The direction that the monster faces at first.
    pub facing: Direction,
    /// Figures that replace those in `monsters.csv`.
    pub figures: Option<Figures>,
    /// Whether the monster drops what the drop table says.
    pub ordinary_loot: bool,
    /// The monster's special attacks. One of them is picked at random for each special blow.
    pub special_attacks: Vec<SpecialAttack>,
    /// The share of the monster's blows that are special attacks.
    pub special_chance: Chance,
    /// The special attacks that can stun.
    pub stuns: Vec<Stun>,
    /// The player's name under which clients show it as a summon, as they do with a portal. Only its looks change: it
    /// follows nobody, and outlasts that player.
    pub summoner: Option<Name>,
    /// When the monster fights.
    pub temper: Temper,
    /// The life that the monster starts with, or `None` for its full life.
    pub health: Option<u32>,
    /// The route that the monster walks when it is not fighting, whether or not anyone sees it.
    pub march: Option<March>,
    /// The only accounts that can attack the monster, and that it attacks. `None` stands for everyone. With this,
    /// several games can share an ordinary map.
    pub opponents: Option<Vec<AccountId>>,
    /// The monster and the players of this [team of the map](crate::World::set_map_team) spare each other.
    pub team: Option<Team>,
    /// A blow at the monster wears a weapon like this many more blows, less the attacker's `structure_wear_reduction`.
    pub extra_wear: u16,
    /// The session that hears of the monster's death, although the monster is on an ordinary map. If that is a world
    /// event, the monster leaves when it ends.
    pub session: Option<SessionId>,
}

impl NewMonster {
    /// Describes a hostile monster with ordinary loot, and with the figures that `monsters.csv` gives it.
    pub fn new(kind: MonsterKind, tile: Tile, facing: Direction) -> NewMonster {
        NewMonster {
            kind,
            tile,
            facing,
            figures: None,
            ordinary_loot: true,
            special_attacks: Vec::new(),
            special_chance: Chance::default(),
            stuns: Vec::new(),
            summoner: None,
            temper: Temper::Hostile,
            health: None,
            march: None,
            opponents: None,
            team: None,
            extra_wear: 0,
            session: None,
        }
    }
}

/// How long a dead monster stays on the map.
pub(crate) const CORPSE_TIME: Duration = Duration::from_secs(2);

/// See [`World::spawn_monster`](crate::World::spawn_monster).
pub(crate) fn spawn_monster(cx: &mut Ctx, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
    let id = create_monster(cx, instance, new)?;
    cx.enter_view(Entity::Monster(id));
    if cx.monsters[id].march.is_some() {
        cx.wake(id);
        marching::march_on(cx, id);
    }
    Some(id)
}

/// Creates a monster that nobody sees yet. Returns `None` if there is no such kind or instance, or if the instance has
/// no id left.
pub(crate) fn create_monster(cx: &mut Ctx, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
    let definition = cx.data_in(instance).monsters.get(new.kind)?.clone();
    let ids =
        cx.instances.get_mut(instance).map(|instance| &mut instance.monsters).filter(|ids| !ids.is_full())?;
    let mut figures = new.figures.unwrap_or(definition.figures);
    figures.health = figures.health.max(1);
    let id = cx.monsters.insert_with_key(|id| Monster {
        definition,
        body: Body::new(ObjectId(ids.insert(id).unwrap_or_default()), instance, new.tile, new.facing),
        figures,
        health: new.health.map_or(figures.health, |health| health.clamp(1, figures.health)),
        immune: false,
        ordinary_loot: new.ordinary_loot,
        special_attacks: new.special_attacks.into(),
        special_chance: new.special_chance,
        stuns: new.stuns.into(),

        held_tile: new.tile,
        buffs: Buffs::default(),
        effects: Effects::default(),
        owner: None,
        summoner: new.summoner,
        home: new.tile,
        target: None,
        awake: false,
        temper: new.temper,
        march: new.march.map(Box::new),
        opponents: new.opponents.map(Vec::into_boxed_slice),
        team: new.team,
        extra_wear: new.extra_wear,
        session: new.session,
    });
    cx.monsters[id].body.tile = spacing::room_near(cx, id, new.tile);
    spacing::hold_tile(cx, id);
    Some(id)
}

/// See [`World::remove_monster`](crate::World::remove_monster).
pub(crate) fn remove_monster(cx: &mut Ctx, id: MonsterId) {
    spacing::release_tile(cx, id);
    cx.remove_from_map(Entity::Monster(id));
    if let Some(monster) = cx.monsters.remove(id) {
        cx.instances[monster.instance()].monsters.remove(monster.object().0);
    }
}

/// See [`World::destroy_monster`](crate::World::destroy_monster).
pub(crate) fn destroy_monster(cx: &mut Ctx, id: MonsterId) {
    let Some(monster) = cx.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
    monster.health = 0;
    let killed = ServerMessage::Killed { victim: monster.object(), killer: monster.object() };
    cx.show_others(Entity::Monster(id), killed);
    cx.remove_from_grid(Entity::Monster(id));
    cx.after(CORPSE_TIME, move |cx| remove_monster(cx, id));
    super::plan_respawn(cx, id, None);
}
