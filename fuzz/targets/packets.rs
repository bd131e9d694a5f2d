//! Any bytes, as each end of a connection would read them.
#![no_main]

use bytes::BytesMut;
use devias_protocol::*;
use tokio_util::codec::{Decoder, Encoder};

fn read(packet: &[u8]) {
    _ = (ConnectRequest::decode(packet), ConnectReply::decode(packet));
    for dialect in Dialect::ALL {
        let format = dialect.with_code_page(CodePage::ALL[packet.len() % CodePage::ALL.len()]);
        _ = ServerMessage::decode(format, packet);
        if let Ok(ClientMessage::Chat(line)) = ClientMessage::decode(format, packet) {
            let said = ServerMessage::Chat { sender: Name::default(), line };
            for listener in Dialect::ALL {
                said.encode(listener, &mut BytesMut::new());
            }
        }
    }
}

fn read_stream(mut codec: Codec, mut wire: BytesMut) {
    while let Ok(Some(packet)) = codec.decode_eof(&mut wire) {
        assert!(packet.len() <= Codec::MAX_PACKET);
        read(&packet);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    for codec in [Codec::connect_server(), Codec::game_server(), Codec::game_client()] {
        read_stream(codec, bytes.into());
    }
    // Few bytes pass the cipher's checksums by chance, but a hostile client has the keys.
    let mut sealed = BytesMut::new();
    if Codec::game_client().encode(bytes, &mut sealed).is_ok() {
        read_stream(Codec::game_server(), sealed);
    }
});
