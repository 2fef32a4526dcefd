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
    let link = |kind: LinkKind, number: usize, holds: bool, ids: [u32; 3]| {
        let [b, body_a, body_b] =
            if holds { ids } else { [0, params.world_body, params.world_body] };
        Pair { a: kind.pack(number as u32), b, body_a, body_b, ..Pair::default() }
    };
    let of_joints = joints.iter().zip(&*joint_sims).enumerate().map(|(i, (joint, strain))| {
        let holds = joint.serial != 0 && (strain.is_broken == 0 || strain.serial != joint.serial);
        link(
            LinkKind::JOINT,
            i,
            holds,
            [(joint.flags & JointFlags::DISABLES_COLLISION).bits(), joint.body_a, joint.body_b],
        )
    });
    let of_wheels = wheels.iter().zip(&*wheel_contacts).enumerate().map(|(i, (wheel, tread))| {
        link(LinkKind::WHEEL, i, tread.collider != NONE, [0, tread.ground, wheel.body])
    });
    let of_hits = (0..4 * characters.len()).map(|hit| {
        let (collider, other) =
            (character_moves[hit / 4].colliders[hit % 4], character_moves[hit / 4].bodies[hit % 4]);
        link(
            LinkKind::CHARACTER_HIT,
            hit,
            collider != NONE,
            [collider, characters[hit / 4].body, other],
        )
    });
    for (old, new) in links.iter_mut().zip(of_joints.chain(of_wheels).chain(of_hits)) {
        status[0].rebuild |= u32::from(std::mem::replace(old, new) != new);
    }
}
