//! Pages whose account another process holds.

use sqlx::{Connection, Executor, PgConnection};

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_crosses_to_another_process_works_again_or_for_anything_else() {
    let Some(database) = TestDatabase::new() else { return };
    let [home, other] = ["", "channel = 2\nmax_per_address = 4"].map(|more| Home::on(&database, more));
    home.add_game_master("Ann");
    let front = home.serve(&[]);
    let holder = other.serve(&[]);
    let _in_game = holder.newcomer("Ann", Dialect::Classic, 1.0).await;
    let mut ann = Surfer::new(&front);
    ann.sign_in("Ann", PASSWORD);
    // More than the holder allows one address.
    let mut pages: Vec<_> = (0..6).map(|_| ann.open("saucer")).collect();

    // From here on the first site sends to a port of the test's, which keeps what it gets.
    let tap = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let divert = format!("UPDATE channels SET site = '{}' WHERE id = 2", tap.local_addr().unwrap());
    PgConnection::connect(&database.url).await.unwrap().execute(sqlx::AssertSqlSafe(divert)).await.unwrap();
    let listening = std::thread::spawn(move || {
        let (mut socket, _) = tap.accept().unwrap();
        let mut request = String::new();
        while !request.contains("cookies daily") {
            let mut bytes = [0; 4096];
            let count = socket.read(&mut bytes).unwrap();
            assert_ne!(count, 0, "{request}");
            request += str::from_utf8(&bytes[..count]).unwrap();
        }
        socket.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
        request
    });
    assert_eq!(ann.press(&pages[0], "cookies daily", ""), 204);
    let request = listening.join().unwrap();
    assert!(
        !request.contains(ann.cookie.split_once('=').unwrap().1) && !request.contains(&ann.form),
        "{request}"
    );

    let altered = request.replace("cookies daily", "poker allin  ");
    let elsewhere = request.replace(&format!("press/{}", pages[0].page), "live/poker");
    let answers = [&altered, &elsewhere, &request, &request].map(|request| status_of(holder.site(), request));
    assert_eq!(answers.each_ref().map(|status| &status[9..12]), ["401", "401", "204", "401"]);
    pages[0].until("have 2,200");
}
