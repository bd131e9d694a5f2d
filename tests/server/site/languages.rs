//! The language of visitors and of accounts.

use super::public::{page_with, words_of};
use super::*;

fn asking_for(server: &Server, languages: &str) -> Surfer {
    Surfer { headers: vec![("accept-language", languages.into())], ..Surfer::new(server) }
}

#[test]
fn the_whole_site_is_in_the_browsers_language_or_else_in_the_servers() {
    let home = Home::new();
    std::fs::create_dir_all(home.path("seed-data/texts/pt")).unwrap();
    home.write("seed-data/languages.toml", "default = 'es'");
    home.write("seed-data/texts/pt/site.toml", "welcome = '<i>Olá</i>'");
    let server = home.serve(&[]);
    page_with(&mut asking_for(&server, "de"), "/", "Bienvenido a Devias");
    page_with(&mut asking_for(&server, "de, en;q=0.5, pt;q=0.4"), "/", "Welcome to Devias");

    let mut bia = asking_for(&server, "pt-BR,pt;q=0.9,en;q=0.8");
    let front = bia.get("/").1;
    assert!(front.contains("Olá") && !front.contains("<i>"), "{front}");
    assert!(front.contains("<b class=\"good\">O servidor está no ar</b>, com <b>0</b> online."), "{front}");
    assert!(bia.sign_in("nobody", PASSWORD).1.contains("Conta ou senha incorreta."));
    assert_eq!(bia.sign_up("bia", PASSWORD).0, 303);
    assert!(bia.open("saucer").html.contains("Caça-níqueis"));
    page_with(&mut bia, "/ledger", "Boas-vindas");

    // She signed up in Portuguese, which now holds in any browser.
    bia.headers.clear();
    for (path, wanted) in [
        ("/events", "Evento do Gaion"),
        ("/rankings", "Vitórias no Doppelganger"),
        ("/ledger", "Suas últimas movimentações"),
        ("/account", "Onde você está conectado"),
        ("/play/saucer", "As mensagens aparecem aqui."),
        ("/nowhere", "Essa página não existe."),
    ] {
        let html = bia.get(path).1;
        let words = words_of(&html);
        assert!(html.contains("<html lang=\"pt\"") && words.contains(wanted), "{path}: {words}");
        let is_bare_key = |word: &str| word.strip_prefix("site.").is_some_and(|key| !key.is_empty());
        assert!(!words.split(' ').any(is_bare_key), "{path}: {words}");
    }
    assert!(Surfer::at(server.console(), "/sign-in").get("/sign-in").1.contains("<html lang=\"en\""));

    let party = home.path("party");
    home.succeeds(&["print", party.to_str().unwrap(), "--language", "pt"]);
    let signs = std::fs::read_to_string(party.join("santa-signs.html")).unwrap();
    assert!(signs.contains("<html lang=\"pt\">") && signs.contains("Escondi três flocos de neve numerados"));
    home.fails(&["print", party.to_str().unwrap(), "--language", "de"], "use en, es, pt");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_game_and_the_site_share_an_accounts_language() {
    let home = Home::new();
    home.add_game_master("ann");
    let server = home.serve(&[]);
    let mut bot = server.newcomer("ann", Dialect::Classic, 1.0).await;
    let mut ann = asking_for(&server, "en");
    assert_eq!(ann.sign_in("ann", PASSWORD).0, 303);

    told(&mut bot, "/language pt", "Seu idioma agora").await;
    assert!(ann.get("/account").1.contains("Salvar o idioma"));

    assert_eq!(ann.post("/account/language", &[("language", "xx")]).0, 422);
    assert_eq!(ann.post("/account/language", &[("language", "es")]).0, 303);
    assert!(ann.get("/account").1.contains("Guardar el idioma"));
    // A channel reads its news twice a second.
    tokio::time::sleep(Duration::from_secs(3)).await;
    told(&mut bot, "/language", "Tu idioma es").await;
}
