"""Two players meet, talk and whisper."""
from stage import perform


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    ann.go("Lorencia 130 130")
    bob.go("Lorencia 131 130")
    ann.see("Bob")

    since = bob.mark()
    ann.say("hello")
    ann.whisper("Bob", "psst")
    said, whispered = bob.expect_in_order(since, 0x00, 0x02)
    assert (said.text(3, 10), said.text(13)) == ("Ann", "hello"), said
    assert (whispered.text(3, 10), whispered.text(13)) == ("Ann", "psst"), whispered

    ann.whisper("Nobody", "psst")
    ann.expect(0x0C)


perform(scene, ["Ann", "Bob"])
