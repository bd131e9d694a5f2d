//! Robbing the house's vault.

use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::panels::{Button, Look, Panel, PanelId, Part, Tone};
use devias_world::seed::{Complaint, Record};
use devias_world::{Argument, Chance, Command, CommandError, PluginError, Text, ToText, World, text};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::cookies::{self, Cookies};
use crate::patron::{Cooldowns, Game, Patron};
use crate::settings::Settings;
use crate::{Desk, View, solo};

pub(crate) const PANEL: PanelId = PanelId("heist");

pub(crate) struct Approach {
    name: String,
    picture: String,
    chance: Chance,
    haul: Cookies,
    fine: Cookies,
    /// With less than this in the vault, the haul shrinks in proportion.
    full_vault: Cookies,
}

impl Approach {
    pub fn read_all(heist: &Record) -> Vec<Approach> {
        let full_vault = heist.get("full_vault");
        let mut all: Vec<Approach> = Vec::new();
        for record in heist.sections("approach") {
            let name: String = record.get("name");
            let is_word = name.len() <= 18 && name.chars().all(char::is_alphanumeric);
            record.require(is_word, "name", "players could not type this name", "make it one short word");
            record.require_new(
                all.iter().all(|other| other.name.to_lowercase() != name.to_lowercase()),
                "name",
                &name,
            );
            let picture = record.optional("picture").unwrap_or("vault".into());
            let chance = record.get("chance");
            all.push(Approach {
                name,
                picture,
                chance,
                haul: record.get("haul"),
                fine: record.get("fine"),
                full_vault,
            });
        }
        all
    }

    fn haul_from(&self, vault: Cookies) -> Cookies {
        let share = (u128::from(self.haul.0) * u128::from(vault.min(self.full_vault).0))
            .checked_div(self.full_vault.0.into());
        share.map_or(self.haul, |share| Cookies(share as u64)).min(vault)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    at: Timestamp,
    has_worked: bool,
    /// The haul or the fine.
    amount: Cookies,
}

fn wait(world: &World, settings: &Settings, cooldowns: &Cooldowns) -> Option<Duration> {
    world.calendar().cooldown_left(cooldowns.heist.map(|attempt| attempt.at), settings.heist_cooldown)
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.panel(PANEL, draw)?;
    let command = Command::new("heist", text!("saucer.help_heist")).takes(&[Argument::Optional("APPROACH")]);
    desk.command(command, |patron, visitor, arguments| {
        if let Some(typed) = arguments.optional::<String>()? {
            let all = &patron.settings.approaches;
            let unknown = || {
                Complaint::unknown(
                    "approach",
                    &typed,
                    all.iter().map(|known| known.name.as_str()),
                    "see /heist",
                )
            };
            let approach = all.iter().find(|known| known.name.to_lowercase() == typed.to_lowercase());
            attempt(patron, approach.ok_or_else(|| CommandError::Argument("APPROACH", unknown()))?)?;
        }
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })
}

fn attempt(patron: &mut Patron, approach: &Approach) -> Result<(), Text> {
    let balance = patron.balance();
    let world = &mut *patron.world;
    let definition = solo::admitting(world, patron.account, solo::HEIST)?;
    let mut cooldowns = Cooldowns::of(world, patron.account, &patron.record)?;
    let haul = approach.haul_from(cookies::vault(world));
    if let Some(left) = wait(world, patron.settings, &cooldowns) {
        return Err(text!("saucer.heist_too_soon", time = left));
    } else if balance < approach.fine {
        return Err(text!("saucer.heist_needs_fine", fine = approach.fine, balance = balance));
    } else if haul == Cookies(0) {
        return Err(text!("saucer.vault_is_empty"));
    }
    world.admit(patron.account, &definition)?;
    let has_worked = approach.chance.happens(world.rng());
    if has_worked {
        cookies::pay(world, patron.account, haul, text!("saucer.for_haul"))?;
        patron.record.note_play(Game::Heist, Cookies(0), haul);
        patron.record.count(Feat::Heists);
    } else {
        cookies::collect(world, patron.account, approach.fine, text!("saucer.for_fine"))?;
        patron.record.note_play(Game::Heist, approach.fine, Cookies(0));
    }
    let amount = if has_worked { haul } else { approach.fine };
    cooldowns.heist = Some(Attempt { at: world.calendar().instant(), has_worked, amount });
    cooldowns.save(world, patron.account)?;
    patron.record.moves += 1;
    Ok(())
}

fn draw(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Heist);
    let vault = cookies::vault(view.world);
    if let Some(Part::Figures(figures)) = panel.parts.first_mut() {
        figures.push((text!("saucer.vault"), vault.to_text()));
    }
    if let Some((attempt, left)) = view.cooldowns.heist.zip(wait(view.world, view.settings, &view.cooldowns))
    {
        panel.parts.push(match attempt {
            Attempt { has_worked: true, amount, .. } => {
                Part::Headline(text!("saucer.heist_won", haul = amount), Tone::Good)
            }
            Attempt { amount, .. } => Part::Headline(text!("saucer.heist_lost", fine = amount), Tone::Bad),
        });
        panel.line(text!("saucer.heist_too_soon", time = left));
        return panel;
    }
    panel.line(text!("saucer.heist_rules"));
    let tile = |approach: &Approach| {
        let percent = (approach.chance.value() * 1000.0).round() / 10.0;
        let note = text!(
            "saucer.heist_odds",
            percent = percent,
            haul = approach.haul_from(vault),
            fine = approach.fine
        );
        let command = format!("heist {}", approach.name.to_lowercase());
        Button::new(Text::phrase(&approach.name), command).looking(Look::Tile(approach.picture.clone(), note))
    };
    panel.buttons.splice(..0, view.settings.approaches.iter().map(tile));
    panel
}
