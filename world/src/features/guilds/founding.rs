//! Founding a guild at the Guild Master.

use devias_protocol::{Emblem, FoundingResult, GuildNews, Name};

use super::{asking, send};
use crate::actors::{Ctx, Npc};
use crate::features::npcs::Talk;
use crate::features::vetoes::Attempt;
use crate::features::{known_guilds, npcs, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role};
use crate::ledger::{Guild, GuildChange, GuildRefusal};
use crate::text;

/// Opens the Guild Master's window, or says why the player cannot found a guild. Clients replace his speech bubble with
/// words of their own, so the reason goes to the log.
pub(crate) fn offer_founding(cx: &mut Ctx, id: PlayerId, npc: Npc) -> Talk {
    if cx.data.guilds.npc != Some(npc.kind) {
        return Talk::Ignored;
    }
    let fee = cx.data.guilds.founding_fee;
    if known_guilds::guild_of(cx, id).is_some() {
        cx.tell(id, text!("guilds.you_have_a_guild"));
    } else if let Err(reason) = check_founder(cx, id) {
        cx.tell(id, reason);
    } else {
        send(cx, id, GuildNews::FoundingOffered);
        if fee.0 > 0 {
            cx.tell(id, text!("guilds.fee", zen = fee));
        }
    }
    Talk::Answered
}

fn check_founder(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let rules = &cx.data.guilds;
    let character = cx.players[id].character();
    if character.level < rules.founding_level {
        Err(text!("core.level_needed", level = rules.founding_level))
    } else if character.zen < rules.founding_fee {
        Err(text!("core.zen_needed", zen = rules.founding_fee))
    } else {
        Ok(())
    }
}

/// Returns what is wrong with a name, apart from being taken.
fn fault_of_name(cx: &Ctx, id: PlayerId, name: Name) -> Option<FoundingResult> {
    if name.as_str().len() < Guild::SHORTEST_NAME {
        Some(FoundingResult::NameTooShort)
    } else if name.as_str().contains(' ') {
        Some(FoundingResult::NameHasSpace)
    } else if !Guild::is_valid_name(name) {
        Some(FoundingResult::NameHasSymbol)
    } else if cx.players[id].role < Role::GameMaster && cx.data.is_reserved_name(name) {
        Some(FoundingResult::NameReserved)
    } else {
        None
    }
}

/// Fails if the player cannot found a guild here and now, for a reason that clients have no words for.
fn check_founding(cx: &Ctx, id: PlayerId, name: Name) -> Result<(), Text> {
    if !npcs::is_beside_npc(cx, id, cx.data.guilds.npc.as_slice()) {
        return Err(text!("core.too_far"));
    }
    check_founder(cx, id)?;
    vetoes::check_vetoes(cx, Attempt::FoundGuild { player: id, name })
}

/// Asks the store for a new guild, and answers the client when that is decided.
pub(super) fn found(cx: &mut Ctx, id: PlayerId, name: Name, emblem: Emblem) {
    if let Some(fault) = fault_of_name(cx, id, name) {
        return send(cx, id, GuildNews::Founded(fault));
    }
    if let Err(reason) = check_founding(cx, id, name) {
        return refuse(cx, id, reason);
    }
    let change = GuildChange::Found(cx.players[id].character().id, name, emblem);
    asking::ask_for_fee(cx, id, change, cx.data.guilds.founding_fee, move |cx, outcome| {
        let result = match outcome {
            Ok(()) => FoundingResult::Founded,
            Err(GuildRefusal::NameTaken) => FoundingResult::NameTaken,
            Err(GuildRefusal::AlreadyInGuild) => FoundingResult::AlreadyInGuild,
            Err(other) => return refuse(cx, id, other.text()),
        };
        send(cx, id, GuildNews::Founded(result));
    });
}

fn refuse(cx: &mut Ctx, id: PlayerId, reason: Text) {
    send(cx, id, GuildNews::Founded(FoundingResult::Refused));
    cx.tell(id, reason);
}
