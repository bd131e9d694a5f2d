//! The two switches and the crown. One side must hold all three for long enough to capture the castle.

use std::time::Duration;

use devias_world::protocol::{BuffId, CrownHold, SiegeBattle, SwitchHolder, Tile};
use devias_world::{Moment, MonsterId, PlayerId, Text, World, text};

use super::fight::{Battle, name_of};
use super::rules::Rules;
use super::{all_of, news};

/// Clients let a player click the crown only while it has this effect.
const UNSHIELDED: BuffId = BuffId(20);

/// One player's hold on a switch or on the crown.
#[derive(Clone, Copy)]
struct Hold {
    player: PlayerId,
    side: u8,
    at: Tile,
    /// Up to when its time has been counted.
    counted: Moment,
}

/// Who holds what. Nobody holds anything after a restart, so this is not saved.
#[derive(Default)]
pub(super) struct Seal {
    switches: [Option<Hold>; 2],
    crown: Option<Hold>,
    /// The side that holds both switches.
    open_to: Option<u8>,
}

impl Seal {
    /// Returns the side that holds the crown now.
    pub fn sealing_side(&self) -> Option<u8> {
        self.crown.map(|hold| hold.side)
    }
}

impl Battle {
    /// Returns the hold that an attacker would have on an NPC. Fails if it cannot take one.
    fn reach_for(&self, world: &World, player: PlayerId, npc: MonsterId) -> Result<Hold, Text> {
        let soldier = self.soldiers.get(&player).filter(|soldier| soldier.attacks());
        let side = soldier.ok_or(text!("castle-battle.only_attackers"))?.side;
        self.check_statues(world)?;
        let at = world.monster(npc).ok_or(text!("core.not_available"))?.tile();
        let hold = Hold { player, side, at, counted: world.now() };
        if self.still_holds(world, hold) { Ok(hold) } else { Err(text!("core.too_far")) }
    }

    fn still_holds(&self, world: &World, hold: Hold) -> bool {
        let reach = Rules::of(world.data()).crown.reach;
        let player = world.player(hold.player).filter(|it| it.can_act() && !it.is_away() && !it.is_hidden());
        self.side_of(hold.player) == Some(hold.side)
            && player.is_some_and(|it| it.instance() == self.instance && it.reach_to(hold.at) <= reach)
    }

    pub fn press_switch(
        &mut self,
        world: &mut World,
        player: PlayerId,
        number: usize,
        npc: MonsterId,
    ) -> Result<(), Text> {
        self.review_seal(world);
        let hold = self.reach_for(world, player, npc)?;
        match self.seal.switches[number] {
            Some(held) if held.player == player => {}
            Some(held) => {
                if let Some((switch, holder)) = world.monster(npc).zip(world.player(held.player)) {
                    let taken = SiegeBattle::SwitchTaken { switch: switch.object(), holder: holder.object() };
                    world.send(player, news(taken));
                }
            }
            None if self.seal.switches.iter().flatten().any(|held| held.player == player) => {
                return Err(text!("core.not_now"));
            }
            None => {
                self.seal.switches[number] = Some(hold);
                // A client loses the names of the first that it gets.
                self.show_switch(world, number);
                self.show_switch(world, number);
                world.send(player, news(SiegeBattle::SwitchHeld(number as u8)));
                self.review_seal(world);
            }
        }
        Ok(())
    }

    pub fn take_crown(&mut self, world: &mut World, player: PlayerId, npc: MonsterId) -> Result<(), Text> {
        self.review_seal(world);
        let hold = self.reach_for(world, player, npc)?;
        let is_commander = self.soldiers.get(&player).is_some_and(|soldier| soldier.is_commander);
        if Rules::of(world.data()).crown.needs_commander && !is_commander {
            return Err(text!("castle-battle.only_commander_seals"));
        }
        match (self.seal.open_to, self.seal.crown) {
            (None, _) => return Err(text!("castle-battle.crown_shielded")),
            (Some(side), _) if side != hold.side => self.show_hold(world, hold, CrownHold::OpenToAnotherSide),
            (_, Some(held)) if held.player == player => {}
            (_, Some(_)) => self.show_hold(world, hold, CrownHold::HeldByAnother),
            (_, None) => {
                self.seal.crown = Some(hold);
                self.show_hold(world, hold, CrownHold::Begun);
                let leader = self.progress.side(hold.side).map(|side| name_of(world, side.leader));
                world.send_to_each(self.everyone(), news(SiegeBattle::Sealing(leader.unwrap_or_default())));
            }
        }
        Ok(())
    }

    /// Returns how much longer a side must hold the crown.
    pub fn time_to_capture(&self, world: &World, side: u8) -> Duration {
        let held = self.progress.crown_times.get(&side).copied().unwrap_or_default();
        Rules::of(world.data()).crown.hold_for.saturating_sub(held)
    }

    fn show_hold(&self, world: &mut World, hold: Hold, state: CrownHold) {
        let left = self.time_to_capture(world, hold.side);
        world.send(hold.player, news(SiegeBattle::Crown { hold: state, left }));
    }

    /// Ends the holds that are broken, counts the time of the crown's, and lets its side capture the castle when that is full.
    pub fn review_seal(&mut self, world: &mut World) {
        for number in 0..self.seal.switches.len() {
            let Some(hold) = self.seal.switches[number].filter(|hold| !self.still_holds(world, *hold)) else {
                continue;
            };
            self.seal.switches[number] = None;
            if self.show_switch(world, number).contains(&hold.player) {
                world.send(hold.player, news(SiegeBattle::SwitchReleased(number as u8)));
            }
        }
        let [first, second] = self.seal.switches.map(|hold| hold.map(|hold| hold.side));
        self.open_crown_to(world, first.filter(|_| first == second));

        let Some(hold) = self.seal.crown.take() else { return };
        if self.seal.open_to != Some(hold.side) || !self.still_holds(world, hold) {
            return self.show_hold(world, hold, CrownHold::Broken);
        }
        *self.progress.crown_times.entry(hold.side).or_default() += world.now() - hold.counted;
        if self.time_to_capture(world, hold.side).is_zero() {
            self.release_seal(world);
            self.show_hold(world, hold, CrownHold::Done);
            self.capture(world, hold.side);
        } else {
            self.seal.crown = Some(Hold { counted: world.now(), ..hold });
        }
    }

    fn open_crown_to(&mut self, world: &mut World, side: Option<u8>) {
        let was_open = std::mem::replace(&mut self.seal.open_to, side).is_some();
        // A reload replaces the map's NPCs, so the crown is looked up and given its effect each time.
        for crown in all_of(world, Rules::of(world.data()).crown.monster) {
            world.set_monster_effect(crown, UNSHIELDED, side.is_some());
            if was_open != side.is_some() {
                world.show_at_monster(crown, news(SiegeBattle::CrownShield(side.is_none())));
            }
        }
    }

    /// Frees the switches and the crown.
    pub fn release_seal(&mut self, world: &mut World) {
        for number in 0..self.seal.switches.len() {
            if self.seal.switches[number].take().is_some() {
                self.show_switch(world, number);
            }
        }
        // Clients would show a box for the crown's new shield, on top of the news that matters.
        self.seal.open_to = None;
        self.open_crown_to(world, None);
        if let Some(hold) = self.seal.crown.take() {
            self.show_hold(world, hold, CrownHold::Broken);
        }
    }

    /// Tells the throne room who holds a switch, and returns those who were told.
    fn show_switch(&self, world: &mut World, number: usize) -> Vec<PlayerId> {
        let holder = self.seal.switches[number].and_then(|hold| {
            let name = world.player(hold.player)?.name();
            Some(SwitchHolder { side: hold.side, guild: world.guild_of(hold.player)?.name, name })
        });
        let room = Rules::of(world.data()).crown.room;
        let mut told = self.everyone();
        told.retain(|id| {
            let player = world.player(*id).filter(|it| it.instance() == self.instance && it.can_act());
            player.is_some_and(|it| room.contains(it.tile()))
        });
        world.send_to_each(told.iter().copied(), news(SiegeBattle::Switch { number: number as u8, holder }));
        told
    }

    /// Players come into the room, and a client clears a switch's line whenever anything leaves its view.
    pub fn repeat_switches(&self, world: &mut World) {
        for number in (0..self.seal.switches.len()).filter(|number| self.seal.switches[*number].is_some()) {
            self.show_switch(world, number);
        }
    }
}
