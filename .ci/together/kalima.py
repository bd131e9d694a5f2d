"""Symbols become a Lost Map, whose portal takes a party to Kalima, where it kills the Illusion."""
from stage import perform

SYMBOL, LOST_MAP = (14, 29), (14, 28)
FIRST_PORTAL, FIRST_ILLUSION = 152, 161
FIRST_KALIMA = 24


def slots_of(player, kind):
    return [slot for slot, item in player.inventory.items() if item.kind == kind]


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    for player in [ann, bob]:
        player.command("/set vit 60000")
        player.go("Silent Map 100 100")
    ann.invite(ann.see("Bob"))
    bob.answer_invitation(bob.expect(0x40, since=0))
    ann.expect(0x42, since=0)

    ann.command("/item Symbol of Kundun +1 x4")
    since = ann.mark()
    ann.command("/item Symbol of Kundun +1")
    ann.expect_in_order(since, 0x28, 0x22)
    [slot] = slots_of(ann, LOST_MAP)
    assert not slots_of(ann, SYMBOL) and ann.inventory[slot].level == 1, ann.inventory

    assert ann.drop(slot) and not slots_of(ann, LOST_MAP)
    # The summon's packet can crash MuMain, which gets the portal as a transformed player.
    code, kind_at, name_at = (0x1F, 7, 14) if stage.dialect == "classic" else (0x45, 9, 11)
    portal = bob.expect(code, since=0)
    assert (portal[5] >> 7, portal.be(kind_at), portal.text(name_at, 10)) == (1, FIRST_PORTAL, "Ann"), portal
    for player in [ann, bob]:
        player.wait(lambda: player.me.map == FIRST_KALIMA)
        player.go("Kalima 1 27 76")
    bob.see(FIRST_ILLUSION)
    ann.command("/smite")
    bob.wait(lambda: any("1 point in Kalima's ranking" in message.text for message in bob.messages))


perform(scene, ["Ann", "Bob"])
