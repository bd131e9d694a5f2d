//! Finding a lost item, on the console and on the command line.

use devias::world::protocol::*;

use crate::console::admin;

use crate::*;

pub const PAGES: [&str; 4] = ["/timeline?account=ann", "/items/1", "/holdings/ann?after=0", "/economy"];
const ARMOR: ItemKind = ItemKind::new(8, 1);
const BLESS: ItemKind = ItemKind::new(14, 13);

/// Returns a page's words without its markup.
fn words(html: &str) -> String {
    let text: String = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns where the first link with these words leads.
#[track_caller]
fn link(html: &str, label: &str) -> String {
    let before =
        html.split_once(&format!("\">{label}</a>")).unwrap_or_else(|| panic!("no {label:?} in {html}")).0;
    before.rsplit_once("href=\"").unwrap().1.replace("&amp;", "&").replace("&#38;", "&")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

async fn throw(bot: &mut Bot, kind: ItemKind) {
    let slot = bot.sight.slot_of(kind).unwrap();
    bot.send(ClientMessage::Drop { slot, at: bot.sight.tile }).await.unwrap();
    bot.wait_for("the drop", |sight| sight.slot_of(kind).is_none()).await.unwrap();
}

#[tokio::test]
async fn a_dropped_armor_is_found_from_its_owners_name() {
    let home = Home::new();
    home.succeeds(&["account", "create", "boss", "--password", PASSWORD, "--admin"]);
    home.add_game_master("Ann");
    home.add_game_master("Bob");
    let server = home.serve(&[]);
    let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    bob.say("/move Lorencia 141 121").await.unwrap();
    for line in
        ["/move Lorencia 140 121", "/setmoney 900", "/item 14 13", "/item Dragon Armor +9 luck option 4"]
    {
        ann.say(line).await.unwrap();
    }
    ann.trade_to(&mut bob, ann.sight.slot_of(BLESS).unwrap(), Zen(300)).await.unwrap();
    throw(&mut ann, ARMOR).await;
    bob.wait_for("the armor", |sight| !sight.drops.is_empty()).await.unwrap();
    bob.send(ClientMessage::PickUp(*bob.sight.drops.keys().next().unwrap())).await.unwrap();
    bob.wait_for("the armor", |sight| sight.slot_of(ARMOR).is_some()).await.unwrap();
    let mut admin = admin(&server);
    throw(&mut bob, BLESS).await;
    assert_has(&words(&admin.get("/accounts/bob").1), &["in escrow", "Jewel of Bless"]);

    let armor = "Dragon Armor +9 luck option 4";
    assert_has(&home.succeeds(&["audit", "--account", "bob"]), &[armor, "escrow      Jewel of Bless"]);
    let dropped =
        format!("Ann dropped {armor} in Lorencia at 140,121, and Bob picked it up. Bob has it now.");
    let timeline = admin.get("/timeline?who=ann").1;
    assert_has(
        &words(&timeline),
        &[&dropped, "Ann traded Jewel of Bless to Bob.", "Ann traded 300 Zen to Bob."],
    );
    assert_has(&words(&timeline), &["logged in to the game from 127.0.0.1"]);
    let item = link(&timeline, armor);
    let id = item.strip_prefix("/items/").unwrap();
    assert!(link(&timeline, "Return to Ann").starts_with("/undo/return-item?item="));
    assert!(link(&timeline, "Reverse this trade").starts_with("/undo/reverse-trade?trade="));
    assert_has(&words(&admin.get(&item).1), &["Bob has it now.", "Owners: Ann → Bob", "as a game master"]);
    assert_has(
        &words(&admin.get(&link(&timeline, "Bob")).1),
        &["Timeline of Bob", "after Ann had dropped it"],
    );
    assert_eq!(admin.get(&format!("/timeline?item={id}")).0, 303);
    assert_eq!(PAGES.map(|path| admin.get(path).0), [200, 404, 200, 200]);
    let economy = admin.get("/economy").1;
    assert_has(&economy, &["<svg", "game masters: 900 gained", "dropped: 1 lost"]);

    for (path, status, complaint) in [
        ("/timeline?who=%3Cb%3Enobody", 404, "no character or account called"),
        ("/timeline?who=%00", 404, "no character or account called"),
        ("/timeline?item=%3Cb%3Eno+such", 400, "no item has"),
        ("/timeline?item=a", 400, "write more of the name"),
        ("/timeline?item=armor%2Bluck", 400, "only a level may follow"),
        ("/timeline?from=yesterday", 400, "is not a time"),
        ("/timeline?to=9999-12-31", 400, "is not a time"),
        ("/timeline?from=2027-01-02&to=2027-01-01", 400, "is after"),
        ("/timeline?address=1.2.3", 400, "1.2.3"),
        ("/timeline?show=all", 400, "not a sort of entry"),
        ("/timeline?before=1.2", 400, "an earlier page"),
        ("/items/5", 404, "no line about this item"),
        ("/economy?days=0", 400, "from 1 to 366 days"),
        ("/economy?item=%3Cb%3EKris", 400, "is not counted"),
    ] {
        let (found, page) = admin.get(path);
        assert!(
            found == status && page.contains(complaint) && !page.contains("<b>"),
            "{path}: {found} {page}"
        );
    }

    let numbered = dropped.replace(armor, &format!("{armor} [item {id}]"));
    assert_has(&home.succeeds(&["timeline", "Ann", "--show", "losses"]), &[&numbered, "[trade "]);
    let found = home.succeeds(&["search", "--item", "armor +9", "--address", "127.0.0.1", "--limit", "1"]);
    assert_has(&found, &["Bob picked up Dragon Armor", "For older entries, add --before "]);
    assert!(home.succeeds(&["item", id]).starts_with(&format!("{armor}. Bob has it now.")));
    assert_has(&home.succeeds(&["economy", "--days", "2"]), &["from: game masters 900", "to: dropped 1"]);
    home.succeeds(&["audit"]);
}
