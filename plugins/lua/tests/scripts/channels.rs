//! What scripts send to all channels, and hear of them.

use devias_world::CharacterId;
use devias_world::host::RelayMessage;

use crate::*;

const SCRIPT: &str = r#"
    devias.on("message", function(value, channel) devias.announce(tostring(value and value[2]) .. " from " .. channel) end)
    devias.on("presence", function(name, channel)
      devias.announce(name .. " " .. tostring(channel) .. " " .. tostring(devias.channel_of(name)))
    end)
    devias.command("send", function() devias.send_to_channels({ 1, "two" }) end)
    devias.command("fail", function() devias.send_to_channels({}) devias.refuse("No.") end)
    devias.command("large", function() devias.send_to_channels(string.rep("a", 5000)) end)
    devias.command("flood", function(player)
      local sent = 0
      while devias.send_to_channels(nil) do sent = sent + 1 end
      player:tell("Sent " .. sent)
    end)"#;

#[test]
fn a_message_reaches_the_same_script_on_every_channel_and_no_other_script() {
    let game =
        game(&[("test.lua", SCRIPT), ("other.lua", "devias.on('message', function() error('heard') end)")]);
    let mut one = Kit::new(game.clone());
    let mut two = Kit::new(game).as_channel(2);
    let ann = one.join("Ann");
    let bob = two.join("Bob");
    one.expect(ann, "/send", "two from 1");
    two.hear_from(1, &mut one);
    two.message_from(3, "lua/test", "not JSON");
    assert!(notices(&two.received(bob)).ends_with("two from 1\nnil from 3"));
    assert!(troubles(&one).is_empty() && troubles(&two).is_empty());
}

#[test]
fn a_refused_or_large_message_is_not_sent_and_a_flood_ends_without_an_error() {
    let (mut kit, ann) = kit_with(SCRIPT);
    kit.relayed();
    kit.expect(ann, "/fail", "No.");
    kit.expect(ann, "/flood", "Sent 50");
    assert!(troubles(&kit).is_empty());
    kit.expect(ann, "/large", "has 5002 bytes, and can have 4096");
    let sent = RelayMessage::FromPlugin { topic: "lua/test".into(), body: "null".into() };
    assert_eq!(kit.relayed(), vec![sent; 50]);
}

#[test]
fn a_script_hears_who_comes_and_goes_on_other_channels() {
    let (mut kit, ann) = kit_with(SCRIPT);
    kit.received(ann);
    kit.come_online_on(4, CharacterId(7), "Far");
    kit.go_offline_on(4, CharacterId(7));
    assert_eq!(notices(&kit.received(ann)), "Far 4 4\nFar nil nil");
}
