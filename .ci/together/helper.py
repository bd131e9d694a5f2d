"""The MU Helper: its settings, its start, its charge and its stop, and a hunt that goes on offline."""
from stage import perform

SETTINGS = 0xAE
STATUS = (0xBF, 0x51)
PURSE = (0x22, 0xFE)
START, STOP = 0, 1
# A knight of level 150 pays 20 Zen a level.
CHARGE = 3000
# It picks up jewels, and both of its ranges are 6 tiles.
SAVED = bytes([0, 0x08, 0x66]).ljust(256, b"\0") + b"\x2a"


def status(packet):
    """Returns whether Zen was taken, how much, and whether the Helper is paused."""
    assert len(packet) == 16, packet
    return tuple(packet.le(at, 4) for at in (4, 8, 12))


def start(player):
    """Returns the Zen that is left."""
    since = player.mark()
    player.send(0xC1, *STATUS, START)
    purse, running, charged = player.expect_in_order(since, PURSE, STATUS, STATUS)
    assert (status(running), status(charged)) == ((0, 0, 0), (1, CHARGE, 0))
    return purse.be(4, 4)


def expect_notice(player, words, since):
    player.expect(0x0D, since=since, where=lambda notice: words in notice.text(13))


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    ann.go("Silent Map 100 100")
    bob.go("Silent Map 103 100")
    ann.command("/setmoney 8000")
    ann.command("/set str 2000")
    ann.send(0xC2, SETTINGS, SAVED)
    assert ann.expect(SETTINGS)[4:] == SAVED

    assert start(ann) == 8000 - CHARGE
    ann.send(0xC1, *STATUS, STOP)
    assert status(ann.expect(*STATUS)) == (0, 0, 1)
    since = ann.mark()
    ann.command("/offlevel")
    expect_notice(ann, "Start your MU Helper first.", since)

    assert start(ann) == 8000 - 2 * CHARGE
    hunter = bob.see("Ann").id
    ann.say("/offlevel")
    assert ann.expect(0xF1, 0x02)[4] == 0

    since = bob.mark()
    bob.command("/createmonster Spider")
    _, killed = bob.expect_in_order(since, 0x18, 0x17)
    assert killed.be(7, 2) & 0x7FFF == hunter, killed
    bob.command("/item Jewel of Soul")
    since = bob.mark()
    bob.drop(max(bob.inventory))
    bob.expect_in_order(since, 0x20, 0x21)

    since = bob.mark()
    ann = stage.join("Ann")
    bob.expect(0x14, since=since, where=lambda gone: gone.be(4, 2) & 0x7FFF == hunter)
    assert ann.expect(SETTINGS, since=0)[4:] == SAVED
    expect_notice(ann, "You killed 1 monster", 0)
    assert (14, 14) in [item.kind for item in ann.inventory.values()]
    since = ann.mark()
    ann.send(0xC1, *STATUS, START)
    expect_notice(ann, "The MU Helper needs 3,000 Zen.", since)


perform(scene, ["Ann", "Bob"])
