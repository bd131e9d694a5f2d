"""Two players on different channels whisper and post."""
from stage import perform

SECOND_CHANNEL = {"devias.toml": "[[channels]]\nnumber = 2\ngame_port = 0\n"}


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob", channel=2)
    ann.catch_up()

    since = bob.mark()
    ann.whisper("bob", "psst")
    ann.say("/post hello")
    whispered = bob.expect(0x02, since=since)
    assert (whispered.text(3, 10), whispered.text(13)) == ("Ann", "psst"), whispered
    bob.wait(lambda: any(b"[Post] Ann: hello" in packet for packet in bob.log[since:]), what="the post")

    bob.whisper("Nobody", "psst")
    bob.expect(0x0C)


perform(scene, ["Ann", "Bob"], patches=SECOND_CHANNEL)
