use criterion::Criterion;
use devias::world::Chance;
use devias::world::drops::{DropGroup, DropTable};
use devias::world::protocol::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub fn drop_table(criterion: &mut Criterion) {
    let lost_tower = MapId(4);
    let poison_shadow = MonsterKind(39);
    let level = 50;
    let data = crate::source().load().unwrap().data;
    let groups = data.drops.iter().filter(|group| group.applies_to(lost_tower, poison_shadow, level));
    let tenth = |group: &DropGroup| {
        let mut group = group.clone();
        group.chance = Chance::new(group.chance.value() / 10.0);
        vec![group; 10]
    };
    let tenfold: Vec<DropGroup> = groups.flat_map(tenth).collect();
    for (name, table) in [
        ("roll a level-50 monster's drop", DropTable::for_monster(&data, lost_tower, poison_shadow, level)),
        ("roll with ten times the groups", DropTable::new(&data, tenfold.iter(), level, 1)),
    ] {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        criterion.bench_function(name, |bench| bench.iter(|| table.roll(&mut rng)));
    }
}
