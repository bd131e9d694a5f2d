use devias_world::protocol::*;
use devias_world::testkit::notices;

use crate::*;

/// `client-packets.csv` lists every request that OpenMU documents. Those of no fixed length get 64 bytes.
fn every_request(filler: u8) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    include_str!("client-packets.csv").lines().skip(1).map(move |row| {
        let cells: Vec<_> = row.split(',').collect();
        let mut codes = cells[1..4].iter().filter_map(|cell| u8::from_str_radix(cell, 16).ok());
        let header = codes.next().unwrap();
        let length = cells[4].parse().unwrap_or(64u16);
        let mut packet = vec![header];
        packet.extend(&length.to_be_bytes()[usize::from(header % 2)..]);
        packet.extend(codes);
        packet.resize(length.into(), filler);
        (cells[0], packet)
    })
}

#[test]
fn the_session_works_after_each_request_for_what_the_server_lacks() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let before = kit.player(ann).belongings().all().to_vec();
    let mut told = Vec::new();
    let mut walked = 0;
    for (dialect, filler) in [(Dialect::Classic, 0), (Dialect::Extended, 0xFF)] {
        for (name, packet) in every_request(filler) {
            let Ok(request @ ClientMessage::Other { .. }) = ClientMessage::decode(dialect, &packet) else {
                continue;
            };
            told.push((name, notices(&kit.request(ann, request))));
            assert!(matches!(kit.say(ann, name)[..], [ServerMessage::Chat { .. }]), "{name}");
            assert!(kit.player(ann).can_act() && !kit.player(ann).is_busy(), "{name}");
            walked += 1;
        }
    }
    assert!(walked > 2 * 55, "{walked}");
    assert_eq!(kit.player(ann).belongings().all(), before);
    let answers_to = |request: &str| -> Vec<&String> {
        told.iter().filter(|(name, _)| *name == request).map(|(_, said)| said).collect()
    };
    for (request, answer) in [
        ("GuildTypeChangeRequest", "That is not available on this server."),
        ("DuelStartRequest", "This server has no duels."),
        ("CastleSiegeRegistrationRequest", "This server has no Castle Siege."),
        // Clients send these by themselves.
        ("EventQuestStateListRequest", ""),
    ] {
        assert_eq!(answers_to(request), [answer; 2], "{request}");
    }
}
