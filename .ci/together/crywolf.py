"""An elf holds an altar while a knight kills Balgass, and then a battle without her is lost."""
from stage import muclient, perform

# The strict client does not know Crywolf. These are the sizes of MuMain's structs.
muclient._RULES += " BD.00:1:6 BD.02:1:16 BD.03:1:8 BD.04:1:6 BD.05:1:12 BD.07:1:12 BD.08:1:5+20@4 BD.09:1:5 BD.0C:1:10"

PEACE, OCCUPIED, WAR = 0, 1, 2
IDLE, READY, BATTLE, RESULT = 0, 3, 4, 5
FIRST_ALTAR, BALGASS = 205, 349
MUSE_ELF = 10
PATCHES = {
    "seed-data/mini-games/crywolf.toml": '[[game]]\nid = "crywolf"\nopen_for = "3615s"\n',
    "seed-data/crywolf/crywolf.toml": """
[times]
approach = "1s"
ready = "10s"
battle = "1h"
result = "2s"
clean_up = "1s"
balgass_after = "0s"

[altars]
takes = "1s"
""",
}


def expect_state(player, since, occupation, phase):
    player.expect(0xBD, 0, where=lambda packet: (packet[4], packet[5]) == (occupation, phase), since=since)


def scene(stage):
    table = stage.home / "elves.csv"
    table.write_text("name,class,level\nEve,ME,300\n")
    stage.run("account", "import", table, "--test-crowd")
    stage.run("account", "role", "Eve", "gm")
    ann = stage.join("Ann")
    eve = stage.join("Eve")
    for player, place in [(ann, "34 104 79"), (eve, "34 125 27")]:
        player.command("/set vit 60000")
        player.command("/set agi 60000")
        player.go(place)

    since = eve.mark()
    ann.command("/event start Crywolf")
    expect_state(eve, since, WAR, READY)
    altar = eve.see(FIRST_ALTAR)
    eve.send(0xC1, 0xBD, 3, altar.id >> 8, altar.id & 0xFF)
    answer = eve.expect(0xBD, 3, since=since)
    assert (answer[4], answer[5], answer.be(6)) == (1, 0x21, 317), answer
    eve.expect(0xBD, 2, where=lambda gauge: gauge[8] == 0x11 and gauge.le(4, 4) > 0, since=since)
    expect_state(eve, since, WAR, BATTLE)
    clock = eve.expect(0xBD, 4, since=since)
    assert (clock[4], clock[5]) == (0, 59), clock
    ann.see(BALGASS)
    ann.command("/smite")
    expect_state(eve, since, PEACE, RESULT)
    rank, heroes = eve.expect_in_order(since, (0xBD, 7), (0xBD, 8))
    assert (rank[4], rank.le(8, 4)) == (3, 1_200_000), rank
    assert (heroes[4], heroes.text(6, 10), heroes.text(26, 10), heroes.le(37, 4)) == (2, "Ann", "Eve", 6000), heroes
    assert heroes[41] == (MUSE_ELF if stage.dialect == "extended" else MUSE_ELF << 3), heroes
    expect_state(eve, since, PEACE, IDLE)
    eve.send(0xC1, 0xBD, 9)
    assert eve.expect(0xBD, 9, since=since)[4] == 5

    since = eve.mark()
    ann.command("/event start Crywolf")
    expect_state(eve, since, OCCUPIED, RESULT)


perform(scene, ["Ann"], patches=PATCHES)
