//! World events on an ordinary map, in which whoever is there takes part.

use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::*;
use devias_world::protocol::{MapId, Zen};
use devias_world::watching::Scene;
use devias_world::{Plugin, PluginError, Ranking, Registry, Text, World};

use crate::{Client, Game, GameSource, Kit, loner, source};

const SILENT_MAP: MapId = MapId(40);

struct Rules;

/// Keeps what it has heard, apart from the seconds.
struct Vigil(Vec<SessionEvent>);

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, _: &mut World, _: SessionId) -> Box<dyn MiniGame> {
        Box::new(Vigil(Vec::new()))
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(SILENT_MAP)
    }

    fn is_world_event(&self) -> bool {
        true
    }
}

impl MiniGame for Vigil {
    fn handle(&mut self, _: &mut World, event: SessionEvent) {
        if event != SessionEvent::Second {
            self.0.push(event);
        }
    }

    fn scene(&self, _: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        scene.status = Text::phrase("All is quiet");
        Some(scene)
    }
}

impl Plugin for Rules {
    fn name(&self) -> &'static str {
        "vigil"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind("vigil", |_, _, _| Rules)
    }
}

fn vigil(keys: &str) -> Game {
    let mut source = GameSource { plugins: vec![Arc::new(Rules)], ..source() };
    let game = format!("[[game]]\nid = 'v'\nname = 'Vigil'\nkind = 'vigil'\n{keys}");
    source.files.add_edited("seed-data/mini-games/test.toml", game);
    source.load().unwrap()
}

fn running(kit: &Kit) -> Option<SessionId> {
    kit.world().sessions().next().map(|(id, _)| id)
}

fn heard(kit: &Kit) -> Vec<SessionEvent> {
    kit.world().game::<Vigil>(running(kit).unwrap()).unwrap().0.clone()
}

fn pay(kit: &mut Kit, client: Client) -> bool {
    let session = running(kit).unwrap();
    let player = kit.id(client);
    let mut reward = Reward::default();
    reward.zen = Zen(500);
    reward.points = 3;
    kit.act(|world| world.reward(session, player, &reward, Ranking("vigil"))).is_some()
}

#[test]
fn whoever_is_on_the_map_is_a_member_and_can_be_watched_unless_it_forbids_that() {
    let mut kit = Kit::new(vigil(""));
    let ann = loner(&mut kit, "Ann");
    let bob = loner(&mut kit, "Bob");
    let cid = kit.join("Cid");
    let session = running(&kit).unwrap();
    let ids = [kit.id(ann), kit.id(bob)];
    assert_eq!(kit.world().members(session), ids);
    assert_eq!(heard(&kit)[..2], [SessionEvent::Joined(ids[0]), SessionEvent::Arrived(ids[0])]);
    kit.say(ann, "/watchers off");
    kit.wait_seconds(1);
    let games = kit.world().watchable_games();
    assert_eq!(kit.world().data().texts.render(&games[0].party), "Bob");
    kit.expect(cid, "/watch Bob", "All is quiet");

    kit.say(ann, "/move Lorencia 130 130");
    kit.disconnect(bob);
    kit.wait_seconds(1);
    assert!(heard(&kit).contains(&SessionEvent::Left(ids[0], Leaving::LeftTheMap)));
    assert!(heard(&kit).contains(&SessionEvent::Left(ids[1], Leaving::Disconnected)));
    assert_eq!(running(&kit), Some(session), "an empty map does not end it");
}

#[test]
fn a_round_pays_once_also_across_a_restart_and_the_next_follows_it() {
    let mut kit = Kit::new(vigil(""));
    let ann = loner(&mut kit, "Ann");
    assert_eq!([pay(&mut kit, ann), pay(&mut kit, ann)], [true, false]);
    kit.wait_seconds(10);
    kit.crash();
    let ann = kit.return_as(ann);
    let session = running(&kit).unwrap();
    assert!(kit.world().has_resumed(session));
    assert!(!pay(&mut kit, ann));

    kit.act(|world| world.set_deadline(session, Duration::from_secs(10)));
    kit.wait_seconds(11);
    assert_eq!(heard(&kit).last(), Some(&SessionEvent::Deadline), "its deadline does not end it");
    kit.act(|world| world.end_session(session));
    kit.wait_seconds(1);
    assert!(pay(&mut kit, ann));
    assert_eq!(kit.world().points(kit.id(ann), Ranking("vigil")), 6);
}

#[test]
fn the_list_of_events_shows_its_status_or_its_pause_and_an_admin_can_close_it() {
    let mut kit = Kit::new(vigil(""));
    let ann = kit.join("Ann");
    kit.expect(ann, "/events", "Vigil: All is quiet.");
    let session = running(&kit).unwrap();
    kit.act(|world| world.set_opens_in(session, Duration::from_mins(20)));
    kit.expect(ann, "/events", "Vigil opens in 20 min.");
    kit.say(ann, "/event start vigil");
    assert_eq!(heard(&kit), [SessionEvent::StartedAgain]);

    kit.say(ann, "/event close vigil");
    kit.wait_seconds(30);
    assert_eq!(running(&kit), None);
    kit.say(ann, "/event reopen vigil");
    kit.wait_seconds(1);
    kit.expect(ann, "/events", "Vigil: All is quiet.");
}

#[test]
fn reloaded_data_waits_for_an_empty_map_and_its_days_hold() {
    // The 8th of January 2027 is a Friday.
    let mut kit = Kit::at(vigil("weekdays = ['friday']"), "2027-01-08T23:59", "UTC", 0);
    let ann = loner(&mut kit, "Ann");
    let first = running(&kit);
    kit.reload(vigil("weekdays = ['friday']"));
    kit.wait_seconds(5);
    assert_eq!(running(&kit), first);
    kit.say(ann, "/move Lorencia 130 130");
    kit.wait_seconds(1);
    assert_ne!(running(&kit), first);
    assert!(kit.world().has_resumed(running(&kit).unwrap()));
    kit.wait_seconds(60);
    assert_eq!(running(&kit), None);
}

/// The timetable does not look at its games while nothing is due, and must be woken by each of these.
#[test]
fn starts_and_ends_come_on_the_second_also_between_full_minutes() {
    let mut kit = Kit::at(vigil("weekdays = ['Monday']"), "2027-01-04T23:58:05", "UTC", 0);
    let ann = kit.join("Ann");
    let first = running(&kit).unwrap();
    kit.wait_seconds(2);
    kit.act(|world| world.end_session(first));
    kit.wait_seconds(5);
    assert_eq!(running(&kit), None);
    kit.wait_seconds(6);
    assert!(running(&kit).is_some(), "the next round begins 10 seconds after the last");

    kit.say(ann, "/event close vigil");
    kit.wait_seconds(15);
    assert_eq!(running(&kit), None);
    kit.say(ann, "/event reopen vigil");
    kit.wait_seconds(2);
    assert!(running(&kit).is_some());
    kit.wait_seconds(87);
    assert_eq!(running(&kit), None, "Monday is over");
}
