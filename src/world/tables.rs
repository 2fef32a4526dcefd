//! Builds the tables from which the passes learn what differs between worlds.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::store::body_set::BodySet;
use super::store::world_set::WorldEntry;
use crate::Settings;
use crate::backend::job::Tables;
use crate::pipeline::constants::broadphase::{PADDING, STRIP_WIDTH_BITS};
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::records::WorldParams;

/// The width of a broadphase strip, in widths of a typical collider.
const STRIP_WIDTH: f32 = 2.5;

/// The tables, and the totals over all worlds that `Params` needs.
#[derive(Default)]
pub struct WorldTables {
    pub tables: Tables,
    /// Those that any world uses.
    pub features: Features,
    pub has_changed_settings: bool,
    pub reporting_bodies: u32,
    pub any_world_body: Option<u32>,
    /// How many slots `slot_runs` has. That only grows.
    slot_count: u32,
}

impl WorldTables {
    /// Brings everything up to date. A table whose records are the same keeps its `Arc`, and so is not
    /// uploaded again.
    pub fn update(&mut self, body_set: &mut BodySet) {
        if !body_set.worlds.has_changed {
            return;
        }
        body_set.follow_cutting_rules();
        body_set.worlds.has_changed = false;
        let have_settings_changed = std::mem::take(&mut body_set.worlds.have_settings_changed);
        let (worlds, tables) = (&body_set.worlds, &mut self.tables);
        if have_settings_changed {
            let layers = worlds.iter().flat_map(|world| layer_matrix(&world.settings));
            replace_if_new(&mut tables.ignored_layers, layers.collect());
            let pools = worlds.iter().flat_map(|world| &world.fluids.pools);
            replace_if_new(&mut tables.pools, pools.copied().collect());
        }
        if worlds.len() > 1 && tables.body_worlds.len() != body_set.body_extent() as usize {
            let slots = 0..body_set.body_extent();
            tables.body_worlds = slots.map(|slot| body_set.bodies.world_of(slot)).collect();
        }
        let slots =
            worlds.iter().flat_map(|world| [&world.bodies, &world.colliders, &world.joints]);
        let slot_count = slots.clone().map(|slots| slots.count).sum();
        if std::mem::replace(&mut self.slot_count, slot_count) != slot_count {
            let runs = slots.flat_map(|slots| &slots.runs);
            tables.slot_runs = runs.flat_map(|run| [run.start, run.end]).collect();
        }

        let (mut records, mut waves) = (Vec::<WorldParams>::new(), Vec::new());
        let mut first_waves = HashMap::new();
        for world in worlds.iter() {
            let mut record = params_of(world, &records.last().copied().unwrap_or_default());
            if record.wave_count > 0 {
                let clock = [world.clock.time, world.clock.wave_time].map(f64::to_bits);
                let first_wave =
                    first_waves.entry((Arc::as_ptr(&world.fluids), clock)).or_insert_with(|| {
                        waves.extend(world.waves());
                        waves.len() as u32 - record.wave_count
                    });
                record.first_wave = *first_wave;
            }
            records.push(record);
        }
        self.features = records.iter().map(|record| record.features).collect();
        self.has_changed_settings = worlds.iter().any(|world| world.wake_all);
        self.reporting_bodies =
            worlds.iter().map(|world| world.feature_counts.reporting_bodies as u32).sum();
        self.any_world_body = worlds.iter().find_map(|world| world.world_body);
        replace_if_new(&mut tables.worlds, records);
        replace_if_new(&mut tables.waves, waves);
    }
}

/// A world's record, without its first wave. Its other lists follow those of the `previous` world.
fn params_of(world: &WorldEntry, previous: &WorldParams) -> WorldParams {
    let WorldEntry { settings, fluids, feature_counts, bodies, colliders, joints, .. } = world;
    let counts = feature_counts.summary();
    let strip_width = STRIP_WIDTH * counts.typical_width.max(CONTACT_MARGIN);
    let strip_widths = STRIP_WIDTH * counts.typical_widths.max(Vec3::splat(CONTACT_MARGIN));
    let is_marine = fluids.cutting_rules.has_marine_water;
    let features = flags_where([
        (settings.has_fluids(), Features::WATER),
        (is_marine || settings.air.is_some(), Features::FLOW),
        (is_marine, Features::TILTING_DECKS),
        (joints.count > 0, Features::JOINTS),
        // An attractor couples the substeps of islands that do not touch.
        (feature_counts.attractors == 0, Features::FUSED_ISLANDS),
    ]);
    let collider_runs = previous.end_of_runs + bodies.runs.len() as u32;
    let joint_runs = collider_runs + colliders.runs.len() as u32;
    WorldParams {
        gravity: settings.gravity,
        features: features | counts.features,
        first_pool: previous.pools().end as u32,
        first_attractor: previous.attractors().end as u32,
        attractor_count: feature_counts.attractors as u32,
        quanta_per_metre: (1 << STRIP_WIDTH_BITS) as f32 / strip_widths,
        max_padding: 2.0 * PADDING * strip_width,
        first_leaf: previous.leaves().end as u32,
        leaf_count: colliders.count,
        settings_changed: world.wake_all.into(),
        body_runs: previous.end_of_runs,
        collider_runs,
        joint_runs,
        end_of_runs: joint_runs + joints.runs.len() as u32,
        ..fluids.params
    }
}

/// A symmetric 32 × 32 bit matrix: bit b of row a is set if layers a and b do not collide.
fn layer_matrix(settings: &Settings) -> [u32; 32] {
    let mut rows = [0; 32];
    for &(a, b) in &settings.ignored_layers {
        rows[a as usize] |= 1 << b;
        rows[b as usize] |= 1 << a;
    }
    rows
}

fn replace_if_new<T: bytemuck::Pod>(table: &mut Arc<[T]>, records: Vec<T>) {
    if bytemuck::cast_slice::<_, u32>(table) != bytemuck::cast_slice::<_, u32>(&records) {
        *table = records.into();
    }
}
