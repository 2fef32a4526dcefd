//! The table of passes tells the truth about the shaders and the schedule.

use std::collections::BTreeSet;

use flotsam::internals::buffers::Buffer;
use flotsam::internals::device::{KernelStyle, Shaders};
use flotsam::internals::flags::Features;
use flotsam::internals::gpu::{Capacity, buffer_behind, launches};
use flotsam::internals::passes::Pass;
use flotsam::internals::records::{DispatchParams, Params};
use flotsam::internals::schedule::{Stage, step_schedule};
use naga::valid::{GlobalUse, ValidationFlags, Validator};

fn with_every_feature() -> Params {
    Params {
        features: Features::all(),
        substeps: 1,
        iterations: 1,
        hierarchy_depth: 1,
        ..Params::default()
    }
}

/// The buffers of the table that a pass's kernels use, and those of them that they write.
fn accesses(pass: Pass, shaders: &Shaders) -> [BTreeSet<&'static str>; 2] {
    let capacity = Capacity {
        bodies: 9,
        hubs: 1,
        attractors: 1,
        joints: 1,
        characters: 1,
        pieces: 1,
        ..Capacity::default()
    };
    let [mut used, mut written] = [BTreeSet::new(), BTreeSet::new()];
    // A pass's first iteration may have a kernel of its own.
    let stages = [0, 1].map(|iteration| Stage {
        pass,
        dispatch: DispatchParams { iteration, ..Default::default() },
    });
    let params = with_every_feature();
    for launch in stages.iter().flat_map(|stage| launches(stage, &params, &capacity, shaders.style))
    {
        let (file, entry) = launch.kernel;
        let module = naga::front::wgsl::parse_str(&shaders.compose(file)).expect(file);
        let info = Validator::new(ValidationFlags::all(), Default::default())
            .validate(&module)
            .expect(file);
        let index = module.entry_points.iter().position(|point| point.name == entry).expect(entry);
        for (handle, global) in module.global_variables.iter() {
            let name = match global.name.as_deref().unwrap() {
                "source" => launch.sort_buffers[0],
                "destination" => launch.sort_buffers[1],
                // The sweep borrows `body_pairs` as scratch, before the next pass fills it anew.
                "grouped" => continue,
                name => buffer_behind(name),
            };
            let usage = info.get_entry_point(index)[handle];
            let Some(buffer) = Buffer::ALL.iter().find(|buffer| buffer.name() == name) else {
                continue;
            };
            if !usage.is_empty() {
                used.insert(buffer.name());
            }
            if usage.intersects(GlobalUse::WRITE | GlobalUse::ATOMIC) {
                written.insert(buffer.name());
            }
        }
    }
    [used, written]
}

#[test]
fn each_row_lists_the_buffers_that_its_shaders_read_and_write() {
    let shaders = Shaders::new(KernelStyle::Tiled);
    let names =
        |buffers: &[Buffer]| BTreeSet::from_iter(buffers.iter().map(|buffer| buffer.name()));
    // Every kernel reads the status, and many keep private counters in it.
    let without_status = |names: BTreeSet<&'static str>| &names - &BTreeSet::from(["status"]);
    let mut wrong = Vec::new();
    for &pass in Pass::ALL {
        let [used, mut written] = accesses(pass, &shaders).map(without_status);
        if pass == Pass::SortEntries {
            // The radix sort moves the entries back and forth, which overwrites its input.
            written.remove(Buffer::UnsortedEntries.name());
        }
        let declared = [pass.info().reads, pass.info().writes].map(names).map(without_status);
        if declared != [&used - &written, written.clone()] {
            wrong.push(format!(
                "{} reads {:?} and writes {written:?}",
                pass.name(),
                &used - &written
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_step_runs_every_pass_but_the_edits_and_the_reads() {
    let scheduled =
        BTreeSet::from_iter(step_schedule(&with_every_feature(), 0).iter().map(|stage| stage.pass));
    let of_a_step = Pass::InheritVelocity..=Pass::FinalizeBodies;
    assert_eq!(
        scheduled,
        Pass::ALL.iter().copied().filter(|pass| of_a_step.contains(pass)).collect()
    );
}
