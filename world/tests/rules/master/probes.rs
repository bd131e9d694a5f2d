//! Ways to measure what a character can do, by playing it.

use std::time::Duration;

use devias_world::buffs::StatBoost;
use devias_world::monsters::{Figures, MonsterId, NewMonster};
use devias_world::seed::Parser;
use devias_world::stats::Stat;

use super::*;

/// A figure so large that rounding does not matter beside it.
const MUCH: u32 = 100_000;
/// With this many tries, a chance is measured to within about one percent.
const TRIES: u32 = 2000;
const BESIDE: Tile = Tile::new(HERE.x + 1, HERE.y);
const STUNNED: BuffId = BuffId(61);
const SUMMON_SOLDIER: u16 = 36;
const PLASMA_STORM: u16 = 76;
/// The skills that clients aim at a place.
const AIMED: [u16; 23] =
    [5, 9, 10, 13, 14, 24, 38, 41, 42, 52, 55, 56, 62, 76, 78, 214, 215, 223, 224, 225, 230, 232, 264];

/// Something that is measured. A number is that of an ordinary skill.
#[derive(Debug, Clone, Copy)]
pub enum Probe {
    Sheet(Stat),
    /// The damage of the hardest plain blow.
    Blow,
    BlowAtPlayer,
    RavenBlow,
    /// A skill's own damage, which is worked out from its hardest blow.
    SkillDamage(u16),
    /// The damage of a skill's hardest blow.
    SkillBlow(u16),
    /// What casting a buff adds to a stat.
    BuffGain(u16, Stat),
    /// By what casting a buff multiplies a stat.
    BuffFactor(u16, Stat),
    BuffSeconds(u16, &'static str),
    /// The life that the caster gets from a cast.
    Healing(u16),
    ManaPaid,
    /// The share of a pool that comes back with a kill.
    AfterKill(fn(Vitals) -> u32),
    /// The durability that a worn item loses to a heavy blow.
    Wear(&'static str, Slot),
    Summon(fn(Figures) -> u32),
    /// What a round of Poison deals beyond 3% of the victim's life.
    ExtraPoison,
    /// A round of Explosion's damage, as a share of its blow.
    Bleeding,
    /// The share of its damage that a victim of Killing Blow loses.
    Weakening,
    /// The share of its defense that a victim of Beast Uppercut loses.
    Denting,
    /// How often something happens.
    Chance(Happening),
}

#[derive(Debug, Clone, Copy)]
pub enum Happening {
    /// With `None` the stun comes from a plain blow.
    Stun(Option<u16>),
    Push(u16),
    Sleep,
    DamagedArmor,
    ExcellentRaven,
}

/// A character that knows all its class's skills, with high attributes and nothing on.
pub struct Lab {
    pub kit: Kit,
    pub ann: Client,
    bob: Option<Client>,
}

impl Lab {
    pub const ENERGY: f64 = 2000.0;
    pub const COMMAND: f64 = 2000.0;

    pub fn new(class: ClassId) -> Lab {
        let mut kit = kit_of_masters();
        let ann = Lab::subject(&mut kit, "Ann", class);
        kit.say(ann, "/setmasterleveluppoints 1000");
        Lab { kit, ann, bob: None }
    }

    fn subject(kit: &mut Kit, name: &str, class: ClassId) -> Client {
        let client = master(kit, name, class);
        for figure in ["str 2000", "agi 500", "vit 2000", "ene 2000", "cmd 2000"] {
            kit.say(client, &format!("/set {figure}"));
        }
        for slot in [Slot::WEAPON, Slot::OFF_HAND] {
            kit.send(client, ClientMessage::Drop { slot, at: HERE });
        }
        client
    }

    /// Returns a second player, who is in full health.
    fn bob(&mut self) -> Client {
        let bob = *self.bob.get_or_insert_with(|| {
            let bob = Lab::subject(&mut self.kit, "Bob", KNIGHT);
            self.kit.say(bob, "/move Silent Map 101 100");
            self.kit.say(bob, "/set vit 30000");
            bob
        });
        self.kit.say(bob, "/setlevel 400");
        bob
    }

    /// Puts on a new item in place of what is there.
    pub fn put_on(&mut self, client: Client, name: &str, slot: Slot) {
        self.kit.send(client, ClientMessage::Drop { slot, at: HERE });
        let item = fresh(&self.kit, name, 0);
        wear(&mut self.kit, client, item, slot);
    }

    /// Makes every blow the hardest that it can be, and adds these boosts.
    fn boost(&mut self, more: &[StatBoost]) {
        let mut boosts = vec![
            StatBoost::adding(Stat::CRITICAL_CHANCE, 1.0),
            StatBoost::adding(Stat::RAVEN_CRITICAL_CHANCE, 1.0),
            StatBoost::adding(Stat::ATTACK_RATE_PVP, 1e9),
        ];
        boosts.extend_from_slice(more);
        let id = self.kit.id(self.ann);
        self.kit.act(|world| world.set_stat_boosts(id, "probe", &boosts));
    }

    fn boost_damage(&mut self) {
        let stats = [Stat::MAXIMUM_DAMAGE, Stat::MAXIMUM_WIZARDRY, Stat::MAXIMUM_CURSE];
        self.boost(&stats.map(|stat| StatBoost::adding(stat, MUCH.into())));
    }

    /// Raises the maxima far above what the pools hold.
    fn make_room_in_pools(&mut self) {
        let stats = [Stat::MAXIMUM_HEALTH, Stat::MAXIMUM_MANA, Stat::MAXIMUM_SHIELD];
        self.boost(&stats.map(|stat| StatBoost::adding(stat, 1e7)));
    }

    fn refill(&mut self) {
        self.kit.say(self.ann, "/setlevel 400");
    }

    fn stat(&self, stat: Stat) -> f64 {
        self.kit.player(self.ann).sheet().get(stat)
    }

    fn spawn(&mut self, kind: MonsterKind, figures: Figures) -> (MonsterId, ObjectId) {
        let instance = self.kit.player(self.ann).instance();
        let mut monster = NewMonster::new(kind, BESIDE, Direction::default());
        monster.figures = Some(Figures { level: 1, ..figures });
        let id = self.kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
        (id, self.kit.world().monster(id).unwrap().object())
    }

    /// Attacks a new monster once, and returns all that happens in the next seconds. With `None` it is a plain blow.
    fn attack(&mut self, skill: Option<u16>, kind: MonsterKind, seconds: u64) -> Vec<ServerMessage> {
        self.attack_one_with(skill, kind, seconds, u32::MAX)
    }

    fn attack_one_with(
        &mut self,
        skill: Option<u16>,
        kind: MonsterKind,
        seconds: u64,
        health: u32,
    ) -> Vec<ServerMessage> {
        let (monster, target) = self.spawn(kind, Figures { health, ..Figures::default() });
        let mut news = self.kit.request(self.ann, request(skill, target));
        self.kit.wait_seconds(seconds);
        news.extend(self.kit.received(self.ann));
        self.kit.act(|world| world.remove_monster(monster));
        news
    }

    fn hardest_blow(&mut self, skill: Option<u16>) -> f64 {
        // Some skills have a delay between two casts, and some hit only by chance.
        let mut tries = (0..20).map(|_| self.attack(skill, GATE, 11));
        hardest(&tries.find(|news| !hits(news).is_empty()).unwrap_or_default())
    }

    /// Casts a buff anew, and returns a stat before and after.
    fn cast_buff(&mut self, skill: u16, stat: Stat) -> (f64, f64) {
        self.kit.send(self.ann, ClientMessage::CancelBuff(SkillId(skill)));
        let before = self.stat(stat);
        self.kit.send(self.ann, at(skill, self.kit.player(self.ann).object()));
        (before, self.stat(stat))
    }

    fn let_raven_strike(&mut self, seconds: u64) -> Vec<ServerMessage> {
        self.put_on(self.ann, "Dark Raven", Slot::OFF_HAND);
        let (monster, target) = self.spawn(GATE, Figures { health: u32::MAX, ..Figures::default() });
        self.kit.request(self.ann, ClientMessage::OrderRaven { order: RavenOrder::AttackTarget, target });
        self.kit.wait_seconds(seconds);
        self.kit.act(|world| world.remove_monster(monster));
        self.kit.received(self.ann)
    }

    /// Casts a skill at a monster until its ailment takes hold.
    fn afflict(&mut self, skill: u16, figures: Figures) -> (MonsterId, ObjectId) {
        let (monster, target) = self.spawn(SPIDER, Figures { health: u32::MAX, ..figures });
        for _ in 0..TRIES {
            self.kit.wait(Duration::from_millis(500));
            self.refill();
            let replies = self.kit.request(self.ann, at(skill, target));
            if replies.iter().any(|reply| matches!(reply, ServerMessage::Buff { on: true, .. })) {
                return (monster, target);
            }
        }
        panic!("the ailment of skill {skill} never takes hold");
    }

    pub fn measure(&mut self, probe: Probe) -> f64 {
        let ann = self.ann;
        self.boost(&[]);
        // This outlasts the delay of any skill that the last measurement has cast.
        self.kit.wait_seconds(11);
        self.refill();
        match probe {
            Probe::Sheet(stat) => self.stat(stat),
            Probe::Blow => self.hardest_blow(None),
            Probe::BlowAtPlayer => {
                let bob = self.bob();
                hardest(&self.kit.request(ann, blow_at(self.kit.player(bob).object())))
            }
            Probe::RavenBlow => hardest(&self.let_raven_strike(5)),
            Probe::SkillDamage(skill) => {
                let blow = self.hardest_blow(Some(skill));
                self.boost_damage();
                let factor = (self.hardest_blow(Some(skill)) - blow) / f64::from(MUCH);
                // The hardest blow has the skill's damage one and a half times.
                blow / factor / 1.5
            }
            Probe::SkillBlow(skill) => self.hardest_blow(Some(skill)),
            Probe::BuffGain(skill, stat) => {
                let (before, after) = self.cast_buff(skill, stat);
                after - before
            }
            Probe::BuffFactor(skill, stat) => {
                let (before, after) = self.cast_buff(skill, stat);
                after / before
            }
            Probe::BuffSeconds(skill, buff) => {
                self.cast_buff(skill, Stat::LEVEL);
                let buff = self.kit.world().data().buffs().parse(buff).unwrap();
                self.kit.world().buff_time_left(self.kit.id(ann), &buff).unwrap().as_secs_f64()
            }
            Probe::Healing(skill) => self.healing(skill),
            Probe::ManaPaid => {
                let before = vitals(&self.kit, ann).mana;
                self.attack(Some(PLASMA_STORM), GATE, 0);
                (before - vitals(&self.kit, ann).mana).into()
            }
            Probe::AfterKill(pool) => {
                self.make_room_in_pools();
                let before = pool(vitals(&self.kit, ann));
                let (_, target) = self.spawn(SPIDER, Figures { health: 1, ..Figures::default() });
                self.kit.send(ann, blow_at(target));
                f64::from(pool(vitals(&self.kit, ann)) - before)
                    / f64::from(pool(self.kit.player(ann).maximum()))
            }
            Probe::Wear(item, slot) => self.wear_of(item, slot),
            Probe::Summon(figure) => {
                let cast = at(SUMMON_SOLDIER, self.kit.player(ann).object());
                self.kit.send(ann, cast.clone());
                let figures = self.kit.summon_of(ann).unwrap().figures();
                self.kit.send(ann, cast);
                figure(figures).into()
            }
            Probe::ExtraPoison => {
                let [blow, round] = self.blow_and_round(1, 10_000);
                round - 0.03 * (10_000.0 - blow)
            }
            Probe::Bleeding => {
                self.boost_damage();
                let [blow, round] = self.blow_and_round(223, u32::MAX);
                round / blow
            }
            Probe::Weakening => self.weakening(),
            Probe::Denting => {
                self.boost_damage();
                let unhindered = self.hardest_blow(None);
                let (monster, target) = self.afflict(261, Figures { defense: MUCH, ..Figures::default() });
                self.kit.wait_seconds(1);
                let blow = hardest(&self.kit.request(ann, blow_at(target)));
                self.kit.act(|world| world.remove_monster(monster));
                1.0 - (unhindered - blow) / f64::from(MUCH)
            }
            Probe::Chance(Happening::ExcellentRaven) => {
                let blows = hits(&self.let_raven_strike(TRIES.into()));
                blows.iter().filter(|hit| hit.kind == DamageKind::Excellent).count() as f64
                    / blows.len() as f64
            }
            Probe::Chance(happening) => {
                (0..TRIES).filter(|_| self.happens(happening)).count() as f64 / f64::from(TRIES)
            }
        }
    }

    fn healing(&mut self, skill: u16) -> f64 {
        self.make_room_in_pools();
        let before = vitals(&self.kit, self.ann).health;
        if AIMED.contains(&skill) {
            self.attack(Some(skill), GATE, 0);
        } else {
            self.kit.send(self.ann, at(skill, self.kit.player(self.ann).object()));
        }
        (vitals(&self.kit, self.ann).health - before).into()
    }

    /// Wounds the wearer of new items, so that without any skill they lose 200 points of durability in all.
    fn wear_of(&mut self, item: &str, slot: Slot) -> f64 {
        let rules = &self.kit.world().data().rules;
        let per_point =
            if slot == Slot::PET { rules.damage_per_pet_wear } else { rules.damage_per_armor_wear };
        let durability = |lab: &Lab| {
            lab.kit.player(lab.ann).belongings().get(Storage::INVENTORY, slot).unwrap().state.durability
        };
        self.boost(&[StatBoost::adding(Stat::MAXIMUM_HEALTH, 1e9)]);
        self.refill();
        let id = self.kit.id(self.ann);
        let (monster, _) = self.spawn(GATE, Figures { health: 1, ..Figures::default() });
        let mut lost = 0.0;
        for _ in 0..10 {
            self.put_on(self.ann, item, slot);
            let before = durability(self);
            let share = 20.0 * f64::from(per_point) / self.stat(Stat::MAXIMUM_HEALTH);
            self.kit.act(|world| world.wound(monster, id, devias_world::Chance::new(share)));
            lost += f64::from(before - durability(self));
        }
        self.kit.act(|world| world.remove_monster(monster));
        lost
    }

    /// Returns the damage of a skill's blow, and that of the first round of its ailment.
    fn blow_and_round(&mut self, skill: u16, health: u32) -> [f64; 2] {
        let struck = hits(&self.attack_one_with(Some(skill), SPIDER, 5, health));
        let round = struck.iter().find(|hit| hit.kind == DamageKind::Poison).unwrap();
        [struck[0].damage.into(), round.damage.into()]
    }

    fn weakening(&mut self) -> f64 {
        self.boost(&[StatBoost::adding(Stat::MAXIMUM_HEALTH, 1e9)]);
        let damage = 10 * MUCH;
        let figures =
            Figures { min_damage: damage, max_damage: damage, attack_rate: u32::MAX, ..Figures::default() };
        let (monster, _) = self.afflict(260, figures);
        self.kit.wait_seconds(5);
        let taken = hardest(&self.kit.received(self.ann));
        self.kit.act(|world| world.remove_monster(monster));
        1.0 - taken / f64::from(damage - self.stat(Stat::DEFENSE) as u32)
    }

    /// Makes one try.
    fn happens(&mut self, happening: Happening) -> bool {
        let gives = |news: Vec<ServerMessage>, wanted: BuffId| {
            news.iter().any(|it| matches!(it, ServerMessage::Buff { buff, on: true, .. } if *buff == wanted))
        };
        self.refill();
        match happening {
            Happening::Stun(skill) => gives(self.attack(skill, SPIDER, pause_after(skill)), STUNNED),
            Happening::Sleep => gives(self.attack(Some(219), SPIDER, 1), BuffId(72)),
            Happening::Push(skill) => {
                let behind = Tile::new(BESIDE.x + 2, BESIDE.y);
                let news = self.attack(Some(skill), SPIDER, pause_after(Some(skill)));
                news.iter().any(|it| matches!(it, ServerMessage::Placed { at, .. } if *at == behind))
            }
            Happening::DamagedArmor => self.damages_armor(),
            Happening::ExcellentRaven => unreachable!("the raven strikes by itself"),
        }
    }

    /// Strikes a player with Rageful Blow, and returns whether its armor has lost a tenth of its 68 points.
    fn damages_armor(&mut self) -> bool {
        let bob = self.bob();
        let slot = Slot::ARMOR[1];
        let durability = |kit: &Kit| {
            kit.player(bob)
                .belongings()
                .get(Storage::INVENTORY, slot)
                .map_or(0, |armor| armor.state.durability)
        };
        if durability(&self.kit) < 20 {
            self.put_on(bob, "Dragon Armor", slot);
        }
        let before = durability(&self.kit);
        self.kit.send(self.ann, around(42, self.kit.player(bob).object()));
        self.kit.wait_seconds(1);
        self.kit.received(bob);
        (6..=9).contains(&(before - durability(&self.kit)))
    }
}

/// Returns the seconds after which a skill whose chances are measured can be cast again.
fn pause_after(skill: Option<u16>) -> u64 {
    match skill {
        Some(62) => 10,
        Some(224 | 225) => 4,
        _ => 1,
    }
}

fn request(skill: Option<u16>, target: ObjectId) -> ClientMessage {
    match skill {
        Some(skill) if AIMED.contains(&skill) => around(skill, target),
        Some(skill) => at(skill, target),
        None => blow_at(target),
    }
}

/// Returns the highest damage among these messages. Panics if none of them is a hit.
fn hardest(news: &[ServerMessage]) -> f64 {
    let damages = news.iter().filter_map(|message| match message {
        ServerMessage::Hit(hit) => Some(hit.damage + hit.shield_damage),
        _ => None,
    });
    damages.max().unwrap_or_else(|| panic!("no hit in {news:?}")).into()
}
