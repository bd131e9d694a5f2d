//! `devias serve`.

use anyhow::{Result, bail};
use futures_util::StreamExt;

use super::signals::{Signals, hang_ups};
use super::{data, first_admin, say};
use crate::home::Home;
use crate::journal::Recording;
use crate::server::Server;
use crate::settings::{GivenSettings, ServeSettings};
use crate::web;

pub async fn run(home: &Home, flags: GivenSettings) -> Result<()> {
    let mut signals = Signals::listen()?;
    let hang_ups = hang_ups()?;
    // Each player takes a descriptor, and the usual allowance is 1,024.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
    let source = home.source()?;
    let game = data::load(home, &source)?;
    if let Some(warning) = crate::home::missing_terrain(&game) {
        tracing::warn!("{warning}");
    }
    let settings = home.settings_under(flags);
    let store = home.open_store().await?;
    let recording = Recording::as_set(&settings, home)?;
    let journal = recording.as_ref().map(Recording::journal).unwrap_or_default();
    let mut admins = store.another();
    let mut server = Server::start(home, store, &settings, source.clone(), game.clone(), journal).await?;
    web::start(&mut server, &settings, &admins);
    first_admin::create(home, &mut admins).await?;
    server.start_daily_backups(admins.another());
    admins.close().await?;
    explain_how_to_connect(&server, &settings);
    // Players need not wait for this.
    let home = home.clone();
    tokio::task::spawn_blocking(move || {
        for finding in home.warnings(&source, &game) {
            tracing::warn!("{finding}");
        }
    });
    let control = server.control.clone();
    tokio::spawn(hang_ups.for_each(move |()| {
        let control = control.clone();
        async move { _ = control.reload().await }
    }));

    let (stop, stopped) = tokio::sync::oneshot::channel();
    let interrupted_twice = async {
        signals.stop().await;
        tracing::info!("saving and stopping");
        _ = stop.send(());
        signals.interruption().await;
    };
    tokio::select! {
        ended = server.run_until(async { _ = stopped.await }) => ended?,
        () = interrupted_twice => bail!("interrupted again before everything was saved"),
    }
    tracing::info!("everything is saved");
    Ok(())
}

fn explain_how_to_connect(server: &Server, settings: &ServeSettings) {
    let ports: Vec<String> =
        server.connect_addresses.iter().map(|address| address.port().to_string()).collect();
    let (_, game) = server.game_addresses[0];
    let bound = game.ip();
    let first = &ports[0];
    let last = &ports[ports.len() - 1];
    // The original client refuses 127.0.0.1, but takes any other loopback address.
    let (classic, extended) = match &settings.public_host {
        Some(host) => (host.to_owned(), host.to_owned()),
        None if bound.is_unspecified() => ("127.127.127.127".into(), "127.0.0.1".into()),
        None => (bound.to_string(), bound.to_string()),
    };
    say!("To connect a client (from another machine, use this one's address):");
    say!("  original 1.04d:  main.exe connect /u{classic} /p{first}");
    if classic == "127.0.0.1" {
        say!("                   (it refuses 127.0.0.1; use --bind 127.127.127.127 for it)");
    }
    say!("  MuMain:          Main.exe connect /u{extended} /p{last}");
    say!(
        "More accounts: devias account create NAME. Days follow {}.",
        settings.timezone.iana_name().unwrap_or("the system's zone")
    );
    for (channel, address) in &server.game_addresses[1..] {
        say!("Channel {} has game port {}", channel.0, address.port());
    }
    if let Some(port) = server.chat_port {
        say!("Chat rooms are on port {port}");
    }
    if let Some(address) = server.console_address {
        say!("The admins' console is at http://{address}");
    }
    let site = server.site_address.map(|address| format!("; site http://{address}")).unwrap_or_default();
    say!("ready: connect port {}; game port {}{site}", ports.join(", "), game.port());
}
