"""Founding, showing, joining, ranks, chat, alliances, rivals, leaving and disbanding."""
from stage import fixed, muclient, perform

# The client has no rules for these two. They are those of MuMain's structs.
muclient._RULES += " 67:2:5+20@4 E1:1:15"

GUILD_MASTER = 241
EMBLEM = bytes(range(32))
MASTER, ASSISTANT, MEMBER = 0x80, 0x40, 0
ALLIANCE, RIVALRY = 1, 2
BEGIN, END = 1, 2


def id_of(viewer, player):
    """Returns the two bytes by which a client knows a player."""
    return viewer.see(player.knight).id.to_bytes(2, "big")


def badges(packet):
    """Reads a 65 as the guild, the rank and the relation of each player's id."""
    return {bytes(packet[at + 7:at + 9]): (packet.le(at, 4), packet[at + 4], packet[at + 6]) for at in range(5, len(packet), 12)}


def members(player):
    """Asks for the list, and returns each member's name, place and rank."""
    player.send(0xC1, 0x52)
    listed = player.expect(0x52)
    return [(listed.text(at, 10), listed[at + 11], listed[at + 12]) for at in range(24, len(listed), 13)]


def found(master, name, witness):
    """Founds a guild, and returns its id."""
    master.send(0xC3, 0x30, master.see(GUILD_MASTER).id.to_bytes(2, "big"))
    master.expect(0x54)
    master.send(0xC1, 0x54, 1)
    master.expect(0x55)
    since, witnessed = master.mark(), witness.mark()
    master.send(0xC1, 0x55, 0, fixed(name, 8), EMBLEM)
    own, result = master.expect_in_order(since, 0x65, 0x56)
    assert result[3] == 1, result
    guild, rank, _ = badges(own)[id_of(witness, master)]
    assert rank == MASTER
    witness.expect(0x65, where=lambda seen: badges(seen) == badges(own), since=witnessed)
    return guild


def agree(asker, asked, kind, request):
    """Plays a proposal and its acceptance."""
    since = asked.mark()
    asker.send(0xC1, 0xE5, kind, request, id_of(asker, asked))
    question = asked.expect(0xE5, since=since)
    assert question[3:] == bytes([kind, request]) + id_of(asked, asker), question
    asked.send(0xC1, 0xE6, kind, request, 1, question[5:7])
    for master in asker, asked:
        assert master.expect(0xE6)[3:6] == bytes([kind, request, 1])


def scene(stage):
    ann, bob, cat = players = [stage.join(name) for name in KNIGHTS]
    for place, (player, name) in enumerate(zip(players, KNIGHTS)):
        player.knight = name
        player.go(f"Devias 214 {44 + place}")
    ravens = found(ann, "Ravens", cat)
    bob.send(0xC1, 0x55, 0, fixed("RAVENS", 8), EMBLEM)
    assert bob.expect(0x56)[3] == 0
    found(bob, "Wolfpack", cat)

    # A badge follows each appearance, and the client asks for what it does not know.
    cat.go("Lorencia 130 130")
    since = cat.mark()
    cat.go("Devias 214 46")
    _, shown = cat.expect_in_order(since, 0x12, 0x65)
    assert badges(shown)[id_of(cat, ann)] == (ravens, MASTER, 0), shown
    cat.send(0xC1, 0x66, 0, ravens.to_bytes(4, "little"))
    described = cat.expect(0x66)
    assert (described.le(4, 4), described.text(9, 8), described.text(17, 8)) == (ravens, "", "Ravens"), described
    assert described[25:57] == EMBLEM

    since, asked = cat.mark(), ann.mark()
    cat.send(0xC1, 0x50, id_of(cat, ann))
    assert ann.expect(0x50, since=asked)[3:5] == id_of(ann, cat)
    ann.send(0xC1, 0x51, 1, id_of(ann, cat))
    own, result = cat.expect_in_order(since, 0x65, 0x51)
    assert badges(own) == {id_of(ann, cat): (ravens, MEMBER, 0)} and result[3] == 1, (own, result)
    assert badges(ann.expect(0x65)) == badges(own)

    ann.send(0xC1, 0xE1, 2, ASSISTANT, fixed("Cat", 10))
    assert ann.expect(0xE1)[3:] == bytes([2, 1]) + fixed("Cat", 10)
    assert members(cat) == [("Ann", 0x80, MASTER), ("Cat", 0x80, ASSISTANT)]
    since = cat.mark()
    ann.say("@>Be on time")
    assert cat.expect(0x0D, 2, since=since).text(13) == "Be on time"

    since = cat.mark()
    agree(bob, ann, ALLIANCE, BEGIN)
    described, relations = cat.expect_in_order(since, 0x66, 0x67)
    assert described.text(9, 8) == "Wolfpack", described
    assert {bytes(relations[at:at + 2]): relations[at + 8] for at in range(5, len(relations), 20)}[id_of(cat, bob)] == 4
    cat.send(0xC1, 0xE9)
    allies = cat.expect(0xE9)
    assert [(allies.text(at + 33, 8), allies[at]) for at in (8, 49)] == [("Wolfpack", 1), ("Ravens", 2)], allies
    since = bob.mark()
    cat.say("@only us")
    cat.say("@@all of us")
    assert bob.expect(0x00, since=since).text(13) == "@@all of us"
    bob.send(0xC1, 0xEB, 1, fixed("Ravens", 8))
    assert bob.expect(0xEB, 1)[4] == 1

    agree(ann, bob, RIVALRY, BEGIN)
    cat.send(0xC1, 0x52)
    assert cat.expect(0x52).text(13, 8) == "Wolfpack"
    agree(bob, ann, RIVALRY, END)

    cat.send(0xC1, 0x53, fixed("Cat", 10), fixed("wrong", 10))
    assert cat.expect(0x53)[3] == 0
    since = cat.mark()
    cat.send(0xC1, 0x53, fixed("Cat", 10), fixed("Cat", 10))
    lost, result = cat.expect_in_order(since, 0x5D, 0x53)
    assert (lost[3:5], result[3]) == (id_of(ann, cat), 1), (lost, result)
    ann.send(0xC1, 0x53, fixed("Ann", 10), fixed("Ann", 10))
    assert ann.expect(0x53)[3] == 4
    assert members(ann) == []


KNIGHTS = ["Ann", "Bob", "Cat"]
perform(scene, KNIGHTS)
