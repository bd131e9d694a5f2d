use devias_world::protocol::*;

use crate::*;

const JULIA: MonsterKind = MonsterKind(547);

#[test]
fn julia_warps_to_the_market_and_back() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (place, destination) in [("Lorencia 139 139", MapId(79)), ("Loren Market 124 141", LORENCIA)] {
        kit.say(ann, &format!("/move {place}"));
        assert_eq!(
            kit.talk_to(ann, JULIA),
            [ServerMessage::Window { window: NpcWindow::MarketWarp, parameter: 0 }]
        );
        kit.send(ann, ClientMessage::WarpToMarket);
        kit.send(ann, ClientMessage::Ready);
        assert_eq!(kit.place(ann).0, destination);
    }
}

#[test]
fn far_from_julia_the_client_is_freed_where_it_stands() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let (map, at) = kit.place(ann);
    let replies = kit.request(ann, ClientMessage::WarpToMarket);
    assert_told(&replies, "too far");
    assert!(replies.iter().any(|reply| matches!(reply, ServerMessage::MapChanged { .. })), "{replies:?}");
    assert_eq!(kit.place(ann), (map, at));
}
