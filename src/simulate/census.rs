//! Logging in again, and counting all that two players own as their clients show it.

use devias_protocol::{
    ClientMessage, Dialect, Login, LoginResult, Logout, MonsterKind, Password, ServerMessage, Slot, Storage,
};
use devias_world::testkit::notices;

use super::Count;
use super::model::{Asset, ChannelIndex, Holdings, Side};
use super::pair::{BOTH, Errand, Link, Pair, Stop, chat};
use super::wagers::number_after;

pub const VAULT_KEEPER: MonsterKind = MonsterKind(240);
/// The simulated store accepts any password.
pub const PASSWORD: &str = "unchecked";
/// A second apart. A connection that fell silent keeps its account for two minutes at most.
const LOGIN_TRIES: u32 = 300;

/// A cloak takes four cells. With more of them than this, a bag may have no room for another.
const MOST_CLOAKS_IN_BAG: usize = 8;

fn fault(words: &str) -> Stop {
    Stop::Fault(words.into())
}

impl Pair {
    pub async fn take_census(&self) -> Errand {
        self.wait_until(|state| state.wish.is_none()).await;
        if self.state().clients.iter().any(|client| client.is_logged_in) {
            self.state().model.note_leaving();
        }
        // Once both are out, their dungeon is over and what lay there for them is on its way.
        let began = self.state().now;
        for side in BOTH {
            self.reach_character_list(side).await?;
        }
        // A request of a lost connection, or one that waits for its budget, may be served a little after it was sent.
        self.state().model.note_saved(began, 2 * self.data.rules.drop_lifetime);
        let mut census = Holdings::new();
        for (side, name) in self.names().into_iter().enumerate() {
            self.send(side, [ClientMessage::SelectCharacter(name)]);
            census.insert((side, Asset::Letter), self.count_letters(side).await?);
            self.ask(side, ["/blackjack stand", "/poker leave"].map(chat)).await?;
        }
        if self.roll(0..3) == 0 {
            self.change_channel().await?;
        }
        for side in BOTH {
            self.count_belongings(side, &mut census).await?;
            self.count_guild_place(side, &mut census).await?;
        }
        let state = &mut *self.state();
        state.tally.add(Count::OpenQuestions, state.model.open_questions() as u64);
        state.tally.add(Count::Censuses, 1);
        state.has_taken_census = true;
        state.model.check(census).map_err(Stop::Fault)
    }

    /// A logout is confirmed only when all before it is saved, so the census counts nothing that a crash could undo.
    async fn reach_character_list(&self, side: Side) -> Errand {
        let is_at_home = {
            let state = self.state();
            state.clients[side].is_logged_in && state.clients[side].channel == state.channel
        };
        if !is_at_home {
            self.log_in(side).await?;
            // A dungeon may have kept the character's place, which only a logout from there gives up.
            self.send(side, [ClientMessage::SelectCharacter(self.names()[side])]);
        }
        self.send(side, [ClientMessage::Logout(Logout::ToCharacterList)]);
        self.read_until(side, |message| matches!(message, ServerMessage::LoggedOut(_))).await.map(drop)
    }

    /// Both have left all their games, so nothing of theirs stays behind. Their old connections stay open.
    async fn change_channel(&self) -> Errand {
        let other = 1 - self.state().channel;
        self.state().channel = other;
        for (side, name) in self.names().into_iter().enumerate() {
            self.log_in(side).await?;
            self.ask(side, [ClientMessage::SelectCharacter(name)]).await?;
            self.count(Count::ChannelChanges);
        }
        Ok(())
    }

    pub async fn log_in(&self, side: Side) -> Errand {
        let channel = self.state().channel;
        self.log_in_on(channel, side).await
    }

    pub async fn log_in_on(&self, channel: ChannelIndex, side: Side) -> Errand {
        let password = Password::new(PASSWORD).ok_or(Stop::GaveUp)?;
        let login = Login { account: self.names()[side], password, version: Dialect::Extended.version() };
        self.state().abandon_connection(side);
        self.state().clients[side].channel = channel;
        self.state().clients[side].link = Link::Dialling;
        for _ in 0..LOGIN_TRIES {
            self.send(side, [ClientMessage::Login(login.clone())]);
            let heard = self.read_until(side, |message| matches!(message, ServerMessage::Login(_))).await?;
            if heard.contains(&ServerMessage::Login(LoginResult::Accepted)) {
                self.state().clients[side].is_logged_in = true;
                return Ok(());
            }
            self.pause(1000).await;
        }
        Err(fault("an account is stuck online"))
    }

    /// Moves spare cloaks into the vault. Those that a bot throws away come back after a crash, and can fill its bag so
    /// that the last one waits as a delivery, which no client can count.
    async fn stow_cloaks(&self, side: Side, talk: &ClientMessage, spare: &[Slot]) -> Errand {
        for slot in spare {
            // The first free place takes it, and the other requests are refused.
            let places = (0..7).flat_map(|row| (0..4).map(move |column| Slot(16 * row + 2 * column)));
            let from = (Storage::INVENTORY, *slot);
            let moves = places.map(|place| ClientMessage::MoveItem { from, to: (Storage::VAULT, place) });
            self.ask(side, [talk.clone()].into_iter().chain(moves).chain([ClientMessage::CloseVault]))
                .await?;
        }
        Ok(())
    }

    async fn count_belongings(&self, side: Side, census: &mut Holdings) -> Errand {
        let talk = self.go_to_npc(side, VAULT_KEEPER).await?;
        let mut items = self.bag(side).await?;
        let cloaks = items.iter().filter(|(_, item)| Asset::of_item(item) == Some(Asset::Cloak));
        let spare: Vec<Slot> = cloaks.skip(MOST_CLOAKS_IN_BAG).map(|(slot, _)| *slot).collect();
        if !spare.is_empty() {
            self.stow_cloaks(side, &talk, &spare).await?;
            items = self.bag(side).await?;
        }
        // Loot must make room, or a delivery could still be waiting.
        while let Some((slot, _)) = items.iter().find(|(_, item)| Asset::of_item(item).is_none()) {
            let slot = *slot;
            let at = self.look(side, |sight| sight.tile);
            let heard = self.ask(side, [ClientMessage::Drop { slot, at }]).await?;
            if !heard.contains(&ServerMessage::Dropped { slot, accepted: true }) {
                return Err(fault("loot cannot be dropped"));
            }
            items = self.bag(side).await?;
        }
        items.extend(self.stock(side).await?);
        let heard = self.ask(side, [talk, ClientMessage::CloseVault, chat("/cookies")]).await?;
        let mut zen = None;
        for message in &heard {
            match message {
                ServerMessage::WindowItems(vault) => items.extend(vault),
                ServerMessage::VaultZen { vault, purse } => {
                    zen = Some(i64::from(vault.0) + i64::from(purse.0))
                }
                _ => {}
            }
        }
        let cookies = number_after(&notices(&heard), "You have ");
        census.insert((side, Asset::Zen), zen.ok_or(fault("the vault does not open"))?);
        census.insert((side, Asset::Cookies), cookies.ok_or(fault("the Saucer tells no balance"))?);
        for asset in items.iter().filter_map(|(_, item)| Asset::of_item(item)) {
            *census.entry((side, asset)).or_default() += 1;
        }
        Ok(())
    }
}
