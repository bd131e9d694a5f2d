//! `devias import`: moving in from another server.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devias_world::host::{RunNumber, Serials};
use devias_world::{GameData, Thousands};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

use super::{account, audit, data, say};
use crate::home::Home;
use crate::import::{self, Destination, Plan, Report, Source, Totals};
use crate::store::{Location, Store};

/// How many of the accounts that need another name are named in the error.
const RENAMED_SHOWN: usize = 10;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Import the accounts, characters and items of an OpenMU database, all or nothing
    Openmu(Flags),
}

#[derive(clap::Args)]
pub struct Flags {
    /// `postgres://USER:PASSWORD@HOST:5432/openmu`; the password may be in PGPASSWORD instead
    url: String,
    /// Import nothing, and only write the report
    #[arg(long)]
    dry_run: bool,
    /// Give other login names to accounts whose names are taken or not allowed here
    #[arg(long)]
    rename_logins: bool,
    /// Also import OpenMU's test accounts, whose passwords everyone knows
    #[arg(long)]
    test_accounts: bool,
}

/// One import or dry run, once its plan is made.
struct Job<'a> {
    home: &'a Home,
    data: &'a GameData,
    location: &'a Location,
    source: Source,
    plan: Plan,
    report: Report,
    progress: ProgressBar,
}

pub async fn run(home: &Home, Command::Openmu(flags): Command) -> Result<()> {
    ensure!(
        flags.url.starts_with("postgres://") || flags.url.starts_with("postgresql://"),
        "write the URL of OpenMU's database like postgres://USER:PASSWORD@HOST:5432/openmu"
    );
    let location = Location::parse(&flags.url, Path::new(""))?;
    // Opening our database would create tables in it.
    let is_our_own = location.to_string() == home.database().to_string();
    ensure!(!is_our_own, "{location} is also set as the database of Devias, which needs one of its own");
    let game = data::load(home, &home.edited_source()?)?;
    let mut source = Source::open(&location).await?;
    if source.is_in_use().await? {
        eprintln!(
            "Another program is connected to {location}. If that is OpenMU, what is played from now on stays there."
        );
    }

    let mut store = home.open_store().await?;
    // Only its owner may read it, since it lists login names.
    let file = NamedTempFile::with_prefix_in(".unfinished-", &home.root);
    let file = file.with_context(|| format!("cannot write in {}", home.root.display()))?;
    let mut report = Report::new(file.reopen()?)?;
    let mut taken = store.taken_names().await?;
    // The first start makes its admin only if that name is free.
    if !store.has_admin().await? {
        taken.logins.insert("admin".into());
    }
    let plan = Plan::make(&mut source, taken, flags.test_accounts, &mut report).await?;
    let renaming = if flags.rename_logins { Ok(()) } else { require_same_logins(&plan) };
    let style =
        ProgressStyle::with_template("[{bar:40}] {pos}/{len} accounts, {eta} left")?.progress_chars("=> ");
    let progress = ProgressBar::new(plan.accounts.len() as u64).with_style(style);
    let job = Job { home, data: &game.data, location: &location, source, plan, report, progress };

    if flags.dry_run {
        let totals = job.rehearse().await?;
        print_totals("This was a dry run. An import would bring", &totals);
        keep_report(home, file, "import-dry-run")?;
        if let Err(problem) = renaming {
            say!("As it is, the import would stop: {problem}.");
        }
    } else {
        renaming.context("nothing was imported")?;
        let (totals, backup) = job.perform(&mut store).await?;
        print_totals("Imported", &totals);
        say!("To take the import back, use `devias restore {}`.", backup.display());
        keep_report(home, file, "import").context("the import is complete")?;
        audit::check(&mut store).await.context("the import is complete")?;
    }
    Ok(store.close().await?)
}

/// A player whose login name changes cannot log in until someone tells them, so the admin has to ask for that.
fn require_same_logins(plan: &Plan) -> Result<()> {
    let renamed = plan.renamed_logins();
    let shown = renamed.iter().take(RENAMED_SHOWN).map(|(old, new)| format!("{old:?} would become {new}"));
    ensure!(
        renamed.is_empty(),
        "some login names are taken or not allowed here ({} in all): {}. Change them in OpenMU, or add \
         --rename-logins and tell those players their new names",
        renamed.len(),
        Vec::from_iter(shown).join(", ")
    );
    Ok(())
}

impl Job<'_> {
    async fn rehearse(mut self) -> Result<Totals> {
        // These ids are never stored.
        let serials = Serials::new(RunNumber(0));
        let to = Destination { import: None, serials, report: &mut self.report, progress: &self.progress };
        import::carry(self.data, &mut self.source, &self.plan, to).await?;
        self.progress.finish_and_clear();
        self.report.finish()
    }

    /// Returns the totals, and the backup of what was there before.
    async fn perform(mut self, store: &mut Store) -> Result<(Totals, PathBuf)> {
        let write = async {
            ensure!(
                !self.plan.accounts.is_empty(),
                "{} has no players' accounts; --dry-run lists those that are left out",
                self.location
            );
            let serials = Serials::new(store.claim_run().await?);
            let (mut import, backup) = store.begin_import(&self.home.backups()).await?;
            let report = &mut self.report;
            let to = Destination { import: Some(&mut import), serials, report, progress: &self.progress };
            import::carry(self.data, &mut self.source, &self.plan, to).await?;
            anyhow::Ok((import, backup))
        };
        let (import, backup) = write.await.context("nothing was imported")?;
        self.progress.finish_and_clear();
        let totals = self.report.finish().context("nothing was imported")?;
        let line = account::log_line(format!(
            "imported {} accounts from OpenMU at {}",
            totals.accounts, self.location
        ));
        import
            .commit(&line)
            .await
            .context("the database did not confirm the import; it is safe to try again")?;
        Ok((totals, backup))
    }
}

fn print_totals(opening: &str, totals: &Totals) {
    let [accounts, characters, items] =
        [totals.accounts, totals.characters, totals.items].map(|count| Thousands(count as u64));
    say!(
        "{opening} {accounts} accounts, {characters} characters, {items} items and {} Zen.",
        Thousands(totals.zen)
    );
    say!("Guilds: {}.", Thousands(totals.guilds as u64));
    for ((fate, topic), count) in &totals.notes {
        say!("{count:>8}  {:<14}  {topic}", fate.words());
    }
    say!("OpenMU's configuration, event rankings and castle are not imported.");
}

fn keep_report(home: &Home, file: NamedTempFile, name: &str) -> Result<()> {
    let path =
        home.root.join(format!("{name}-{}.csv", jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ")));
    file.persist(&path).with_context(|| format!("cannot write {}", path.display()))?;
    say!("The report by account and character is in {}.", path.display());
    Ok(())
}
