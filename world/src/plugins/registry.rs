//! All that the core and the plugins have registered.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemKind, NpcWindow, PacketCode};

use super::channel_hooks::ChannelMessageHook;
use super::commands::{Arguments, Command, CommandError, Visitor};
use super::derived_files::Derivation;
use super::games::{MiniGameRules, SavedGameKind};
use super::memory::{MemoryMaker, TroubleLister};
use super::player_hooks::{ChatHook, ChatVeto, OrderHandler, RateHook};
use super::throwing::ThrowHook;
use super::{PluginError, World};
use crate::actors::{Ctx, Event, Npc};
use crate::data::games::{KindRules, MiniGameDefinition};
use crate::data::stand_ins::StandIn;
use crate::data::{GameData, PluginData};
use crate::features::npcs::Talk;
use crate::features::saved_state::SavedState;
use crate::features::vetoes::Attempt;
use crate::kernel::texts::Text;
use crate::kernel::{Currency, Handout, Panel, PanelId, PlayerId, Role};
use crate::ledger::Ranking;
use crate::seed::{Finding, Record, Seed, SeedFiles};
use crate::text;

/// Something registered, and the plugin to blame if it panics.
pub(crate) struct Owned<T: ?Sized> {
    pub plugin: &'static str,
    pub inner: Box<T>,
}

type Loader = dyn Fn(&Seed, &mut GameData) -> Arc<dyn Any + Send + Sync> + Send + Sync;
type RulesReader = dyn Fn(&Record, &MiniGameDefinition, &GameData) -> KindRules + Send + Sync;
type WindowHandler = dyn Fn(&mut World, PlayerId, Npc) + Send + Sync;
type TalkHook = dyn Fn(&mut World, PlayerId, Npc) -> Talk + Send + Sync;
type PacketHandler = dyn Fn(&mut World, PlayerId, &[u8]) + Send + Sync;
type Drawer = dyn Fn(&World, Visitor) -> Result<Panel, Text> + Send + Sync;
type HandoutMaker = dyn Fn(&GameData) -> Vec<Handout> + Send + Sync;
type Check = dyn Fn(&GameData) -> Vec<Finding> + Send + Sync;
type Casting = dyn Fn(&GameData) -> Vec<StandIn> + Send + Sync;
type UseHook = dyn Fn(&mut World, PlayerId, ItemKind) -> Option<Result<(), Text>> + Send + Sync;
type Chore = dyn Fn(&mut World) + Send + Sync;
pub(crate) type CommandHandler =
    dyn Fn(&mut World, Visitor, &mut Arguments) -> Result<(), CommandError> + Send + Sync;

type EventHook = dyn Fn(&mut World, &Event) + Send + Sync;
type Veto = dyn Fn(&World, &Attempt) -> Result<(), Text> + Send + Sync;

/// All that the core and the plugins bring. Hooks run in the order of the plugin list.
#[derive(Default)]
pub struct Registry {
    /// The plugin that is registering.
    pub(crate) current: &'static str,
    pub(crate) registered: Vec<&'static str>,
    pub(crate) switched_off: Vec<String>,
    /// Who has each thing that only one may have.
    pub(crate) claims: BTreeMap<String, &'static str>,
    pub(crate) files: Vec<(String, Cow<'static, [u8]>)>,
    pub(crate) derivations: Vec<Derivation>,
    pub(crate) memories: Vec<MemoryMaker>,
    pub(crate) trouble_listers: Vec<Owned<TroubleLister>>,
    pub(crate) loaders: Vec<Box<Loader>>,
    pub(crate) kinds: BTreeMap<&'static str, Owned<RulesReader>>,
    /// Kinds of plugins that are switched off, whose definitions are passed over.
    pub(crate) dormant_kinds: Vec<&'static str>,
    pub(crate) dormant_windows: Vec<NpcWindow>,
    pub(crate) checks: Vec<Box<Check>>,
    pub(crate) currencies: Vec<Currency>,
    pub(crate) windows: BTreeMap<NpcWindow, Owned<WindowHandler>>,
    pub(crate) talk_hooks: Vec<Owned<TalkHook>>,
    pub(crate) packets: Vec<(PacketCode, Owned<PacketHandler>)>,
    pub(crate) commands: Vec<(Command, Owned<CommandHandler>)>,
    pub(crate) event_hooks: Vec<Owned<EventHook>>,
    pub(crate) vetoes: Vec<Owned<Veto>>,
    pub(crate) chat_vetoes: Vec<Owned<ChatVeto>>,
    pub(crate) chat_hooks: Vec<Owned<ChatHook>>,
    /// Each with its topic.
    pub(crate) channel_message_hooks: Vec<(String, Owned<ChannelMessageHook>)>,
    pub(crate) rate_hooks: Vec<Owned<RateHook>>,
    /// The handlers of admins' orders for accounts, by topic.
    pub(crate) account_orders: BTreeMap<&'static str, Owned<OrderHandler>>,
    pub(crate) handouts: Vec<Box<HandoutMaker>>,
    pub(crate) stand_ins: Vec<Box<Casting>>,
    pub(crate) use_hooks: Vec<Owned<UseHook>>,
    pub(crate) throw_hooks: Vec<Owned<ThrowHook>>,
    pub(crate) chores: Vec<(Duration, Owned<Chore>)>,
    /// By the keys of their saved states.
    pub(crate) saved_games: BTreeMap<&'static str, Owned<SavedGameKind>>,
    pub(crate) panels: BTreeMap<PanelId, Owned<Drawer>>,
    pub(crate) site_menu: Vec<(PanelId, Text)>,
    pub(crate) rankings: Vec<(Ranking, Text)>,
}

impl Registry {
    pub(crate) const CORE: &str = "core";

    pub(crate) fn with_files(&self, mut files: SeedFiles) -> SeedFiles {
        for (path, bytes) in self.files.iter() {
            files.add_built_in(path, bytes.clone());
        }
        files
    }

    pub(crate) fn claim(&mut self, what: String) -> Result<(), PluginError> {
        if let Some(first) = self.claims.get(&what) {
            return Err(PluginError::Conflict { what, first, second: self.current });
        }
        self.claims.insert(what, self.current);
        Ok(())
    }

    pub(crate) fn own<T: ?Sized>(&self, inner: Box<T>) -> Owned<T> {
        Owned { plugin: self.current, inner }
    }

    /// Refuses to start unless that other plugin is on and comes earlier in the list.
    pub fn depends_on(&mut self, plugin: &'static str) -> Result<(), PluginError> {
        let missing = PluginError::MissingDependency { plugin: self.current, needs: plugin };
        if self.registered.contains(&plugin) { Ok(()) } else { Err(missing) }
    }

    /// Returns whether the admin's settings switch this name off. A plugin can so give each of its parts a switch.
    pub fn is_switched_off(&self, name: &str) -> bool {
        self.switched_off.iter().any(|off| off == name)
    }

    /// Names a kind of mini-game that is switched off. Its definitions are passed over, and are no mistakes.
    pub fn dormant_kind(&mut self, kind: &'static str) {
        self.dormant_kinds.push(kind);
    }

    /// Adds a built-in seed file, such as `seed-data/texts/fishing.toml`, which admins can then patch.
    pub fn seed_file(&mut self, path: &str, bytes: &'static [u8]) -> Result<(), PluginError> {
        self.files.push((path.to_owned(), bytes.into()));
        self.claim(format!("the file {path}"))
    }

    /// Reads and checks the plugin's files, after the core's and before mini-game definitions.
    pub fn seed_data<T: Send + Sync + 'static>(
        &mut self,
        load: impl Fn(&Seed, &mut GameData) -> T + Send + Sync + 'static,
    ) -> PluginData<T> {
        self.loaders.push(Box::new(move |seed, data| Arc::new(load(seed, data))));
        PluginData { index: self.loaders.len() - 1, marker: PhantomData }
    }

    /// Adds to [`Game::gaps`](crate::Game::gaps): what can be judged only once all data is read, and need not stop a server.
    pub fn check(&mut self, check: impl Fn(&GameData) -> Vec<Finding> + Send + Sync + 'static) {
        self.checks.push(Box::new(check));
    }

    /// Reserves a saved state's key.
    pub fn saved_state<T: SavedState>(&mut self) -> Result<(), PluginError> {
        self.claim(format!("the saved state \"{}\"", T::KEY))
    }

    /// Lets owners name this currency in their shops' prices. That holds while the plugin is switched off too, since
    /// players keep their balances.
    pub fn currency(&mut self, currency: Currency) -> Result<(), PluginError> {
        self.currencies.push(currency);
        self.claim(format!("the currency \"{}\"", currency.0.to_lowercase()))
    }

    /// Reserves the key of a [`DailyLimit`](crate::saving::DailyLimit).
    pub fn daily_limit(&mut self, key: &'static str) -> Result<(), PluginError> {
        self.claim(format!("the saved state \"{key}\""))
    }

    /// Adds a kind of mini-game. `read` takes the kind's own keys from each `[[game]]` that names it.
    pub fn mini_game_kind<R: MiniGameRules>(
        &mut self,
        kind: &'static str,
        read: impl Fn(&Record, &MiniGameDefinition, &GameData) -> R + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.add_kind(
            kind,
            Box::new(move |record, game, data| {
                let values = Arc::new(read(record, game, data));
                let for_sessions: Arc<dyn MiniGameRules> = values.clone();
                KindRules { values, for_sessions: Some(Box::new(for_sessions)) }
            }),
        )
    }

    /// Adds a kind of mini-game that is played alone and needs no session, such as slots. Call [`World::admit`] for each play.
    pub fn plain_kind<R: Any + Send + Sync>(
        &mut self,
        kind: &'static str,
        read: impl Fn(&Record, &MiniGameDefinition, &GameData) -> R + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.add_kind(
            kind,
            Box::new(move |record, game, data| KindRules {
                values: Arc::new(read(record, game, data)),
                for_sessions: None,
            }),
        )
    }

    fn add_kind(&mut self, kind: &'static str, reader: Box<RulesReader>) -> Result<(), PluginError> {
        self.claim(format!("the mini-game kind \"{kind}\""))?;
        self.kinds.insert(kind, self.own(reader));
        Ok(())
    }

    /// Answers talking to any NPC whose `window` in `monsters.csv` is this one.
    pub fn npc_window(
        &mut self,
        window: NpcWindow,
        open: impl Fn(&mut World, PlayerId, Npc) + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.windows.insert(window, self.own(Box::new(open)));
        self.claim(format!("the NPC window {window:?}"))
    }

    /// Puts NPCs on standing maps. It is asked once all seed data has been read.
    pub fn stand_ins(&mut self, cast: impl Fn(&GameData) -> Vec<StandIn> + Send + Sync + 'static) {
        self.stand_ins.push(Box::new(cast));
    }

    /// Runs whenever a player talks to an NPC, before its window opens. Any number of plugins may do this.
    pub fn on_talk(&mut self, hook: impl Fn(&mut World, PlayerId, Npc) -> Talk + Send + Sync + 'static) {
        self.talk_hooks.push(self.own(Box::new(hook)));
    }

    /// Handles a packet that the core does not know, from players who are in the world.
    pub fn packet(
        &mut self,
        code: PacketCode,
        handle: impl Fn(&mut World, PlayerId, &[u8]) + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        if let Some((_, first)) =
            self.packets.iter().find(|(other, _)| other.covers(code) || code.covers(*other))
        {
            return Err(PluginError::Conflict {
                what: format!("the packet {code}"),
                first: first.plugin,
                second: self.current,
            });
        }
        self.packets.push((code, self.own(Box::new(handle))));
        Ok(())
    }

    /// Adds a chat command, and its line in `/help`.
    pub fn command(
        &mut self,
        command: Command,
        run: impl Fn(&mut World, PlayerId, &mut Arguments) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.add_command(
            command,
            Box::new(move |world, visitor, arguments| {
                run(world, visitor.player.ok_or(text!("core.only_in_game"))?, arguments)
            }),
        )
    }

    /// As [`command`](Self::command), for the server's own commands, which call the features directly.
    pub(crate) fn core_command(
        &mut self,
        command: Command,
        run: impl Fn(&mut Ctx, PlayerId, &mut Arguments) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.command(command, move |world, player, arguments| run(&mut world.cx, player, arguments))
    }

    /// Adds a chat command that needs no character, and so can be a [button](crate::panels::Button) too.
    pub fn panel_command(
        &mut self,
        mut command: Command,
        run: impl Fn(&mut World, Visitor, &mut Arguments) -> Result<(), CommandError> + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        command.works_anywhere = true;
        self.add_command(command, Box::new(run))
    }

    fn add_command(&mut self, command: Command, run: Box<CommandHandler>) -> Result<(), PluginError> {
        self.claim(format!("the command /{}", command.name()))?;
        self.commands.push((command, self.own(run)));
        Ok(())
    }

    /// Adds a panel, which anyone who is signed in may open. An error is shown in its place.
    pub fn panel(
        &mut self,
        id: PanelId,
        draw: impl Fn(&World, Visitor) -> Result<Panel, Text> + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.panels.insert(id, self.own(Box::new(draw)));
        self.claim(format!("the panel \"{}\"", id.0))
    }

    /// Puts a panel into the site's menu. The first is where players land.
    pub fn list_on_site(&mut self, id: PanelId, title: Text) {
        self.site_menu.push((id, title));
    }

    /// Adds a list to the site's rankings; see [`World::set_score`].
    pub fn ranking(&mut self, ranking: Ranking, title: Text) -> Result<(), PluginError> {
        self.rankings.push((ranking, title));
        self.claim(format!("the ranking \"{}\"", ranking.0))
    }

    /// Adds pages for `devias print` to write.
    pub fn handouts(&mut self, make: impl Fn(&GameData) -> Vec<Handout> + Send + Sync + 'static) {
        self.handouts.push(Box::new(make));
    }

    /// Is asked about items that the core has no use for, and answers `None` if it has none either. One piece is
    /// used up if it succeeds.
    pub fn on_use(
        &mut self,
        hook: impl Fn(&mut World, PlayerId, ItemKind) -> Option<Result<(), Text>> + Send + Sync + 'static,
    ) {
        self.use_hooks.push(self.own(Box::new(hook)));
    }

    /// Runs again and again, this much game time apart, but at most ten times a second. The time counts from the
    /// channel's start, so a reload does not delay it.
    pub fn every(&mut self, interval: Duration, chore: impl Fn(&mut World) + Send + Sync + 'static) {
        self.chores.push((interval.max(Duration::from_millis(100)), self.own(Box::new(chore))));
    }

    /// Hears of things after they happened, within the same step and so the same checkpoint.
    pub fn on_event(&mut self, hook: impl Fn(&mut World, &Event) + Send + Sync + 'static) {
        self.event_hooks.push(self.own(Box::new(hook)));
    }

    /// May refuse things before they happen. The player is told the text.
    ///
    /// ```
    /// # use devias_world::{Attempt, Registry, Text, protocol::MapId};
    /// # fn register(registry: &mut Registry) {
    /// registry.veto(|_world, attempt| match attempt {
    ///     Attempt::Travel { to: MapId(6), .. } => Err(Text::plain("The Arena is closed.")),
    ///     _ => Ok(()),
    /// });
    /// # }
    /// ```
    pub fn veto(&mut self, veto: impl Fn(&World, &Attempt) -> Result<(), Text> + Send + Sync + 'static) {
        self.vetoes.push(self.own(Box::new(veto)));
    }

    /// How many bytes at the start of a command line, without its slash, can make a difference to what it does. Of the rest
    /// it matters only that it is there.
    pub(crate) fn bytes_read_of_command(&self, line: &str) -> usize {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut words_read = 0;
        for (command, _) in &self.commands {
            let Some(rest) = command.rest_of(&words) else { continue };
            // A game master's command is logged as it was typed, and `#` begins a button's ticket.
            if !command.arguments.is_empty() || command.role > Role::Player || line.contains('#') {
                return line.len();
            }
            words_read = words_read.max(words.len() - rest.len());
        }
        let mut unread = line.trim_start();
        for word in &words[..words_read] {
            unread = unread[word.len()..].trim_start();
        }
        line.len() - unread.len()
    }

    /// Returns whether a client's command window would list the same for both.
    pub(crate) fn has_same_commands_as(&self, other: &Registry) -> bool {
        let own = self.commands.iter().map(|(command, _)| command);
        own.eq(other.commands.iter().map(|(command, _)| command))
    }

    /// The one with the longest name that the words start with.
    pub(crate) fn find_command(
        &self,
        role: Role,
        words: &[&str],
    ) -> Option<&(Command, Owned<CommandHandler>)> {
        let fitting = self
            .commands
            .iter()
            .filter(|(command, _)| command.role <= role && command.rest_of(words).is_some());
        fitting.max_by_key(|(command, _)| command.name.len())
    }
}
