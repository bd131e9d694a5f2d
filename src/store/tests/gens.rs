//! The census of the Gens.

use devias_protocol::{Family, GuildId};

use super::*;
use crate::store::gens::READINGS_PER_CENSUS;

on_both!(a_census_follows_scores_names_roles_guilds_and_deletions);

impl Fixture {
    /// Reads the news until a census has been due.
    async fn census(&mut self) -> Option<GensCensus> {
        let mut told = None;
        for _ in 0..READINGS_PER_CENSUS {
            told = told.or(self.channel.news().await.unwrap().gens);
        }
        told
    }

    async fn ranked(&mut self) -> Vec<String> {
        let leaders = self.store.gens_leaders(Family::Vanert, 20).await.unwrap();
        leaders.iter().map(|leader| format!("{} {}", leader.name, leader.contribution)).collect()
    }
}

async fn a_census_follows_scores_names_roles_guilds_and_deletions(mut f: Fixture) {
    assert_eq!(f.census().await, None);
    let ann = f.ann.character.clone();
    let bob = f.bob.character.clone();
    let score = |of: &devias_world::characters::Character, family, value| Score {
        ranking: GensCensus::ranking_of(family),
        owner: Owner::Character(of.account, of.id),
        name: of.name,
        value,
    };
    let scores = vec![
        score(&ann, Family::Duprian, 0),
        score(&ann, Family::Vanert, 10),
        score(&bob, Family::Vanert, 70),
    ];
    let founding = GuildChange::Found(ann.id, Name::new("Ravens").unwrap(), devias_protocol::Emblem([1; 32]));
    let social = SocialRequests { guilds: vec![GuildRequest::by_admin(founding)], ..Default::default() };
    f.channel.save(&Checkpoint { scores, social, ..f.channel.checkpoint(1) }).await;
    let place =
        |character, place, contribution| GensPlace { character, family: Family::Vanert, place, contribution };
    let guilds = vec![(GuildId(1), Family::Vanert)];
    let places = vec![place(bob.id, 1, 70), place(ann.id, 2, 10)];
    assert_eq!(f.census().await, Some(GensCensus { places, guilds: guilds.clone() }));
    assert_eq!(f.census().await, None);

    f.store.edit(&format!("UPDATE characters SET name = 'Robert' WHERE id = {}", bob.id.0)).await;
    assert_eq!(f.ranked().await, ["Robert 70", "Ann 10"]);
    f.channel.save(&Checkpoint { deleted_characters: vec![bob.id], ..f.channel.checkpoint(2) }).await;
    assert_eq!(f.census().await.unwrap().places, [place(ann.id, 1, 10)]);

    // A game master has no place, and still counts for its guild.
    f.store.edit("UPDATE accounts SET role = 'gm'").await;
    let census = Some(GensCensus { places: vec![], guilds });
    assert_eq!(f.census().await, census);
    f.channel.begin_next_run().await.unwrap();
    assert_eq!(f.channel.news().await.unwrap().gens, census);
}
