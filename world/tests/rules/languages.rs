//! Languages: what each reader gets, and what `check` finds in translations.

use std::time::Duration;

use devias_world::host::News;
use devias_world::jiff::civil::date;
use devias_world::protocol::{ClientMessage, Zen};
use devias_world::saving::Recipient;
use devias_world::testkit::notices;
use devias_world::{Language, Text, Texts, text};

use crate::*;

const PT_CORE: &str = "seed-data/texts/pt/core.toml";

fn with_patches(patches: &[(&str, &str)]) -> GameSource {
    let mut source = source();
    for (path, text) in patches {
        source.files.add_patch(path, *text);
    }
    source
}

fn texts_of(game: &Game, code: &str) -> Texts {
    game.data.texts.in_language(Language::new(code))
}

#[test]
fn portuguese_and_spanish_are_complete_and_pass_the_checks() {
    let game = game();
    let codes: Vec<_> = game.data.texts.all_languages().map(|texts| texts.language().to_string()).collect();
    assert_eq!(codes, ["en", "es", "pt"]);
    for code in ["pt", "es"] {
        assert_eq!(texts_of(&game, code).untranslated(), [""; 0], "{code} lacks these keys");
    }
    let about_texts = game.data.warnings.iter().filter(|finding| finding.file.contains("/texts/"));
    assert_eq!(Vec::from_iter(about_texts.map(ToString::to_string)), [""; 0]);
}

#[test]
fn the_translations_have_only_letters_of_the_classic_clients_default_code_page() {
    let files = source().files;
    let is_translation = |path: &&str| path.contains("/texts/pt/") || path.contains("/texts/es/");
    for path in files.paths().into_iter().filter(is_translation) {
        let text = str::from_utf8(files.get(path).unwrap()).unwrap();
        let foreign = text.chars().find(|letter| *letter > 'ÿ' && !"“”…–".contains(*letter));
        assert_eq!(foreign, None, "{path}");
    }
}

#[test]
fn each_player_reads_a_broadcast_in_the_accounts_language() {
    let mut kit = kit();
    let [ann, bia, eva] = ["Ann", "Bia", "Eva"].map(|name| kit.join(name));
    kit.expect(bia, "/language PT-br", "Seu idioma agora é Português.");
    kit.expect(eva, "/language es", "Tu idioma ahora es Español.");
    kit.expect(eva, "/language xx", "Tiene: en (English), es (Español), pt (Português)");
    kit.expect(ann, "/language", "Your language is English.");
    kit.received(bia);
    kit.received(eva);
    let everyone = [ann, bia, eva].map(|client| kit.id(client));
    kit.act(|world| world.announce(everyone, text!("core.zen_needed", zen = Zen(1500))));
    let read = [ann, bia, eva].map(|client| notices(&kit.received(client)).trim().to_owned());
    assert_eq!(read, ["You need 1,500 Zen.", "Você precisa de 1.500 Zen.", "Necesitas 1.500 Zen."]);
}

#[test]
fn a_language_is_confirmed_once_it_is_saved_and_words_a_note_that_was_saved_earlier() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let to = Recipient::from(kit.player(ann));
    kit.received(ann);
    kit.pause_store(true);
    assert_eq!(kit.say(ann, "/language pt"), []);
    kit.pause_store(false);
    assert_told(&kit.received(ann), "Português");
    kit.disconnect(ann);
    let note = text!("core.reward", game = Text::phrase("Gaion's fortress"));
    kit.act(|world| world.deliver(to, "gift", Zen(100), &[], Text::from_column(&note.to_column())));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_told(&kit.received(ann), "Entregue: sua recompensa de Fortaleza do Gaion.");
}

#[test]
fn a_choice_on_the_site_reaches_the_client_and_its_command_window() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.request(ann, ClientMessage::ListCommands);
    let account = kit.player(ann).character().account;
    kit.hear(News { languages: vec![(account, Language::new("es").unwrap())], ..News::default() });
    let received = kit.received(ann);
    let [ServerMessage::Menu(entries)] = &received[..] else { panic!("no menu in {received:?}") };
    let help = entries.iter().find(|entry| entry.command == "/help").unwrap();
    assert_eq!([&help.description, &help.boxes[0].name], ["muestra los comandos", "NOMBRE"]);
}

#[test]
fn a_bad_argument_is_refused_in_the_players_language() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.expect(ann, "/addstr x", "POINTS: \"x\" is not a number; write it in digits");
    kit.say(ann, "/language pt");
    kit.expect(ann, "/addstr", "Uso: /addstr PONTOS");
    kit.expect(ann, "/addstr x", "PONTOS: \"x\" não é um número; escreva com algarismos");
    kit.expect(ann, "/addstr 0", "PONTOS: \"0\" está fora do limite; use de 1 a 65535");
    kit.expect(ann, "/createmonster Spidr", "não existe o monstro \"Spidr\"; você quis dizer \"Spider\"?");
}

#[test]
fn numbers_dates_and_plurals_are_the_languages_own() {
    let plain = |value: Text| text!("core.plain", words = value);
    let evening = Text::time(date(2027, 1, 4).at(20, 0, 0, 0));
    for (text, expected) in [
        (text!("core.plain", words = Zen(1_234_567)), ["1,234,567", "1.234.567", "1.234.567"]),
        (text!("core.plain", words = 2.5), ["2.5", "2,5", "2,5"]),
        (evening, ["Monday 2027-01-04 20:00", "Segunda 04/01/2027 20:00", "Lunes 04/01/2027 20:00"]),
        (text!("core.days", days = 1, hours = 2), ["1 day 2 h", "1 dia 2 h", "1 día 2 h"]),
        (Text::span(Duration::from_hours(74)), ["3 days 2 h", "3 dias 2 h", "3 días 2 h"]),
        (
            text!("saucer.balance", balance = 1),
            ["You have 1 Cookie.", "Você tem 1 Cookie.", "Tienes 1 Cookie."],
        ),
        (Text::currency("Cookies", 1), ["Cookie"; 3]),
        (Text::currency("Pearls", 1), ["Pearls"; 3]),
        (Text::phrase("Crown"), ["Crown", "Coroa", "Corona"]),
        // A player may have this name.
        (plain("Crown".into()), ["Crown"; 3]),
    ] {
        assert_eq!(["en", "pt", "es"].map(|code| texts_of(&game(), code).render(&text)), expected);
    }
}

#[test]
fn an_admin_adds_a_language_changes_one_text_and_sets_the_default() {
    let russian =
        "language_name = 'Русский'\nthousand = '1 000'\ndays = '{days} {days|день|дня|дней} {hours} ч'";
    let source = with_patches(&[
        ("seed-data/languages.toml", "default = 'pt'"),
        (PT_CORE, "too_far = 'Longe!'"),
        (
            "seed-data/texts/pt/phrases.csv",
            "english,translation\nCrown,Diadema\nBoss of {map},Chefe de {map}",
        ),
        ("seed-data/texts/pt-PT/core.toml", "too_far = 'Estás longe.'"),
        ("seed-data/texts/ru/core.toml", russian),
    ]);
    let game = source.load().unwrap();
    let say = |code, text: Text| texts_of(&game, code).render(&text);
    let days = [1, 3, 11, 21].map(|days| say("ru", text!("core.days", days = days, hours = 0)));
    assert_eq!(days, ["1 день 0 ч", "3 дня 0 ч", "11 дней 0 ч", "21 день 0 ч"]);
    // English words keep the plurals of English.
    assert_eq!(say("ru", text!("core.too_few_points", points = 21)), "You have 21 points to spend.");
    assert_eq!(say("ru", text!("core.zen_needed", zen = Zen(1500))), "You need 1 500 Zen.");
    assert_eq!(
        ["pt", "pt-pt", "de"].map(|code| say(code, text!("core.too_far"))),
        ["Longe!", "Estás longe.", "Longe!"]
    );
    assert_eq!(say("pt-pt", text!("core.monday")), "Segunda");
    let phrases = ["Crown", "Star", "Boss of Noria"].map(|english| say("pt", Text::phrase(english)));
    assert_eq!(phrases, ["Diadema", "Estrela", "Chefe de Noria"]);
    assert!(game.data.remarks.iter().any(|remark| remark.starts_with("Texts that ru shows in English: ")));

    let mut kit = Kit::new(game);
    let ann = kit.join("Ann");
    kit.expect(ann, "/language", "Seu idioma é Português.");
    kit.expect(ann, "/language ru", "Русский");
    kit.reload(crate::game());
    kit.expect(ann, "/language", "Your language is English.");
}

#[test]
fn a_plugins_texts_fall_back_to_its_english_until_they_are_translated() {
    let mut source = with_patches(&[("seed-data/texts/es/fishing.toml", "caught = 'Pescaste {fish}.'")]);
    source.files.add_built_in("seed-data/texts/fishing.toml", b"caught = 'You caught {fish}.'");
    // A plugin's own mistake does not stop the server.
    source.files.add_built_in("seed-data/texts/pt/fishing.toml", b"caught = 'Pegou {peixe}.'");
    let game = source.load().unwrap();
    let caught =
        ["pt", "es"].map(|code| texts_of(&game, code).render(&text!("fishing.caught", fish = BLESS)));
    assert_eq!(caught, ["You caught Jewel of Bless.", "Pescaste Jewel of Bless."]);
    assert!(game.data.warnings.iter().any(|warning| warning.problem.contains("\"peixe\"")));
}

#[test]
fn a_page_gets_its_own_words_in_each_language() {
    let game = with_patches(&[("seed-data/texts/de/core.toml", "usage = 'So: {usage}'")]).load().unwrap();
    let usage = text!("core.usage", usage = "/x");
    let on_pages = ["pt", "de"].map(|code| texts_of(&game, code).render_for_page(&usage));
    assert_eq!(on_pages, ["Preencha todos os campos e tente de novo.", "So: /x"]);
    assert!(game.data.warnings.iter().any(|warning| warning.suggestion == "also translate usage_on_page"));
}

#[test]
fn a_text_that_cannot_be_filled_in_is_refused_with_its_line() {
    for (path, text, finding) in [
        (PT_CORE, "\nlevel_needed = '{nivel}'", "pt/core.toml:2: there is no placeholder \"nivel\""),
        (PT_CORE, "to_far = 'x'", "pt/core.toml:1: there is no text \"to_far\"; did you mean \"too_far\"?"),
        ("seed-data/texts/ru/core.toml", "days = '{days|a|b}'", "give it 3, as they are used for 1, 2, 5"),
        (
            "seed-data/texts/portuguese/core.toml",
            "",
            "the folder \"portuguese\" is not named by a language's code",
        ),
        ("seed-data/texts/pt/cor.toml", "", "pt/cor.toml:1: the server reads no file of this name"),
        (
            "seed-data/texts/de/phrases.csv",
            "english,translation\nA {x},B {y}",
            "phrases.csv:2: the English phrase has no placeholder {y}",
        ),
        (
            "seed-data/languages.toml",
            "default = 'de'",
            "languages.toml:1: there are no texts in de; use en, es, pt",
        ),
    ] {
        let error = with_patches(&[(path, text)]).load().expect_err(finding).to_string();
        assert!(error.starts_with("1 mistake") && error.contains(finding), "{error}");
    }
}

#[test]
fn check_finds_what_the_client_cannot_show_and_the_server_still_starts() {
    let [fits, line, bubble, button] = [130, 131, 45, 25].map(|letters| "é".repeat(letters));
    let patch = format!(
        "not_now = '{fits}'\ntoo_far = '{line}'\nblessed = '{bubble}'\nnext_page = '{button}'\nzen_needed = '{{zen Zen'"
    );
    let game = with_patches(&[(PT_CORE, &patch)]).load().unwrap();
    let gaps = game.gaps();
    let found =
        gaps.iter().filter(|gap| gap.file == PT_CORE).map(|gap| format!("{}: {}", gap.line, gap.problem));
    let expected = [
        "2: too_far: this text is too long for a line of the client's log, with 131 characters",
        "3: blessed: this text is too long for an NPC's bubble, with 90 bytes",
        "4: next_page: this text is too long for a button of MuMain's command window, with 50 bytes",
        "5: zen_needed: a brace has no partner",
    ];
    assert_eq!(Vec::from_iter(found), expected);
    assert!(game.data.warnings.iter().any(|warning| warning.problem.ends_with("{zen} is left out")));
}
