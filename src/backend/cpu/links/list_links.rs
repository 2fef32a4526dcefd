//! Lists each joint, wheel and character hit as a pair of bodies, and asks for a new pair list if
//! any has changed. The twin of `shaders/links/list_links.wgsl`, which gives the encoding.

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{JointFlags, LinkKind};
use crate::pipeline::records::{DispatchParams, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        joints,
        joint_sims,
        wheels,
        wheel_contacts,
        characters,
        character_moves,
        links,
        status,
        ..
    } = memory;
    // An inactive link keeps its place, and joins the static world body to itself.
    let link_pair = |kind: LinkKind, index: usize, is_active: bool, active_fields: [u32; 3]| {
        let [b, body_a, body_b] =
            if is_active { active_fields } else { [0, params.world_body, params.world_body] };
        Pair { a: kind.pack(index as u32), b, body_a, body_b, ..Pair::default() }
    };
    let joint_links = joints.iter().zip(&*joint_sims).enumerate().map(|(i, (joint, joint_sim))| {
        // If the serials differ, the broken flag belongs to an earlier joint in this slot.
        let is_active =
            joint.serial != 0 && (joint_sim.is_broken == 0 || joint_sim.serial != joint.serial);
        let filter = (joint.flags & JointFlags::DISABLES_COLLISION).bits();
        link_pair(LinkKind::JOINT, i, is_active, [filter, joint.body_a, joint.body_b])
    });
    let wheel_links =
        wheels.iter().zip(&*wheel_contacts).enumerate().map(|(i, (wheel, contact))| {
            link_pair(
                LinkKind::WHEEL,
                i,
                contact.collider != NONE,
                [0, contact.ground_body, wheel.body],
            )
        });
    let hit_links = (0..4 * characters.len()).map(|hit| {
        let (character, result) = (&characters[hit / 4], &character_moves[hit / 4]);
        let collider = result.colliders[hit % 4];
        let fields = [collider, character.body, result.bodies[hit % 4]];
        link_pair(LinkKind::CHARACTER_HIT, hit, collider != NONE, fields)
    });
    for (old, new) in links.iter_mut().zip(joint_links.chain(wheel_links).chain(hit_links)) {
        status[0].rebuild |= u32::from(std::mem::replace(old, new) != new);
    }
}
