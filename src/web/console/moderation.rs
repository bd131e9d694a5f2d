//! Bans, mutes, roles and addresses.

use askama::Template;
use axum::extract::{Path, Query, State};
use devias_world::host::{Sanction, SanctionKind, Term};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::accounts::perform_on;
use super::actions::{Action, perform};
use super::{Answer, Frame, Outcome};
use crate::addresses::AddressRange;
use crate::store::{Account, AddressBan, AddressUse, MOST_ADDRESS_BANS, describe_sanction, parse_role};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

/// The most rows of one list.
const LISTED: u16 = 200;
const LAST_ADMIN: &str = "Nothing was changed: this is the last admin. Make another account an admin first.";

/// Writes instants in the server's zone.
pub(super) struct Times(TimeZone);

impl Times {
    pub fn of(site: &Site) -> Times {
        Times(site.zone.clone())
    }

    pub fn at(&self, instant: &Timestamp) -> String {
        self.0.to_datetime(*instant).strftime("%Y-%m-%d %H:%M").to_string()
    }

    pub fn end_of(&self, sanction: &Sanction) -> String {
        sanction.until.map_or("forever".into(), |until| format!("until {}", self.at(&until)))
    }
}

/// Where an account has logged in from, and who else has. The template is `account-addresses.html`.
pub(super) struct Whereabouts {
    pub own: Vec<AddressUse>,
    pub shared: Vec<AddressUse>,
    pub days_kept: u16,
}

impl Whereabouts {
    const LISTED: u16 = 20;

    pub async fn of(site: &Site, account: &Account) -> sqlx::Result<Whereabouts> {
        let mut store = site.store.lock().await;
        Ok(Whereabouts {
            own: store.addresses_of(account.id, Whereabouts::LISTED).await?,
            shared: store.accounts_sharing_addresses(account.id, Whereabouts::LISTED).await?,
            days_kept: site.gateway.control.addresses.days_kept,
        })
    }

    pub fn is_cut_short(&self) -> bool {
        self.own.len().max(self.shared.len()) == usize::from(Whereabouts::LISTED)
    }
}

/// Reads the fields `length` and `reason`. A script's form may leave both out.
fn term_in(form: &Posted) -> Result<Term, String> {
    let length = form.all("length").next().unwrap_or(Term::FOREVER);
    Term::parse(length, form.field("reason"))
        .map_err(|complaint| format!("Nothing was changed: {complaint}."))
}

pub(super) async fn ban(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, |action, account| sanction(action, account, SanctionKind::Ban, "banned"))
        .await
}

pub(super) async fn mute(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, |action, account| sanction(action, account, SanctionKind::Mute, "muted"))
        .await
}

/// Imposes the ban or the mute if the form's field `switch` is `yes`, and lifts it if that is `no`.
async fn sanction(
    action: Action,
    account: Account,
    kind: SanctionKind,
    switch: &'static str,
) -> Result<Outcome, Problem> {
    let term = match action.form.field(switch) {
        "yes" if kind == SanctionKind::Ban && action.admin.id == account.id => {
            return Ok(Err("You would lock yourself out.".into()));
        }
        "yes" => match term_in(&action.form) {
            Ok(term) => Some(term),
            Err(refusal) => return Ok(Err(refusal)),
        },
        "no" if account.sanction(kind).is_none() => {
            return Ok(Err(format!("{} is not {switch}.", account.name)));
        }
        "no" => None,
        _ => return Err(Problem::UnreadableForm),
    };
    let done = describe_sanction(&account.name, kind, term.as_ref());
    let sanction = term.map(|term| term.starting_at(Timestamp::now()));
    let mut store = action.site.store.lock().await;
    let is_done = store.set_sanction(account.id, kind, sanction.as_ref(), &action.line(&done)).await?;
    Ok(if is_done { Ok(done) } else { Err(LAST_ADMIN.into()) })
}

pub(super) async fn set_role(State(site): Shared, Path(name): Path<String>, form: Posted) -> Answer {
    perform_on(site, &name, form, async |action, account| {
        let role_name = action.form.field("role");
        let role = parse_role(role_name).ok_or(Problem::UnreadableForm)?;
        if role == account.role {
            return Ok(Err(format!("{} has the role {role_name} already.", account.name)));
        }
        let done = format!("Gave {} the role {role_name}.", account.name);
        let is_done = action.site.store.lock().await.set_role(account.id, role, &action.line(&done)).await?;
        Ok(if is_done { Ok(done) } else { Err(LAST_ADMIN.into()) })
    })
    .await
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Search {
    q: String,
}

#[derive(Template)]
#[template(path = "console/bans.html")]
struct BansPage {
    layout: Layout,
    outcome: Option<Outcome>,
    times: Times,
    typed: String,
    /// The addresses that were searched for, with their logins.
    found: Option<(AddressRange, Vec<AddressUse>)>,
    days_kept: u16,
    address_bans: Vec<AddressBan>,
    accounts: Vec<Account>,
}

pub(super) async fn page(
    State(site): Shared,
    browser: Browser,
    Query(Search { q: typed }): Query<Search>,
) -> Answer {
    let Frame { layout, mut outcome } = site.frame(&browser, "/addresses");
    let mut store = site.store.lock().await;
    let mut found = None;
    if !typed.trim().is_empty() {
        match typed.parse() {
            Ok(range) => found = Some((range, store.logins_from(range, LISTED).await?)),
            Err(error) => outcome = Some(Err(format!("{error}."))),
        }
    }
    let page = BansPage {
        layout,
        outcome,
        times: Times::of(&site),
        typed,
        found,
        days_kept: site.gateway.control.addresses.days_kept,
        address_bans: store.address_bans().await?,
        accounts: store.sanctioned_accounts(LISTED).await?,
    };
    site.show(&browser, page)
}

fn range_in(form: &Posted) -> anyhow::Result<AddressRange> {
    form.field("addresses").parse()
}

pub(super) async fn ban_addresses(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/addresses", add_address_ban).await
}

async fn add_address_ban(action: Action) -> Result<Outcome, Problem> {
    let addresses = match range_in(&action.form).and_then(|range| range.check_can_be_banned().map(|()| range))
    {
        Ok(addresses) => addresses,
        Err(error) => return Ok(Err(format!("Nothing was changed: {error}."))),
    };
    let term = match term_in(&action.form) {
        Ok(term) => term,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let done = describe_sanction(&addresses.to_string(), SanctionKind::Ban, Some(&term));
    let ban = AddressBan { addresses, sanction: term.starting_at(Timestamp::now()) };
    Ok(if action.site.store.lock().await.ban_addresses(&ban, &action.line(&done)).await? {
        Ok(done)
    } else {
        Err(format!("{MOST_ADDRESS_BANS} addresses and ranges are banned already. Lift some first."))
    })
}

pub(super) async fn unban_addresses(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/addresses", async |action| {
        let addresses = range_in(&action.form).map_err(|_| Problem::UnreadableForm)?;
        let done = describe_sanction(&addresses.to_string(), SanctionKind::Ban, None);
        let is_done = action.site.store.lock().await.unban_addresses(addresses, &action.line(&done)).await?;
        Ok(if is_done { Ok(done) } else { Err(format!("{addresses} is not banned.")) })
    })
    .await
}
