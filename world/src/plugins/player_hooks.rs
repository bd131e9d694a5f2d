//! Registering for chat, for rates, and for admins' orders that concern an account.

use super::{PluginError, Registry, World};
use crate::actors::Chat;
use crate::features::rates::{Earner, RateFactors};
use crate::kernel::AccountId;
use crate::kernel::texts::Text;

pub(crate) type ChatVeto = dyn Fn(&World, &Chat) -> Result<(), Text> + Send + Sync;
pub(crate) type ChatHook = dyn Fn(&mut World, &Chat) + Send + Sync;
pub(crate) type RateHook = dyn Fn(&World, Earner, &mut RateFactors) + Send + Sync;
pub(crate) type OrderHandler = dyn Fn(&mut World, AccountId, &str) -> Result<(), Text> + Send + Sync;

impl Registry {
    /// May refuse a line of chat before anyone hears it. The speaker is told the text.
    ///
    /// While any plugin reads chat, a journal holds all that players say, since a replay needs it.
    pub fn veto_chat(&mut self, veto: impl Fn(&World, &Chat) -> Result<(), Text> + Send + Sync + 'static) {
        self.chat_vetoes.push(self.own(Box::new(veto)));
    }

    /// Hears each line of chat that has been passed on, at the end of its step.
    ///
    /// While any plugin reads chat, a journal holds all that players say, since a replay needs it.
    pub fn on_chat(&mut self, hook: impl Fn(&mut World, &Chat) + Send + Sync + 'static) {
        self.chat_hooks.push(self.own(Box::new(hook)));
    }

    /// Returns whether any plugin looks at what players say.
    pub(crate) fn reads_chat(&self) -> bool {
        !self.chat_vetoes.is_empty() || !self.chat_hooks.is_empty()
    }

    /// Contributes to the rates of experience, Zen and drops. It is asked several times at each kill, so keep it quick.
    /// It must not ask the world for rates itself.
    ///
    /// ```
    /// # use devias_world::{Registry, Text, protocol::MapId, rates::Rates};
    /// # fn register(registry: &mut Registry) {
    /// registry.rates(|_world, earner, factors| {
    ///     if earner.map == Some(MapId(6)) {
    ///         factors.multiply(Rates { experience: 2.0, ..Rates::ONE }, || Text::plain("The Arena"));
    ///     }
    /// });
    /// # }
    /// ```
    pub fn rates(&mut self, contribute: impl Fn(&World, Earner, &mut RateFactors) + Send + Sync + 'static) {
        self.rate_hooks.push(self.own(Box::new(contribute)));
    }

    /// Carries out admins' [orders](crate::host::AccountOrder) of this topic. `obey` gets the account and the order's
    /// details as soon as a channel holds that account, which may be before a character is in the world.
    ///
    /// An order is marked as done in the checkpoint that saves what `obey` changed, so it takes effect once. If `obey`
    /// fails, it must have changed nothing. The order is then tried again at the account's next login.
    pub fn account_order(
        &mut self,
        topic: &'static str,
        obey: impl Fn(&mut World, AccountId, &str) -> Result<(), Text> + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.account_orders.insert(topic, self.own(Box::new(obey)));
        self.claim(format!("the orders \"{topic}\""))
    }
}
