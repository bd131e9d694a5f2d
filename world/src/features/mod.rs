//! The rules of the game, one module for each. A feature keeps its state private, and uses only the features that are
//! listed before it here.

pub(crate) mod vetoes;

pub(crate) mod relay;

pub(crate) mod presence;

pub(crate) mod channel_messages;

pub(crate) mod rates;

pub(crate) mod account_orders;

pub(crate) mod admin_log;

pub(crate) mod saved_state;

pub(crate) mod server_state;

pub(crate) mod deliveries;

pub(crate) mod held_items;

pub(crate) mod purses;

pub(crate) mod claims;

pub(crate) mod scores;

pub(crate) mod publishing;

pub(crate) mod proposals;

pub(crate) mod known_gens;

pub(crate) mod party;

pub(crate) mod known_guilds;

pub(crate) mod taxes;

pub(crate) mod outlaws;

pub(crate) mod experience;

pub(crate) mod pets;

pub(crate) mod learning;

pub(crate) mod master_tree;

pub(crate) mod map_gear;

pub(crate) mod equipment;

pub(crate) mod store_stock;

pub(crate) mod open_stores;

pub(crate) mod windows;

pub(crate) mod npcs;

pub(crate) mod ground;

pub(crate) mod spawning;

pub(crate) mod absent_npcs;

pub(crate) mod instances;

pub(crate) mod conditions;

pub(crate) mod summons;

pub(crate) mod respawn_places;

pub(crate) mod travel;

pub(crate) mod market;

pub(crate) mod walking;

pub(crate) mod quests;

pub(crate) mod side_quests;

pub(crate) mod loot;

pub(crate) mod combat;

pub(crate) mod buffs;

pub(crate) mod monster_ai;

pub(crate) mod skills;

pub(crate) mod recovery;

pub(crate) mod resets;

pub(crate) mod extensions;

pub(crate) mod presenting;

pub(crate) mod extending;

pub(crate) mod points;

pub(crate) mod relearning;

pub(crate) mod losses;

pub(crate) mod consumables;

pub(crate) mod trade;

pub(crate) mod vault;

pub(crate) mod vault_pin;

pub(crate) mod moving_items;

pub(crate) mod own_shops;

pub(crate) mod shops;

pub(crate) mod pet_tooltips;

pub(crate) mod crafting;

pub(crate) mod sanctions;

pub(crate) mod chat;

pub(crate) mod gens;

pub(crate) mod guilds;

pub(crate) mod personal_stores;

pub(crate) mod messenger;

pub(crate) mod helper;
