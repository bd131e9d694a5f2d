"""A guild registers and hands in a sign. The owner taxes a shop, takes the Zen, upgrades a gate and opens the Land of Trials."""
import struct

from stage import fixed, perform

GUARD, SENIOR, GUARDSMAN, GUILD_MASTER, PAMELA = 220, 223, 224, 241, 376
GATE, LAND_OF_TRIALS = 277, 31
SCROLL_SLOT = 32
EMBLEM = bytes(range(32))


def ask(player, code, subcode, *fields):
    player.send(0xC1, code, subcode, *fields)
    return player.expect(code, subcode)


def found_guild(player, name):
    player.command("/setlevel 200")
    player.command("/setmoney 10000000")
    player.go("Devias 214 45")
    player.send(0xC3, 0x30, player.see(GUILD_MASTER).id.to_bytes(2, "big"))
    player.expect(0x54)
    player.send(0xC1, 0x54, 1)
    player.expect(0x55)
    player.send(0xC1, 0x55, 0, fixed(name, 8), EMBLEM)
    assert player.expect(0x56)[3] == 1


def attack(bob):
    bob.go("30 86 59")
    assert bob.talk(bob.see(GUARDSMAN))[3] == 13
    status = ask(bob, 0xB2, 0x00)
    assert (len(status), status[5], status.text(24, 8), status.text(32, 10)) == (46, 1, "Lords", "Ann"), status
    assert ask(bob, 0xB2, 0x01)[4] == 1
    bob.command("/siege phase signs")
    bob.command("/item 14 21 3")
    assert ask(bob, 0xB2, 0x04, 0).be(13, 4) == 1
    bob.command("/siege phase announcement")
    bob.send(0xC1, 0xB5)
    sides = bob.expect(0xB5)
    rows = [(sides[at], sides.text(at + 2, 8), sides.le(at + 12, 4)) for at in range(12, len(sides), 16)]
    assert rows == [(1, "Lords", 0), (2, "Reds", 56)], rows


def rule(ann, bob):
    ann.go("30 178 212")
    assert ask(ann, 0xB9, 0x02)[4:] == EMBLEM
    assert ann.talk(ann.see(SENIOR))[3] == 12
    assert ask(ann, 0xB2, 0x09, 2, struct.pack(">I", 3))[4] == 1
    ann.command("/item Jewel of Guardian x2")
    assert ask(ann, 0xB2, 0x07, struct.pack("<4I", GATE, 1, 1, 1))[4] == 1
    ann.send(0xC1, 0xB3, 1)
    gates = ann.expect(0xB3)
    assert (len(gates), gates.le(8, 4), gates.le(12 + 8, 4)) == (12 + 6 * 28, 6, 1), gates

    bob.go("30 90 41")
    since = bob.mark()
    bob.talk(bob.see(PAMELA))
    assert bob.expect(0xB2, 0x1A, since=since)[4:] == bytes([2, 3])
    bob.buy(SCROLL_SLOT)
    assert ask(ann, 0xB2, 0x08).be(7, 8) == 22
    assert ask(ann, 0xB2, 0x10, struct.pack(">I", 20)).be(5, 8) == 2

    for player in [ann, bob]:
        player.go("30 138 100")
    assert ask(ann, 0xB2, 0x1F, 1)[4:] == bytes([1, 1])
    assert ask(ann, 0xB2, 0x09, 3, struct.pack(">I", 10_000))[4] == 1
    bob.send(0xC3, 0x30, bob.see(GUARD).id.to_bytes(2, "big"))
    window = bob.expect(0xB9, 0x03)
    assert (window[4], window[5], window.le(8, 4)) == (1, 1, 10_000), window
    bob.send(0xC1, 0xB9, 0x05, struct.pack("<I", 10_000))
    bob.wait(lambda: bob.me.map == LAND_OF_TRIALS)


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    found_guild(ann, "Lords")
    found_guild(bob, "Reds")
    ann.command("/siege owner Lords")
    attack(bob)
    rule(ann, bob)


perform(scene, ["Ann", "Bob"], patches={"seed-data/castle-siege/castle.toml": "[registration]\nmin_members = 1\n"})
