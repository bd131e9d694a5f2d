"""A practice siege: a lever, a catapult, the statues, the switches, the crown, a capture and the end."""
from stage import fixed, muclient, perform

# The strict client does not know the kill points.
muclient._RULES += " B8.01:1:5"

GUILD_MASTER, LEVER, GATE, CATAPULT, CROWN = 241, 219, 277, 221, 216
SWITCHES = [(217, "168 194"), (218, "183 195")]
STATUES = ["82 129", "107 129", "94 181", "94 226"]
DEFENDER = 14
PATCHES = {"seed-data/castle-siege/battle.toml": '[crown]\nhold_for = "2s"\n'}


def key(actor):
    return actor.id.to_bytes(2, "big")


def click(player, kind):
    player.send(0xC3, 0x30, key(player.see(kind)))


def found(master, name):
    click(master, GUILD_MASTER)
    master.expect(0x54)
    master.send(0xC1, 0x54, 1)
    master.expect(0x55)
    master.send(0xC1, 0x55, 0, fixed(name, 8), bytes(range(32)))
    assert master.expect(0x56)[3] == 1


def admit(master, name, member):
    since = member.mark()
    member.send(0xC1, 0x50, key(member.see(name)))
    master.send(0xC1, 0x51, 1, master.expect(0x50)[3:5])
    assert member.expect(0x51, since=since)[3] == 1


def scene(stage):
    leo, ann, bob, cat = players = [stage.join(name) for name in KNIGHTS]
    for player in players:
        player.command("/set vit 60000")
        player.go("Devias 214 46")
    found(leo, "Lions")
    found(ann, "Wolves")
    for member in bob, cat:
        admit(ann, "Ann", member)
    leo.go("30 93 117")
    for player in ann, bob, cat:
        player.go("30 63 21")

    since = ann.mark()
    leo.command("/siege battle Lions Wolves")
    side, running, _, _, clock = ann.expect_in_order(since, (0xB2, 0x19), (0xB2, 0x17), 0x46, 0x65, (0xB2, 0x1E))
    assert (side[4], running[4], clock[4], clock[5]) == (2, 1, 2, 0)

    since = leo.mark()
    click(leo, LEVER)
    gate = leo.expect(0xB2, 0x11, since=since)[5:7]
    assert gate == key(leo.see(GATE))
    leo.send(0xC1, 0xB2, 0x12, 1, gate)
    barrier, moved, _ = leo.expect_in_order(since, 0x46, (0xB2, 0x13), (0xB2, 0x12))
    assert (list(barrier[7:11]), barrier[5], moved[4]) == ([92, 115, 95, 115], 1, 1), barrier

    since = ann.mark()
    click(ann, CATAPULT)
    ann.send(0xC1, 0xB7, 1, ann.expect(0xB7, 0, since=since)[6:8], 1)
    shot = ann.expect(0xB7, 1, since=since)
    assert 62 <= shot[8] <= 72 and 103 <= shot[9] <= 112, shot

    for place in STATUES:
        ann.go(f"30 {place}")
        ann.command("/smite")
    for player, (switch, place) in zip([bob, cat], SWITCHES):
        player.go(f"30 {place}")
        since = player.mark()
        click(player, switch)
        holder, held = player.expect_in_order(since, (0xB2, 0x20), (0xB2, 0x14))
        assert (holder.text(8, 8), held[8]) == ("Wolves", 1), holder
    ann.go("30 176 210")
    since, leos = ann.mark(), leo.mark()
    click(ann, CROWN)
    begun, done, side = ann.expect_in_order(since, (0xB2, 0x15), (0xB2, 0x15), (0xB2, 0x19))
    assert (begun[4], begun.le(8, 4), done[4], side[4]) == (0, 58_000, 1, 1), begun
    leo.expect(0xB2, 0x19, where=lambda packet: packet[4] == 2, since=leos)
    cat.go("30 177 209")
    ann.wait(lambda: ann.find("Cat") and ann.find("Cat").effects == {DEFENDER})

    since = ann.mark()
    ann.command("/siege time 0")
    assert ann.expect(0xB2, 0x17, since=since)[4] == 0


KNIGHTS = ["Leo", "Ann", "Bob", "Cat"]
perform(scene, KNIGHTS, patches=PATCHES)
