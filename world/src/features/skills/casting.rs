//! What every cast shares: knowing the skill, its pace, its cost and its animation.

use devias_protocol::{Cast, Casting, ObjectId, ServerMessage, SkillId};

use super::charging::Charge;
use super::combo::Combo;
use super::delays::Delays;
use super::raven::Raven;
use super::{aid, attacks, charging, teleports};
use crate::actors::{Combatant, Ctx, Event, Player};
use crate::data::skills::{DamageType, Kind, Skill};
use crate::data::stats::{Sheet, Stat};
use crate::features::vetoes::Attempt;
use crate::features::{combat, equipment, learning, party, summons, vetoes};
use crate::kernel::PlayerId;
use crate::ledger::SideTable;
use crate::space::Entity;

/// A target may be this much further on the server than on the screen.
const RANGE_ALLOWANCE: u8 = 2;

/// Where a client wants a skill to go.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Order {
    pub target: ObjectId,
    pub casting: Casting,
}

/// A Rage Fighter's swing, which one request winds up and the next lands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Swing {
    WoundUp(SkillId),
    /// The swing has landed. MuMain asks twice for the blows of some skills, but the skill's `hits` are those of the
    /// whole swing, so the second request is ignored.
    Landed(SkillId),
}

impl Skill {
    /// Returns whether the skill uses the caster's weapon, and so an arrow if that is a bow.
    pub(super) fn uses_weapon(&self) -> bool {
        self.damage_type == DamageType::Physical && matches!(self.kind, Kind::Targeted | Kind::Area)
    }

    /// Returns the mana that one cast costs this player.
    pub(crate) fn mana_cost(&self, player: &Player) -> u32 {
        let shoots = self.uses_weapon() && player.has_bow();
        let extra_mana = if shoots { player.sheet.whole(Stat::EXTRA_MANA_PER_SHOT) } else { 0 };
        self.mana_for(player).saturating_add(extra_mana)
    }

    /// Returns the AG that one cast costs this player.
    pub(crate) fn ability_cost(&self, player: &Player) -> u32 {
        let saved = f64::from(self.ability) * player.sheet.get(Stat::ABILITY_SAVED) + 1e-6;
        self.ability.saturating_sub(saved as u32)
    }

    /// Returns the skill's range, with an allowance for lag.
    pub(super) fn reach(&self) -> u8 {
        self.range + RANGE_ALLOWANCE
    }
}

impl Player {
    /// Takes mana and AG from the player. Returns false, and takes nothing, if it has too little of either.
    pub(super) fn spend(&mut self, mana: u32, ability: u32) -> bool {
        let vitals = &mut self.hero.character.vitals;
        let left = vitals.mana.checked_sub(mana).zip(vitals.ability.checked_sub(ability));
        left.map(|left| (vitals.mana, vitals.ability) = left).is_some()
    }
}

/// What a player has begun with its skills.
#[derive(Default)]
pub(crate) struct Caster {
    pub(super) combo: Option<Combo>,
    pub(super) charge: Option<Charge>,
    pub(super) swing: Option<Swing>,
    pub(super) raven: Raven,
    delays: Delays,
}

/// What each player has begun with its skills.
pub(crate) type Casters = SideTable<PlayerId, Caster>;

/// Returns what this player has begun with its skills, for changing.
pub(super) fn caster(cx: &mut Ctx, id: PlayerId) -> &mut Caster {
    cx.features.get_mut::<Casters>().entry(id)
}

/// Handles a request to cast a skill. Clients make all the checks themselves, so most refusals come from lag and are
/// silent.
pub(crate) fn cast(cx: &mut Ctx, id: PlayerId, number: SkillId, order: Order) {
    let data = cx.data.clone();
    let is_meant = |skill: &Skill| skill.answers_to(number) || skill.begun_by == Some(number);
    let Some(skill) = learning::known_skill(cx, id, &data, is_meant) else { return };
    let skill = &*learning::strengthened(cx, id, skill);
    match skill.kind {
        // MuMain follows this with one or two ordinary casts, unless the skill strikes several.
        Kind::Targeted if order.casting == Casting::Rage && skill.radius == 0 => {
            wind_up(cx, id, skill, order)
        }
        Kind::Targeted | Kind::Area => attack_once_a_swing(cx, id, skill, order),
        Kind::Charged if skill.answers_to(number) => charging::release_charge(cx, id, order.target),
        Kind::Charged => charging::begin_charge(cx, id, skill, number),
        Kind::Aid(helped) => aid::aid_with(cx, id, skill, helped, order),
        Kind::Summon => cast_summon(cx, id, skill),
        Kind::SummonParty => teleports::call_party(cx, id, skill),
        Kind::Plugin => cast_for_plugin(cx, id, skill, order),
        Kind::Teleport | Kind::TeleportAlly => {}
    }
}

/// Casts a skill whose effect is up to a plugin. Without a range, it reaches every player in view.
fn cast_for_plugin(cx: &mut Ctx, id: PlayerId, skill: &Skill, order: Order) {
    let is_in_reach = |other: &PlayerId| {
        let other = &cx.players[*other];
        other.can_act() && (skill.range == 0 || cx.players[id].reach_to(other.tile()) <= skill.reach())
    };
    let target = cx.seen_by(id, order.target).and_then(Combatant::player).filter(is_in_reach).unwrap_or(id);
    if let Err(reason) = vetoes::check_vetoes(cx, Attempt::Cast { player: id, skill: skill.id, target }) {
        return cx.tell(id, reason);
    }
    if cx.is_exposed(id) && pay_for(cx, id, skill) {
        show_cast(cx, id, skill.id, Order { target: cx.players[target].object(), ..order }, true);
        cx.notify(Event::Cast { player: id, skill: skill.id, target });
    }
}

/// Begins a Rage Fighter's swing. This only shows an animation, and costs nothing.
fn wind_up(cx: &mut Ctx, id: PlayerId, skill: &Skill, order: Order) {
    if cx.is_exposed(id) {
        caster(cx, id).swing = Some(Swing::WoundUp(skill.id));
        show_cast(cx, id, skill.id, order, false);
    }
}

fn attack_once_a_swing(cx: &mut Ctx, id: PlayerId, skill: &Skill, order: Order) {
    let swing = caster(cx, id).swing.take();
    if swing == Some(Swing::Landed(skill.id)) {
        return;
    }
    if attacks::attack_with(cx, id, skill, order) && swing == Some(Swing::WoundUp(skill.id)) {
        caster(cx, id).swing = Some(Swing::Landed(skill.id));
    }
}

/// Returns whether the wait after the player's last cast of this skill is over.
pub(crate) fn is_ready(cx: &Ctx, id: PlayerId, skill: &Skill) -> bool {
    cx.features.get::<Casters>().get(id).is_none_or(|caster| caster.delays.allow(skill, cx.now))
}

/// Takes a skill's mana, AG and ammunition. Returns false, and takes none of them, if the player cannot cast it now.
pub(super) fn pay_for(cx: &mut Ctx, id: PlayerId, skill: &Skill) -> bool {
    let now = cx.now;
    if !is_ready(cx, id, skill) {
        return false;
    }
    let player = &mut cx.players[id];
    if let Err(reason) = skill.check_castable(player) {
        cx.tell(id, reason);
        return false;
    }
    let vitals = player.character().vitals;
    let speeds = player.speeds();
    let is_physical = skill.damage_type == DamageType::Physical;
    let shoots = skill.uses_weapon() && player.has_bow();
    let mana = skill.mana_cost(player);
    let ability = skill.ability_cost(player);
    let paid = vitals.mana >= mana
        && vitals.ability >= ability
        && combat::keeps_attack_pace(cx, id, if is_physical { speeds.attack } else { speeds.magic })
        && (!shoots || equipment::spend_ammunition(cx, id))
        && cx.players[id].spend(mana, ability);
    if paid {
        caster(cx, id).delays.start(skill, now);
        cx.send_vitals(id);
    }
    paid
}

/// Returns the caster's sheet, with the stats added that only a cast has.
pub(super) fn casting_sheet(cx: &Ctx, id: PlayerId) -> Sheet {
    let mut sheet = cx.players[id].sheet.clone();
    sheet.set(Stat::MEMBERS_IN_SIGHT, (party::party_in_sight(cx, id).len() - 1) as f64);
    sheet
}

/// Shows a cast to the caster and to everyone who sees it.
pub(super) fn show_cast(cx: &mut Ctx, id: PlayerId, skill: SkillId, order: Order, took_effect: bool) {
    let Order { target, casting } = order;
    let cast = Cast { skill, caster: cx.players[id].object(), target, casting, took_effect };
    cx.show_all(Entity::Player(id), ServerMessage::Cast(cast));
}

/// Shows a cast whose target is the caster itself.
pub(super) fn show_cast_on_self(cx: &mut Ctx, id: PlayerId, skill: SkillId) {
    show_cast(cx, id, skill, Order { target: cx.players[id].object(), casting: Casting::Targeted }, true);
}

/// Summons a monster. If the player has a summon already, the cast dismisses that one and costs nothing.
fn cast_summon(cx: &mut Ctx, id: PlayerId, skill: &Skill) {
    match skill.summons {
        _ if summons::summon_of(cx, id).is_some() => summons::dismiss_summon(cx, id),
        _ if cx.must_be_alone(id) => cx.tell(id, crate::text!("core.alone_here")),
        Some(kind) if cx.is_exposed(id) && pay_for(cx, id, skill) => {
            show_cast_on_self(cx, id, skill.id);
            summons::summon(cx, id, kind, u32::MAX);
        }
        _ => {}
    }
}

/// Ends the player's charge, combo and swing. It answers [`Notice::Interrupted`](crate::actors::Notice::Interrupted).
pub(crate) fn end_casting(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_some() {
        let caster = self::caster(cx, id);
        caster.charge = None;
        caster.combo = None;
        caster.swing = None;
    }
}
