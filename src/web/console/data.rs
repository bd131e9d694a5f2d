//! Plugins, what is wrong with the seed data, and reloading it.

use askama::Template;
use axum::extract::State;
use devias_world::host::Order;
use devias_world::seed::Finding;
use devias_world::{LoadError, Trouble};

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::server::{Control, WebhookReport};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::{Browser, Posted};

/// What is wrong with the files as they are now. They may not be those in force.
#[derive(Default)]
struct Verdict {
    unreadable: Option<String>,
    mistakes: Vec<Finding>,
    warnings: Vec<Finding>,
    notes: Vec<String>,
    /// The files that have changed since the data in force was loaded.
    changed: Vec<String>,
}

/// An error that a script has had on one channel.
struct TroubleRow {
    channel: u8,
    when: String,
    trouble: Trouble,
}

#[derive(Template)]
#[template(path = "console/data.html")]
struct DataPage {
    layout: Layout,
    outcome: Option<Outcome>,
    home: String,
    verdict: Verdict,
    troubles: Vec<TroubleRow>,
    /// Each plugin's name, whether it is on, and its number of games.
    plugins: Vec<(&'static str, bool, usize)>,
    webhooks: Vec<WebhookReport>,
}

fn judge(control: &Control) -> Verdict {
    let home = &control.home;
    let source = match home.source() {
        Ok(source) => source,
        Err(error) => return Verdict { unreadable: Some(format!("{error:#}")), ..Verdict::default() },
    };
    let verdict = match source.load() {
        Ok(game) => Verdict {
            warnings: home.warnings(&source, &game),
            notes: crate::home::missing_terrain(&game).into_iter().chain(game.data.remarks.clone()).collect(),
            ..Verdict::default()
        },
        Err(LoadError::Seed(findings)) => Verdict { mistakes: findings.0, ..Verdict::default() },
        Err(error) => Verdict { unreadable: Some(error.to_string()), ..Verdict::default() },
    };
    Verdict { changed: control.files_that_differ(&source).into_iter().collect(), ..verdict }
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let control = site.gateway.control.clone();
    let data = site.game().data;
    let games_of = |plugin| data.mini_games.iter().filter(|game| game.plugin == plugin).count();
    let running = control.channels[0].ask(|world| world.plugins().to_vec()).await?;
    let mut troubles = Vec::new();
    for (channel, found) in control.ask_all(|world| world.troubles()).await? {
        for trouble in found {
            let when = site.zone.to_datetime(trouble.last).strftime("%Y-%m-%d %H:%M:%S").to_string();
            troubles.push(TroubleRow { channel: channel.0, when, trouble });
        }
    }
    troubles.sort_by_key(|row| std::cmp::Reverse(row.trouble.last));
    let home = control.home.root.display().to_string();
    let scripts = crate::built_in::script_names().map(|name| {
        let is_on = running.contains(&"lua") && !control.home.is_switched_off(name);
        (name, is_on, data.mini_games.iter().filter(|game| game.kind == name).count())
    });
    let plugins = control.home.plugin_names().map(|name| (name, running.contains(&name), games_of(name)));
    let plugins = plugins.chain(scripts).collect();
    let webhooks = control.webhooks.reports();
    let verdict = tokio::task::spawn_blocking(move || judge(&control)).await?;
    let Frame { layout, outcome } = site.frame(&browser, "/data");
    site.show(&browser, DataPage { layout, outcome, home, verdict, troubles, plugins, webhooks })
}

pub(super) async fn reload(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/data", async |action| match action.site.gateway.control.reload().await {
        // Each channel has taken the new data by the time that it gets this order.
        Ok(_) => {
            // Only this process has read its files again.
            let channels = &action.site.gateway.control.channels;
            let key = rand::random::<u128>().to_string();
            let done = action.order_on(channels, &key, "Reloaded the data.".into(), Order::Note).await?;
            Ok(Ok(done.unwrap_or_default()))
        }
        Err(error) => {
            let error = format!("{error:#}");
            Ok(Err(format!("The old data stays in force: {}.", error.lines().next().unwrap_or_default())))
        }
    })
    .await
}
