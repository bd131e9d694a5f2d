use std::time::Duration;

use devias_world::jiff::civil::date;
use devias_world::protocol::{Tile, Zen};
use devias_world::saving::Recipient;
use devias_world::{Text, Thousands, text};

use crate::*;

const CORE: &str = "seed-data/texts/core.toml";

/// Saves a delivery while its recipient is away, restarts on `later`, and returns what she is told when it lands.
fn told_of_delivery(note: Text, later: Game) -> Vec<ServerMessage> {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let to = Recipient::from(kit.player(ann));
    kit.disconnect(ann);
    kit.act(|world| world.deliver(to, "gift", Zen(100), &[], note));
    assert_eq!(kit.store.deliveries.len(), 1);
    for delivery in kit.store.deliveries.values_mut() {
        delivery.note = Text::from_column(&delivery.note.to_column());
    }
    kit.restart_with(later);
    let ann = kit.return_as(ann);
    kit.received(ann)
}

#[test]
fn a_delivery_that_was_saved_before_a_rewording_shows_the_new_words() {
    let mut source = source();
    source.files.add_edited(CORE, "gift = 'A present: {item}'");
    let told = told_of_delivery(text!("core.gift", item = BLESS), source.load().unwrap());
    assert_told(&told, "A present: Jewel of Bless");
}

#[test]
fn words_that_version_0_1_0_saved_still_show() {
    for words in ["Jewel of Bless, from an admin", "core.monday", r#"{"key":"core.monday"}"#] {
        assert_told(&told_of_delivery(Text::from_column(words), game()), words);
    }
    let in_a_state: (bool, Text) = serde_json::from_str(r#"[true, "You won."]"#).unwrap();
    assert_eq!(game().data.texts.render(&in_a_state.1), "You won.");
}

#[test]
fn a_users_words_stay_words_also_when_they_are_saved() {
    let texts = &game().data.texts;
    let saved_form = text!("core.monday").to_column();
    for typed in ["{item} {note}", "core.monday", "1500", r#""},"key":"core.monday"#, &saved_form] {
        let shown = typed.replace(char::is_control, " ");
        let alone = Text::from_column(&Text::from(typed).to_column());
        assert_eq!(texts.render(&alone), shown);
        let inside = Text::from_column(&text!("core.gift", item = typed).to_column());
        assert_eq!(texts.render(&inside), format!("{shown}, from an admin"));
    }
}

#[test]
fn each_kind_of_argument_has_its_words_and_is_saved_with_its_type() {
    let texts = &game().data.texts;
    for (text, words) in [
        (text!("core.plain", words = -1500), "-1500"),
        (text!("core.plain", words = u64::MAX), "18446744073709551615"),
        (text!("core.plain", words = 2.5), "2.5"),
        (text!("core.plain", words = Tile::new(3, 4)), "3,4"),
        (text!("core.plain", words = Thousands(1500)), "1,500"),
        (text!("core.plain", words = Zen(1500)), "1,500"),
        (text!("core.plain", words = Duration::from_secs(120)), "120 s"),
        (text!("core.plain", words = Duration::from_millis(120_001)), "3 min"),
        (text!("core.plain", words = Duration::from_secs(3541)), "1 h 0 min"),
        (text!("core.plain", words = Duration::from_secs(48 * 3600)), "48 h 0 min"),
        (text!("core.plain", words = Duration::from_secs(223 * 3600 + 59 * 60)), "9 days 8 h"),
        (text!("core.plain", words = SPIDER), "Spider"),
        (text!("core.plain", words = &LORENCIA), "Lorencia"),
        (text!("core.minutes", minutes = 2, another = 1), "2 min"),
        (Text::time(date(2027, 1, 4).at(20, 0, 0, 0)), "Monday 2027-01-04 20:00"),
        (Text::join([BLESS, BLESS], " + "), "Jewel of Bless + Jewel of Bless"),
    ] {
        assert_eq!(texts.render(&text), words);
        assert_eq!(Text::from_column(&text.to_column()), text);
    }
    let saved = text!("core.gift", item = BLESS).to_column();
    assert_eq!(saved[1..], *r#"{"key":"core.gift","with":{"item":{"item":[14,13]}}}"#);
    let deep = (0..30).fold(Text::default(), |inner, _| Text::join([inner], ""));
    assert_eq!(Text::from_column(&deep.to_column()), deep);
}

#[test]
fn output_that_waits_for_the_store_gets_its_words_when_it_leaves() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let player = kit.id(ann);
    kit.received(ann);
    kit.pause_store(true);
    kit.act(|world| {
        world.deliver(world.player(player).unwrap().into(), "gift", Zen(1), &[], Text::default());
        world.tell(player, text!("core.monday"));
    });
    assert_eq!(kit.received(ann), []);
    kit.reload(edited(&[(CORE, "\"Monday\"", "\"Segunda\"")]).load().unwrap());
    kit.pause_store(false);
    assert_told(&kit.received(ann), "Segunda");
}
