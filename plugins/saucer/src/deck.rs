use devias_world::panels::Card;
use devias_world::rand::{Rng, RngExt};

/// The next card of a freshly shuffled shoe from which `dealt` are gone. No order is kept, so none can leak.
pub(crate) fn draw(rng: &mut impl Rng, decks: u8, dealt: impl Iterator<Item = Card> + Clone) -> Card {
    loop {
        let place = rng.random_range(0..Card::IN_A_DECK * usize::from(decks));
        let card = Card::at(place);
        let copy = place / Card::IN_A_DECK;
        if dealt.clone().filter(|gone| *gone == card).count() <= copy {
            return card;
        }
    }
}
