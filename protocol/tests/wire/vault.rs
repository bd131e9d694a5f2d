//! The packets of the vault's PIN, of extensions and of Julia. The bytes are written from OpenMU's documented layouts.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::hex;

fn bytes(dialect: Dialect, message: ServerMessage) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    message.encode(dialect, &mut bytes);
    bytes.to_vec()
}

#[test]
fn requests_are_the_same_in_both_dialects() {
    let password = || Password::new("secret").unwrap();
    for (packet, request) in [
        ("C1078300D20400", ClientMessage::UnlockVault(Pin(1234))),
        (
            "C11B83010F27736563726574000000000000000000000000000000",
            ClientMessage::SetVaultPin { pin: Pin(9999), password: password() },
        ),
        ("C11B83020000736563726574000000000000000000000000000000", ClientMessage::RemoveVaultPin(password())),
        ("C104BF17", ClientMessage::WarpToMarket),
    ] {
        for dialect in [Classic, Extended] {
            assert_eq!(ClientMessage::decode(dialect, &hex(packet)).as_ref(), Ok(&request));
            let mut written = BytesMut::new();
            request.encode(dialect, &mut written);
            assert_eq!(written, hex(packet));
        }
        let printed = format!("{request:?}");
        assert!(!printed.contains(|letter: char| letter.is_ascii_digit()), "{printed}");
    }
    assert!(ClientMessage::decode(Classic, &hex("C10883010F277365")).is_err());
}

#[test]
fn the_lock_and_the_extensions_are_where_the_clients_read_them() {
    for (dialect, length, at) in [(Classic, 72, 68), (Extended, 92, 88)] {
        for (lock, packet) in [
            (VaultLock::Locked, "C1048301"),
            (VaultLock::WrongPin, "C104830A"),
            (VaultLock::HasPinAlready, "C104830B"),
            (VaultLock::Open, "C104830C"),
            (VaultLock::WrongPassword, "C104830D"),
        ] {
            assert_eq!(bytes(dialect, ServerMessage::VaultLock(lock)), hex(packet));
        }
        let list = ServerMessage::Characters { characters: vec![], unlocked: 0, has_second_vault_page: true };
        assert_eq!(bytes(dialect, list), hex("C108F30000000001"));
        let sheet = CharacterSheet { bag_extensions: 3, ..CharacterSheet::default() };
        let packet = bytes(dialect, ServerMessage::EnteredWorld(Box::new(sheet)));
        assert_eq!((packet.len(), packet[at]), (length, 3));
    }
}
