//! The workload of a real evening. Of ten clients, eight hunt in parties and two deal with each other in a town.
//!
//! Invasions run meanwhile. In a larger crowd, two parties on each channel fight in Devil Square.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::*;
use devias_world::GameData;
use futures_util::future::try_join_all;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use tokio::time::Instant;

use super::client::{Beat, Client};
use super::crowd::{Build, EVIL_SPIRIT, Group, HuntingGrounds, KNIGHT, MANA_POTION, Recruit, WIZARD};
use super::hunting::LEASH;
use super::{Company, Part};
use crate::bots::Bot;

const JEWEL: ItemKind = ItemKind::new(14, 13);
const INVITATION: ItemKind = ItemKind::new(14, 19);
const CHARON: MonsterKind = MonsterKind(237);
/// The Devil Square for the crowd's level.
const SQUARE: u8 = 5;
const HUNTER: Build = Build {
    class: WIZARD,
    attributes: [300, 5_000, 30_000, 15_000, 0],
    skill: Some(EVIL_SPIRIT),
    bag: &[(MANA_POTION, 0, 32), (INVITATION, SQUARE, 1)],
};
const MERCHANT: Build = Build { class: KNIGHT, attributes: [300; 5], skill: None, bag: &[(JEWEL, 0, 1)] };
const PARTY_SIZE: u32 = 4;
const SPELL_RANGE: u8 = 6;
const PICK_UP_RANGE: u8 = 2;
/// On average, a hunter drinks and anyone says a line once in this many seconds.
const SECONDS_PER_POTION: u32 = 10;
const SECONDS_PER_LINE: u32 = 30;
const BETWEEN_DEALS: Duration = Duration::from_secs(10);
const PRICE: Zen = Zen(1000);
/// A crowd needs this many clients on each channel before some go to the square.
const LEAST_FOR_SQUARE: u32 = 50;

/// What a game master says on each channel before the crowd comes.
pub(super) const OPENING: [&str; 4] =
    ["/event start golden-invasion", "/event start red-dragon", "/event start white-wizard", "/startds"];
/// From the opening of the square until its fight is under way.
pub(super) const SQUARE_BEGINS: Duration = Duration::from_secs(95);

pub(super) fn companies(
    data: &GameData,
    grounds: &mut HuntingGrounds,
    clients: u32,
    channels: u32,
) -> Result<Vec<Company>> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let towns: Vec<_> = data.classes.iter().map(|class| data.maps.arrival(class.home_gate)).collect();
    let mut spawns = data.maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, spawn)));
    let (square_town, charon) =
        spawns.find(|(_, spawn)| spawn.monster == CHARON).context("an evening needs Charon")?;
    let in_square = if clients >= LEAST_FOR_SQUARE * channels { 2 * channels } else { 0 };
    let mut companies = Vec::new();
    let mut next = 0;
    while next < clients {
        let place = companies.len() as u32;
        let (part, size, build, (map, tile)) = if place < in_square {
            (Part::SquareParty, PARTY_SIZE, HUNTER, (square_town, charon.area.centre()))
        } else if place / channels % 3 == 2 && clients - next >= 2 {
            let town = towns.choose(&mut rng).context("no class has a home")?;
            let tile = town.area.tiles().choose(&mut rng).unwrap_or_default();
            (Part::Merchants, 2, MERCHANT, (town.map, tile))
        } else {
            (Part::Party, PARTY_SIZE, HUNTER, grounds.draw())
        };
        let numbers = next..clients.min(next + size);
        next = numbers.end;
        let recruits = numbers.map(|number| Recruit { group: Group::Crowd, number, build, map, tile });
        companies.push(Company { part, recruits: recruits.collect() });
    }
    Ok(companies)
}

/// The first of the clients leads the party.
pub(super) async fn play_in_party(mut clients: Vec<Client>, goes_to_square: bool) -> Result<()> {
    let Some((leader, others)) = clients.split_first_mut() else { return Ok(()) };
    for other in others {
        leader.bot.send(ClientMessage::InviteToParty(other.bot.sight.me)).await?;
        // Some maps allow no parties. No invitation comes there, and each hunts alone.
        leader.bot.catch_up().await?;
        other
            .bot
            .send(ClientMessage::AnswerInvitation { inviter: leader.bot.sight.me, accepted: true })
            .await?;
        other.bot.catch_up().await?;
    }
    if goes_to_square {
        for client in &mut clients {
            enter_square(&mut client.bot).await?;
        }
    }
    try_join_all(clients.into_iter().map(hunt)).await.map(drop)
}

async fn enter_square(bot: &mut Bot) -> Result<()> {
    let town = bot.sight.map;
    bot.talk_to(CHARON).await?;
    bot.send(Tournament::DevilSquare.entry_request(SQUARE, u8::MAX)).await?;
    bot.catch_up().await?;
    ensure!(bot.sight.map != town, "{} cannot enter Devil Square: {}", bot.name, bot.sight.last_notice);
    Ok(())
}

/// Players leave most loot, and take Zen, jewels and potions.
fn is_worth_taking(drop: &DropView) -> bool {
    match drop.loot {
        Loot::Zen(_) => true,
        Loot::Item(item) => item.kind.group == JEWEL.group,
    }
}

async fn hunt(mut client: Client) -> Result<()> {
    let bounds = client.bot.sight.tile.around(LEASH);
    client.skip_missed_beats();
    loop {
        let beat = client.next_beat().await?;
        let here = client.bot.sight.tile;
        let prey = client.prey();
        if beat == Beat::Strike {
            if let Some((target, tile)) = prey.filter(|(_, tile)| tile.distance(here) <= SPELL_RANGE) {
                client.cast(EVIL_SPIRIT, target, tile).await?;
            }
            continue;
        }
        let loot = client.bot.sight.nearest_drop(|drop| is_worth_taking(drop) && bounds.contains(drop.at));
        match loot {
            Some(drop) if drop.at.distance(here) <= PICK_UP_RANGE => {
                client.bot.sight.drops.remove(&drop.id);
                client.stage.tally().pick_ups += 1;
                client.bot.send(ClientMessage::PickUp(drop.id)).await?;
            }
            _ => client.stroll(bounds, loot.map(|drop| drop.at).or(prey.map(|(_, tile)| tile))).await?,
        }
        if rand::random_ratio(1, SECONDS_PER_POTION) {
            client.drink(MANA_POTION).await?;
        }
        perhaps_say(&mut client, "~Another round here, and then we go on?").await?;
    }
}

async fn perhaps_say(client: &mut Client, line: &str) -> Result<()> {
    if rand::random_ratio(1, SECONDS_PER_LINE) {
        client.bot.send(ClientMessage::Chat(ChatLine::new(line))).await?;
    }
    Ok(())
}

async fn chat_until(client: &mut Client, end: Instant) -> Result<()> {
    client.skip_missed_beats();
    while Instant::now() < end {
        if client.next_beat().await? == Beat::Move {
            perhaps_say(client, "Selling Bless, buying Soul. Whisper me.").await?;
        }
    }
    client.leave_beats().await
}

async fn chat_together(one: &mut Client, other: &mut Client, time: Duration) -> Result<()> {
    let end = Instant::now() + time;
    tokio::try_join!(chat_until(one, end), chat_until(other, end)).map(drop)
}

/// Returns where a jewel lies in the bag, as the server has it now.
async fn find_jewel(client: &mut Client) -> Result<Slot> {
    client.bot.send(ClientMessage::ListInventory).await?;
    client.bot.catch_up().await?;
    client.bot.sight.slot_of(JEWEL).with_context(|| format!("{} has lost its jewel", client.bot.name))
}

/// One sells a jewel in its store, and the other gives it back in a trade, again and again.
pub(super) async fn deal(mut clients: Vec<Client>) -> Result<()> {
    let [keeper, buyer] = &mut clients[..] else { return Ok(()) };
    chat_together(keeper, buyer, BETWEEN_DEALS.mul_f64(2.0 * rand::random::<f64>())).await?;
    loop {
        let slot = find_jewel(keeper).await?;
        let shelf = Slot::FIRST_IN_STORE;
        keeper.bot.send(ClientMessage::SetPrice { slot, price: PRICE }).await?;
        keeper.bot.move_item((Storage::INVENTORY, slot), (Storage::PERSONAL_STORE, shelf)).await?;
        keeper.bot.send(ClientMessage::OpenStore(StoreTitle::new("Jewels").into())).await?;
        keeper.bot.catch_up().await?;

        let id = keeper.bot.sight.me;
        let name = keeper.bot.name;
        buyer.bot.send(ClientMessage::BrowseStore { keeper: id, name }).await?;
        // A store sells nothing in the first seconds after it has shown a buyer other goods.
        chat_together(keeper, buyer, BETWEEN_DEALS).await?;
        buyer.bot.send(ClientMessage::BuyFromStore { keeper: id, name, slot: shelf }).await?;
        let outcome = buyer.bot.expect("a purchase", |message| match message {
            ServerMessage::PersonalStore(PersonalStore::Bought { .. }) => Some(Ok(())),
            ServerMessage::PersonalStore(PersonalStore::NotBought { why, .. }) => Some(Err(*why)),
            _ => None,
        });
        outcome.await?.map_err(|why| anyhow!("{name}'s store has refused a purchase: {why:?}"))?;
        buyer.stage.tally().sales += 1;
        keeper.bot.send(ClientMessage::CloseStore).await?;
        chat_together(keeper, buyer, BETWEEN_DEALS).await?;

        let slot = find_jewel(buyer).await?;
        let confirmation = buyer.bot.trade_to(&mut keeper.bot, slot, PRICE).await?;
        buyer.stage.tally().trades.add(confirmation);
    }
}
