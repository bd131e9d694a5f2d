//! Visitors who would tie up the site's connections or its memory.

use super::*;

/// Waits until the site, which allows one connection, takes another.
fn wait_for_room(server: &Server) {
    let started = Instant::now();
    loop {
        let mut socket = std::net::TcpStream::connect(server.site().trim_start_matches("http://")).unwrap();
        let asked = socket.write_all(b"GET /icon.svg HTTP/1.1\r\nHost: x\r\n\r\n");
        if asked.and_then(|()| socket.read_exact(&mut [0; 12])).is_ok() {
            return;
        }
        assert!(started.elapsed() < Duration::from_secs(45), "the first connection is still open");
        std::thread::sleep(Duration::from_millis(250));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_never_reads_is_closed() {
    let home = Home::new();
    let server = home.serve(&["--max-per-address", "1"]);
    let mut deaf = std::net::TcpStream::connect(server.site().trim_start_matches("http://")).unwrap();
    // The answers come to about 10 MB, which is more than any system buffers.
    deaf.write_all(&b"GET /panel.css HTTP/1.1\r\nHost: x\r\n\r\n".repeat(1200)).unwrap();
    wait_for_room(&server);
    assert!(!server.logged("refused 127.0.0.1:", 1).await.is_empty(), "it was open at first");
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_for_hashing_returns_after_a_rush_of_sign_ups() {
    let home = Home::new();
    let server = home.serve(&[]);
    let resident_kib = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        between(&status, "RssAnon:", 'k').unwrap().trim().parse::<u64>().unwrap()
    };
    let visitors: Vec<_> = (0..30).map(|_| Surfer::new(&server)).collect();
    let before = resident_kib();
    std::thread::scope(|scope| {
        for (number, mut visitor) in visitors.into_iter().enumerate() {
            scope.spawn(move || assert_eq!(visitor.sign_up(&format!("new{number}"), PASSWORD).0, 303));
        }
    });
    let after = resident_kib();
    assert!(after < before + 12 * 1024, "one hash takes 19 MiB, and {before} KiB became {after}");
}
