//! For each kind of correction: what its page asks, and the request that the answers make.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use devias_protocol::{Name, Zen};
use devias_world::host::Holder;
use devias_world::seed::Parser;
use devias_world::{AccountId, CharacterId, ItemId};

use crate::store::undo::{BackedUpCharacter, Edit, Person, Request};
use crate::web::Site;
use crate::web::layout::Problem;

/// The query of a page's address.
pub(super) type Parameters = BTreeMap<String, String>;

pub(super) enum Kind {
    /// It holds the hint that an empty field shows.
    Text(String),
    /// Each choice is a value and its words.
    Choice(Vec<(String, String)>),
    Tick,
}

pub(super) struct Input {
    pub name: &'static str,
    pub label: String,
    pub kind: Kind,
    pub value: String,
}

impl Input {
    pub fn has(&self, value: &str) -> bool {
        self.value == value
    }
}

pub(super) struct Question {
    pub title: String,
    /// The parameter that says what the page is about, and its value.
    pub subject: (&'static str, i64),
    pub inputs: Vec<Input>,
    /// `None` while an answer is missing, and an error if one is wrong.
    pub request: Result<Option<Request>, String>,
    account: Option<AccountId>,
}

impl Question {
    /// Returns the address of the overview that belongs to this question.
    pub fn overview(&self) -> String {
        self.account.map_or("/undo".into(), |account| format!("/undo?account={}", account.0))
    }
}

struct Asking<'a> {
    site: &'a Site,
    parameters: &'a Parameters,
    question: Question,
}

/// Fails if there is no such action, or the address does not say what it is about.
pub(super) async fn ask(site: &Site, action: &str, parameters: &Parameters) -> Result<Question, Problem> {
    let question = Question {
        title: String::new(),
        subject: ("", 0),
        inputs: Vec::new(),
        request: Ok(None),
        account: None,
    };
    let mut asking = Asking { site, parameters, question };
    asking.question.request = match action {
        "take-item" => Ok(Some(Request::TakeItem(ItemId(asking.about("Take an item", "item")?)))),
        "return-item" => asking.return_item().await?,
        "restore-item" => asking.restore_item().await?,
        "reverse-trade" => Ok(Some(Request::ReverseTrade(asking.about("Reverse a trade", "trade")?))),
        "take-zen" => asking.take_zen().await?,
        "edit-character" => asking.edit_character().await?,
        "rename-character" => asking.rename_character().await?,
        "restore-character" => asking.restore_character().await?,
        "bring-back" => Ok(Some(Request::BringBack(asking.about_character("Bring back").await?.id))),
        _ => return Err(Problem::NotFound),
    };
    Ok(asking.question)
}

/// The outer error is the page's own failure. The inner one is a mistake in the admin's answers.
type Answered = Result<Result<Option<Request>, String>, Problem>;

impl<'a> Asking<'a> {
    fn typed(&self, name: &str) -> &'a str {
        self.parameters.get(name).map_or("", |value| value.trim())
    }

    /// Adds an input to the page, and returns what has been entered into it.
    fn input(&mut self, name: &'static str, label: &str, kind: Kind) -> &'a str {
        let value = self.typed(name);
        self.question.inputs.push(Input { name, label: label.into(), kind, value: value.into() });
        value
    }

    /// Sets the title, and returns the id in the parameter that the page is about.
    fn about(&mut self, title: &str, name: &'static str) -> Result<i64, Problem> {
        let id = self.typed(name).parse().map_err(|_| Problem::NotFound)?;
        self.question.title = title.into();
        self.question.subject = (name, id);
        Ok(id)
    }

    async fn about_character(&mut self, verb: &str) -> Result<Person, Problem> {
        let id = CharacterId(self.about(verb, "character")?);
        let person = self.site.store.lock().await.person(id).await?.ok_or(Problem::NotFound)?;
        self.question.title = format!("{verb} {}", person.name);
        self.question.account = Some(person.account);
        Ok(person)
    }

    /// Offers the item's earlier owners, and returns the chosen one.
    async fn ask_for_owner(&mut self, item: ItemId) -> Result<Option<CharacterId>, Problem> {
        let chosen = match self.typed("to") {
            "" => None,
            id => Some(CharacterId(id.parse().map_err(|_| Problem::NotFound)?)),
        };
        let owners = self.site.store.lock().await.earlier_owners(item).await?;
        let owner = owners.iter().find(|owner| chosen.is_none_or(|chosen| chosen == owner.id));
        self.question.account = owner.map(|owner| owner.account);
        if owners.len() > 1 || owner.is_none() && !owners.is_empty() {
            let choices = owners.iter().map(|owner| (owner.id.0.to_string(), owner.name.to_string()));
            self.input("to", "To", Kind::Choice(choices.collect()));
        }
        Ok(chosen)
    }

    async fn return_item(&mut self) -> Answered {
        let item = ItemId(self.about("Return an item", "item")?);
        Ok(Ok(Some(Request::ReturnItem { item, to: self.ask_for_owner(item).await? })))
    }

    async fn restore_item(&mut self) -> Answered {
        let item = ItemId(self.about("Restore an item", "item")?);
        let to = self.ask_for_owner(item).await?;
        let takes_price = !self.input("price", "If it was sold, take the price back", Kind::Tick).is_empty();
        Ok(Ok(Some(Request::RestoreItem { item, to, takes_price })))
    }

    async fn take_zen(&mut self) -> Answered {
        let from = if self.typed("vault").is_empty() {
            Holder::Character(self.about_character("Take Zen from").await?.id)
        } else {
            let account = AccountId(self.about("Take Zen", "vault")?);
            let name = self.site.store.lock().await.account_name(account).await?.ok_or(Problem::NotFound)?;
            self.question.title = format!("Take Zen from the vault of {name}");
            self.question.account = Some(account);
            Holder::Vault(account)
        };
        let amount = self.input("amount", "Amount", Kind::Text(String::new()));
        let receiver = self.input("to", "Give it to this character", Kind::Text("nobody".into()));
        if amount.is_empty() {
            return Ok(Ok(None));
        }
        let amount = match (1..=Zen::MAX.0).parse(amount) {
            Ok(amount) => Zen(amount),
            Err(complaint) => return Ok(Err(format!("amount: {complaint}"))),
        };
        let mut to = None;
        if !receiver.is_empty() {
            let Some(person) = self.site.store.lock().await.person_called(receiver).await? else {
                return Ok(Err(format!("There is no character called {receiver}.")));
            };
            to = Some(person.id);
        }
        Ok(Ok(Some(Request::TakeZen { from, amount, to })))
    }

    async fn edit_character(&mut self) -> Answered {
        let person = self.about_character("Edit").await?;
        let records = self.site.store.lock().await.peek_at(person.account).await?.characters;
        let Some(now) = records.iter().map(|record| &record.character).find(|own| own.id == person.id) else {
            return Ok(Err(format!("{} has been deleted.", person.name)));
        };
        let data = self.site.game().data;
        // A field that is left empty is not changed, so the present values are only hints.
        let choice =
            |choices: Vec<_>| Kind::Choice([vec![(String::new(), "as it is".to_owned())], choices].concat());
        let classes = data.classes.iter().map(|class| (class.id.0.to_string(), class.name.clone()));
        self.input("class", "Class", choice(classes.collect()));
        self.input("level", "Level", Kind::Text(now.level.to_string()));
        self.input("points", "Unspent points", Kind::Text(now.points.to_string()));
        self.input("master_level", "Master level", Kind::Text(now.mastery.level.to_string()));
        self.input("master_points", "Unspent master points", Kind::Text(now.mastery.points.to_string()));
        for (name, value) in Edit::ATTRIBUTES.into_iter().zip(now.attributes) {
            let label = name[..1].to_uppercase() + &name[1..];
            self.input(name, &label, Kind::Text(value.to_string()));
        }
        let maps = data
            .maps
            .iter()
            .filter(|map| !map.event_only)
            .map(|map| (map.id.0.to_string(), map.name.clone()));
        self.input("map", "Move to", choice(maps.collect()));
        self.input("unlearn", "Empty its master tree, and give the points back", Kind::Tick);
        self.input("pardon", "Lift its sentence for killing players", Kind::Tick);
        if self.question.inputs.iter().all(|input| input.value.is_empty()) {
            return Ok(Ok(None));
        }
        Ok(Edit::parse(&data, |name| self.typed(name))
            .map(|edit| Some(Request::EditCharacter(person.id, edit))))
    }

    async fn rename_character(&mut self) -> Answered {
        let person = self.about_character("Rename").await?;
        Ok(match self.input("name", "New name", Kind::Text(String::new())) {
            "" => Ok(None),
            typed => match Name::new(typed) {
                Some(name) => Ok(Some(Request::RenameCharacter(person.id, name))),
                None => Err("A character's name is 3 to 10 letters and digits.".into()),
            },
        })
    }

    async fn restore_character(&mut self) -> Answered {
        let person = self.about_character("Restore").await?;
        let folder = self.site.gateway.control.home.backups();
        let files = backups_in(&folder);
        if files.is_empty() {
            return Ok(Err(format!("There is no backup in {}.", folder.display())));
        }
        let choices = files.iter().map(|(name, _)| (name.clone(), name.clone())).collect();
        let chosen = self.input("backup", "From the backup", Kind::Choice(choices));
        if chosen.is_empty() {
            return Ok(Ok(None));
        }
        // Only a listed file is opened, so no address can name another one.
        let Some((_, file)) = files.iter().find(|(name, _)| name == chosen) else {
            return Ok(Err(format!("There is no backup {chosen}.")));
        };
        Ok(match BackedUpCharacter::read(file, person).await {
            Ok(backup) => Ok(Some(Request::RestoreCharacter(Box::new(backup)))),
            Err(error) => Err(format!("{error:#}.")),
        })
    }
}

/// Returns the backups in the folder and in its subfolders, the newest first, each with its name within the folder.
fn backups_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = |folder: &Path| -> Vec<PathBuf> {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    };
    let mut files = entries(folder);
    files.extend(files.iter().flat_map(|subfolder| entries(subfolder)).collect::<Vec<_>>());
    files.retain(|file| file.is_file() && file.extension().is_some_and(|extension| extension == "db"));
    files.sort_by_cached_key(|file| std::cmp::Reverse(file.metadata().and_then(|it| it.modified()).ok()));
    let name = |file: &Path| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    files.into_iter().map(|file| (name(&file), file)).collect()
}
