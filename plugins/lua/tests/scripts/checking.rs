//! What `devias check` and a reload say of a script's mistakes.

use devias_world::LoadError;

use crate::*;

fn mistakes(source: &GameSource) -> Vec<String> {
    match source.load() {
        Err(LoadError::Seed(findings)) => findings.0.iter().map(ToString::to_string).collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_mistake_has_its_file_its_line_and_a_remedy() {
    let in_command = |body: &str| {
        format!("devias.command('x', function(player)\n{body}\nend)")
            .replace("'x'", &format!("'x{}'", body.len()))
    };
    let cases = [
        ("\nif a != b then end".into(), "2: ", "Lua writes \"not equal\" as ~="),
        ("\nprint(“hello”)".into(), "2: ", "straight"),
        ("\n\nlocal now = os.time()".into(), "3: ", "devias.now()"),
        ("\ndevias.comand('x', print)".into(), "2: devias has no `comand`", "did you mean \"command\"?"),
        ("devias.announce('hi')".into(), "1: the game is not running", "devias.on(\"start\")"),
        ("devias.on('kil', print)".into(), "1: there is no event \"kil\"", "did you mean \"kill\"?"),
        ("devias.command('y', { hlep = '' }, print)".into(), "1: `command` has no option `hlep`", "\"help\"?"),
        ("devias.command('y', { args = { 'playr' } }, print)".into(), "1: there is no type", "\"player\"?"),
        ("\ndevias.command('help', print)".into(), "2: the command /help is the server's own", "choose another"),
        ("while true do end".into(), "1: the script took too many steps", "loop"),
        (in_command("player:give('Jewel of Bles')"), "2: there is no item \"Jewel of Bles\"", "Jewel of Bless"),
        (in_command("player:take { 'Rena',\n'Kris +99' }"), "3: ", "15"),
        (in_command("devias.spawn('Golden Gobiln', {})"), "2: there is no monster", "Golden Goblin"),
        (in_command("player:warp('Lorenca')"), "2: there is no map \"Lorenca\"", "Lorencia"),
        (in_command("player:buff('Elf Solder', 60)"), "2: there is no buff", "Elf Soldier"),
        ("devias.npc({\n npc = 'Leo The Helper',\n map = 'Norya', at = '1,1' }, print)".into(), "3: map: ", "Noria"),
        ("devias.game('g', {\n name = 'G',\n entry = { ticket = 'Renna' } }, print)".into(), "3: ticket: ", "Rena"),
        ("devias.game('h', {\n name = 'H',\n open_fro = '5m' }, print)".into(), "3: unknown key", "open_for"),
        ("devias.game('devil-square', { name = 'H' }, print)".into(), "1: there is a seed-data/mini-games", "another"),
        ("\ndevias.at('25:00', print)".into(), "2: starts: ", "20:30"),
        ("devias.texts {\n en = { a = '{n}' },\n pt = { b = 'x' } }\ndevias.drop { chance = '1%', items = 'Rna' }".into(), "4: items: ", "Rena"),
    ];
    let files: Vec<_> =
        (10..).zip(&cases).map(|(number, (text, ..))| (format!("s{number}.lua"), text)).collect();
    let found =
        mistakes(&source(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))));
    for ((name, text), (_, start, remedy)) in files.iter().zip(&cases) {
        let start = format!("scripts/{name}:{start}");
        let is_it = |finding: &String| finding.starts_with(&start) && finding.contains(remedy);
        let own = found.iter().filter(|finding| finding.contains(name.as_str())).collect::<Vec<_>>();
        assert!(found.iter().any(is_it), "{text}\nexpected {start} ... {remedy}\nfound {own:#?}");
    }
}

#[test]
fn a_name_that_is_only_probably_meant_fails_the_check_but_not_the_server() {
    let script = "local prizes = { { item = 'Jewel of Sol' }, { boss_monster = 'Balrog' } }\n\
        devias.on('kill', function(player, monster)\n if monster.name == 'spider' or player.map == 'Noria' then end\n\
        player:give('Jewel of ' .. 'Soul') player:join('Devil Sqare') end)\n\
        devias.texts { en = { item = 'An item' } }";
    let gaps = game(&[("test.lua", script)]).gaps();
    let found =
        Vec::from_iter(gaps.iter().filter(|gap| gap.file == "scripts/test.lua").map(ToString::to_string));
    assert_eq!(
        found,
        [
            "scripts/test.lua:1: there is no item \"Jewel of Sol\"; did you mean \"Jewel of Soul\"?",
            "scripts/test.lua:3: no name is equal to this one; write \"Spider\"",
            "scripts/test.lua:4: there is no event \"Devil Sqare\"; did you mean \"Devil Square\"?",
        ]
    );
}

#[test]
fn a_script_reads_the_same_however_an_editor_saves_it() {
    let script = "-- Olá\ndevias.command('NAME', function(player)\n  player:tell([[Olá]] .. ' ' .. player.name)\nend)\n";
    let named = |name: &str| script.replace("NAME", name);
    let utf16 =
        |text: String| [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let saved: [(&str, Vec<u8>); 4] = [
        ("windows", format!("\u{feff}{}", named("windows").replace('\n', "\r\n")).into()),
        ("unicode", utf16(named("unicode"))),
        ("pasted", named("pasted").replace("  ", "\u{a0}\u{a0}").into()),
        ("UPPER", named("upper").into()),
    ];
    let mut source = source(&[]);
    for (name, bytes) in &saved {
        source.files.add_patch(&format!("scripts/{name}.lua"), bytes.clone());
    }
    let mut kit = Kit::new(source.load().unwrap());
    let ann = kit.join("Ann");
    for (name, _) in saved {
        kit.expect(ann, &format!("/{name}"), "Olá Ann");
    }

    source.files.add_patch("scripts/latin.lua", &b"\n-- Ol\xE1\n"[..]);
    source.files.add_patch("scripts/compiled.lua", &b"\x1bLua\x54"[..]);
    for path in ["scripts/notepad.lua.txt", "scripts/quiz (1).lua", "seed-data/lost.lua"] {
        source.files.add_patch(path, "");
    }
    let found = mistakes(&source).join("\n");
    for words in [
        "latin.lua:2: this line is not in UTF-8",
        "compiled.lua:1: attempt to load a binary chunk",
        "rename it to notepad.lua",
        "quiz (1).lua:1: a script cannot have this name",
        "move it to the home's folder `scripts`",
    ] {
        assert!(found.contains(words), "no {words} in\n{found}");
    }
}

#[test]
fn a_patch_changes_a_scripts_games_settings_and_texts_and_is_checked() {
    let script = r#"
        local text = devias.texts { en = { says = "{what}" } }
        local game = devias.game("hunt", { name = "Hunt", settings = {
          fight = "3m", rounds = 2, factor = 1.5, boss_monster = "Spider", hard = false, Greeting = "Hi",
          prizes = { { item = "Rena", rank = 1 }, { item = "Apple", after = "10s" } }, names = { "a" },
        } }, function(match)
          local it = match.settings
          local words = { it.fight, it.rounds, it.factor, it.boss_monster, tostring(it.hard), it.Greeting, #it.names }
          for _, prize in ipairs(it.prizes) do words[#words + 1] = prize.item .. (prize.after or "") end
          match:announce(text.says { what = match.name .. ": " .. table.concat(words, " ") })
        end)
        devias.command("hunt", { args = { "word" } }, function(player, id) player:join(id) end)"#;
    let patch =
        "[defaults.settings]\nfight = '90s'\nhard = 'yes'\nprizes = [{ item = 'Kris +3', after = '1m' }]";
    let another = "[[game]]\nid = 'second'\nname = 'Second'\nkind = 'hunt'\nsettings = { rounds = 7 }";
    let mut kit = Kit::new(game(&[
        ("test.lua", script),
        ("seed-data/mini-games/hunt.toml", patch),
        ("seed-data/mini-games/more.toml", another),
        ("seed-data/texts/pt/script-test.toml", "says = 'Eis {what}'"),
    ]));
    let ann = kit.join("Ann");
    kit.expect(ann, "/hunt hunt", "Hunt: 90 2 1.5 Spider true Hi 1 Kris +360");
    kit.say(ann, "/language pt");
    kit.expect(ann, "/hunt second", "Eis Second: 180 7 1.5 Spider false Hi 1 Rena Apple10");

    let wrong = "[defaults.settings]\nfight = 'long'\nboss_monster = 'Spidr'\nruonds = 3";
    let found = mistakes(&source(&[("test.lua", script), ("seed-data/mini-games/hunt.toml", wrong)]));
    for (line, words) in [(2, "length of time"), (3, "Spider"), (4, "did you mean \"rounds\"")] {
        let start = format!("seed-data/mini-games/hunt.toml:{line}:");
        assert!(found.iter().any(|it| it.starts_with(&start) && it.contains(words)), "{start} {found:#?}");
    }
}

#[test]
fn with_the_plugin_off_no_script_runs_and_none_is_a_mistake() {
    let script =
        "devias.command('hi', print) devias.game('g', { name = 'G' }, print) devias.npc('Charon', print)";
    let source = source(&[("test.lua", script), ("broken.lua", "if")]);
    let mut kit = Kit::new(GameSource { switched_off: vec!["lua".into()], ..source }.load().unwrap());
    let ann = kit.join("Ann");
    kit.expect(ann, "/hi", "/help");
}

#[test]
fn a_misspelled_setting_is_named_with_a_suggestion() {
    let script = r#"
        local game = devias.game("hunt", { name = "Hunt", settings = { rounds = 2 } }, function(match)
          match:announce("Rounds: " .. match.settings.round)
        end)
        devias.command("hunt", function(player) player:join(game) end)"#;
    let (mut kit, ann) = crate::kit_with(script);
    kit.say(ann, "/hunt");
    let troubles = crate::troubles(&kit).join("\n");
    assert!(troubles.contains("test.lua:3: match.settings has no `round`"), "{troubles}");
    assert!(troubles.contains("rounds"), "{troubles}");
}
