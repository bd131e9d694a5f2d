"""The vault's PIN and fee, the extensions, and Julia's warp."""
import struct

from stage import fixed, perform

BAZ = 240
JULIA = 547
BAG = 0
VAULT = 2
NO_PIN, LOCKED, WRONG_PIN, HAS_PIN, OPEN, WRONG_PASSWORD = 0, 1, 10, 11, 12, 13


def ask_lock(player, subcode, pin=0, password=None):
    """Sends a request about the PIN, and returns the state of the lock that answers it."""
    player.send(0xC1, 0x83, subcode, struct.pack("<H", pin), b"" if password is None else fixed(password, 20), 0)
    return player.expect(0x83)[3]


def open_vault(player):
    player.go("Lorencia 147 111")
    since = player.mark()
    player.talk(player.see(BAZ))
    return player.expect_in_order(since, 0x30, 0x31, 0x81, 0x83)[-1][3]


def moves(player, source, target):
    return player.move_item(source[1], target[1], source[0], target[0])


def scene(stage):
    ann = stage.join("Ann")
    ann.command("/setmoney 5000")
    ann.command("/setvault Ann 2")
    since = ann.mark()
    ann.say("/setbag Ann 4")
    sheet = ann.expect(0xF3, 0x03, since=since)
    assert sheet[68 if stage.dialect == "classic" else 88] == 4, sheet
    ann.catch_up()
    ann.command("/item Jewel of Bless")
    assert moves(ann, (BAG, max(ann.inventory)), (BAG, 172))

    assert open_vault(ann) == NO_PIN
    assert moves(ann, (BAG, 172), (VAULT, 120))
    assert ask_lock(ann, 1, 4821, "wrong") == WRONG_PASSWORD
    assert ask_lock(ann, 1, 4821, "Ann") == OPEN
    assert ask_lock(ann, 1, 1111, "Ann") == HAS_PIN
    ann.send(0xC3, 0xF1, 0x02, 2)
    ann.expect(0xF1, 0x02)

    ann = stage.join("Ann")
    assert ann.expect(0xF3, 0x00, since=0)[7] == 1
    assert open_vault(ann) == LOCKED
    assert not moves(ann, (VAULT, 120), (BAG, 76))
    assert ask_lock(ann, 0, 4822) == WRONG_PIN
    assert ask_lock(ann, 0, 4821) == OPEN
    since = ann.mark()
    assert moves(ann, (VAULT, 120), (BAG, 76))
    # At level 150 with a PIN, the client shows a fee of 900 + 300.
    assert struct.unpack("<II", ann.expect(0x81, since=since)[4:12]) == (0, 3800)
    assert ask_lock(ann, 2, password="wrong") == WRONG_PASSWORD
    assert ask_lock(ann, 2, password="Ann") == NO_PIN

    for place, destination in [("Lorencia 139 139", 79), ("Loren Market 124 141", 0)]:
        ann.go(place)
        assert ann.talk(ann.see(JULIA))[3] == 37
        ann.send(0xC1, 0xBF, 0x17)
        assert ann.expect(0x1C).be(5) == destination
        ann.catch_up()


perform(scene, ["Ann"])
