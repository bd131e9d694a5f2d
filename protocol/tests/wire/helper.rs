//! The MU Helper's packets. The bytes are written from OpenMU's documented layouts and MuMain's structure of settings.

use bytes::BytesMut;
use devias_protocol::*;
use proptest::prelude::*;

use crate::{hex, seeded};

#[test]
fn start_stop_and_settings_are_the_same_in_both_dialects() {
    let blind: Vec<u8> = (0..=255).chain([7]).collect();
    let settings = HelperSettings::new(&blind);
    let with_settings = [hex("C20105AE"), blind].concat();
    for dialect in Dialect::ALL {
        for (packet, request) in [
            (hex("C105BF5100"), HelperRequest::Start),
            (hex("C105BF5101"), HelperRequest::Stop),
            (with_settings.clone(), HelperRequest::Save(settings.clone())),
        ] {
            let request = ClientMessage::Helper(request);
            assert_eq!(ClientMessage::decode(dialect, &packet).as_ref(), Ok(&request));
            let mut written = BytesMut::new();
            request.encode(dialect, &mut written);
            assert_eq!(written, packet);
            assert!(ClientMessage::decode(dialect, &packet[..packet.len() - 1]).is_err());
        }
        for (news, packet) in [
            (HelperNews::Running, hex("C110BF51 00000000 00000000 00000000")),
            (HelperNews::Charged(Zen(8000)), hex("C110BF51 01000000 401F0000 00000000")),
            (HelperNews::Stopped, hex("C110BF51 00000000 00000000 01000000")),
            (HelperNews::Settings(settings.clone()), with_settings.clone()),
        ] {
            let mut written = BytesMut::new();
            ServerMessage::Helper(news).encode(dialect, &mut written);
            assert_eq!(written, packet);
        }
    }
}

#[test]
fn each_setting_is_read_from_its_place() {
    let mut bytes = hex("00 D8 53 0A00 2900 2A00 0700 2B00 0900 1E00 3000 0000 1B00 64 35 D7 AE 3A 02 08");
    bytes.resize(65, 0);
    bytes.extend(b"Kris+4\0left ove");
    bytes.extend(b"Fifteen letters");
    let expected = HelperPlan {
        hunting_range: 3,
        counters_from_afar: false,
        returns_after_seconds: Some(10),
        basic_skill: Some(SkillId(41)),
        extra_skills: [
            Some(ExtraSkill { skill: SkillId(42), every_seconds: Some(7), against: None }),
            Some(ExtraSkill {
                skill: SkillId(43),
                every_seconds: None,
                against: Some(Crowd { at_least: 5, only_attackers: false }),
            }),
        ],
        uses_combo: false,
        falls_back_to_blows: true,
        buffs: [Some(SkillId(48)), None, Some(SkillId(27))],
        buffs_party: true,
        rebuffs_self_after_seconds: None,
        rebuffs_party_after_seconds: Some(30),
        drinks_at: Some(40),
        heals_at: Some(60),
        heals_party_at: Some(50),
        drains_at: Some(30),
        raven: Some(RavenOrder::AttackWithOwner),
        repairs: true,
        gathering: Gathering {
            range: 5,
            everything: false,
            zen: true,
            jewels: true,
            ancient: true,
            excellent: false,
            names: vec!["Kris+4".into(), "Fifteen letters".into()],
        },
    };
    assert_eq!(HelperSettings::new(&bytes).plan(), expected);
    assert_eq!(HelperSettings::new(&[]).plan(), HelperPlan::default());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_settings_have_a_plan_and_are_saved_whole(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        let settings = HelperSettings::new(&bytes);
        prop_assert!(settings.plan().gathering.names.len() <= 12);
        prop_assert_eq!(HelperSettings::from(Vec::from(settings.clone())), settings);
    }
}
