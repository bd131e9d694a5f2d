//! What a script's hook costs. Each figure is one line of chat, so the first is to be taken off the others.

use criterion::Criterion;
use devias::world::protocol::{ChatLine, ClientMessage};
use devias::world::testkit::Kit;

const SCRIPTS: [(&str, &str); 5] = [
    ("no script", ""),
    ("an empty hook", "devias.on('chat', function() end)"),
    (
        "a veto that reads a field",
        "devias.veto('chat', function(p) if p.level > 400 then return 'No.' end end)",
    ),
    ("a hook that saves a count", "devias.on('chat', function(p) p.saved.n = (p.saved.n or 0) + 1 end)"),
    (
        "a hook with 1,000 rounds of a loop",
        "devias.on('chat', function() for i = 1, 1000 do _ = i * i end end)",
    ),
];

pub fn hooks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("a line of chat with");
    for (name, script) in SCRIPTS {
        let mut source = crate::source();
        source.files.add_patch("scripts/bench.lua", script);
        let mut kit = Kit::new(source.load().unwrap());
        let ann = kit.join("Ann");
        let line = ClientMessage::Chat(ChatLine::new("Hello"));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|rounds| {
                let mut spent = std::time::Duration::ZERO;
                for _ in 0..rounds {
                    // Neither the player nor the script may run out of its allowance.
                    kit.wait_seconds(1);
                    let began = std::time::Instant::now();
                    kit.send(ann, line.clone());
                    spent += began.elapsed();
                    assert!(!kit.received(ann).is_empty(), "the line was refused");
                }
                spent
            });
        });
        assert_eq!(kit.world().troubles(), []);
    }
    group.finish();
}
