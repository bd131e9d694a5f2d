//! The lobby, and a table as one of its players sees it.

use devias_world::mini_games::Match;
use devias_world::panels::{self, Button, Entry, Look, Panel, Part, Tone};
use devias_world::{AccountId, Text, Thousands, ToText, text};

use super::{Contender, Hand, Move, Poker, Seat, Strength, definitions};
use crate::View;
use crate::patron::Game;

/// As many as a client's log has room for.
const TABLES_LISTED: usize = 6;

pub(super) fn draw(view: &View) -> Panel {
    match view.world.match_of(view.visitor.account) {
        Some(table) => seated(view, table),
        None => lobby(view),
    }
}

fn lobby(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Poker);
    let kinds = definitions(view.world);
    let join = |table: &Match<Poker>| {
        let definition = table.definition();
        let seats = &table.game.seats;
        let most = definition.entry.max_players;
        let host = &seats.first().filter(|_| seats.len() < most.into())?.name;
        let note = text!(
            "poker.about_table",
            host = host,
            seated = seats.len(),
            most = most,
            buy_in = Thousands(table.game.stakes.buy_in)
        );
        let button = Button::new(
            text!("poker.join", number = table.number()),
            format!("poker join {}", table.number()),
        );
        Some(button.looking(Look::Tile("cards".into(), note)))
    };
    let mut buttons: Vec<_> = view.world.matches().filter_map(join).take(TABLES_LISTED).collect();
    buttons.extend(kinds.iter().map(|(definition, stakes)| {
        let [small, big] = stakes.blinds.map(Thousands);
        let note = text!("poker.about_stakes", buy_in = Thousands(stakes.buy_in), small = small, big = big);
        let command =
            if kinds.len() == 1 { "poker open".into() } else { format!("poker open {}", definition.id) };
        Button::new(text!("poker.open", game = definition.name), command)
            .looking(Look::Tile("chip".into(), note))
    }));
    panel.buttons.splice(..0, buttons);
    panel.details.push(Part::Line(text!("poker.rules")));
    panel
}

fn seated(view: &View, table: &Match<Poker>) -> Panel {
    let me = view.visitor.account;
    let game = &table.game;
    let mut panel = Panel::new(match (&game.hand, game.to_act()) {
        (Some(_), None) => text!("poker.hand_complete", number = table.number()),
        _ => text!("poker.table", number = table.number()),
    });
    panel.version = game.decision;
    panel.is_live = true;
    if let Some(hand) = game.hand.as_ref().filter(|hand| hand.to_act().is_some()) {
        let figures = [(text!("poker.pot"), hand.pot()), (text!("poker.cap"), hand.cap)];
        panel
            .parts
            .push(Part::Figures(figures.map(|(label, chips)| (label, Thousands(chips).to_text())).into()));
    }
    let (mine, others): (Vec<_>, Vec<_>) = game.seats.iter().partition(|seat| seat.account == me);
    let board = game.hand.as_ref().map_or(&[][..], |hand| &hand.board);
    let cards = (0..if view.visitor.player.is_some() { board.len() } else { 5 })
        .map(|place| board.get(place).copied())
        .collect();
    let board = panels::Hand { label: text!("poker.board"), cards, note: None, stands_out: false };
    let show = |seat: &Seat| show_seat(game, seat, me);
    if !others.is_empty() {
        panel.parts.push(Part::Hands(others.into_iter().map(show).collect()));
    }
    panel.parts.push(Part::Hands(
        Some(board)
            .filter(|board| game.hand.is_some() && !board.cards.is_empty())
            .into_iter()
            .chain(mine.into_iter().map(show))
            .collect(),
    ));
    panel.parts.push(news(game, me));
    let label = match game.to_act() {
        Some(next) if next.account == me => {
            match game.hand.as_ref().map_or(0, |hand| hand.level - next.committed) {
                0 => text!("poker.your_turn"),
                owed => text!("poker.your_turn_to_call", chips = Thousands(owed)),
            }
        }
        Some(next) => text!("poker.turn_of", name = next.name),
        None => text!("poker.closes_in"),
    };
    panel.countdown = view.world.deadline(table.id()).map(|deadline| (label, deadline));
    panel.buttons = buttons(game, me);
    if view.visitor.player.is_none() {
        panel.buttons.push(Button::new(text!("saucer.back"), "saucer").looking(Look::Link));
    }
    panel
}

/// The only place where hole cards get into a panel.
fn show_seat(game: &Poker, seat: &Seat, viewer: AccountId) -> panels::Hand {
    let mut notes = vec![Thousands(game.stack(seat)).to_text()];
    let mut shown =
        panels::Hand { label: Text::plain(&seat.name), cards: Vec::new(), note: None, stands_out: false };
    if let Some((hand, contender)) =
        game.hand.as_ref().and_then(|hand| Some((hand, hand.contender(seat.account)?)))
    {
        let is_visible = seat.account == viewer || hand.shows(contender);
        let held = contender.hole.iter().filter(|_| !contender.has_folded);
        shown.cards = held.map(|card| is_visible.then_some(*card)).collect();
        shown.stands_out =
            contender.won > 0 || hand.to_act().is_some_and(|next| next.account == seat.account);
        if hand.contenders.last().is_some_and(|last| last.account == seat.account) {
            shown.label = text!("poker.on_button", name = seat.name);
        }
        notes.extend(standing(hand, contender));
        notes.extend(
            hand.strength(contender)
                .filter(|_| is_visible && !contender.has_folded)
                .map(|strength| strength.name()),
        );
    }
    notes.extend(seat.is_away.then(|| text!("poker.away")));
    shown.note = Some(Text::join(notes, ", "));
    shown
}

fn standing(hand: &Hand, contender: &Contender) -> Option<Text> {
    match contender.committed.saturating_sub(hand.floor) {
        _ if contender.has_folded => Some(text!("poker.folded")),
        out @ 1.. if hand.to_act().is_some() => Some(text!("poker.has_out", chips = Thousands(out))),
        _ => None,
    }
}

/// Says so if a loser holds the same kind of hand.
fn name_against(hand: &Hand, best: Strength) -> Text {
    let mut shown =
        hand.contenders.iter().filter(|other| hand.shows(other)).filter_map(|other| hand.strength(other));
    let is_close = shown.any(|other| other != best && other.name() == best.name());
    if is_close { text!("poker.by_higher_cards", hand = best.name()) } else { best.name() }
}

fn result(hand: &Hand) -> Text {
    let describe = |winner: &Contender| match hand.strength(winner).filter(|_| hand.shows(winner)) {
        Some(strength) => text!(
            "poker.wins_with",
            name = winner.name,
            chips = Thousands(winner.won),
            hand = name_against(hand, strength)
        ),
        None => text!("poker.wins", name = winner.name, chips = Thousands(winner.won)),
    };
    let winners = hand.contenders.iter().filter(|contender| contender.won > 0);
    Text::join(winners.map(describe), " ")
}

fn news(game: &Poker, me: AccountId) -> Part {
    Part::Line(match (&game.hand, &game.previous) {
        _ if game.is_cancelling && game.is_host(me) => {
            return Part::Headline(text!("poker.really_cancel"), Tone::Bad);
        }
        (None, _) if game.ready().len() < 2 => text!("poker.needs_two"),
        (None, _) => text!("poker.ready"),
        (Some(hand), _) if hand.to_act().is_none() => {
            let has_won = hand.contender(me).is_some_and(|contender| contender.won > 0);
            return Part::Headline(result(hand), if has_won { Tone::Good } else { Tone::Plain });
        }
        (Some(Hand { last_move: Some((place, made)), contenders, .. }), _) => {
            let name = &contenders[*place].name;
            match *made {
                Move::Fold => text!("poker.folds", name = name),
                Move::Check => text!("poker.checks", name = name),
                Move::Call => text!("poker.calls", name = name),
                Move::Bet(chips) => text!("poker.bets", name = name, chips = Thousands(chips)),
                Move::Raise(chips) => text!("poker.raises", name = name, chips = Thousands(chips)),
                Move::AllIn => text!("poker.goes_all_in", name = name),
            }
        }
        (Some(_), Some(previous)) => text!("poker.last_hand", result = result(previous)),
        (Some(_), None) => text!("poker.dealt"),
    })
}

fn moves(hand: &Hand, me: &Contender) -> Vec<Button> {
    let stay = match hand.level - me.committed {
        0 => Button::new(text!("poker.check"), "poker check"),
        owed => Button::new(text!("poker.call", chips = Thousands(owed)), "poker call"),
    };
    let mut buttons = vec![Button::new(text!("poker.fold"), "poker fold"), stay.looking(Look::Main)];
    if let Some(allowed) = hand.raises() {
        let entry = Entry::Number { least: *allowed.start(), most: *allowed.end(), usual: *allowed.start() };
        buttons.push(match hand.level > hand.floor {
            true => Button::new(text!("poker.raise"), "poker raise").with(text!("poker.to"), entry),
            false => Button::new(text!("poker.bet"), "poker bet").with(text!("poker.chips"), entry),
        });
        buttons.push(
            Button::new(text!("poker.all_in", chips = Thousands(hand.cap - me.committed)), "poker allin")
                .looking(Look::Risky),
        );
    }
    buttons
}

fn buttons(game: &Poker, me: AccountId) -> Vec<Button> {
    let is_between_hands = game.to_act().is_none();
    if let Some((hand, next)) = game.hand.as_ref().zip(game.to_act()).filter(|(_, next)| next.account == me) {
        return moves(hand, next);
    } else if game.is_cancelling && game.is_host(me) {
        let confirm = Button::new(text!("poker.confirm"), "poker confirm").looking(Look::Risky);
        return vec![confirm, Button::new(text!("poker.keep"), "poker keep").looking(Look::Main)];
    }
    let is_away = game.seats.iter().any(|seat| seat.account == me && seat.is_away);
    let offers = [
        (is_away, text!("poker.back"), "poker back", Look::Main),
        (
            is_between_hands && !game.is_cancelling && game.ready().len() >= 2,
            text!("poker.deal"),
            "poker deal",
            Look::Main,
        ),
        (
            game.seats.iter().any(|seat| seat.account == me && !seat.is_leaving),
            text!("poker.leave"),
            "poker leave",
            Look::Plain,
        ),
        (is_between_hands && game.is_host(me), text!("poker.cancel"), "poker cancel", Look::Plain),
    ];
    offers
        .into_iter()
        .filter(|offer| offer.0)
        .map(|(_, label, command, look)| Button::new(label, command).looking(look))
        .collect()
}
