//! Chat between a classic client, which writes in a code page, and MuMain.

use devias::world::protocol::*;

use crate::*;

/// The text of the next chat packet, as it came.
async fn next_chat(bot: &mut Bot) -> Vec<u8> {
    let text = |message: &ServerMessage| match message {
        ServerMessage::Other(packet) if packet[0] == 0xC1 && packet[2] == 0x00 => Some(packet[13..].to_vec()),
        _ => None,
    };
    bot.expect("a line of chat", text).await.unwrap()
}

#[tokio::test]
async fn each_dialect_reads_the_other_in_its_own_encoding() {
    let cases: [(&[&str], &str, &[u8]); 2] =
        [(&[], "ação\0", b"a\xE7\xE3o\0"), (&["--code-page", "1251"], "Жук\0", b"\xC6\xF3\xEA\0")];
    for (flags, text, in_page) in cases {
        let home = Home::new();
        home.add_game_master("Ann");
        home.add_game_master("Bob");
        let server = home.serve(flags);
        let mut ann = server.newcomer("Ann", Dialect::Classic, 1.0).await;
        let mut bob = server.newcomer("Bob", Dialect::Extended, 1.0).await;

        let packet = [&[0xC1, 13 + in_page.len() as u8, 0x00][..], &[0; 10], in_page].concat();
        ann.send(ClientMessage::Other { code: PacketCode::of(&packet).unwrap(), packet }).await.unwrap();
        assert_eq!(next_chat(&mut ann).await, in_page);
        assert_eq!(next_chat(&mut bob).await, text.as_bytes());

        bob.send(ClientMessage::Chat(ChatLine::new(text))).await.unwrap();
        assert_eq!(next_chat(&mut ann).await, in_page);
    }
}
