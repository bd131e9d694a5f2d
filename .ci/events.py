"""Plays Blood Castle, Devil Square, Chaos Castle and Doppelganger to their ends with the independent strict client.

Usage: events.py SHARED DIALECT PORT SPEED DATA, against a rehearsal on loopback that has the patches of .ci/smoke, no
other players, and a game master with a character, who is named like the dialect. DATA is a client's Data folder; on a
map that it lacks, the client knows no walls.

Game time does not wait for a busy machine. So the patches lift the time limits that they can, the client repeats a
request until it has had its effect, and a game that a pause of the machine has spoilt is played again.
"""
import sys
import time

shared, dialect, port, speed, data = sys.argv[1:]
sys.path.insert(0, f"{shared}/tools")
import muclient  # noqa: E402

MESSENGER, CHARON, ARCHANGEL, FINAL_CHEST = 233, 237, 232, 542
DEVIAS, NORIA, SECOND_CHAOS_CASTLE, ELVENLAND = 2, 3, 19, 51
WEAPON = (13, 19)
NO_SLOT = 0xFF
NOT_OPEN = 2
CHAOS_CASTLE_SCORES = 254
# In real seconds. Only a run that fails waits for so long.
PATIENCE = 120
DOORS_OPEN_FOR = 60 / float(speed)
ATTEMPTS = 5
# From the text core.event_stalled. The database may take 10 seconds of game time, which is less than a real one here.
STALLED = "called off, because"


class Spoilt(Exception):
    """The machine paused for longer than the game allows."""


class Player(muclient.Client):
    step_time = muclient.Client.step_time / float(speed)

    def check(self):
        super().check()
        if any(STALLED in message.text for message in self.messages):
            self.messages.clear()
            raise Spoilt("the server called it off, as the database was slow")

    def _on_93(self, packet):
        # The strict client does not know Chaos Castle. MuMain reads one row if the count is that event's mark.
        if packet[4] == CHAOS_CASTLE_SCORES:
            muclient.require(len(packet) == 5 + 24, "Chaos Castle's scores are one row")
        else:
            super()._on_93(packet)

    def catch_up(self):
        """Waits until the server has answered all requests so far."""
        self.drop(NO_SLOT)

    def sleep(self, seconds):
        # A walk takes its time from when the server reads it. The next one would otherwise come too early.
        self.catch_up()
        super().sleep(seconds)

    def walk_to(self, x, y):
        # The news that a way has opened can come before the change of the terrain.
        self.catch_up()
        super().walk_to(x, y)

    def repeat(self, action, until):
        """Returns the first true value of until()."""
        end = time.monotonic() + PATIENCE
        while not (found := self.poll(until, 0)):
            if time.monotonic() > end:
                raise muclient.Timeout("the event did not move on")
            action()
            self.sleep(0.1)
        return found

    def smite_until(self, condition):
        return self.repeat(lambda: self.say("/smite"), until=condition)

    def click(self, kind):
        if npc := self.find(kind):
            self.send(0xC3, 0x30, npc.id.to_bytes(2, "big"))

    def visit(self, place, npc):
        self.say(f"/move {place}")
        self.expect(0x1C)
        self.catch_up()
        self.talk(self.wait(lambda: self.find(npc)))

    def enter(self, start, code, button):
        opened = time.monotonic()
        self.say(start)
        self.send(0xC1, code, button, 0xFF)
        answer = self.expect(code)
        if answer[3] != 0 and time.monotonic() - opened >= DOORS_OPEN_FOR:
            raise Spoilt("the doors had closed again")
        assert answer[3] == 0, answer
        self.expect(0x1C)


def blood_castle(client):
    def seen(state):
        return client.received(0x9B, since=since, where=lambda packet: packet[3] == state)

    def lying():
        return [drop for drop in list(client.ground.values()) if drop.item and drop.item.kind == WEAPON]

    def pick_up():
        # A weapon that has lain for too long is replaced by a new one.
        for drop in lying():
            assert client.pick_up(drop) not in (0xFD, 0xFE), "the weapon was taken as a stack or as money"

    client.say("/item 13 18 1")
    client.visit("Devias 215 29", MESSENGER)
    since = client.mark()
    client.enter("/startbc", 0x9A, 1)
    client.wait(lambda: seen(0))
    client.walk_to(14, 14)
    client.walk_to(14, 40)
    client.smite_until(lambda: seen(3))
    client.walk_to(14, 73)
    client.smite_until(lambda: seen(4))
    client.walk_to(14, 93)
    client.smite_until(lying)
    client.repeat(pick_up, until=lambda: any(item.kind == WEAPON for item in client.inventory.values()))
    client.walk_to(14, 14)
    client.walk_to(12, 9)
    table = client.repeat(lambda: client.click(ARCHANGEL), until=lambda: client.received(0x93, since=since))[0]
    assert table[3] == 1, table
    client.wait(lambda: client.me.map == DEVIAS)


def devil_square(client):
    client.say("/item 14 19 1")
    client.visit("Noria 172 107", CHARON)
    since = client.mark()
    client.enter("/startds", 0x90, 0)
    table = client.smite_until(lambda: client.received(0x93, since=since))[0]
    kills = client.received(0x17, since=since, where=lambda death: death.be(7) == client.me.id)
    assert table.le(5 + 12, 4) == len(kills), (table, len(kills))
    client.wait(lambda: client.me.map == NORIA)
    if not kills:
        raise Spoilt("the fight was over before the first kill")


def chaos_castle(client):
    for command in ["/item 13 29", "/setmoney 80000", "/startcc"]:
        client.say(command)
    since = client.mark()
    client.send(0xC1, 0x91, 4, 0)
    opening = client.wait(lambda: client.received(0x91, since=since))[0]
    assert opening[3] == 4, opening
    client.send(0xC1, 0xAF, 1, 0, NO_SLOT)
    if client.expect(0xAF)[4] == NOT_OPEN:
        raise Spoilt("the doors had closed again")
    client.wait(lambda: client.me.map == SECOND_CHAOS_CASTLE)
    table = client.smite_until(lambda: client.received(0x93, since=since))[0]
    assert (table[3], table[4], table.le(5 + 12, 4)) == (1, CHAOS_CASTLE_SCORES, 99), table
    client.wait(lambda: client.me.map == DEVIAS)


def doppelganger(client):
    client.say("/item 14 110 0 5")
    client.visit("Devias 231 66", muclient.LUGARD)
    client.doppelganger.result = None
    assert client.enter_doppelganger() == 0
    client.smite_until(lambda: client.doppelganger.result is not None)
    assert client.doppelganger.result == 0, client.doppelganger
    client.wait(lambda: client.find(FINAL_CHEST))
    client.repeat(lambda: client.click(FINAL_CHEST), until=lambda: not client.find(FINAL_CHEST))
    client.say("/event stop Doppelganger")
    client.wait(lambda: client.me.map == ELVENLAND)


def win(client, event):
    for _ in range(ATTEMPTS):
        for command in ["/setlevel 80", "/set vit 60000", "/set agi 60000"]:
            client.say(command)
        try:
            return event(client)
        except Spoilt as why:
            print(f"{dialect}: {event.__name__} is played again, because {why}", flush=True)
            client.wait(lambda: client.me.map in (DEVIAS, NORIA, ELVENLAND))
            client.close_npc()
    sys.exit(f"{dialect}: {event.__name__} was spoilt {ATTEMPTS} times")


with Player(dialect, data_dir=data, timeout=PATIENCE) as player:
    player.connect("127.0.0.1", int(port))
    player.login(dialect, dialect)
    player.select(player.characters[0].name)
    for game in [blood_castle, devil_square, chaos_castle, doppelganger]:
        win(player, game)
        print(f"{dialect}: won {game.__name__}, {len(player.log)} packets so far, {len(player.violations)} violations", flush=True)
