"""Friends, letters and a chat room, in the orders that were watched between OpenMU and a client."""
import re
import socket
import struct

from stage import PATIENCE, fixed, muclient, perform

# The client's rule is OpenMU's, but MuMain's struct for a row of the mailbox has a longer title.
muclient._RULES = muclient._RULES.replace("C6:3:79 ", "C6:3:79/107 ")

OFFLINE = 0xFF


def name(text):
    return fixed(text, 10)


def state_of(packet):
    return packet.text(3, 10), packet[13]


class Room:
    """The second connection, which the packet CA asks a client to open."""

    def __init__(self, offer, port):
        assert offer[35] == 1 and offer.text(3, 15) == "127.0.0.1", offer
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.replies = self.socket.makefile("rb")
        ticket = str(offer.le(20, 4)).encode()
        assert len(ticket) == 10, "MuMain leaves rubbish after a shorter ticket"
        self.send(b"\x00\x00" + offer[18:20] + muclient.xor3(ticket))

    def send(self, body):
        self.socket.sendall(muclient.xor32(muclient.frame(0xC1, body)))

    def say(self, line):
        self.send(bytes([0x04, 0, len(line)]) + muclient.xor3(line))

    def read(self):
        head = self.replies.read(1)
        head += self.replies.read(muclient.head_size(head) - 1)
        return muclient.Packet(head + self.replies.read(int.from_bytes(head[1:], "big") - len(head)))

    def members(self):
        listed = self.read()
        assert listed[0] == 0xC2 and listed.code == 0x02 and len(listed) == 8 + 11 * listed[6], listed
        return {listed.text(at + 1, 10): listed[at] for at in range(8, len(listed), 11)}


def befriend(asker, asked):
    since = asker.mark(), asked.mark()
    asker.send(0xC1, 0xC1, name(asked.me.name))
    added = asker.expect(0xC1)
    assert (added[3], added.text(4, 10), added[14]) == (1, asked.me.name, OFFLINE), added
    assert asked.expect(0xC2, since=since[1]).text(3, 10) == asker.me.name
    asked.send(0xC1, 0xC2, 1, name(asker.me.name))
    added, online = asked.expect_in_order(since[1], 0xC1, 0xC4)
    assert (added[3], added.text(4, 10), state_of(online)) == (1, asker.me.name, (asker.me.name, 0))
    assert state_of(asker.expect(0xC4, since=since[0])) == (asked.me.name, 0)


def feign_offline(ann, bob):
    for wish, server in [(0, OFFLINE), (1, 0)]:
        since = ann.mark()
        bob.send(0xC1, 0xC4, wish)
        assert state_of(ann.expect(0xC4, since=since)) == ("Bob", server)


def write(writer, to, text):
    writer.send(0xC4, 0xC5, struct.pack("<I", 258), name(to), fixed("Hello", 60), 5, 6, struct.pack("<H", len(text)), text)


def correspond(ann, bob, word):
    ann.command("/setmoney 5000")
    since = ann.mark(), bob.mark()
    write(ann, "Bob", word)
    sent, purse = ann.expect_in_order(since[0], 0xC5, (0x22, 0xFE))
    assert (sent[3], sent.le(4, 4), purse.be(4, 4)) == (1, 258, 4000)
    row = bob.expect(0xC6, since=since[1])
    assert (row.text(6, 10), row.text(46, 32), row[106 if bob.extended else 78]) == ("Ann", "Hello", 2), row
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", row.text(16, 30)), row

    bob.send(0xC1, 0xC7, 0, row[4:6])
    opened = bob.expect(0xC7)
    assert opened[4:6] == row[4:6] and opened[48 if bob.extended else 26:] == b"\x05\x06" + word + b"\0", opened
    bob.send(0xC1, 0xC8, 0, row[4:6])
    assert bob.expect(0xC8)[3:] == b"\x01" + row[4:6]
    write(ann, "Nobody", word)
    assert ann.expect(0xC5)[3] == 3
    ann.wait(lambda: ann.received(0x22, 0xFE), what="the fee to come back")
    assert ann.me.money == 4000


def meet_in_a_room(ann, bob, cid, port, word):
    since = bob.mark(), cid.mark()
    ann.send(0xC1, 0xCA, name("Bob"))
    offers = ann.expect(0xCA), bob.expect(0xCA, since=since[0])
    assert [(offer[24], offer.text(25, 10)) for offer in offers] == [(0, "Bob"), (1, "Ann")]
    anns = Room(offers[0], port)
    place = anns.members()["Ann"]
    bobs = Room(offers[1], port)
    members = bobs.members()
    assert anns.read()[2:] == bytes([0x01, 0, members["Bob"]]) + name("Bob")
    assert Room(offers[0], port).replies.read() == b"", "a ticket is good once"
    anns.say(word)
    for room in anns, bobs:
        assert room.read()[2:] == bytes([0x04, place, len(word)]) + muclient.xor3(word)

    ann.send(0xC1, 0xCB, name("Cid"), struct.pack(">HI", offers[0].le(18), 9))
    assert ann.expect(0xCB)[3:] == struct.pack(">BI", 1, 9)
    offer = cid.expect(0xCA, since=since[1])
    cids = Room(offer, port)
    assert offer[24] == 2 and set(cids.members()) == {"Ann", "Bob", "Cid"}
    bobs.send(b"\x01")
    assert cids.read()[2:] == bytes([0x01, 1, members["Bob"]]) + name("Bob")


def scene(stage):
    port = int(re.search(r"Chat rooms are on port (\d+)", (stage.home / "out").read_text())[1])
    word = "ação".encode("utf-8" if stage.dialect == "extended" else "cp1252")
    ann, bob, cid = map(stage.join, ["Ann", "Bob", "Cid"])
    for player in ann, bob, cid:
        assert player.expect(0xC0, since=0)[4:] == bytes([0, 50, 0])
    befriend(ann, bob)
    befriend(ann, cid)
    feign_offline(ann, bob)
    correspond(ann, bob, word)
    meet_in_a_room(ann, bob, cid, port, word)

    # What happens while Cid is away waits for its next login.
    cid.logout(2)
    cid.close()
    bob.send(0xC1, 0xC1, name("Cid"))
    bob.expect(0xC1)
    write(ann, "Cid", word)
    ann.expect(0xC5)
    cid = stage.join("Cid")
    listed, request, row, online = cid.expect_in_order(0, 0xC0, 0xC2, 0xC6, 0xC4)
    assert listed[4:] == bytes([1, 50, 1]) + name("Ann") + bytes([OFFLINE]), listed
    assert (request.text(3, 10), row.text(6, 10), state_of(online)) == ("Bob", "Ann", ("Ann", 0))

    ann.catch_up()
    since = ann.mark(), bob.mark()
    ann.send(0xC1, 0xC3, name("Bob"))
    offline, removed = ann.expect_in_order(since[0], 0xC4, 0xC3)
    assert (state_of(offline), removed[3], removed.text(4, 10)) == (("Bob", OFFLINE), 1, "Bob")
    assert state_of(bob.expect(0xC4, since=since[1])) == ("Ann", OFFLINE)


perform(scene, ["Ann", "Bob", "Cid"], flags=["--chat-port", "0"])
