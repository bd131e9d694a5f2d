"""A round of Raklion: the gate, the states on both maps, Selupan's fall, and his death."""
from stage import muclient, perform

# The client has no rules for these two. They are those of MuMain's structs.
muclient._RULES += " D1.11:1:6 D1.12:1:6"

HATCHERY_GATE = 290
ICE_FIELD, HATCHERY = 57, 58
SELUPAN = 459
FALL = 37
SHORT_ROUND = """[[game]]
id = "raklion"
settings.times = { pause = "1s", fall = "1s", gate_open = "1s", exit = "1s" }
"""


def states(player, since):
    packets = player.received(0xD1, 0x12, since=since)
    assert all(len(packet) == 6 for packet in packets), packets
    return [(packet[4], packet[5]) for packet in packets]


def try_gate(player):
    player.go(f"{ICE_FIELD} 171 24")
    player.enter_gate(HATCHERY_GATE)
    player.catch_up()


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    for player in (ann, bob):
        for line in ["/setlevel 400", "/set vit 60000", "/set agi 60000"]:
            player.command(line)
    bob.go(f"{ICE_FIELD} 175 24")
    try_gate(ann)
    assert ann.me.map == HATCHERY
    ann.go(f"{HATCHERY} 147 30")
    inside = ann.mark()
    outside = bob.mark()

    ann.command("/smite")
    selupan = ann.see(SELUPAN)
    fall = ann.expect(0x69, since=inside)
    assert (fall.be(3), fall.le(6), fall.le(8)) == (FALL, selupan.id, selupan.id), fall
    bob.wait(lambda: (7, 0) in states(bob, outside))
    try_gate(bob)
    assert bob.me.map == ICE_FIELD

    ann.command("/smite")
    ann.wait(lambda: ann.me.map == ICE_FIELD)
    bob.catch_up()
    course = [(1, 0), (2, 0), (3, 0), (4, 0), (11, 1), (5, 0), (11, 2), (6, 0), (7, 0), (11, 9), (9, 0)]
    # One blow breaks all eggs, so the state of the last few may be passed over.
    for seen in (states(ann, inside), states(bob, outside)):
        assert seen in (course, course[1:]), seen


perform(scene, ["Ann", "Bob"], patches={"seed-data/mini-games/raklion.toml": SHORT_ROUND})
