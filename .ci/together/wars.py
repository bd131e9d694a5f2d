"""Two guilds fight a war to its end, and then play Battle Soccer before a bystander."""
from stage import fixed, muclient, perform

GUILD_MASTER = 241
BALL = 200
SHORT_MATCHES = """
[[game]]
id = "guild-war"
points_to_win = 2
phases = { countdown = "1s" }

[[game]]
id = "battle-soccer"
points_to_win = 20
phases = { countdown = "1s" }

# The ball lies beside the challengers' start, and one blow takes it into the other goal.
[game.pitch]
kick_off = "62,142"
challengers = { start = "62,143" }
"""

# The strict client has OpenMU's layout of the clock for both dialects. MuMain's PMSG_MATCH_TIMEVIEW is two bytes longer.
muclient._RULES = muclient._RULES.replace("F3.22:1:6 ", "F3.22:1:6/8 ")


def found_guild(master, name):
    master.go("Devias 214 45")
    master.send(0xC3, 0x30, master.see(GUILD_MASTER).id.to_bytes(2, "big"))
    master.expect(0x54)
    master.send(0xC1, 0x54, 1)
    master.send(0xC1, 0x55, 0, fixed(name, 8), bytes([0x12] * 32))
    assert master.expect(0x56)[3] == 1
    master.go("Lorencia 180 130")


def agree(challenger, opponent, command, kind):
    """Has Reds challenge Blues. Returns where each master's log stood before the answer."""
    since = opponent.mark()
    challenger.say(f"{command} Blues")
    assert challenger.expect(0x60)[3] == 1
    question = opponent.expect(0x61, since=since)
    assert (question.text(3, 8), question[11]) == ("Reds", kind), question
    marks = {master: master.mark() for master in [challenger, opponent]}
    opponent.send(0xC1, 0x61, 1)
    for master, enemy, team in [(challenger, "Blues", 1), (opponent, "Reds", 0)]:
        begun, score = master.expect_in_order(marks[master], 0x62, 0x64)
        assert (begun.text(3, 8), begun[11], begun[12], score[3:5]) == (enemy, kind, team, b"\0\0"), begun
    return marks


def expect_win(marks, winner, loser, points):
    for master, standing, result, enemy in [(winner, [points, 0], 1, "Blues"), (loser, [0, points], 0, "Reds")]:
        ended = master.expect(0x63, since=marks[master])
        assert (ended[3], ended.text(4, 8)) == (result, enemy), ended
        assert list(master.received(0x64, since=marks[master])[-1][3:5]) == standing


def scene(stage):
    ann, bob, cid = (stage.join(name) for name in ["Ann", "Bob", "Cid"])
    cid.say("/war Reds")
    assert cid.expect(0x60)[3] == 3
    found_guild(ann, "Reds")
    found_guild(bob, "Blues")
    ann.command("/set str 30000")
    ann.command("/set agi 30000")

    marks = agree(ann, bob, "/war", 0)
    assert ann.kill(ann.see("Bob"), interval=0.2)
    expect_win(marks, ann, bob, 2)
    bob.expect(0xF3, 0x04, since=marks[bob])
    assert not ann.received(0xF3, 0x08, since=marks[ann]), "the kill has changed Ann's standing"

    cid.go("Arena 51 150")
    since = cid.mark()
    marks = agree(ann, bob, "/battlesoccer", 1)
    assert (bob.me.map, bob.me.x, bob.me.y) == (6, 60, 156)
    board = cid.expect(0xF3, 0x23, since=since)
    assert (board.text(4, 8), board[12], board.text(13, 8), board[21]) == ("Blues", 0, "Reds", 0), board
    ball = ann.see(BALL)
    ann.expect(0xF3, 0x22, where=lambda clock: 500 < clock.le(len(clock) - 2) <= 600)
    ann.hit(ball)
    kicked = ann.expect(0x15)
    assert (kicked.be(3), kicked[5], kicked[6]) == (ball.id, 62, 140), kicked
    expect_win(marks, ann, bob, 20)
    cid.expect(0xF3, 0x23, where=lambda hidden: hidden[12] == 255, since=since)

    ann.send(0xC1, 0x52)
    assert ann.expect(0x52).le(8, 4) == 2, "each win adds a point to the guild's score"


perform(scene, ["Ann", "Bob", "Cid"], patches={"seed-data/mini-games/guild-wars.toml": SHORT_MATCHES})
