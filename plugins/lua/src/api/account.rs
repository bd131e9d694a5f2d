//! An account as a script holds it. Its characters and its browser share it.

use devias_saucer::cookies::{self, Cookies};
use devias_world::panels::Tone;
use devias_world::protocol::Name;
use devias_world::saving::{Owner, Recipient};
use devias_world::{AccountId, Text, World, text};
use mlua::{Error, Result, Value};

use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::object::{self, Class, Field, Method};
use super::saved::Scope;
use super::{PlayerRef, goods, panel};

/// More would scroll out of any log, and could fill a slow client's connection.
const MOST_LINES: i64 = 100;

#[derive(Clone)]
pub(crate) struct AccountRef {
    id: AccountId,
    /// What other players knew it by when it was last handed to the script. It is never the login name.
    name: Name,
}

impl AccountRef {
    pub fn of(world: &World, id: AccountId) -> AccountRef {
        AccountRef { id, name: world.name_of(id).unwrap_or_else(|| id.guest_name()) }
    }

    pub fn into_value(self, cx: &Cx) -> Result<Value> {
        object::unique(cx.lua, self.id.0, self)
    }
}

impl Class for AccountRef {
    const NAME: &str = "Account";

    const FIELDS: &[Field<Self>] = &[
        ("name", |cx, this| cx.value(cx.world.name_of(this.id).unwrap_or(this.name).as_str())),
        ("id", |cx, this| cx.value(this.id.0)),
        ("saved", |cx, this| cx.value(Scope::Owner(Owner::Account(this.id)))),
        ("player", |cx, this| PlayerRef::value_of(cx, cx.world.player_of(this.id).unwrap_or_default())),
        ("cookies", |cx, this| cx.value(cookies_of(cx, this.id))),
        ("vip", |cx, this| cx.value(devias_rates::vip::tier_of(cx.world, this.id))),
    ];

    const METHODS: &[Method<Self>] = &[
        ("tell", tell),
        ("show", |cx, this, arguments| panel::show(cx, this.id, arguments)),
        ("give_cookies", |cx, this, arguments| give_cookies(cx, this.id, arguments)),
        ("take_cookies", |cx, this, arguments| take_cookies(cx, this.id, arguments)),
        ("deliver", |cx, this, arguments| {
            goods::deliver(cx, Recipient { account: this.id, character: None }, arguments)
        }),
    ];

    fn identity(&self) -> Option<i64> {
        Some(self.id.0)
    }

    fn label(&self) -> String {
        self.name.to_string()
    }
}

/// Reads an account, or a player for its account.
pub(super) fn account_in(argument: &Argument) -> Result<AccountId> {
    let of_player = argument.object::<PlayerRef>().map(|player| player.account);
    let account = of_player.or_else(|_| argument.object::<AccountRef>().map(|account| account.id));
    account.map_err(|_| argument.is_not("a Player or an Account"))
}

/// Adds a message for one account to the draft.
pub(super) fn say(
    cx: &mut Cx,
    to: AccountId,
    send: impl FnOnce(&mut World) + Send + 'static,
) -> Result<Value> {
    if cx.call.draft.add_to(Counter::Lines(to), 1) > MOST_LINES {
        return Err(Error::runtime(format!("one player is told over {MOST_LINES} things at once")));
    }
    cx.later(Sort::Message, 100, send)
}

fn tell(cx: &mut Cx, this: &AccountRef, arguments: &mut Arguments) -> Result<Value> {
    let text = arguments.take().text(cx.lua)?;
    let account = this.id;
    match cx.call.asker.filter(|_| cx.is_asker(account)) {
        Some(asker) => say(cx, account, move |world| world.reply(asker, text, Tone::Plain)),
        None => say(cx, account, move |world| world.tell_account(account, text)),
    }
}

pub(super) fn cookies_of(cx: &Cx, account: AccountId) -> i64 {
    let held = i64::try_from(cookies::balance(cx.world, account).0).unwrap_or(i64::MAX);
    held.saturating_add(cx.call.draft.count(&Counter::Cookies(account)))
}

/// Reads an amount of Cookies, and the reason that the player's ledger is to show.
fn amount_and_reason(cx: &Cx, arguments: &mut Arguments) -> Result<(Cookies, Text)> {
    let amount = arguments.take().whole(0..=Cookies::LIMIT.0)?;
    let reason = arguments.take().optional(|it| it.text(cx.lua))?;
    Ok((Cookies(amount), reason.unwrap_or_else(|| Text::phrase(cx.call.running.script.name))))
}

fn report(moved: std::result::Result<(), Text>) {
    if let Err(reason) = moved {
        tracing::error!("a script's Cookies did not move: {reason:?}");
    }
}

pub(super) fn give_cookies(cx: &mut Cx, account: AccountId, arguments: &mut Arguments) -> Result<Value> {
    let (amount, reason) = amount_and_reason(cx, arguments)?;
    if cx.world.name_of(account).is_none() {
        return cx.cannot(account, text!("lua.player_has_left"));
    }
    cx.later(Sort::Giving, 400, move |world| report(cookies::give(world, account, amount, reason)))?;
    cx.call.draft.add_to(Counter::Cookies(account), amount.0.cast_signed());
    Ok(Value::Boolean(true))
}

pub(super) fn take_cookies(cx: &mut Cx, account: AccountId, arguments: &mut Arguments) -> Result<Value> {
    let (amount, reason) = amount_and_reason(cx, arguments)?;
    let balance = Cookies(cookies_of(cx, account).unsigned_abs());
    if balance < amount {
        return Err(cx.refuse(text!("saucer.too_few", needed = amount, balance = balance)));
    }
    if amount == Cookies(0) {
        return Ok(Value::Nil);
    }
    goods::note_taking(cx, account)?;
    cx.call.draft.add_to(Counter::Cookies(account), -amount.0.cast_signed());
    cx.later(Sort::Taking, 400, move |world| report(cookies::collect(world, account, amount, reason)))
}
