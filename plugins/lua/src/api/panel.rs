//! Drawing a panel for the game client and the browser.

use std::hash::{DefaultHasher, Hash, Hasher};

use devias_world::panels::{Bar, Button, Entry, Look, Panel, PanelId, Part, Tone};
use devias_world::seed::{Complaint, Parser};
use devias_world::{AccountId, Text, text};
use mlua::{Error, Function, Result, Value};

use super::arguments::{Argument, Arguments, Options};
use super::call::Cx;
use super::draft::Sort;
use super::object::{Class, Field, Method};
use super::{MatchRef, account};
use crate::script::is_plain_name;

/// The most texts on one panel, which is a table of 100 rows and 5 columns.
const MOST_TEXTS: usize = 500;
const TONES: [(Tone, &str); 3] = [(Tone::Plain, "plain"), (Tone::Good, "good"), (Tone::Bad, "bad")];

/// What `devias.panel` returns.
#[derive(Clone)]
pub(super) struct PanelRef(pub PanelId);

impl Class for PanelRef {
    const NAME: &str = "Panel";
    const FIELDS: &[Field<Self>] = &[];
    const METHODS: &[Method<Self>] = &[("redraw", |cx, this, _| {
        let id = this.0;
        cx.later(Sort::Message, 1000, move |world| world.redraw(id))
    })];
}

/// Opens a panel on the screen that has asked, or else in the account's game client.
pub(super) fn show(cx: &mut Cx, account: AccountId, arguments: &mut Arguments) -> Result<Value> {
    let PanelRef(id) = arguments.take().object()?;
    let in_game = || cx.world.visitor(cx.world.player_of(account)?);
    match cx.call.asker.filter(|_| cx.is_asker(account)).or_else(in_game) {
        Some(visitor) => account::say(cx, account, move |world| world.show_panel(visitor, id)),
        None => Ok(Value::Nil),
    }
}

/// A panel that is being drawn, with what its buttons do.
pub(crate) struct Drawing {
    id: PanelId,
    panel: Panel,
    actions: Vec<Action>,
    texts: usize,
}

/// What a press of a button does.
pub(crate) struct Action {
    name: String,
    pub function: Function,
    input: Option<Entry>,
}

impl Action {
    /// Checks what was entered beside the button. Returns a number, or one of the choices.
    pub fn read_input(
        &self,
        typed: Option<&str>,
    ) -> std::result::Result<Option<mlua::Either<u64, String>>, Complaint> {
        let typed = typed.unwrap_or_default();
        match &self.input {
            Some(Entry::Number { least, most, .. }) => {
                Ok(Some(mlua::Either::Left((*least..=*most).parse(typed)?)))
            }
            Some(Entry::Choice { options, .. }) => {
                let names = Vec::from_iter(options.iter().map(|(name, _)| name.as_str()));
                let chosen = names.iter().find(|name| name.eq_ignore_ascii_case(typed));
                let wrong =
                    || Complaint::new("this is not one of the choices", format!("use {}", names.join(", ")));
                Ok(Some(mlua::Either::Right((*chosen.ok_or_else(wrong)?).into())))
            }
            _ => Ok(None),
        }
    }
}

impl Drawing {
    pub fn new(id: PanelId, title: Text, is_live: bool) -> Drawing {
        let mut panel = Panel::new(title);
        panel.is_live = is_live;
        Drawing { id, panel, actions: Vec::new(), texts: 0 }
    }

    pub fn into_panel(mut self) -> Panel {
        // A press is stale once any button says something else, such as another price.
        let mut hasher = DefaultHasher::new();
        format!("{:?}", self.panel.buttons).hash(&mut hasher);
        self.panel.version = hasher.finish();
        self.panel
    }

    pub fn into_action(self, name: &str) -> Option<Action> {
        self.actions.into_iter().find(|action| action.name.eq_ignore_ascii_case(name))
    }
}

/// What a panel's function draws on. The drawing itself belongs to the call.
#[derive(Clone)]
pub(crate) struct Page;

fn drawing<'a>(cx: &'a mut Cx) -> Result<&'a mut Drawing> {
    cx.call
        .drawing
        .as_mut()
        .ok_or_else(|| Error::runtime("a page can only be drawn on in its panel's function"))
}

fn text_in(cx: &mut Cx, argument: &Argument) -> Result<Text> {
    drawing(cx)?.texts += 1;
    if drawing(cx)?.texts > MOST_TEXTS {
        return Err(Error::runtime(format!("a panel has over {MOST_TEXTS} texts")));
    }
    argument.text(cx.lua)
}

fn texts_in(cx: &mut Cx, list: &Argument) -> Result<Vec<Text>> {
    list.list(cx.lua)?.iter().map(|member| text_in(cx, member)).collect()
}

fn add(cx: &mut Cx, part: Part) -> Result<Value> {
    let parts = &mut drawing(cx)?.panel.parts;
    match (parts.last_mut(), part) {
        (Some(Part::Figures(row)), Part::Figures(more)) => row.extend(more),
        (Some(Part::Bars(row)), Part::Bars(more)) => row.extend(more),
        (_, part) => parts.push(part),
    }
    Ok(Value::Nil)
}

impl Class for Page {
    const NAME: &str = "Page";
    const FIELDS: &[Field<Self>] = &[];
    const METHODS: &[Method<Self>] = &[
        ("line", |cx, _, arguments| {
            text_in(cx, &arguments.take()).and_then(|text| add(cx, Part::Line(text)))
        }),
        ("headline", |cx, _, arguments| {
            let text = text_in(cx, &arguments.take())?;
            let tone = arguments.take().optional(|it| it.parsed(cx.lua, TONES))?;
            add(cx, Part::Headline(text, tone.unwrap_or(Tone::Plain)))
        }),
        ("figure", |cx, _, arguments| {
            let label = text_in(cx, &arguments.take())?;
            let value = text_in(cx, &arguments.take())?;
            add(cx, Part::Figures(vec![(label, value)]))
        }),
        ("bar", |cx, _, arguments| {
            let label = text_in(cx, &arguments.take())?;
            let value = arguments.take().whole(0..=1_u64 << 53)?;
            let full = arguments.take().whole(1..=1_u64 << 53)?;
            add(cx, Part::Bars(vec![Bar { label, value: value.min(full), full, tone: Tone::Good }]))
        }),
        ("table", table),
        ("countdown", |cx, _, arguments| {
            let label = text_in(cx, &arguments.take())?;
            let end = cx.world.now() + arguments.take().time(cx.lua)?;
            drawing(cx)?.panel.countdown = Some((label, end));
            Ok(Value::Nil)
        }),
        ("map", |cx, _, arguments| {
            let session = arguments.take().object::<MatchRef>()?.session();
            crate::sandbox::charge(cx.lua, 100_000)?;
            cx.world.live_map(session).map_or(Ok(Value::Nil), |map| add(cx, map))
        }),
        ("button", button),
    ];
}

fn table(cx: &mut Cx, _: &Page, arguments: &mut Arguments) -> Result<Value> {
    let caption = text_in(cx, &arguments.take())?;
    let head = texts_in(cx, &arguments.take())?;
    let mut rows = Vec::new();
    for row in arguments.take().list(cx.lua)? {
        let cells = texts_in(cx, &row)?;
        if cells.is_empty() || cells.len() != head.len() {
            return Err(Error::runtime(format!(
                "each row of this table must have {} cells",
                head.len().max(1)
            )));
        }
        rows.push(cells);
    }
    add(cx, Part::Table { caption, head, rows })
}

fn input_in(cx: &mut Cx, options: &Options) -> Result<Option<Entry>> {
    if let Some(ends) = options.get("number").optional(|it| it.list(cx.lua))? {
        let [least, most] = &ends[..] else {
            return Err(options.get("number").is_not("a range like { 1, 100 }"));
        };
        let least = least.whole(0..=1_u64 << 53)?;
        return Ok(Some(Entry::Number { least, most: most.whole(least..=1_u64 << 53)?, usual: least }));
    }
    let Some(choices) = options.get("choices").optional(|it| it.list(cx.lua))? else { return Ok(None) };
    let mut all = Vec::new();
    for choice in choices {
        let word = choice.string().ok().filter(|word| word.split_whitespace().eq([word.as_str()]));
        all.push((word.ok_or_else(|| choice.is_not("a list of single words"))?, text_in(cx, &choice)?));
    }
    Ok(Some(Entry::Choice { options: all, usual: 0 }))
}

fn button(cx: &mut Cx, _: &Page, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let name = first.string().ok().filter(|name| is_plain_name(name));
    let name =
        name.ok_or_else(|| first.is_not("one word in lower case, which players type; give `label` too"))?;
    let options =
        arguments.options_before_function(cx.lua, &["label", "confirm", "main", "number", "choices"])?;
    let function = arguments.take().function()?;
    let label = options.get("label");
    let label = text_in(cx, if label.value.is_nil() { &first } else { &label })?;

    let mut button = Button::new(label, format!("{} {name}", drawing(cx)?.id.0));
    if options.get("main").flag(false)? {
        button = button.looking(Look::Main);
    }
    if let Some(question) = options.get("confirm").optional(|it| it.text(cx.lua))? {
        button = button.looking(Look::Risky).asking(question);
    }
    let input = input_in(cx, &options)?;
    if let Some(entry) = input.clone() {
        let is_number = matches!(entry, Entry::Number { .. });
        button = button.with(if is_number { text!("lua.amount") } else { text!("lua.choice") }, entry);
    }
    let drawing = drawing(cx)?;
    if drawing.actions.iter().any(|action| action.name == name) {
        return Err(Error::runtime(format!("two buttons are called \"{name}\"")));
    }
    drawing.panel.buttons.push(button);
    drawing.actions.push(Action { name, function, input });
    Ok(Value::Nil)
}
