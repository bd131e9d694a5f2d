//! The macro that makes a setting's flag, key and value out of one declaration.

use devias_world::seed::{Parser, Record};

/// How a setting is held while it may still be missing: as an `Option`, or as a `Vec` if it may be repeated.
pub(super) trait Given<T> {
    fn read(file: &Record, key: &'static str, parser: impl Parser<Value = T>) -> Self;

    /// Returns `other` if this one is missing.
    fn or_if_missing(self, other: Self) -> Self;
}

impl<T> Given<T> for Option<T> {
    fn read(file: &Record, key: &'static str, parser: impl Parser<Value = T>) -> Self {
        file.optional_as(key, parser)
    }

    fn or_if_missing(self, other: Self) -> Self {
        self.or(other)
    }
}

impl<T> Given<T> for Vec<T> {
    fn read(file: &Record, key: &'static str, parser: impl Parser<Value = T>) -> Self {
        file.list_as(key, parser)
    }

    fn or_if_missing(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }
}

/// The type or the value of a setting once its default is filled in. An `Option` with a default is no longer optional.
macro_rules! resolved {
    (type Option<$type:ty> = $default:expr) => { $type };
    (type $holder:ident<$type:ty> $(= $default:expr)?) => { $holder<$type> };
    (value $given:expr, Option = $default:expr) => { $given.unwrap_or_else(|| $default) };
    (value $given:expr, Vec = $default:expr) => { $given.or_if_missing($default) };
    (value $given:expr, $holder:ident) => { $given };
}

/// Declares `GivenSettings` and `ServeSettings`. A setting is written like this, and its default may be left out:
///
/// ```text
/// /// Its line in --help
/// #[arg(long, env = "DEVIAS_MAX_PLAYERS", value_name = "N")]
/// max_players: Option<u16> = 1000, read by 1..=16_000;
/// ```
///
/// Its name is its key in the file. Its parser reads the flag too, unless `#[arg]` gives another `value_parser`.
macro_rules! declare_settings {
    (
        flags_and_keys {$(
            $(#[$both_meta:meta])*
            $both:ident: $both_holder:ident<$both_type:ty> $(= $both_default:expr)?, read by $both_parser:expr;
        )*}
        keys_only {$(
            $(#[$key_meta:meta])*
            $key:ident: $key_holder:ident<$key_type:ty> $(= $key_default:expr)?, read by $key_parser:expr;
        )*}
        flags_only {$(
            $(#[$flag_meta:meta])*
            $flag:ident: $flag_holder:ident<$flag_type:ty> $(= $flag_default:expr)?;
        )*}
    ) => {
        /// The settings that one source gives: the flags and the environment, or the file.
        #[derive(Debug, Clone, Default, clap::Args)]
        pub struct GivenSettings {
            $(#[arg(value_parser = flag($both_parser))] $(#[$both_meta])* $both: $both_holder<$both_type>,)*
            $(#[arg(skip)] $key: $key_holder<$key_type>,)*
            $($(#[$flag_meta])* $flag: $flag_holder<$flag_type>,)*
            #[arg(skip)]
            further_channels: Vec<ChannelEntry>,
            #[arg(skip)]
            webhooks: Vec<Webhook>,
        }

        /// How to serve: each setting as it was given, or else its default.
        #[derive(Debug, Clone)]
        pub struct ServeSettings {
            $(pub $both: resolved!(type $both_holder<$both_type> $(= $both_default)?),)*
            $($(#[$key_meta])* pub $key: resolved!(type $key_holder<$key_type> $(= $key_default)?),)*
            $(pub $flag: resolved!(type $flag_holder<$flag_type> $(= $flag_default)?),)*
            pub further_channels: Vec<ChannelEntry>,
            pub webhooks: Vec<Webhook>,
        }

        impl GivenSettings {
            fn read(file: &Record, further_channels: Vec<ChannelEntry>) -> GivenSettings {
                GivenSettings {
                    $($both: Given::read(file, stringify!($both), $both_parser),)*
                    $($key: Given::read(file, stringify!($key), $key_parser),)*
                    further_channels,
                    webhooks: read_webhooks(file),
                    ..GivenSettings::default()
                }
            }

            /// These settings, with their gaps filled from `other`.
            pub fn or(self, other: GivenSettings) -> GivenSettings {
                GivenSettings {
                    $($both: self.$both.or_if_missing(other.$both),)*
                    $($key: self.$key.or_if_missing(other.$key),)*
                    $($flag: self.$flag.or_if_missing(other.$flag),)*
                    further_channels: self.further_channels.or_if_missing(other.further_channels),
                    webhooks: self.webhooks.or_if_missing(other.webhooks),
                }
            }

            /// These settings, with their gaps filled by the defaults.
            pub fn resolve(self) -> ServeSettings {
                ServeSettings {
                    $($both: resolved!(value self.$both, $both_holder $(= $both_default)?),)*
                    $($key: resolved!(value self.$key, $key_holder $(= $key_default)?),)*
                    $($flag: resolved!(value self.$flag, $flag_holder $(= $flag_default)?),)*
                    further_channels: self.further_channels,
                    webhooks: self.webhooks,
                }
            }
        }
    };
}

pub(super) use {declare_settings, resolved};
