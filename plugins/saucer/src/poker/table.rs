//! A table from its first seat to its last cash-out.

use std::sync::Arc;
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::mini_games::{Match, MiniGame, MiniGameRules, SavedGame, SessionEvent, Stake};
use devias_world::panels::Tone;
use devias_world::saving::{Owner, Purse, SavedState};
use devias_world::{AccountId, SessionId, Text, World, text};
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

impl SavedGame for Poker {
    fn resume(session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Dealer(session))
    }

    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        self.seats.iter().map(|seat| (seat.account, None)).collect()
    }
}

impl MiniGameRules for Stakes {
    fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Dealer(session))
    }
}

/// Does at a table what no player has asked for.
struct Dealer(SessionId);

impl MiniGame for Dealer {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let act = match event {
            SessionEvent::Deadline => time_out,
            SessionEvent::CalledOff => call_off,
            _ => return,
        };
        if let Ok(table) = world.copy_match(self.0) {
            act(world, table);
        }
    }
}

fn time_out(world: &mut World, mut table: Match<Poker>) {
    let Some(account) = table.game.to_act().map(|contender| contender.account) else {
        return close(world, table, text!("poker.expired"));
    };
    for seat in table.game.seats.iter_mut().filter(|seat| seat.account == account) {
        seat.is_away = true;
    }
    world.alert(account, PANEL, text!("poker.timed_out"));
    play(world, table, account, Move::Fold).expect("whoever is to act may fold");
}

/// A hand that is being played does not count, so each seat gets what it had before the deal. What those who have
/// folded and left had put into the pot goes to the vault.
fn call_off(world: &mut World, mut table: Match<Poker>) {
    table.game.hand = None;
    close(world, table, text!("poker.called_off"));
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

    /// Whether the account may take a seat, as far as poker's own rules go.
    pub(super) fn check_newcomer(&self, world: &World, account: AccountId) -> Result<(), Text> {
        if self.in_play(account).is_some() {
            return Err(text!("poker.wait_for_hand"));
        }
        if self.departures.iter().any(|(gone, at)| *gone == account && is_recent(world, *at)) {
            return Err(text!("poker.just_left", time = RETURN_AFTER));
        }
        cookies::check_holds(world, Purse::Account(account), Cookies(self.stakes.buy_in))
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

fn is_recent(world: &World, departure: Timestamp) -> bool {
    world.calendar().cooldown_left(Some(departure), RETURN_AFTER).is_some()
}

fn save_or_close(world: &mut World, table: Match<Poker>) {
    if table.game.seats.is_empty() {
        world.end_session(table.id());
    } else {
        world.save_match(table);
    }
}

/// Saves a change of who sits there, which those in the lobby see too.
fn reseat(world: &mut World, table: Match<Poker>) {
    if table.game.to_act().is_none() {
        world.set_deadline(table.id(), table.game.stakes.lobby_time);
    }
    world.redraw(PANEL);
    save_or_close(world, table);
}

/// Buys chips for an account that has passed [`Poker::check_newcomer`] and has been admitted.
pub(super) fn sit_down(
    world: &mut World,
    mut table: Match<Poker>,
    account: AccountId,
    name: String,
) -> Result<(), Text> {
    table.game.departures.retain(|(_, at)| is_recent(world, *at));
    let chips = table.game.stakes.buy_in;
    if let Err(reason) = cookies::stake(world, account, table.id(), Cookies(chips), text!("poker.for_buy_in"))
    {
        world.withdraw(table.id(), account);
        save_or_close(world, table);
        return Err(reason);
    }
    table.game.seats.push(Seat { account, name, chips, is_away: false, is_leaving: false });
    reseat(world, table);
    Ok(())
}

/// Buys new chips for a seat that has lost all of its own.
pub(super) fn buy_in_again(
    world: &mut World,
    mut table: Match<Poker>,
    account: AccountId,
) -> Result<(), Text> {
    let session = table.id();
    let chips = table.game.stakes.buy_in;
    let seat = table.game.seats.iter_mut().find(|seat| seat.account == account && seat.chips == 0);
    let seat = seat.ok_or(text!("poker.still_has_chips"))?;
    cookies::stake(world, account, session, Cookies(chips), text!("poker.for_buy_in"))?;
    seat.chips = chips;
    reseat(world, table);
    Ok(())
}

/// The seat and its Cookies change hands in one step, so a cash-out cannot happen twice. `news` makes what the player
/// is told from the amount.
fn cash_out(
    world: &mut World,
    table: &mut Match<Poker>,
    place: usize,
    news: impl FnOnce(Cookies) -> Text,
) -> Result<(), Text> {
    let seat = &table.game.seats[place];
    let amount = Cookies(table.game.stack(seat));
    cookies::cash_out(world, table.id(), seat.account, amount, text!("poker.for_cash_out"))?;
    if let Some(contender) = table.game.in_play(seat.account) {
        note_result(world, contender);
    }
    let news = news(amount);
    world.set_outcome(seat.account, PANEL, Tone::Plain, vec![news.clone()]);
    world.tell_account(seat.account, news);
    world.leave_match(table.id(), seat.account);
    let game = &mut table.game;
    game.seats.remove(place);
    game.next_button -= usize::from(place < game.next_button);
    game.is_cancelling &= place > 0;
    Ok(())
}

pub(super) fn leave(world: &mut World, mut table: Match<Poker>, account: AccountId) {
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
fn see_off(world: &mut World, table: &mut Match<Poker>) {
    for place in (0..table.game.seats.len()).rev() {
        let Seat { account, is_leaving, .. } = table.game.seats[place];
        if is_leaving
            && table.game.in_play(account).is_none_or(|contender| contender.has_folded)
            && cash_out(world, table, place, |amount| text!("poker.left", amount = amount)).is_ok()
        {
            table.game.departures.push((account, world.calendar().instant()));
            world.redraw(PANEL);
        }
    }
}

/// Everyone is settled first. The table stays for anyone whose saved state cannot be read.
pub(super) fn close(world: &mut World, mut table: Match<Poker>, why: Text) {
    for place in (0..table.game.seats.len()).rev() {
        _ = cash_out(world, &mut table, place, |amount| text!("poker.settled", why = why, amount = amount));
    }
    reseat(world, table);
}

pub(super) fn deal(world: &mut World, mut table: Match<Poker>) -> Result<(), Text> {
    if table.game.to_act().is_some() {
        return Err(text!("poker.hand_is_on"));
    } else if table.game.ready().len() < 2 {
        return Err(text!("poker.needs_two"));
    }
    while let Some(place) = table.game.seats.iter().position(|seat| seat.chips == 0) {
        cash_out(world, &mut table, place, |_| text!("poker.out_of_chips"))?;
        world.redraw(PANEL);
    }
    let mut ready = table.game.ready();
    let game = &mut table.game;
    // A host who was asked to confirm and has gone away must not hold up the others.
    game.is_cancelling = false;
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
    mut table: Match<Poker>,
    account: AccountId,
    wanted: Move,
) -> Result<(), Text> {
    table.game.hand.as_mut().ok_or(text!("poker.no_hand"))?.play(account, wanted, world.rng())?;
    go_on(world, table);
    Ok(())
}

/// A table has one deadline: the turn's during a hand, and the lobby's after it.
fn go_on(world: &mut World, mut table: Match<Poker>) {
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
    world.set_deadline(table.id(), time);
    see_off(world, &mut table);
    save_or_close(world, table);
}

fn note_result(world: &mut World, contender: &Contender) {
    let Ok(mut record) = Record::of(world, contender.account) else { return };
    record.note_play(Game::Poker, Cookies(contender.committed), Cookies(contender.won));
    if contender.won > 0 {
        record.count(Feat::Pots);
    }
    _ = world.save_state(Owner::Account(contender.account), &record);
}
