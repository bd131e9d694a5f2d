//! A table from its first seat to its last cash-out.

use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::mini_games::{Table, TableGame};
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use super::{Chips, Contender, Hand, Move, PANEL, Stakes};
use crate::achievements::Feat;
use crate::cookies::{self, Cookies};
use crate::patron::{Game, Record};

const RETURN_AFTER: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    pub account: AccountId,
    pub name: String,
    /// As at the last hand's end.
    pub chips: Chips,
    /// Its time ran out, so it is dealt no cards until it says that it is back.
    pub is_away: bool,
    /// It folds when its turn comes, and is then cashed out.
    pub(super) is_leaving: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Poker {
    pub(super) stakes: Stakes,
    /// The first is the host's.
    pub seats: Vec<Seat>,
    /// The one being played, or else the last.
    pub hand: Option<Hand>,
    /// The one before, so that a quick deal does not hide who won.
    pub(super) previous: Option<Hand>,
    /// The place in `seats` from which the next button is looked for.
    next_button: usize,
    pub(super) is_cancelling: bool,
    /// Changes with what there is to decide, and not when others come and go.
    pub(super) decision: u64,
    /// Who left of late, so that nobody floods the others by going in and out. It is not saved, because a
    /// rehearsal's times would hold for the real table.
    #[serde(skip)]
    departures: Vec<(AccountId, Timestamp)>,
}

impl SavedState for Poker {
    const KEY: &str = "saucer.poker";
}

impl TableGame for Poker {
    fn seated(&self) -> Vec<AccountId> {
        self.seats.iter().map(|seat| seat.account).collect()
    }

    fn on_deadline(world: &mut World, mut table: Table<Poker>) {
        let Some(account) = table.game.to_act().map(|contender| contender.account) else {
            return close(world, table, text!("poker.expired"));
        };
        for seat in table.game.seats.iter_mut().filter(|seat| seat.account == account) {
            seat.is_away = true;
        }
        world.alert(account, PANEL, text!("poker.timed_out"));
        play(world, table, account, Move::Fold).expect("whoever is to act may fold");
    }
}

impl Poker {
    pub(super) fn new(stakes: Stakes) -> Poker {
        Poker {
            stakes,
            seats: Vec::new(),
            hand: None,
            previous: None,
            next_button: 0,
            is_cancelling: false,
            decision: 0,
            departures: Vec::new(),
        }
    }

    /// `None` between hands.
    pub fn to_act(&self) -> Option<&Contender> {
        self.hand.as_ref()?.to_act()
    }

    /// The account's part in the hand that is being played.
    pub(super) fn in_play(&self, account: AccountId) -> Option<&Contender> {
        self.to_act().and(self.hand.as_ref())?.contender(account)
    }

    /// What the seat has that is not in the pot.
    pub fn stack(&self, seat: &Seat) -> Chips {
        seat.chips - self.in_play(seat.account).map_or(0, |contender| contender.committed)
    }

    pub(super) fn is_host(&self, account: AccountId) -> bool {
        self.seats.first().is_some_and(|seat| seat.account == account)
    }

    /// Places in `seats`, the next button first.
    pub(super) fn ready(&self) -> Vec<usize> {
        let places = (0..self.seats.len()).map(|step| (self.next_button + step) % self.seats.len());
        places.filter(|place| self.seats[*place].chips > 0 && !self.seats[*place].is_away).collect()
    }
}

/// Saves a change of who sits there, which those in the lobby see too.
fn reseat(world: &mut World, mut table: Table<Poker>) {
    if table.game.to_act().is_none() {
        table.set_deadline(table.game.stakes.lobby_time);
    }
    world.redraw(PANEL);
    if table.game.seats.is_empty() { world.close_table(table) } else { world.save_table(table) }
}

pub(super) fn sit_down(
    world: &mut World,
    mut table: Table<Poker>,
    account: AccountId,
    name: String,
) -> Result<(), Text> {
    if table.game.in_play(account).is_some() {
        return Err(text!("poker.wait_for_hand"));
    }
    table.game.departures.retain(|(_, at)| world.calendar().cooldown_left(Some(*at), RETURN_AFTER).is_some());
    if table.game.departures.iter().any(|(gone, _)| *gone == account) {
        return Err(text!("poker.just_left", time = RETURN_AFTER));
    }
    let chips = table.game.stakes.buy_in;
    cookies::stake(world, account, table.id(), Cookies(chips), text!("poker.for_buy_in"))?;
    table.game.seats.push(Seat { account, name, chips, is_away: false, is_leaving: false });
    reseat(world, table);
    Ok(())
}

/// The seat and its Cookies change hands in one step, so a cash-out cannot happen twice.
fn cash_out(world: &mut World, table: &mut Table<Poker>, place: usize) -> Result<Cookies, Text> {
    let seat = &table.game.seats[place];
    let amount = Cookies(table.game.stack(seat));
    cookies::cash_out(world, table.id(), seat.account, amount, text!("poker.for_cash_out"))?;
    if let Some(contender) = table.game.in_play(seat.account) {
        note_result(world, contender);
    }
    let game = &mut table.game;
    game.seats.remove(place);
    game.next_button -= usize::from(place < game.next_button);
    game.is_cancelling &= place > 0;
    Ok(amount)
}

pub(super) fn leave(world: &mut World, mut table: Table<Poker>, account: AccountId) {
    for seat in table.game.seats.iter_mut().filter(|seat| seat.account == account) {
        seat.is_leaving = true;
    }
    if table.game.to_act().is_some_and(|next| next.account == account) {
        return go_on(world, table);
    }
    if table.game.in_play(account).is_some_and(|contender| !contender.has_folded) {
        world.tell_account(account, text!("poker.will_leave"));
    }
    see_off(world, &mut table);
    reseat(world, table);
}

/// Cashes out those who want to leave and have no cards.
fn see_off(world: &mut World, table: &mut Table<Poker>) {
    for place in (0..table.game.seats.len()).rev() {
        let Seat { account, is_leaving, .. } = table.game.seats[place];
        if is_leaving
            && table.game.in_play(account).is_none_or(|contender| contender.has_folded)
            && let Ok(amount) = cash_out(world, table, place)
        {
            table.game.departures.push((account, world.calendar().instant()));
            world.tell_account(account, text!("poker.left", amount = amount));
            world.redraw(PANEL);
        }
    }
}

/// Everyone is settled first. The table stays for anyone whose saved state cannot be read.
pub(super) fn close(world: &mut World, mut table: Table<Poker>, why: Text) {
    for place in (0..table.game.seats.len()).rev() {
        let account = table.game.seats[place].account;
        if let Ok(amount) = cash_out(world, &mut table, place) {
            world.tell_account(account, text!("poker.settled", why = why, amount = amount));
        }
    }
    reseat(world, table);
}

pub(super) fn deal(world: &mut World, mut table: Table<Poker>) -> Result<(), Text> {
    if table.game.to_act().is_some() {
        return Err(text!("poker.hand_is_on"));
    } else if table.game.is_cancelling {
        return Err(text!("poker.being_cancelled"));
    } else if table.game.ready().len() < 2 {
        return Err(text!("poker.needs_two"));
    }
    while let Some(place) = table.game.seats.iter().position(|seat| seat.chips == 0) {
        world.tell_account(table.game.seats[place].account, text!("poker.out_of_chips"));
        cash_out(world, &mut table, place)?;
        world.redraw(PANEL);
    }
    let mut ready = table.game.ready();
    let game = &mut table.game;
    game.next_button = ready[0] + 1;
    ready.rotate_left(1);
    let hand = Hand::deal(
        &ready.iter().map(|place| &game.seats[*place]).collect::<Vec<_>>(),
        game.stakes.blinds,
        world.rng(),
    );
    game.previous = game.hand.replace(hand);
    go_on(world, table);
    Ok(())
}

pub(super) fn play(
    world: &mut World,
    mut table: Table<Poker>,
    account: AccountId,
    wanted: Move,
) -> Result<(), Text> {
    table.game.hand.as_mut().ok_or(text!("poker.no_hand"))?.play(account, wanted, world.rng())?;
    go_on(world, table);
    Ok(())
}

/// A table has one deadline: the turn's during a hand, and the lobby's after it.
fn go_on(world: &mut World, mut table: Table<Poker>) {
    table.game.decision = table.version();
    let Poker { stakes, seats, hand, .. } = &mut table.game;
    let is_leaving =
        |account: &AccountId| seats.iter().any(|seat| seat.account == *account && seat.is_leaving);
    while let Some(hand) = hand
        && let Some(account) = hand.to_act().map(|next| next.account).filter(is_leaving)
    {
        hand.play(account, Move::Fold, world.rng()).expect("whoever is to act may fold");
    }
    let time = match hand.as_ref().and_then(Hand::to_act) {
        Some(next) => {
            world.alert(next.account, PANEL, text!("poker.your_turn_elsewhere"));
            stakes.turn_time
        }
        None => {
            for seat in seats {
                if let Some(contender) = hand.as_ref().and_then(|hand| hand.contender(seat.account)) {
                    seat.chips = seat.chips - contender.committed + contender.won;
                    note_result(world, contender);
                }
            }
            stakes.lobby_time
        }
    };
    table.set_deadline(time);
    see_off(world, &mut table);
    if table.game.seats.is_empty() { world.close_table(table) } else { world.save_table(table) }
}

fn note_result(world: &mut World, contender: &Contender) {
    let Ok(mut record) = Record::of(world, contender.account) else { return };
    record.note_play(Game::Poker, Cookies(contender.committed), Cookies(contender.won));
    if contender.won > 0 {
        record.count(Feat::Pots);
    }
    _ = world.save_state(Owner::Account(contender.account), &record);
}
