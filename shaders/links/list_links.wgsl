// Lists the links, and asks for a new pair list if any of them has changed.
//
// A link is a constraint that does not come from the broadphase: a joint, a wheel on the ground, or
// a character's hit. Each link gets a `Pair` at the end of the pair list, so that mass splitting,
// the impulse gather, islands and events treat it like a contact.
//
// The joints come first, then the wheels, then four hits for each character. `Pair.a` packs the
// kind of link and its index. The other fields are:
//
//                      b                                 body_a           body_b
//     joint            JOINT_DISABLES_COLLISION, or 0    its body A       its body B
//     wheel            0                                 the ground       the chassis
//     character's hit  the collider that was hit         the character    the body that was hit
//
// An inactive link (a broken joint, a wheel in the air, an empty slot) keeps its place, and joins
// the static world body to itself.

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
        // If the serials differ, the broken flag belongs to an earlier joint in this slot.
        let is_active = joints[i].serial != 0u
            && (joint_sims[i].is_broken == 0u || joint_sims[i].serial != joints[i].serial);
        let fields = vec3u(joints[i].flags & JOINT_DISABLES_COLLISION, joints[i].body_a, joints[i].body_b);
        return link_pair(LINK_JOINT, i, is_active, fields);
    }
    let wheel = i - params.joint_count;
    if wheel < params.wheel_count {
        let is_active = wheel_contacts[wheel].collider != NONE;
        let fields = vec3u(0u, wheel_contacts[wheel].ground_body, wheels[wheel].body);
        return link_pair(LINK_WHEEL, wheel, is_active, fields);
    }
    let hit = wheel - params.wheel_count;
    let collider = character_moves[hit / 4u].colliders[hit % 4u];
    let is_active = collider != NONE;
    let fields = vec3u(collider, characters[hit / 4u].body, character_moves[hit / 4u].bodies[hit % 4u]);
    return link_pair(LINK_CHARACTER_HIT, hit, is_active, fields);
}

// `active_fields` holds `b`, `body_a` and `body_b`.
fn link_pair(kind: u32, index: u32, is_active: bool, active_fields: vec3u) -> Pair {
    let fields = select(vec3u(0u, params.world_body, params.world_body), active_fields, is_active);
    return Pair((kind << LINK_SHIFT) | index, fields.x, fields.y, fields.z, 0u, 0u);
}
