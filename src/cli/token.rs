//! `devias token`.

use anyhow::{Result, anyhow, ensure};
use jiff::Timestamp;

use super::account::ACTOR;
use super::say;
use crate::home::Home;
use crate::store::Scope;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a token, and print it; it cannot be shown again
    Create {
        /// Who uses it, such as shop; the admins' log shows this name
        name: String,
        /// What it may do: read, accounts, logins, deliveries, bans, notices, events [default: all of them]
        #[arg(long = "scope", visible_alias = "scopes", value_delimiter = ',', value_parser = parse_scope)]
        scopes: Vec<Scope>,
    },
    /// List the tokens
    List,
    /// Refuse a token from now on, on every running server
    Revoke { name: String },
}

fn parse_scope(text: &str) -> Result<Scope, String> {
    Scope::parse(text.trim()).map_err(|complaint| complaint.to_string())
}

fn minute(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

pub async fn run(home: &Home, command: Command) -> Result<()> {
    let mut store = home.open_store_of_existing_home().await?;
    match command {
        Command::Create { name, scopes } => {
            let scopes = if scopes.is_empty() { Scope::ALL.to_vec() } else { scopes };
            let secret = store.create_token(&name, &scopes, ACTOR).await?;
            let secret = secret.map_err(|complaint| anyhow!("{complaint}"))?;
            say!("The token {name} may:");
            for scope in scopes {
                say!("  {} ({})", scope.allows, scope.name);
            }
            // Scripts take the last word of the output.
            say!("Keep it secret. It is shown only this once:\n{secret}");
        }
        Command::List => {
            let tokens = store.tokens().await?;
            if tokens.is_empty() {
                say!("There are no tokens. Make one with `devias token create NAME`.");
            }
            let width = tokens.iter().map(|token| token.name.len()).max().unwrap_or(0);
            for token in tokens {
                let state = match (token.revoked, token.last_used) {
                    (Some(revoked), _) => format!("revoked {}", minute(revoked)),
                    (None, Some(used)) => format!("last used {}", minute(used)),
                    (None, None) => "never used".into(),
                };
                say!("{:<width$}  made {}  {state:<30}  {}", token.name, minute(token.created), token.scopes);
            }
        }
        Command::Revoke { name } => {
            let was_in_force = store.revoke_token(&name, ACTOR).await?;
            ensure!(was_in_force, "no token called {name} is in force; `devias token list` shows them");
            say!("The token {name} is refused from now on.");
        }
    }
    Ok(store.close().await?)
}
