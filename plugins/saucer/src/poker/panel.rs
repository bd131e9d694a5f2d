//! The lobby, and a table as one of its players sees it.

use devias_world::mini_games::Match;
use devias_world::panels::{self, Button, Entry, Look, Panel, Part, Row, Tone};
use devias_world::{AccountId, Text, Thousands, ToText, text};

use super::{Contender, Hand, Move, PANEL, Poker, Seat, Strength, definitions};
use crate::View;
use crate::patron::Game;

pub(super) fn draw(view: &View) -> Panel {
    match view.world.match_of(view.visitor.account) {
        Some(table) => seated(view, table),
        None => lobby(view),
    }
}

fn lobby(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Poker);
    let kinds = definitions(view.world);
    panel.parts.extend(view.world.outcome(view.visitor.account, PANEL));
    let has_room =
        |table: &&Match<Poker>| table.game.seats.len() < table.definition().entry.max_players.into();
    panel.parts.push(view.visitor.list(view.world.matches().filter(has_room), table_row));
    let buttons = kinds.iter().map(|(definition, stakes)| {
        let [small, big] = stakes.blinds.map(Thousands);
        let note = text!("poker.about_stakes", buy_in = Thousands(stakes.buy_in), small = small, big = big);
        let command =
            if kinds.len() == 1 { "poker open".into() } else { format!("poker open {}", definition.id) };
        Button::new(text!("poker.open", game = Text::phrase(&definition.name)), command)
            .looking(Look::Tile("chip".into(), note))
    });
    panel.buttons.splice(..0, buttons);
    panel.details.push(Part::Line(text!("poker.rules")));
    panel
}

fn table_row(table: &Match<Poker>) -> Row {
    let seats = &table.game.seats;
    let about = text!(
        "poker.about_table",
        host = seats.first().map_or("", |seat| &seat.name),
        seated = seats.len(),
        most = table.definition().entry.max_players,
        buy_in = Thousands(table.game.stakes.buy_in)
    );
    let number = table.number();
    let join = Button::new(text!("poker.join", number = number), format!("poker join {number}"));
    Row::new(text!("poker.table", number = number), about).with(join.looking(Look::Main))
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
    if game.to_act().is_none() {
        panel.parts.extend(hindrance(game, me).map(Part::Line));
    }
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

/// Says, between hands, why no hand can be dealt or why there may not be another.
fn hindrance(game: &Poker, me: AccountId) -> Option<Text> {
    if game.is_cancelling && !game.is_host(me) {
        return Some(text!("poker.host_is_cancelling"));
    } else if game.ready().len() >= 2 || game.hand.is_none() {
        return None;
    }
    Some(match game.seats.iter().find(|seat| seat.chips == 0 || seat.is_away) {
        Some(seat) if seat.chips == 0 => text!("poker.waits_for_buy_in", name = seat.name),
        Some(seat) => text!("poker.waits_for_return", name = seat.name),
        None => text!("poker.needs_two"),
    })
}

fn moves(hand: &Hand, me: &Contender) -> Vec<Button> {
    let stay = match hand.level - me.committed {
        0 => Button::new(text!("poker.check"), "poker check"),
        owed => {
            let call = Button::new(text!("poker.call", chips = Thousands(owed)), "poker call");
            // A call up to the cap is an All-In by another name.
            let question = text!("poker.really_all_in", chips = Thousands(owed));
            if hand.level == hand.cap { call.asking(question) } else { call }
        }
    };
    let mut buttons = vec![Button::new(text!("poker.fold"), "poker fold"), stay.looking(Look::Main)];
    if let Some(allowed) = hand.raises() {
        let entry = Entry::Number { least: *allowed.start(), most: *allowed.end(), usual: *allowed.start() };
        let raise = match hand.level > hand.floor {
            true => Button::new(text!("poker.raise"), "poker raise").with(text!("poker.to"), entry),
            false => Button::new(text!("poker.bet"), "poker bet").with(text!("poker.chips"), entry),
        };
        let chips = Thousands(hand.cap - me.committed);
        let question = text!("poker.really_all_in", chips = chips);
        // If the least raise reaches the cap, it too is an All-In.
        buttons.push(if allowed.start() == allowed.end() { raise.asking(question.clone()) } else { raise });
        let all_in = Button::new(text!("poker.all_in", chips = chips), "poker allin");
        buttons.push(all_in.looking(Look::Risky).asking(question));
    }
    buttons
}

fn buttons(game: &Poker, me: AccountId) -> Vec<Button> {
    let is_between_hands = game.to_act().is_none();
    if let Some((hand, next)) = game.hand.as_ref().zip(game.to_act()).filter(|(_, next)| next.account == me) {
        return moves(hand, next);
    } else if game.is_cancelling && game.is_host(me) {
        // The table itself is asking the question, so the button does not ask again.
        let confirm = Button::new(text!("poker.confirm"), "poker confirm");
        return vec![confirm, Button::new(text!("poker.keep"), "poker keep").looking(Look::Main)];
    }
    let Some(seat) = game.seats.iter().find(|seat| seat.account == me) else { return Vec::new() };
    let mut buttons = Vec::new();
    if seat.is_away {
        buttons.push(Button::new(text!("poker.back"), "poker back").looking(Look::Main));
    }
    if is_between_hands && seat.chips == 0 {
        let label = text!("poker.rebuy", buy_in = Thousands(game.stakes.buy_in));
        buttons.push(Button::new(label, "poker rebuy").looking(Look::Main));
    } else if is_between_hands && game.ready().len() >= 2 {
        buttons.push(Button::new(text!("poker.deal"), "poker deal").looking(Look::Main));
    }
    if !seat.is_leaving {
        let is_in_hand = game.in_play(me).is_some_and(|contender| !contender.has_folded);
        let question =
            if is_in_hand { text!("poker.really_fold_and_leave") } else { text!("poker.really_leave") };
        buttons.push(Button::new(text!("poker.leave"), "poker leave").asking(question));
    }
    if is_between_hands && game.is_host(me) {
        buttons.push(Button::new(text!("poker.cancel"), "poker cancel"));
    }
    buttons
}
