//! Which of the castle's NPCs answers which packet.

use devias_world::guilds::GuildRank;
use devias_world::protocol::{
    CastleNews, CastleRefusal, CastleRequest, Levy, NpcWindow, Registered, ServerMessage, SignRefusal,
    Withdrawn,
};
use devias_world::{Attempt, Event, Npc, PlayerId, PluginError, Registry, Text, World, text};

use crate::reign::Reign;
use crate::settings::Settings;
use crate::structures::StructureKind;
use crate::{NAME, guardsman, senior, treasury, trials, watch};

/// The code for the client, and our own words where those of the client would not say enough.
pub(crate) struct Refusal<C> {
    code: C,
    words: Option<Text>,
}

/// The codes of one sort of reply.
pub(crate) trait Code {
    /// The code that names no reason.
    const FAILED: Self;
}

impl Code for CastleRefusal {
    const FAILED: Self = Self::Failed;
}

impl Code for Registered {
    const FAILED: Self = Self::Failed;
}

impl Code for Withdrawn {
    const FAILED: Self = Self::Failed;
}

impl Code for SignRefusal {
    const FAILED: Self = Self::Failed;
}

impl<C> Refusal<C> {
    pub fn with(code: C, words: Text) -> Refusal<C> {
        Refusal { code, words: Some(words) }
    }
}

impl<C: Code> From<C> for Refusal<C> {
    fn from(code: C) -> Refusal<C> {
        Refusal { code, words: None }
    }
}

impl<C: Code> From<Text> for Refusal<C> {
    fn from(words: Text) -> Refusal<C> {
        Refusal::with(C::FAILED, words)
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    for code in CastleRequest::codes() {
        registry.packet(code, |world, player, packet| {
            if let Ok(request) = CastleRequest::decode(packet)
                && is_at_right_npc(world, player, request)
            {
                let news = answer(world, player, request);
                world.send(player, ServerMessage::CastleAffairs(news));
            }
        })?;
    }
    // The client answers this by asking for the status, which is what really opens its window.
    registry.npc_window(NpcWindow::CastleGuardsman, |world, player, _| {
        world.open_window(player, NpcWindow::CastleGuardsman, 0);
    })?;
    registry.npc_window(NpcWindow::CastleSenior, talk_to_senior)?;
    registry.on_event(|world, event| {
        if let Event::TaxPaid { source: NAME, zen, .. } = *event {
            treasury::deposit(world, zen);
        }
    });
    registry.veto(|world, attempt| match *attempt {
        Attempt::Mix { player, .. }
            if world.player(player).and_then(|it| it.npc_window()) == Some(NpcWindow::CastleSenior)
                && !Reign::of(world).is_lord(world, player) =>
        {
            Err(text!("castle-siege.only_lord"))
        }
        _ => Ok(()),
    });
    Ok(())
}

fn talk_to_senior(world: &mut World, player: PlayerId, npc: Npc) {
    if Reign::of(world).rank_of(world, player) >= Some(GuildRank::Assistant) {
        world.open_window(player, NpcWindow::CastleSenior, 0);
    } else {
        world.speak(npc.id, player, text!("castle-siege.senior_refuses"));
    }
}

/// Answers a request that was typed in chat, as if the client had sent it. Returns the answer.
pub(crate) fn answer_typed(
    world: &mut World,
    player: PlayerId,
    request: CastleRequest,
) -> Result<CastleNews, Text> {
    if !is_at_right_npc(world, player, request) {
        return Err(text!("castle-siege.go_to_senior"));
    }
    Ok(answer(world, player, request))
}

fn is_at_right_npc(world: &World, player: PlayerId, request: CastleRequest) -> bool {
    use CastleRequest::*;
    let settings = Settings::of(world.data());
    let npc = match request {
        Emblem => return true,
        Status | Register | Withdraw | Standing | HandInSign | ListContenders | ListSides => {
            settings.guardsman
        }
        SetLevy(Levy::TrialsFee, _) | OpenTrials(_) | EnterTrials(_) => settings.trials.guard,
        ListGates | ListStatues | Buy(_) | Repair(_) | Upgrade(..) | Finances | SetLevy(..) | TakeZen(_) => {
            settings.senior
        }
    };
    world.is_beside_npc(player, &[npc])
}

/// Runs a request, tells the player the words of a refusal, and leaves its code for the reply.
fn told<T, C>(
    world: &mut World,
    player: PlayerId,
    request: impl FnOnce(&mut World) -> Result<T, Refusal<C>>,
) -> Result<T, C> {
    request(world).map_err(|refusal| {
        if let Some(words) = refusal.words {
            world.tell(player, words);
        }
        refusal.code
    })
}

fn answer(world: &mut World, player: PlayerId, request: CastleRequest) -> CastleNews {
    use CastleRequest::*;
    let guild = world.guild_of(player).map(|guild| guild.name).unwrap_or_default();
    match request {
        Status => CastleNews::Status(guardsman::status(world)),
        Register => {
            let result = told(world, player, |world| guardsman::register(world, player));
            CastleNews::Registered(result.err().unwrap_or(Registered::Done), guild)
        }
        Withdraw => {
            let result = told(world, player, |world| guardsman::withdraw(world, player));
            CastleNews::Withdrawn(result.err().unwrap_or(Withdrawn::Done), guild)
        }
        Standing => CastleNews::Standing(guardsman::standing(world, player)),
        HandInSign => {
            let signs = told(world, player, |world| guardsman::take_sign(world, player));
            CastleNews::SignTaken(signs.map(|signs| (guild, signs)))
        }
        ListContenders => CastleNews::Contenders(guardsman::contenders(world)),
        ListSides => CastleNews::Sides(guardsman::sides(world)),
        ListGates | ListStatues => {
            let kind = if request == ListGates { StructureKind::Gate } else { StructureKind::Statue };
            CastleNews::Structures(told(world, player, |world| senior::list(world, player, kind)))
        }
        Buy(id) => CastleNews::Bought(told(world, player, |world| senior::buy(world, player, id))),
        Repair(id) => CastleNews::Repaired(told(world, player, |world| senior::repair(world, player, id))),
        Upgrade(id, upgrade, wanted) => CastleNews::Upgraded(told(world, player, |world| {
            senior::upgrade(world, player, id, upgrade, wanted)
        })),
        Finances => CastleNews::Finances(told(world, player, |world| treasury::finances(world, player))),
        SetLevy(levy, value) => {
            CastleNews::LevySet(told(world, player, |world| treasury::set_levy(world, player, levy, value)))
        }
        TakeZen(zen) => {
            CastleNews::ZenTaken(told(world, player, |world| treasury::withdraw(world, player, zen)))
        }
        OpenTrials(is_open) => {
            CastleNews::TrialsOpened(told(world, player, |world| trials::set_open(world, player, is_open)))
        }
        EnterTrials(fee) => {
            CastleNews::TrialsEntered(told(world, player, |world| trials::enter(world, player, fee)).is_ok())
        }
        Emblem => watch::emblem(world, &Reign::of(world)),
    }
}
