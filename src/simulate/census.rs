//! Logging in again, and counting all that two players own as their clients show it.

use devias_protocol::{
    ClientMessage, Dialect, Login, LoginResult, Logout, MonsterKind, Password, ServerMessage,
};
use devias_world::testkit::notices;

use super::Count;
use super::assets::{Asset, Keepsake};
use super::model::{ChannelIndex, Holdings, Side};
use super::pair::{BOTH, Errand, Link, Pair, Stop, chat};
use super::rewards::USUAL_LEVEL;
use super::wagers::number_after;

pub const VAULT_KEEPER: MonsterKind = MonsterKind(240);
/// The simulated store accepts any password.
pub const PASSWORD: &str = "unchecked";
/// A second apart. A connection that fell silent keeps its account for two minutes at most.
const LOGIN_TRIES: u32 = 300;

/// The limited gift code has this many uses.
const FIRST_COMERS: usize = 2;

fn fault(words: &str) -> Stop {
    Stop::Fault(words.into())
}

impl Pair {
    pub async fn take_census(&self) -> Errand {
        self.wait_until(|state| state.wish.is_none()).await;
        if self.state().clients.iter().any(|client| client.is_logged_in) {
            self.state().model.note_leaving();
        }
        let has_farewell = self.state().farewell.iter().any(|requests| !requests.is_empty());
        if has_farewell {
            self.say_farewell().await?;
        }
        // Once both are out, their dungeon is over and what lay there for them is on its way.
        let began = self.state().now;
        for side in BOTH {
            self.reach_character_list(side).await?;
        }
        self.state().note_farewell_saved();
        // A request of a lost connection, or one that waits for its budget, may be served a little after it was sent.
        self.state().model.note_saved(began, 2 * self.data.rules.drop_lifetime);
        let mut census = Holdings::new();
        for (side, name) in self.names().into_iter().enumerate() {
            census.insert((side, Asset::SecondCharacter), self.other_characters(side).await?.len() as i64);
            self.send(side, [ClientMessage::SelectCharacter(name)]);
            census.insert((side, Asset::Letter), self.count_letters(side).await?);
            self.ask(side, ["/blackjack stand", "/poker leave", USUAL_LEVEL].map(chat)).await?;
        }
        if self.roll(0..3) == 0 {
            self.change_channel().await?;
        }
        for side in BOTH {
            self.count_belongings(side, &mut census).await?;
            self.count_guild_place(side, &mut census).await?;
            self.check_keepsakes(side, &mut census)?;
        }
        self.board.borrow_mut().release_places_of(self.number);
        let state = &mut *self.state();
        census.extend(state.left_in_castle.drain(..).map(|(side, asset, amount)| ((side, asset), amount)));
        state.tally.add(Count::OpenQuestions, state.model.open_questions() as u64);
        state.tally.add(Count::Censuses, 1);
        state.has_taken_census = true;
        state.model.check(census).map_err(Stop::Fault)
    }

    /// Ends what the last errand has begun. Both log in anew first, so that no request of that errand is still on its way.
    async fn say_farewell(&self) -> Errand {
        for side in BOTH {
            self.reach_character_list(side).await?;
        }
        for (side, name) in self.names().into_iter().enumerate() {
            self.ask(side, [ClientMessage::SelectCharacter(name), ClientMessage::Ready]).await?;
        }
        let lord = self.state().lord;
        if let Some(lord) = lord {
            let holdings = self.leave_castle(lord).await?;
            self.state().left_in_castle = holdings;
        }
        for side in BOTH {
            let requests = self.state().farewell[side].clone();
            self.ask(side, requests).await?;
        }
        if self.state().has_prize_lying {
            self.pause(self.data.rules.drop_lifetime.as_millis() as u64 + 2000).await;
        }
        Ok(())
    }

    /// A logout is confirmed only when all before it is saved, so the census counts nothing that a crash could undo.
    pub async fn reach_character_list(&self, side: Side) -> Errand {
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
    pub async fn change_channel(&self) -> Errand {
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

    /// Takes the keepsakes out of the census. Each must be there once it was promised or seen, and never twice.
    fn check_keepsakes(&self, side: Side, census: &mut Holdings) -> Errand {
        let state = &mut *self.state();
        for keepsake in Keepsake::ALL {
            let count = census.remove(&(side, Asset::Keepsake(keepsake))).unwrap_or(0);
            let least = state.keepsakes.contains(&(side, keepsake)).into();
            let most = if keepsake == Keepsake::Santa { state.years.len() as i64 } else { 1 };
            if !(least..=most).contains(&count) {
                return Err(fault(&format!("{side} has {count} of the keepsake {keepsake:?}")));
            }
            state.keepsakes.extend((count > 0).then_some((side, keepsake)));
        }
        let first_comers = &mut self.board.borrow_mut().first_comers;
        first_comers
            .extend(state.keepsakes.contains(&(side, Keepsake::LimitedCode)).then_some((self.number, side)));
        if first_comers.len() > FIRST_COMERS {
            Err(fault("a limited code was paid too often"))
        } else {
            Ok(())
        }
    }

    async fn count_belongings(&self, side: Side, census: &mut Holdings) -> Errand {
        let talk = self.go_to_npc(side, VAULT_KEEPER).await?;
        let mut items = self.bag(side).await?;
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
        census.insert((side, Asset::Resets), self.look(side, |sight| sight.resets).into());
        census.insert((side, Asset::Cookies), cookies.ok_or(fault("the Saucer tells no balance"))?);
        for asset in items.iter().filter_map(|(_, item)| Asset::of_item(item)) {
            *census.entry((side, asset)).or_default() += 1;
        }
        Ok(())
    }
}
