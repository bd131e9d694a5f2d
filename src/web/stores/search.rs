//! A search among offers or past sales, as the site's form and the API's query both write it.

use devias_protocol::ItemKind;
use devias_world::items::{ItemDefinition, ItemState};
use devias_world::{GameData, Text, Texts, ToText, text};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::store::{PageWanted, WantedKind, WantedOptions};

const PAGE_LENGTH: u16 = 50;
/// A later page costs the database all pages before it, so this bounds what one request can ask for.
const MOST_PAGES: u16 = 200;
/// The value of `excellent` that asks for any excellent option.
const ANY_EXCELLENT: &str = "any";

/// What an excellent option does.
pub(in crate::web) struct Effect {
    /// The word for it in a search.
    pub id: &'static str,
    /// The stats by which `item-options.csv` gives it.
    stats: &'static [&'static str],
    pub words: Text,
}

/// Returns the effects of the shipped excellent options. An option that an admin has made up has none of them.
pub(in crate::web) fn effects() -> [Effect; 12] {
    let effect = |id, stats, words| Effect { id, stats, words };
    [
        effect("excellent-rate", &["excellent_damage_chance"][..], text!("site.effect_excellent_rate")),
        effect(
            "level-damage",
            &["physical_base_dmg", "wizardry_base_dmg"],
            text!("site.effect_level_damage"),
        ),
        effect(
            "damage",
            &["physical_base_dmg_increase", "wizardry_base_dmg_increase"],
            text!("site.effect_damage"),
        ),
        effect("speed", &["attack_speed_any"], text!("site.effect_speed")),
        effect(
            "life-after-kill",
            &["health_after_monster_kill_multiplier"],
            text!("site.effect_life_after_kill"),
        ),
        effect(
            "mana-after-kill",
            &["mana_after_monster_kill_multiplier"],
            text!("site.effect_mana_after_kill"),
        ),
        effect("life", &["maximum_health"], text!("site.effect_life")),
        effect("mana", &["maximum_mana"], text!("site.effect_mana")),
        effect("damage-decrease", &["armor_damage_decrease"], text!("site.effect_damage_decrease")),
        effect("reflection", &["damage_reflection"], text!("site.effect_reflection")),
        effect("defense-rate", &["defense_rate_pvm"], text!("site.effect_defense_rate")),
        effect("zen", &["money_amount_rate"], text!("site.effect_zen")),
    ]
}

impl Effect {
    /// Returns the bit of the kind's excellent option that has this effect, if it can have one.
    fn bit_of(&self, data: &GameData, kind: ItemKind) -> Option<u8> {
        let options = data.items.excellent_options(kind, &data.stats);
        options.into_iter().find(|(_, stat)| self.stats.contains(stat)).map(|(number, _)| 1 << (number - 1))
    }

    /// Returns whether this very item has the effect.
    pub fn is_on(&self, data: &GameData, item: ItemState) -> bool {
        item.excellent != 0 && self.bit_of(data, item.kind).is_some_and(|bit| item.excellent & bit != 0)
    }
}

/// Returns the page of this number, or `None` if no list has such a page.
pub(in crate::web) fn page_numbered(number: Option<u16>) -> Option<PageWanted> {
    let number = number.unwrap_or(1);
    (1..=MOST_PAGES).contains(&number).then_some(PageWanted { number, length: PAGE_LENGTH })
}

/// Returns the number of the page that follows, if there is one.
pub(in crate::web) fn next_page(page: PageWanted, has_more: bool) -> Option<u16> {
    (has_more && page.number < MOST_PAGES).then_some(page.number + 1)
}

/// What is wanted. A field that is left out lets everything through.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(in crate::web) struct Search {
    /// Letters of the item's name, or its numbers. A least level may follow, as in `Kris +7`.
    #[param(example = "14/13")]
    pub item: Option<String>,
    /// The least level of the item.
    #[param(maximum = 255)]
    pub level: Option<u8>,
    /// The least level of its normal option.
    #[param(maximum = 255)]
    pub option: Option<u8>,
    /// If true, it must have luck.
    pub luck: Option<bool>,
    /// If true, it must have its skill.
    pub skill: Option<bool>,
    /// `any`, or the effect of one excellent option, such as `reflection`.
    pub excellent: Option<String>,
    /// If true, it must be a piece of an ancient set.
    pub ancient: Option<bool>,
    /// If true, it must have the level-380 option.
    pub guardian: Option<bool>,
    /// The least number of its sockets.
    #[param(maximum = 255)]
    pub sockets: Option<u8>,
    /// A page has 50 rows.
    #[param(minimum = 1, maximum = 200, default = 1)]
    pub page: Option<u16>,
}

impl Search {
    pub fn letters(&self) -> &str {
        self.item.as_deref().unwrap_or_default().trim()
    }

    /// Splits the letters into a name and the level that players write after it. Without one, the level is 0.
    fn name_and_level(&self) -> (&str, u8) {
        let parts = self.letters().rsplit_once('+');
        let parts = parts.and_then(|(name, level)| Some((name.trim_end(), level.trim().parse().ok()?)));
        parts.unwrap_or((self.letters(), 0))
    }

    pub fn effect(&self) -> &str {
        self.excellent.as_deref().unwrap_or_default()
    }

    /// Returns whether `excellent` is left out, or is one of the words that a search knows.
    pub fn has_known_effect(&self) -> bool {
        ["", ANY_EXCELLENT].contains(&self.effect()) || effects().iter().any(|it| it.id == self.effect())
    }

    pub fn options(&self) -> WantedOptions {
        WantedOptions {
            level: self.level.unwrap_or(0).max(self.name_and_level().1),
            option: self.option.unwrap_or(0),
            luck: self.luck.unwrap_or(false),
            skill: self.skill.unwrap_or(false),
            excellent: !self.effect().is_empty(),
            ancient: self.ancient.unwrap_or(false),
            guardian: self.guardian.unwrap_or(false),
            sockets: self.sockets.unwrap_or(0),
        }
    }

    /// Returns the kinds that fit, or `None` if all do. A name may be in English or in the language of `texts`. If the
    /// letters are a whole name or an item's numbers, kinds that only contain them are left out.
    pub fn kinds(&self, data: &GameData, texts: &Texts) -> Option<Vec<WantedKind>> {
        let letters = self.name_and_level().0.to_lowercase();
        let wants_effect = !["", ANY_EXCELLENT].contains(&self.effect());
        if letters.is_empty() && !wants_effect {
            return None;
        }
        let names_of = |item: &ItemDefinition| {
            [item.name.to_lowercase(), texts.render_for_page(&item.kind.to_text()).to_lowercase()]
        };
        let named: Vec<_> = data.items.iter().map(|item| (item.kind, names_of(item))).collect();
        let is_exact = |(kind, names): &&(ItemKind, [String; 2])| {
            names.contains(&letters) || kind.to_string() == letters
        };
        let mut fitting: Vec<_> = named.iter().filter(is_exact).collect();
        if fitting.is_empty() {
            fitting
                .extend(named.iter().filter(|(_, names)| names.iter().any(|name| name.contains(&letters))));
        }
        let effect = effects().into_iter().find(|effect| effect.id == self.effect());
        let with_bits =
            |kind| Some((kind, if wants_effect { effect.as_ref()?.bit_of(data, kind)? } else { 0 }));
        Some(fitting.into_iter().filter_map(|(kind, _)| with_bits(*kind)).collect())
    }
}
