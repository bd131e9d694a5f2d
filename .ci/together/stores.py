"""A personal store: stocking, opening, browsing, buying, closing, and selling while its keeper is offline."""
import struct

from stage import fixed, perform

STORE = 4
FIRST, SECOND, THIRD = 204, 205, 206
TITLES, PRICED, OPENED, CLOSED, GOODS, BOUGHT, SOLD, WINDOW_CLOSED, GOODS_AGAIN = (
    (0x3F, subcode) for subcode in (0x00, 0x01, 0x02, 0x03, 0x05, 0x06, 0x08, 0x12, 0x13)
)
PURSE = (0x22, 0xFE)
SUCCESS, IS_CLOSED, IS_GONE, TOO_POOR = 1, 3, 6, 7


def stock(keeper, item, to, price):
    """The price comes first, and names the slot where the item still is."""
    keeper.command(f"/item {item}")
    slot = max(slot for slot in keeper.inventory if slot < FIRST)
    since = keeper.mark()
    keeper.send(0xC3, *PRICED, slot, struct.pack("<I", price))
    assert keeper.move_item(slot, to, 0, STORE)
    priced, moved = keeper.expect_in_order(since, PRICED, 0x24)
    assert (priced[4], priced[5], moved[3], moved[4]) == (SUCCESS, slot, 0, to), (priced, moved)


def open_store(keeper):
    """Returns the keeper as a request names it: its id, and its name."""
    since = keeper.mark()
    keeper.send(0xC3, *OPENED, fixed("Gems", 26))
    titles, opened = keeper.expect_in_order(since, TITLES, OPENED)
    assert (titles[5], titles.text(8, 36), opened[4]) == (1, "Gems", SUCCESS), (titles, opened)
    return titles[6:8] + fixed("Ann", 10)


def prices_in(player, goods):
    """Returns each slot of a list with its price."""
    prices = {}
    at = 55
    for _ in range(goods[54]):
        if player.extended:
            prices[goods[at + 8]] = goods.le(at, 4)
            _, at = player._item(goods, at + 9)
        else:
            prices[goods[at]] = goods.le(at + 16, 4)
            at += 20
    assert at == len(goods), goods
    return prices


def browse(buyer, store):
    buyer.send(0xC3, *GOODS, store)
    goods = buyer.expect(*GOODS)
    assert (goods[5], goods[6:18], goods.text(18, 36)) == (SUCCESS, store, "Gems"), goods
    return prices_in(buyer, goods)


def buy(buyer, store, slot):
    buyer.send(0xC3, *BOUGHT, store, slot)
    return buyer.expect(*BOUGHT)[6 if buyer.extended else 4]


def scene(stage):
    ann = stage.join("Ann")
    bob = stage.join("Bob")
    ann.go("Lorencia 130 130")
    bob.go("Lorencia 131 130")
    ann.command("/setmoney 0")
    bob.command("/setmoney 1000")
    stock(ann, "Jewel of Bless", FIRST, 300)
    stock(ann, "Jewel of Soul", SECOND, 500)
    stock(ann, "Jewel of Life", THIRD, 900)
    since = bob.mark()
    store = open_store(ann)
    assert bob.expect(*TITLES, since=since)[6:8] == store[:2]
    assert not ann.move_item(FIRST, 70), "nothing leaves an open store"

    bob.go("Noria 176 117")
    since = bob.mark()
    bob.go("Lorencia 131 130")
    bob.expect_in_order(since, 0x12, TITLES)
    assert browse(bob, store) == {FIRST: 300, SECOND: 500, THIRD: 900}

    since_ann, since_bob = ann.mark(), bob.mark()
    assert buy(bob, store, FIRST) == SUCCESS
    purse, sold, emptied = ann.expect_in_order(since_ann, PURSE, SOLD, 0x28)
    assert (purse.be(4, 4), sold[4], sold.text(5, 10), emptied[3]) == (300, FIRST, "Bob", FIRST)
    bought, purse, left = bob.expect_in_order(since_bob, BOUGHT, PURSE, GOODS_AGAIN)
    assert bob._item(bought, 8 if bob.extended else 7)[0].kind == (14, 13), bought
    assert (purse.be(4, 4), prices_in(bob, left)) == (700, {SECOND: 500, THIRD: 900})
    assert [buy(bob, store, slot) for slot in (FIRST, THIRD)] == [IS_GONE, TOO_POOR]

    marks = [(player, player.mark()) for player in (ann, bob)]
    ann.send(0xC3, *CLOSED)
    for player, since in marks:
        closed, window = player.expect_in_order(since, CLOSED, WINDOW_CLOSED)
        assert closed[5:7] == window[4:6] == store[:2]
    assert buy(bob, store, SECOND) == IS_CLOSED

    open_store(ann)
    ann.logout(2)
    browse(bob, store)
    assert buy(bob, store, SECOND) == SUCCESS
    since = bob.mark()
    ann = stage.join("Ann")
    bob.expect_in_order(since, CLOSED, WINDOW_CLOSED, 0x14, 0x12)
    ann.expect(0x0D, since=0, where=lambda notice: "Bob bought Jewel of Soul for 500 Zen" in notice.text(13))
    assert [slot for slot in ann.inventory if slot >= FIRST] == [THIRD]
    if ann.extended:
        assert prices_in(ann, ann.expect_in_order(0, GOODS_AGAIN, CLOSED)[0]) == {THIRD: 900}

    store = open_store(ann)
    bob.command("/setmoney 900")
    assert browse(bob, store) == {THIRD: 900}
    marks = [(player, player.mark()) for player in (ann, bob)]
    assert buy(bob, store, THIRD) == SUCCESS
    for player, since in marks:
        player.expect_in_order(since, PURSE, CLOSED, WINDOW_CLOSED)


perform(scene, ["Ann", "Bob"])
