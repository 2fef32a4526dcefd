//! Counts the bytes that one call of a pass moves, from the records' sizes and the live counts.
//!
//! A call reads each live record of its row's `reads` once, and writes each of its `writes` once.
//! Where it touches only some fields, `touched_fields.rs` lists them, and it is charged for the
//! sectors that hold those. `docs/commands.md` says what that leaves out.

use super::touched_fields::{Fields, one_point_fields, touched_fields};
use crate::pipeline::buffers::{Buffer, Extent};
use crate::pipeline::constants::islands::ISLAND_LANES;
use crate::pipeline::flags::Features;
use crate::pipeline::layout::{Field, Layout};
use crate::pipeline::passes::{Pass, Threads};
use crate::pipeline::records::{Params, Status};
use crate::pipeline::schedule::{Stage, Workload};

/// The fewest bytes that a GPU moves between its memory and its cache.
const SECTOR: usize = 32;

/// The bytes that a stage reads and writes. `status` is the one that the stage left, since the end
/// of a step forgets whether the pair list was rebuilt.
pub fn bytes_moved(stage: &Stage, params: &Params, status: &Status) -> u64 {
    if status.halted != 0 || !stage.is_needed(&Workload::of(status, params)) {
        return 0;
    }
    let (mut params, mut status) = counts_for(stage, params, status);
    if status.active_item_count != 0 && status.rebuild == 0 && skips_sleepers(stage.pass) {
        for count in [&mut params.body_count, &mut params.collider_count, &mut status.pair_count] {
            *count = status.active_item_count.min(*count);
        }
    }
    let info = stage.pass.info();
    let bytes_in = |&buffer: &Buffer| {
        let (read, written) = touched_fields(stage, buffer);
        let each = sector_bytes(buffer.layout(), read) + sector_bytes(buffer.layout(), written);
        let count = record_count(stage, buffer, &params, &status) as u64;
        let Some(fields) = one_point_fields(stage, buffer) else { return each as u64 * count };
        let one_point_count = u64::from(status.one_point_count);
        sector_bytes(buffer.layout(), fields) as u64 * one_point_count
            + each as u64 * (count - one_point_count)
    };
    info.reads.iter().chain(info.writes).map(bytes_in).sum()
}

/// Whether a pass visits only the active items, while most bodies sleep.
fn skips_sleepers(pass: Pass) -> bool {
    use Pass::*;
    let visits_all = [PrepareRestitution, CcdTimeOfImpact, CcdClamp, AlignToAttractor, WriteEvents];
    (ComputeAabbs..=FinalizeBodies).contains(&pass) && !visits_all.contains(&pass)
}

/// The counts of the part of the world that a stage works on: the hard islands, the small ones, or
/// all but those.
fn counts_for(stage: &Stage, params: &Params, status: &Status) -> (Params, Status) {
    let (mut params, mut status) = (*params, *status);
    let all_contacts = status.contact_count;
    let mut links = status.constraint_count - all_contacts;
    if stage.dispatch.is_extra != 0 {
        params.body_count = status.hard_body_count;
        params.joint_count = params.joint_count.min(status.hard_link_count);
        params.wheel_count = params.wheel_count.min(status.hard_link_count - params.joint_count);
        (status.contact_count, links) = (status.hard_contact_count, status.hard_link_count);
    } else if stage.dispatch.skips_small_islands != 0 {
        let [small_bodies, small_contacts] = small_island_counts(&params, &status);
        params.body_count -= small_bodies;
        status.contact_count -= small_contacts;
    } else if stage.pass == Pass::SolveIslands {
        ([params.body_count, status.contact_count], links) =
            (small_island_counts(&params, &status), 0);
    } else {
        return (params, status);
    }
    // The status does not count this part's sides or one-point contacts, so take its share of all.
    let one_point = u64::from(status.one_point_count) * u64::from(status.contact_count);
    status.one_point_count = (one_point / u64::from(all_contacts.max(1))) as u32;
    let constraints = status.contact_count + links;
    let sides = u64::from(status.adjacent_count) * u64::from(constraints);
    status.adjacent_count = (sides / u64::from(status.constraint_count.max(1))) as u32;
    status.constraint_count = constraints;
    (params, status)
}

/// The bodies and the contacts of the small islands. Where they are too few for the others to be
/// listed, this counts none.
fn small_island_counts(params: &Params, status: &Status) -> [u32; 2] {
    let are_others_counted = status.has_unfused_bodies == 0 || status.unfused_body_count > 0;
    if !params.has(Features::FUSED_ISLANDS) || !are_others_counted {
        return [0; 2];
    }
    let bodies = params.body_count - status.unfused_body_count;
    let contacts = status.contact_count - status.unfused_contact_count;
    [bodies.min(status.island_group_count * ISLAND_LANES), contacts]
}

/// How many of a buffer's records a stage touches.
fn record_count(stage: &Stage, buffer: Buffer, params: &Params, status: &Status) -> usize {
    use Extent::*;
    let live = buffer.extent().live(params, status);
    let items = item_count(stage.pass, params, status).map(|items| items as usize);
    let is_read_only = stage.pass.info().reads.contains(&buffer);
    match (buffer.extent(), items) {
        (One, _) => 0,
        // What a search visits is not known, and is a small part of a large mesh or tree.
        (Geometry | BvhLeaves(2) | AttractorLeaves(2), _) if is_read_only => 0,
        (HardItems, _) if is_read_only && stage.dispatch.is_extra == 0 => 0,
        (HardItems, None) if is_read_only => params.body_count as usize,
        // An item has at most two bodies, two colliders and two iterates.
        (Bodies | BodiesWith(_) | Adjacent, _) if stage.pass == Pass::SolveIslands => live,
        (Bodies | BodiesWith(_) | Colliders | Iterates, Some(items)) => live.min(2 * items),
        (_, Some(items)) => live.min(items),
        (_, None) => live,
    }
}

/// The number of items of a pass that goes through a list, and looks up the records of each.
fn item_count(pass: Pass, params: &Params, status: &Status) -> Option<u32> {
    use Pass::*;
    Some(match (pass, pass.info().threads) {
        (PrepareContacts | SolveContacts | SolveIslands, _) => status.contact_count,
        (WarmStart | SolveRestitution | StoreImpulses, _) => status.constraint_count,
        (AppendLinkPairs | FinalizeLinks, _) | (_, Threads::Links) => params.link_count(),
        (CharacterMove, _) | (_, Threads::Characters) => params.character_count,
        (_, Threads::Joints) => params.joint_count,
        (_, Threads::Wheels) => params.wheel_count,
        (_, Threads::PrescribedBodies) => params.prescribed_count,
        (_, Threads::ArrayBodies) => params.array_length,
        (_, Threads::Edits) => params.edit_count,
        (_, Threads::LinkEdits) => params.link_edit_count,
        (_, Threads::Queries) => params.query_count,
        _ => return None,
    })
}

/// The bytes of one record's sectors that hold any of these fields.
fn sector_bytes(layout: Layout, fields: Fields) -> usize {
    let names = match fields {
        Fields::All => return layout.size,
        Fields::EveryOtherRecord => return layout.size / 2,
        Fields::Only(names) => names,
    };
    let touched = layout.fields.iter().filter(|field| names.contains(&field.name));
    let sectors = (0..layout.size).step_by(SECTOR).map(|at| at..layout.size.min(at + SECTOR));
    sectors
        .filter(|sector| {
            let overlaps = |field: &Field| {
                field.offset < sector.end && sector.start < field.offset + field.size
            };
            touched.clone().any(overlaps)
        })
        .map(|sector| sector.len())
        .sum()
}
