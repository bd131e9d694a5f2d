"""Two players meet in Illusion Temple. One brings the relic home twice, and wins when the other leaves."""
from stage import NO_SLOT, Player, muclient, perform

# The strict client lacks the phases, and is lenient about the lengths that MuMain pads.
muclient._RULES += " BF.09:1:6 BF.01:1:14+6@13 BF.02:1:12 BF.04:1:7+20@6"

MIRAGE, STATUE, STORAGES = 385, 380, (383, 384)
TEMPLE = 0xBF
ENTER, STATE, SKILL, WAITING, RESULT, CLAIM, POINTS, PHASE = 0, 1, 2, 3, 4, 5, 6, 9
RESTRICTION, PURSUIT = 211, 212
RELIC, BLESS = (14, 64), (14, 13)
# All that matters stands within reach of the camps, so that nobody has to walk.
GAME = """
[defaults]
open_for = "10s"
phases = { standby = "1s", fight = "3h" }
allies = { camp = "170,84", storage = { at = "168,84" } }
illusion = { camp = "171,84", storage = { at = "173,84" } }
relic = { statues = [{ npc = "Stone Statue", at = "170,86" }], returns_after = "1s", wait = "0s" }
spirit_places = []
"""


def read_disguise(player, packet):
    # MuMain wants room for 16 effects after the last entry, of which the strict client does not know.
    muclient.Client._on_45(player, muclient.Packet(packet[:-16]) if player.extended else packet)


Player._on_45 = read_disguise


def has(player, kind):
    return any(item.kind == kind for item in player.inventory.values())


def click(player, kind):
    player.send(0xC3, 0x30, player.see(kind).id.to_bytes(2, "big"))


def cast(player, skill, target):
    since = player.mark()
    player.send(0xC1, TEMPLE, SKILL, skill.to_bytes(2, "big"), target.me.id & 0xFF, 3)
    answer = player.expect(TEMPLE, SKILL, since=since)
    assert len(answer) == 12 and answer.le(8, 2) == player.me.id, answer
    return answer


def scene(stage):
    ann, bob = players = [stage.join(name) for name in ["Ann", "Bob"]]
    for player in players:
        for command in ["/setlevel 250", "/item 13 51 1"]:
            player.command(command)
        player.go("Devias 196 53")
        since = player.mark()
        click(player, MIRAGE)
        window, counts = player.expect_in_order(since, 0x30, (TEMPLE, WAITING))
        assert (window[3], len(counts)) == (20, 10), (window, counts)

    since = ann.mark()
    ann.say("/startit")
    ann.send(0xC1, 0x91, 3, 1)
    assert ann.expect(0x91, since=since)[3:5] == bytes([5, 0])
    for player in players:
        player.send(0xC1, TEMPLE, ENTER, 1, NO_SLOT)
    assert ann.expect(TEMPLE, ENTER, since=since)[4] == 0
    for player in players:
        player.wait(lambda: player.received(TEMPLE, since=0, where=lambda packet: packet[3:6] == bytes([PHASE, 1, 2])))
    phases = [packet[5] for packet in ann.received(TEMPLE, since=since) if packet[3] == PHASE]
    assert phases == [0, 1, 2], phases
    state = ann.expect(TEMPLE, STATE, since=since)
    assert (len(state), state.le(6, 2), state[13], state.le(14, 2)) == (20, 0xFFFF, 1, ann.me.id), state
    team = state[12]
    assert ann.expect(TEMPLE, POINTS, since=since)[4] == 10

    assert cast(ann, PURSUIT, ann)[4] == 0
    held = cast(ann, RESTRICTION, bob)
    assert (held[4], held.be(5), held.le(10, 2)) == (1, RESTRICTION, bob.me.id), held
    for _ in range(2):
        click(ann, STATUE)
        ann.wait(lambda: has(ann, RELIC) and not ann.find(STATUE))
        click(ann, STORAGES[team])
        ann.wait(lambda: not has(ann, RELIC))

    since = ann.mark()
    bob.go("Lorencia 130 130")
    _, result = ann.expect_in_order(since, (TEMPLE, PHASE), (TEMPLE, RESULT))
    assert (len(result), result[4 + team], result.text(7, 10), result[18]) == (27, 2, "Ann", team), result
    assert result.le(23, 4) == 100_000, result
    ann.send(0xC1, TEMPLE, CLAIM)
    ann.wait(lambda: has(ann, BLESS))


perform(scene, ["Ann", "Bob"], patches={"seed-data/mini-games/illusion-temple.toml": GAME})
