"""Plays Blood Castle, Devil Square and Doppelganger to their ends with the independent strict client.

Usage: events.py SHARED PORT SPEED [DATA], against a rehearsal on loopback that has the game masters "classic" and
"extended", each with a character. DATA is a client's Data folder; on a map that it lacks, the client knows no walls.
"""
import sys
from concurrent.futures import ThreadPoolExecutor

shared, port, speed, *data = sys.argv[1:]
sys.path.insert(0, f"{shared}/tools")
import muclient  # noqa: E402

MESSENGER, CHARON, ARCHANGEL, FINAL_CHEST = 233, 237, 232, 542
WEAPON = (13, 19)


def go(client, place):
    client.say(f"/move {place}")
    client.expect(0x1C)
    client.sleep(0.3)


def smite_until(client, condition, timeout=90):
    for _ in range(timeout * 10):
        if found := client.poll(condition, 0.1):
            return found
        client.say("/smite")
    raise muclient.Timeout("the event did not move on")


def enter(client, npc, start, code, button):
    client.talk(client.wait(lambda: client.find(npc)))
    client.say(start)
    client.send(0xC1, code, button, 0xFF)
    assert client.expect(code)[3] == 0
    client.expect(0x1C)


def blood_castle(client):
    client.say("/item 13 18 1")
    go(client, "Devias 215 29")
    since = client.mark()
    seen = lambda state: client.received(0x9B, since=since, where=lambda packet: packet[3] == state)
    enter(client, MESSENGER, "/startbc", 0x9A, 1)
    client.wait(lambda: seen(0), 30)
    client.walk_to(14, 14)
    client.walk_to(14, 40)
    smite_until(client, lambda: seen(3))
    client.walk_to(14, 73)
    smite_until(client, lambda: seen(4))
    client.walk_to(14, 93)
    weapon = smite_until(client, lambda: [drop for drop in client.ground.values() if drop.item and drop.item.kind == WEAPON])
    assert client.pick_up(weapon[0]) < 0xFD
    client.walk_to(14, 14)
    client.walk_to(12, 9)
    client.send(0xC3, 0x30, client.find(ARCHANGEL).id.to_bytes(2, "big"))
    assert client.expect(0x93)[3] == 1
    client.wait(lambda: client.me.map == 2, 30)


def devil_square(client):
    client.say("/item 14 19 1")
    go(client, "Noria 172 107")
    since = client.mark()
    enter(client, CHARON, "/startds", 0x90, 0)
    table = smite_until(client, lambda: client.received(0x93, since=since))[0]
    assert table.le(5 + 12, 4) > 0
    client.wait(lambda: client.me.map == 3, 30)


def doppelganger(client):
    client.say("/item 14 110 0 5")
    go(client, "Devias 231 66")
    client.talk(client.wait(lambda: client.find(muclient.LUGARD)))
    assert client.enter_doppelganger() == 0
    smite_until(client, lambda: client.doppelganger.result is not None)
    assert client.doppelganger.result == 0, client.doppelganger
    client.send(0xC3, 0x30, client.wait(lambda: client.find(FINAL_CHEST)).id.to_bytes(2, "big"))
    client.wait(lambda: client.me.map == 51, 30)


def play(dialect):
    with muclient.Client(dialect, data_dir=data[0] if data else muclient.CLIENT_DATA) as client:
        client.step_time /= float(speed)
        client.connect("127.0.0.1", int(port))
        client.login(dialect, dialect)
        client.select(client.list_characters()[0].name)
        for event in [blood_castle, devil_square, doppelganger]:
            for command in ["/setlevel 80", "/set vit 60000", "/set agi 60000"]:
                client.say(command)
            event(client)
            print(f"{dialect}: won {event.__name__}, {len(client.log)} packets so far, {len(client.violations)} violations")


# One after the other in the castle, where two would share a game.
with ThreadPoolExecutor() as pool:
    first = pool.submit(play, "classic")
    muclient.time.sleep(120 / float(speed))
    play("extended")
    first.result()
