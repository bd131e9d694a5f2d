"""A player is refused at the Gateway Machine, comes back with a pendant, wins Kanturu, and another visits the tower."""
from stage import muclient, perform

# The strict client does not know Kanturu. These are the lengths that MuMain reads.
muclient._RULES += " D1.00:1:12 D1.01:1:5 D1.03:1:6 D1.04:1:5 D1.05:1:8 D1.06:1:7 D1.07:1:6"

GATEWAY = 367
KANTURU = 0xD1
WINDOW, ENTER, STAGE, OUTCOME, CLOCK, TALLY = 0, 1, 3, 4, 5, 7
NO_PENDANT = 2
TOWER = 39
PET, RING = 8, 10
FIGHTS = [(2, 3), (2, 4), (2, 8), (2, 9), (2, 13), (2, 14), (3, 3)]
ROUND = """
[[game.rounds]]
time = "1h"
monsters = [{ monster = "Blade Hunter", count = 2, area = "197,58-200,59" }]
hands = [{ monster = "Maya's Left Hand", area = "198,60" }]
"""
SHORT_BATTLE = f"""
[[game]]
id = "kanturu"
phases = {{ entry = "1s", refill = "1s", pause = "1s", loot = "1s", maya_rises = "1s", maya_falls = "1s", nightmare_rises = "1s" }}
nightmare = {{ area = "80,97", guards = [] }}
{ROUND * 3}
"""


def wear(player, group, number, slot):
    player.command(f"/item {group} {number}")
    found = player.wait(lambda: [at for at, item in player.inventory.items() if item.kind == (group, number)])
    player.move_item(found[0], slot)


def look_at_gateway(player):
    player.go("Kanturu Relics 141 186")
    since = player.mark()
    player.send(0xC3, 0x30, player.see(GATEWAY).id.to_bytes(2, "big"))
    return player.expect(KANTURU, WINDOW, since=since)


def stages(player):
    return [(packet[4], packet[5]) for packet in player.received(KANTURU, since=0, where=lambda it: it[3] == STAGE)]


def scene(stage):
    ann, bob = (stage.join(name) for name in ["Ann", "Bob"])
    for line in ["/setlevel 400", "/set vit 60000", "/set agi 60000"]:
        ann.command(line)
    wear(ann, 13, 3, PET)
    assert tuple(look_at_gateway(ann)[4:8]) == (2, 1, 1, 0)
    ann.send(0xC1, KANTURU, ENTER)
    assert ann.expect(KANTURU, ENTER)[4] == NO_PENDANT
    wear(ann, 13, 38, RING)
    since = ann.mark()
    ann.send(0xC1, KANTURU, ENTER)
    for fight in FIGHTS:
        ann.wait(lambda: fight in stages(ann), what=f"the stage {fight}")
        ann.command("/smite")
    ann.wait(lambda: (4, 1) in stages(ann), what="the tower to open")
    tally, clock, outcome = ann.expect_in_order(since, (KANTURU, TALLY), (KANTURU, CLOCK), (KANTURU, OUTCOME))
    assert (tally[4], tally[5], clock.le(4, 4), outcome[4]) == (2, 1, 3_600_000, 1), (tally, clock, outcome)
    assert stages(ann).index((2, 16)) + 1 == stages(ann).index((3, 1)), "the stage after the fall must end it"

    window = look_at_gateway(bob)
    assert (window[4], window[5], window[6], window.le(8, 4) // 3600) == (4, 1, 1, 22), window
    bob.send(0xC1, KANTURU, ENTER)
    bob.wait(lambda: bob.me.map == TOWER and (4, 1) in stages(bob), what="the open tower")


perform(scene, ["Ann", "Bob"], patches={"seed-data/mini-games/kanturu.toml": SHORT_BATTLE})
