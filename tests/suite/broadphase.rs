//! Checks the sort-and-sweep broadphase against brute force, and its radix sort against the
//! standard library's stable sort.

use flotsam::internals::buffers::Memory;
use flotsam::internals::flags::BodyFlags;
use flotsam::internals::gpu::Gpu;
use flotsam::internals::next_step;
use flotsam::internals::passes::Pass;
use proptest::prelude::*;

use crate::support::arbitrary::{rotation, seeded, vector};
use crate::support::*;

/// Generates boxes in three distant clusters. Most are small, and a few are thin or huge.
fn body() -> impl Strategy<Value = Body> {
    let size =
        prop_oneof![20 => vector(0.2, 1.5), 3 => vector(0.01, 12.0), 1 => vector(0.1, 3000.0)];
    let cluster =
        prop::sample::select(vec![Vec3::ZERO, vec3(-80.0, 0.0, 0.0), vec3(1e5, -3e4, 2e4)]);
    (size, cluster, vector(-7.0, 7.0), rotation(), 0..5).prop_map(
        |(size, cluster, offset, rotation, kind)| {
            let body = if kind == 0 { Body::fixed() } else { Body::dynamic() };
            body.at(cluster + offset).rotation(rotation).collider(Collider::cuboid(size))
        },
    )
}

/// Lists, in sorted order, the collider pairs whose fat AABBs overlap and that include a dynamic
/// body.
fn brute_force_pairs(memory: &Memory) -> Vec<(u32, u32)> {
    let count = memory.fat_aabbs.len() as u32;
    let is_pair = |&(i, j): &(u32, u32)| {
        let (a, b) = (memory.fat_aabbs[i as usize], memory.fat_aabbs[j as usize]);
        a.min.cmple(b.max).all()
            && b.min.cmple(a.max).all()
            && (a.flags | b.flags).contains(BodyFlags::DYNAMIC)
    };
    (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j))).filter(is_pair).collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn sweep_finds_each_overlapping_pair_exactly_once(bodies in prop::collection::vec(body(), 1..700)) {
        let settings = space().substeps(1).sweeps(1);
        let on_gpu = both_styles().iter().map(|context| world_on(context, settings.clone()).unwrap());
        for mut world in on_gpu.chain(World::new(settings.clone(), Backend::Cpu)) {
            world.add_bodies(bodies.clone()).unwrap();
            world.step().unwrap();
            let memory = download(&mut world, &[Buffer::FatAabbs, Buffer::Pairs]).unwrap();
            prop_assert!(memory.pairs.is_sorted_by_key(|pair| (pair.a, pair.b)));
            let mut found: Vec<_> = memory.pairs.iter().map(|pair| (pair.a.min(pair.b), pair.a.max(pair.b))).collect();
            found.sort_unstable();
            prop_assert_eq!(found, brute_force_pairs(&memory));
        }
    }

    #[test]
    fn serial_and_tiled_radix_sorts_are_stable(bodies in prop::collection::vec(body(), 1..3000)) {
        for context in both_styles() {
            let mut world = world_on(context, space().initial_contacts(100_000)).unwrap();
            world.add_bodies(bodies.clone()).unwrap();
            let job = next_step(&mut world).unwrap();
            let engine: &mut dyn std::any::Any = engine_of(&mut world);
            let gpu: &mut Gpu = engine.downcast_mut().unwrap();
            let sort_stage = job.stages(0).iter().position(|stage| stage.pass == Pass::SortEntries).unwrap();
            let mut memory = Memory::default();
            gpu.execute(|gpu| {
                gpu.load(&job)?;
                (0..sort_stage).try_for_each(|stage| gpu.run_stage(&job, stage))?;
                gpu.download(&job.params, &[Buffer::UnsortedEntries], &mut memory)?;
                gpu.run_stage(&job, sort_stage)?;
                gpu.download(&job.params, &[Buffer::SortedEntries], &mut memory)
            }).unwrap();
            memory.unsorted_entries.sort_by_key(|entry| entry.key);
            prop_assert!(memory.sorted_entries.len() >= bodies.len());
            prop_assert_eq!(memory.sorted_entries, memory.unsorted_entries);
        }
    }
}

#[test]
fn aabb_tests_per_body_do_not_grow_with_the_body_count() {
    for count in [1000, 30_000] {
        let mut playback = built_in("stacks", count).start(Backend::Cpu).unwrap();
        playback.step().unwrap();
        let sorted = download(playback.world(), &[Buffer::SortedEntries]).unwrap().sorted_entries;
        // A cube's AABB spans fewer than five sort keys along the sweep axis, so the sweep tests an
        // entry only against those whose keys are at most 4 higher.
        let tests = |i: usize| {
            sorted[i + 1..].iter().take_while(|entry| entry.key <= sorted[i].key + 4).count()
        };
        let per_body = (0..sorted.len()).map(tests).sum::<usize>() as f32 / count as f32;
        assert!(per_body < 20.0, "{per_body} tests per body among {count}");
    }
}

/// The collider pairs of the first step, in the order of the list.
fn first_pairs(world: &mut World) -> Vec<(u32, u32)> {
    world.step().unwrap();
    let pairs = download(world, &[Buffer::Pairs]).unwrap().pairs;
    pairs.iter().map(|pair| (pair.a, pair.b)).collect()
}

#[test]
fn a_body_among_thousands_of_static_ones_in_one_spot_pairs_with_each() {
    // So many pairs with one collider A are sorted on the GPU, and not ranked.
    let zone = Body::fixed().collider(Collider::sphere(2.0).trigger(true));
    for mut world in worlds(space().substeps(1)) {
        world.add_bodies(vec![zone.clone(); 1500]).unwrap();
        world.add_bodies([-0.6, 0.6].map(|x| ball([x, 0.0, 0.0]))).unwrap();
        world.add_bodies(vec![zone.clone(); 1500]).unwrap();
        let zones = (0..1500).chain(1502..3002);
        let expected = [1500, 1501].into_iter().flat_map(|a| zones.clone().map(move |b| (a, b)));
        assert_eq!(first_pairs(&mut world), Vec::from_iter(expected));
    }
}

#[test]
fn static_bodies_in_one_spot_are_not_tested_against_each_other() {
    // If they were, the GPU's threads would pass their limit.
    for mut world in worlds(space().substeps(1)) {
        world.add_bodies(vec![Body::fixed().collider(Collider::sphere(0.5)); 20_000]).unwrap();
        assert_eq!(first_pairs(&mut world), []);
    }
}

#[test]
fn pipes_in_a_rack_make_no_pairs_and_do_not_crowd_a_strip() {
    let pipe = |k: u32| {
        solid(Collider::capsule(0.025, 6.0), 0.075 * vec3((k % 20) as f32, 0.0, (k / 20) as f32))
    };
    for mut world in worlds(space()) {
        world.add_bodies((0..400).map(pipe)).unwrap();
        assert_eq!(first_pairs(&mut world), []);
        let entries = download(&mut world, &[Buffer::SortedEntries]).unwrap().sorted_entries;
        assert!(entries.chunk_by(|a, b| a.key == b.key).all(|run| run.len() < 30));
    }
}
