//! Master levels in scripts.

use crate::*;

#[test]
fn a_script_hears_of_a_master_level_and_reads_its_points() {
    let script = r#"devias.on("master_level_up", function(player)
          player:tell("Level " .. player.master_level .. ", points " .. player.master_points)
        end)"#;
    let creatable = ("seed-data/classes.csv", "class,creatable\n7,yes\n");
    let mut kit = Kit::new(game(&[("test.lua", script), creatable]));
    let ann = kit.join_as("Ann", ClassId(7), Role::GameMaster);
    for line in ["/setlevel 400", "/setmasterlevel 4", "/setmasterleveluppoints 0"] {
        kit.say(ann, line);
    }
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, 40_000_000));
    assert_eq!(notices(&kit.received(ann)), "Level 5, points 1");
}
