/// One derived figure. The constants are those that the rules read; seed data defines many more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Stat(pub(super) u16);

macro_rules! built_in {
    ($($constant:ident = $name:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant,)* }

        impl Stat {
            $(#[doc = concat!("`", $name, "` in the seed data.")] pub const $constant: Stat = Stat(Position::$constant as u16);)*
            pub(super) const BUILT_IN: &[(Stat, &str)] = &[$((Stat::$constant, $name),)*];
        }
    };
}

built_in! {
    LEVEL = "level",
    MASTER_LEVEL = "master_level",
    MASTERY_DAMAGE = "master_skill_phys_bonus_dmg",
    MANA_SAVING = "mana_usage_reduction",
    GEAR_WEAR_REDUCTION = "gear_wear_reduction",
    JEWELRY_WEAR_REDUCTION = "jewelry_wear_reduction",
    PET_WEAR_REDUCTION = "pet_wear_reduction",
    TRAINED_PET_WEAR_REDUCTION = "trained_pet_wear_reduction",
    STUN_CHANCE = "mace_mastery_stun_chance",
    SUMMON_HEALTH = "summoned_monster_health_increase",
    SUMMON_DEFENSE = "summoned_monster_defense_increase",
    RAVEN_DAMAGE = "raven_bonus_damage",
    RAVEN_EXCELLENT_CHANCE = "raven_exc_damage_chance",
    SHIELD_AFTER_KILL = "shield_after_monster_kill_multiplier",
    BASE_STRENGTH = "base_strength",
    BASE_AGILITY = "base_agility",
    BASE_VITALITY = "base_vitality",
    BASE_ENERGY = "base_energy",
    BASE_COMMAND = "base_leadership",
    IN_SAFE_ZONE = "is_in_safezone",
    STRENGTH = "total_strength",
    AGILITY = "total_agility",
    VITALITY = "total_vitality",
    ENERGY = "total_energy",
    COMMAND = "total_leadership",
    MAXIMUM_HEALTH = "maximum_health",
    MAXIMUM_MANA = "maximum_mana",
    MAXIMUM_SHIELD = "maximum_shield",
    MAXIMUM_ABILITY = "maximum_ability",
    HEALTH_RECOVERY_SHARE = "health_recovery_multiplier",
    MANA_RECOVERY_SHARE = "mana_recovery_multiplier",
    SHIELD_RECOVERY_SHARE = "shield_recovery_multiplier",
    ABILITY_RECOVERY_SHARE = "ability_recovery_multiplier",
    HEALTH_RECOVERY = "health_recovery_absolute",
    MANA_RECOVERY = "mana_recovery_absolute",
    SHIELD_RECOVERY = "shield_recovery_absolute",
    ABILITY_RECOVERY = "ability_recovery_absolute",
    MINIMUM_DAMAGE = "minimum_phys_base_dmg",
    MAXIMUM_DAMAGE = "maximum_phys_base_dmg",
    WEAPON_MINIMUM_DAMAGE = "minimum_phys_base_dmg_by_weapon",
    WEAPON_MAXIMUM_DAMAGE = "maximum_phys_base_dmg_by_weapon",
    BASE_DEFENSE = "defense_base",
    DEFENSE = "defense_pvm",
    ATTACK_RATE = "attack_rate_pvm",
    DEFENSE_RATE = "defense_rate_pvm",
    ATTACK_SPEED = "attack_speed",
    MAGIC_SPEED = "magic_speed",
    CRITICAL_CHANCE = "critical_damage_chance",
    EXCELLENT_CHANCE = "excellent_damage_chance",
    IGNORE_DEFENSE_CHANCE = "defense_ignore_chance",
    DAMAGE_FACTOR = "attack_damage_increase",
    DAMAGE_TAKEN_FACTOR = "damage_receive_decrement",
    ARMOR_DAMAGE_DECREASE = "armor_damage_decrease",
    DUAL_WIELDING = "has_double_wield",
    TWO_HANDED = "is_two_handed_weapon_equipped",
    BOW = "is_bow_equipped",
    CROSSBOW = "is_cross_bow_equipped",
    BOOK = "is_book_equipped",
    MOONSTONE_PENDANT = "moonstone_pendant_equipped",
    MINIMUM_WIZARDRY = "minimum_wiz_base_dmg",
    MAXIMUM_WIZARDRY = "maximum_wiz_base_dmg",
    WIZARDRY_FACTOR = "wizardry_attack_damage_increase",
    MINIMUM_CURSE = "minimum_curse_base_dmg",
    MAXIMUM_CURSE = "maximum_curse_base_dmg",
    CURSE_FACTOR = "curse_attack_damage_increase",
    FENRIR_DAMAGE = "fenrir_base_dmg",
    MINIMUM_RAVEN = "raven_minimum_damage",
    MAXIMUM_RAVEN = "raven_maximum_damage",
    RAVEN_BONUS = "raven_attack_damage_increase",
    RAVEN_SPEED = "raven_attack_speed",
    RAVEN_LEVEL = "raven_level",
    ATTACK_RATE_PVP = "attack_rate_pvp",
    DEFENSE_RATE_PVP = "defense_rate_pvp",
    DEFENSE_FACTOR = "defense_decrement",
    WEAKNESS = "weakness_phys_dmg_decrement",
    REFLECTION = "damage_reflection",
    FULL_REFLECTION = "fully_reflect_damage_after_hit_chance",
    FULL_HEALTH = "fully_recover_health_after_hit_chance",
    FULL_MANA = "fully_recover_mana_after_hit_chance",
    HEALTH_AFTER_KILL = "health_after_monster_kill_multiplier",
    MANA_AFTER_KILL = "mana_after_monster_kill_multiplier",
    POISON_RESISTANCE = "poison_resistance",
    ICE_RESISTANCE = "ice_resistance",
    LIGHTNING_RESISTANCE = "lightning_resistance",
    ASLEEP = "is_asleep",
    FROZEN = "is_frozen",
    PACE = "movement_speed_factor",
    AMMUNITION_PER_SHOT = "ammunition_consumption_rate",
    KNOWS_COMBO = "knows_combo",
    COMBO_BONUS = "combo_bonus",
    MEMBERS_IN_SIGHT = "nearby_party_member_count",
    VICTIM_LEVEL = "victim_level",
    GREATER_DAMAGE = "greater_damage_bonus",
    CRITICAL_BONUS = "critical_damage_bonus",
    BARRIER_SHARE = "soul_barrier_receive_decrement",
    BARRIER_TOLL = "soul_barrier_mana_toll_per_hit",
    MOVEMENT_SPEED = "movement_speed",
    EXPERIENCE_FACTOR = "experience_rate",
    LEAST_EXPERIENCE_FACTOR = "random_experience_min_multiplier",
    MOST_EXPERIENCE_FACTOR = "random_experience_max_multiplier",
    ZEN_FACTOR = "money_amount_rate",
    EXTRA_MANA_PER_SHOT = "skill_extra_mana_cost",
    EXTRA_ARROWS = "extra_projectiles",
    FULL_ANCIENT_SET = "wears_full_ancient_set",
    SHIELD_DEFENSE = "defense_shield",
    STAFF_RISE = "staff_rise",
    SCEPTER_RISE = "scepter_rise",
    BOOK_RISE = "book_rise",
    DEFENSE_PVP = "defense_pvp",
    SKILL_DAMAGE_BONUS = "skill_damage_bonus",
    EXCELLENT_BONUS = "excellent_damage_bonus",
    DOUBLE_DAMAGE_CHANCE = "double_damage_chance",
    TWO_HANDED_BONUS = "two_handed_weapon_damage_increase",
    PVP_DAMAGE_BONUS = "final_damage_increase_pvp",
    SHIELD_BYPASS_CHANCE = "shield_bypass_chance",
    VICTIMS_SHIELD_SHARE_CUT = "shield_decrease_rate_increase",
    SHIELD_SHARE_BONUS = "shield_rate_increase",
    SHIELD_RECOVERS_EVERYWHERE = "shield_recovery_everywhere",
    ABILITY_SAVED = "ability_usage_reduction",
    STRUCTURE_DAMAGE_BONUS = "structure_damage_increase",
    STRUCTURE_WEAR_REDUCTION = "structure_wear_reduction",
    ITEM_ENDURANCE = "item_duration_increase",
    LESS_STRENGTH_NEEDED = "required_strength_reduction",
    LESS_AGILITY_NEEDED = "required_agility_reduction",
    POISON_DAMAGE = "poison_damage_bonus",
    ICE_DAMAGE = "ice_damage_bonus",
    LIGHTNING_DAMAGE = "lightning_damage_bonus",
    FIRE_DAMAGE = "fire_damage_bonus",
    EARTH_DAMAGE = "earth_damage_bonus",
    WIND_DAMAGE = "wind_damage_bonus",
    WATER_DAMAGE = "water_damage_bonus",
    FINAL_DAMAGE_BONUS = "final_damage_bonus",
    RAVEN_ATTACK_RATE = "raven_attack_rate",
    RAVEN_CRITICAL_CHANCE = "raven_critical_damage_chance",
    SWIMMING_SPEED = "movement_speed_underwater",
    FIRE_RESISTANCE = "fire_resistance",
    EARTH_RESISTANCE = "earth_resistance",
    WIND_RESISTANCE = "wind_resistance",
    WATER_RESISTANCE = "water_resistance",
    SKIN = "transformation_skin",
}

impl Stat {
    /// The attributes without gear or buffs, in the order of [`Attribute::ALL`](devias_protocol::Attribute::ALL).
    pub(crate) const BASE_ATTRIBUTES: [Stat; 5] =
        [Stat::BASE_STRENGTH, Stat::BASE_AGILITY, Stat::BASE_VITALITY, Stat::BASE_ENERGY, Stat::BASE_COMMAND];

    /// The attributes with gear and buffs, in the same order.
    pub(crate) const ATTRIBUTES: [Stat; 5] =
        [Stat::STRENGTH, Stat::AGILITY, Stat::VITALITY, Stat::ENERGY, Stat::COMMAND];

    /// The resistances, in the order of the elements.
    pub(crate) const RESISTANCES: [Stat; 7] = [
        Stat::POISON_RESISTANCE,
        Stat::ICE_RESISTANCE,
        Stat::LIGHTNING_RESISTANCE,
        Stat::FIRE_RESISTANCE,
        Stat::EARTH_RESISTANCE,
        Stat::WIND_RESISTANCE,
        Stat::WATER_RESISTANCE,
    ];

    /// What is added to the damage of each element's skills, in the same order.
    pub(crate) const ELEMENT_DAMAGES: [Stat; 7] = [
        Stat::POISON_DAMAGE,
        Stat::ICE_DAMAGE,
        Stat::LIGHTNING_DAMAGE,
        Stat::FIRE_DAMAGE,
        Stat::EARTH_DAMAGE,
        Stat::WIND_DAMAGE,
        Stat::WATER_DAMAGE,
    ];

    /// The percentages that staffs, scepters and books add.
    pub(crate) const RISES: [Stat; 3] = [Stat::STAFF_RISE, Stat::SCEPTER_RISE, Stat::BOOK_RISE];

    /// The stats that the rules take from buffs alone, on players and monsters alike.
    pub(super) const ONLY_FROM_BUFFS: [Stat; 5] =
        [Stat::ASLEEP, Stat::FROZEN, Stat::PACE, Stat::DEFENSE_FACTOR, Stat::WEAKNESS];

    /// Returns whether the stat is one of the constants, and not defined by seed data.
    pub(super) fn is_built_in(self) -> bool {
        self.index() < Stat::BUILT_IN.len()
    }

    /// Returns whether the rules read this stat from sheets, whatever else the data says. A resistance is read only if
    /// there is an ailment of its element.
    pub(super) fn is_read_from_sheets(self) -> bool {
        self.is_built_in() && !Stat::ONLY_FROM_BUFFS.contains(&self) && !Stat::RESISTANCES.contains(&self)
    }

    /// Returns whether a buff that changes this stat has any effect on a monster.
    pub(super) fn is_heeded_by_monsters(self) -> bool {
        Stat::ONLY_FROM_BUFFS.contains(&self)
            || [Stat::DEFENSE, Stat::DEFENSE_RATE, Stat::GREATER_DAMAGE].contains(&self)
    }

    /// Returns the stat's place in a sheet.
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}
