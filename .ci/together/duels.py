"""A challenge is declined, and then a duel is fought to its end while a third player watches."""
from stage import fixed, perform

TITUS = 479
DUEL = 0xAA
WATCHING = 98
SHORT_DUELS = """
[defaults]
points_to_win = 2
phases = { countdown = "1s", exit = "1s" }
"""
PATCHES = {
    "seed-data/mini-games/duels.toml": SHORT_DUELS,
    "seed-data/rules.toml": '[characters]\nrespawn_delay = "1s"\n',
    # The corners are side by side, so that nobody has to walk.
    "maps/64-duel-arena.toml": 'arrivals = [{ gate = 296, area = "101,65" }]\n',
}


def challenge(challenger, opponent, accepts):
    since = opponent.mark()
    name = opponent.me.name
    challenger.send(0xC3, DUEL, 0x01, challenger.see(name).id.to_bytes(2, "big"), fixed(name, 10))
    question = opponent.expect(DUEL, 0x02, since=since)
    assert (question.be(4), question.text(6, 10)) == (challenger.me.id, challenger.me.name), question
    opponent.send(0xC3, DUEL, 0x02, int(accepts), question.be(4).to_bytes(2, "little"), question[6:16])


def scene(stage):
    ann, bob, cid = (stage.join(name) for name in ["Ann", "Bob", "Cid"])
    for player in [ann, bob]:
        player.command("/setmoney 100000")
        player.go("Lorencia 130 130")
    ann.command("/set str 30000")
    ann.command("/set agi 30000")
    cid.go("Vulcanus 122 134")

    challenge(ann, bob, accepts=False)
    assert ann.expect(DUEL, 0x01)[4] == 15

    marks = {player: player.mark() for player in [ann, bob]}
    challenge(ann, bob, accepts=True)
    for player, other in [(ann, bob), (bob, ann)]:
        order = [0x1C, 0x0D, (DUEL, 0x01), (DUEL, 0x04), (DUEL, 0x07), (DUEL, 0x04)]
        _, _, begun, _, room, _ = player.expect_in_order(marks[player], *order)
        assert (begun[4], begun.be(5), begun.text(7, 10)) == (0, other.me.id, other.me.name), begun
        assert (room[5], room.text(6, 10), room.be(28)) == (0, "Ann", bob.me.id), room
        assert (player.me.map, player.me.money) == (64, 70_000)

    since = cid.mark()
    cid.talk(cid.see(TITUS))
    window, rooms = cid.expect_in_order(since, 0x30, (DUEL, 0x06))
    assert (window[3], rooms.text(4, 10), rooms.text(14, 10), rooms[24:26]) == (33, "Ann", "Bob", b"\1\1"), rooms
    cid.send(0xC3, DUEL, 0x07, 0)
    order = [0x1C, (DUEL, 0x07), (DUEL, 0x05), (DUEL, 0x04), (DUEL, 0x0B), 0x07, (DUEL, 0x05)]
    *_, spectators, frame, _ = cid.expect_in_order(since, *order)
    assert (spectators[4], spectators.text(5, 10), frame[3], frame[6]) == (1, "Cid", 1, WATCHING)
    cid.see("Ann")
    ann.catch_up()
    assert not ann.find("Cid")

    marks = {player: player.mark() for player in [ann, bob]}
    assert ann.kill(ann.see("Bob"), interval=0.1)
    for player, corner in [(ann, (101, 64)), (bob, (101, 65))]:
        _, score, respawn = player.expect_in_order(marks[player], 0x17, (DUEL, 0x04), (0xF3, 0x04))
        assert (score.be(4), score[8], score[9]) == (ann.me.id, 1, 0), score
        assert (respawn[4], respawn[5], respawn[6]) == (*corner, 64), respawn
    ann.catch_up()

    marks = {player: player.mark() for player in [ann, bob, cid]}
    assert ann.kill(ann.see("Bob"), interval=0.1)
    for player, home in [(ann, 0), (bob, 0), (cid, 63)]:
        result, _ = player.expect_in_order(marks[player], (DUEL, 0x0C), 0x1C)
        assert (result.text(4, 10), result.text(14, 10), player.me.map) == ("Ann", "Bob", home), result
    ann.expect(DUEL, 0x03, since=marks[ann])
    cid.expect(0x07, 0, where=lambda packet: packet[6] == WATCHING, since=marks[cid])


perform(scene, ["Ann", "Bob", "Cid"], patches=PATCHES)
