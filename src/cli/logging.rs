//! What goes to standard error.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::server::TroubleLayer;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// One object to a line
    Json,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Flags {
    /// off, error, warn, info, debug or trace [default: info while serving, otherwise warn]
    #[arg(long, global = true, env = "DEVIAS_LOG_LEVEL", value_name = "LEVEL")]
    log_level: Option<LevelFilter>,
    /// How the log is written
    #[arg(long, global = true, env = "DEVIAS_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

impl Flags {
    pub fn start(&self, is_serving: bool) {
        let level = self.log_level.unwrap_or(if is_serving { LevelFilter::INFO } else { LevelFilter::WARN });
        // Below warnings these would write out requests and statements, with whatever secrets they hold.
        let libraries =
            ["sqlx", "hyper", "axum", "tower", "rustls"].map(|name| (name, level.min(LevelFilter::WARN)));
        // What a script prints is meant to be seen, also in its tests.
        let scripts = ("devias_lua", self.log_level.unwrap_or(LevelFilter::INFO));
        let levels = Targets::new().with_default(level).with_targets(libraries).with_targets([scripts]);
        let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
        let lines = if self.log_format == Format::Json {
            lines.json().flatten_event(true).boxed()
        } else {
            lines.boxed()
        };
        // A program that embeds us may have its own subscriber.
        _ = tracing_subscriber::registry()
            .with(lines.with_filter(levels))
            // Webhooks hear of errors even if the log is off.
            .with(TroubleLayer.with_filter(LevelFilter::ERROR))
            .try_init();
    }

    /// The last words of a command that failed.
    pub fn report(&self, error: &anyhow::Error) {
        let mut causes: Vec<String> = error.chain().map(ToString::to_string).collect();
        // sqlx's errors end with the words of their own cause.
        causes.dedup_by(|cause, effect| effect.ends_with(cause.as_str()));
        let words = causes.join(": ");
        if self.log_format == Format::Json && self.log_level != Some(LevelFilter::OFF) {
            tracing::error!("{words}");
        } else {
            eprintln!("error: {words}");
        }
    }
}
