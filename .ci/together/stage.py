"""A throw-away server on loopback, and players of the independent strict client on it.

Each other file here plays one part of the game, and checks its packets and their order:

    python3 .ci/together/chat.py SHARED [DIALECT]

SHARED holds tools/muclient.py. Without a dialect, both are played. The server is the debug build.
"""
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
SHARED = Path(sys.argv[1])
sys.path.insert(0, str(SHARED / "tools"))
import muclient  # noqa: E402

DEVIAS = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).resolve().parents[2] / "target"), "debug/devias")
# In real seconds. Only a run that fails waits for so long.
PATIENCE = 60
NO_SLOT = 0xFF
# No event is due on this Monday evening, so nothing else happens while the clients play.
QUIET_EVENING = "2027-01-04T20:30"


def fixed(text, size):
    """Returns a text as a field of this many bytes."""
    return text.encode().ljust(size, b"\0")


class Player(muclient.Client):
    def _appear(self, packet, size, actor_at, padded=False):
        # The strict client does not know that MuMain needs room for 16 effects after a transformed player.
        super()._appear(packet, size, actor_at, padded or (self.extended and packet.code == 0x45))

    def catch_up(self):
        """Waits until the server has answered all requests so far. `expect` then needs a `since` to look further back."""
        self.drop(NO_SLOT)

    def command(self, line):
        """Says a chat command, and waits until the server has dealt with it."""
        self.say(line)
        self.catch_up()

    def go(self, place):
        """Moves to a place such as "Lorencia 130 130"."""
        self.say(f"/move {place}")
        self.expect(0x1C)
        self.catch_up()

    def see(self, type_or_name):
        """Waits until an NPC or a player is in view, and returns it."""
        return self.wait(lambda: self.find(type_or_name), what=f"{type_or_name} to come into view")

    def expect_in_order(self, since, *codes):
        """Waits for packets in this order, with any others between them, and returns them. A code is 0x65 or (0x3F, 0)."""
        packets = []
        for code in codes:
            parts = code if isinstance(code, tuple) else (code,)
            packet = self.expect(*parts, since=since)
            since = next(at for at in range(since, len(self.log)) if self.log[at] is packet) + 1
            packets.append(packet)
        return packets


class Stage:
    def __init__(self, dialect, home, cleanup):
        self.dialect = dialect
        self.home = home
        self.port = None
        # What the server printed when it was ready.
        self.ready = ""
        self._cleanup = cleanup
        self._environment = {**os.environ, "DEVIAS_HOME": str(home)}

    def run(self, *arguments):
        """Runs a command of devias on this home, and returns what it printed."""
        done = subprocess.run([DEVIAS, *arguments], env=self._environment, check=True, stdout=subprocess.PIPE, text=True)
        return done.stdout

    def join(self, name, channel=1):
        """Logs one of the knights in, and returns its client."""
        player = self._cleanup.enter_context(Player(self.dialect, timeout=PATIENCE, data_dir=self.home / "no terrain"))
        player.connect("127.0.0.1", self.port, channel - 1)
        player.login(name, name)
        player.select(name)
        player.catch_up()
        return player

    def _add_knights(self, names):
        table = self.home / "knights.csv"
        table.write_text("name,class,level\n" + "".join(f"{name},DK,150\n" for name in names))
        self.run("account", "import", table, "--test-crowd")
        for name in names:
            self.run("account", "role", name, "gm")

    def _serve(self, flags):
        printed = self.home / "out"
        places = ["--bind", "127.0.0.1", "--connect-port", "0", "--game-port", "0", "--web", "off", "--admin", "off"]
        with printed.open("w") as out, (self.home / "log").open("w") as log:
            command = [DEVIAS, "serve", *places, "--clock", QUIET_EVENING, *flags]
            server = subprocess.Popen(command, env=self._environment, stdout=out, stderr=log)
        self._cleanup.callback(server.wait)
        self._cleanup.callback(server.terminate)
        deadline = time.monotonic() + 2 * PATIENCE
        while not (found := re.search(r"^ready: connect port (\d+).*\n", printed.read_text(), re.MULTILINE)):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("the server did not start")
            time.sleep(0.05)
        self.ready = found[0]
        self.port = int(found[1])


def perform(scene, knights, *, patches=None, flags=()):
    """Calls scene(stage) in each dialect, each time on a new server, and then audits the database.

    `knights` are the names of game masters of level 150. `patches` are files of the home, by their paths. `flags` go to
    `devias serve`. The maps have no terrain, so there are no walls.
    """
    for dialect in sys.argv[2:] or ["classic", "extended"]:
        # In memory if possible, so that a pause of the disk does not spoil a game.
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as folder:
            home = Path(folder)
            for path, text in (patches or {}).items():
                (home / path).parent.mkdir(parents=True, exist_ok=True)
                (home / path).write_text(text)
            try:
                with contextlib.ExitStack() as cleanup:
                    stage = Stage(dialect, home, cleanup)
                    stage._add_knights(knights)
                    stage._serve(flags)
                    scene(stage)
                stage.run("audit")
            except BaseException:
                if (home / "log").exists():
                    print(*(home / "log").read_text().splitlines()[-10:], sep="\n", file=sys.stderr)
                raise
        print(f"{dialect}: played {Path(sys.argv[0]).stem}, with no violation", flush=True)
