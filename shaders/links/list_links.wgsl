// A link is a joint, a wheel on its ground, or a character's hit. Each gets a pair at the end of the pair list,
// and with it a share of its bodies' masses, a place in their gather and in their island, and an event.
// Its `a` is its kind and its number. One that does nothing joins the world's own body to itself.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= link_count() || atomic_halted() {
        return;
    }
    let link = link_at(i);
    let old = links[i];
    if link.a != old.a || link.b != old.b || link.body_a != old.body_a || link.body_b != old.body_b {
        links[i] = link;
        atomicStore(&atomic_status.rebuild, 1u);
    }
}

fn link_at(i: u32) -> Pair {
    if i < params.joint_count {
        let holds = joints[i].serial != 0u && (joint_sims[i].is_broken == 0u || joint_sims[i].serial != joints[i].serial);
        return link_of(LINK_JOINT, i, holds, vec3u(joints[i].flags & JOINT_DISABLES_COLLISION, joints[i].body_a, joints[i].body_b));
    }
    let w = i - params.joint_count;
    if w < params.wheel_count {
        return link_of(LINK_WHEEL, w, wheel_contacts[w].collider != NONE, vec3u(0u, wheel_contacts[w].ground, wheels[w].body));
    }
    let hit = w - params.wheel_count;
    let collider = character_moves[hit / 4u].colliders[hit % 4u];
    return link_of(LINK_CHARACTER_HIT, hit, collider != NONE, vec3u(collider, characters[hit / 4u].body, character_moves[hit / 4u].bodies[hit % 4u]));
}

fn link_of(kind: u32, number: u32, holds: bool, ids: vec3u) -> Pair {
    let own = select(vec3u(0u, params.world_body, params.world_body), ids, holds);
    return Pair((kind << LINK_SHIFT) | number, own.x, own.y, own.z, 0u, 0u);
}
