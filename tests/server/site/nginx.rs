//! The site behind a real nginx with TLS, set up as the manual shows.

use std::net::{TcpListener, TcpStream};

use super::*;
use crate::browser::{Driver, on_path};

const MANUAL: &str = include_str!("../../../docs/site.md");

/// Returns the manual's first example in this language, with some words replaced. Each of them must be there.
fn example(language: &str, changes: &[(&str, &str)]) -> String {
    let section = MANUAL.split_once("## Opening it to the internet").unwrap().1;
    let mut text = between(section, &format!("```{language}\n"), '`').unwrap().to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "the manual no longer has {old:?}");
        text = text.replace(old, new);
    }
    text
}

/// Killed when dropped.
struct Nginx(Child);

impl Nginx {
    fn start(program: &std::path::Path, home: &Home, address: &str, site: &str) -> Nginx {
        let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1 \
                       -keyout privkey.pem -out fullchain.pem";
        let made =
            Command::new("openssl").args(certify.split(' ')).current_dir(home.0.path()).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));

        let folder = home.0.path().to_str().unwrap();
        let server = example(
            "nginx",
            &[
                ("listen 443", &format!("listen {address}")),
                ("/etc/letsencrypt/live/mu.example.org", folder),
                ("http://127.0.0.1:8080", site),
            ],
        );
        // Around the manual's part goes only what keeps nginx in one process, and in this folder.
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let temporary = temporary.concat();
        let whole = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary}\n{server} }}"
        );
        home.write("nginx.conf", &whole);
        let process = Command::new(program).args(["-p", folder, "-c", "nginx.conf", "-e", "stderr"]).spawn();
        let mut nginx = Nginx(process.unwrap());
        let started = Instant::now();
        while TcpStream::connect(address).is_err() {
            assert!(nginx.0.try_wait().unwrap().is_none() && started.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(50));
        }
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn behind_nginx_with_tls_the_cookie_is_secure_and_pages_are_live() {
    let Some(driver) = Driver::start() else { return };
    // Debian keeps it where only root's PATH leads.
    let usual = Some(PathBuf::from("/usr/sbin/nginx")).filter(|path| path.is_file());
    let Some(program) = on_path(&["nginx"]).or(usual).filter(|_| on_path(&["openssl"]).is_some()) else {
        assert!(std::env::var_os("DEVIAS_NEEDS_BROWSER").is_none(), "nginx and openssl are not installed");
        _ = writeln!(
            std::io::stderr(),
            "skipped the test behind a proxy: nginx and openssl are not installed"
        );
        return;
    };
    let home = Home::new();
    let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = reserved.local_addr().unwrap().to_string();
    home.write("devias.toml", &example("toml", &[("mu.example.org", &address)]));
    home.add_game_master("Bob");
    let server = home.serve(&[]);
    drop(reserved);
    let _nginx = Nginx::start(&program, &home, &address, server.site());
    let tab = driver.open(&server).await.at(&format!("https://{address}"));

    // A visitor cannot choose the address that the limits count.
    tab.go("/sign-up").await;
    let with_false_address = format!(
        "const body = new URLSearchParams(new FormData(document.querySelector('main form')));
         for (const [name, value] of [['account', 'ann'], ['password', '{PASSWORD}'], ['again', '{PASSWORD}']]) body.set(name, value);
         return fetch('/sign-up', {{ method: 'POST', body, headers: {{ 'X-Forwarded-For': '203.0.113.5' }} }}).then((it) => it.url)"
    );
    let landing = tab.run(&with_false_address).await;
    assert!(landing.as_str().unwrap().starts_with(&format!("https://{address}/play/")), "{landing}");
    tab.go("/account").await;
    tab.shows(&["from 127.0.0.1"]).await;
    let cookies = tab.client.get_all_cookies().await.unwrap();
    let flags = cookies.iter().map(|cookie| (cookie.name(), cookie.secure(), cookie.http_only()));
    assert_eq!(Vec::from_iter(flags), [("__Host-devias", Some(true), Some(true))]);

    tab.go("/play/poker").await;
    tab.shows(&["Open a table"]).await;
    let mut bob = server.newcomer("Bob", Dialect::Classic, 1.0).await;
    bob.say("/poker open").await.unwrap();
    tab.click("Join table 1").await;
    tab.shows(&["Deal"]).await;
    bob.say("/poker deal").await.unwrap();
    tab.shows(&["Pot"]).await;

    tab.go("/account").await;
    tab.resize(1100, 800).await;
    tab.click("Sign out").await;
    tab.shows(&["Use the code"]).await;
}
