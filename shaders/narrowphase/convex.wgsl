// A hull against any convex shape. Most such pairs are still apart along the axis that parted them last,
// so `sift` tries that first, and leaves `main` only those that need a search.

#import narrowphase/faces
#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn test_cached_axis(@builtin(global_invocation_id) id: vec3u) {
    if item_index(id) >= atomicLoad(&atomic_status.convex_count) || atomic_halted() {
        return;
    }
    let i = worklists[3u * capacities.pairs + item_index(id)];
    let meeting = meet(i);
    let normal = guess_for(i, meeting);
    var summit_a = foot_of(meeting.a);
    var summit_b = foot_of(meeting.b);
    let width = dot(support(meeting.b, -normal, &summit_b) - support(meeting.a, normal, &summit_a), normal);
    if width >= meeting.margin + (meeting.a.radius + meeting.b.radius) {
        store(i, meeting, apart_along(normal));
    } else {
        worklists[5u * capacities.pairs + atomicAdd(&atomic_status.sifted_count, 1u)] = i;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), status.sifted_count) {
        return;
    }
    let i = worklists[5u * capacities.pairs + item_index(id)];
    let meeting = meet(i);
    let a = meeting.a;
    let b = meeting.b;
    let gap = gap_between(a, b, guess_for(i, meeting), meeting.margin, select(0.1 * GRAZING_OVERLAP, CONTACT_MARGIN, was_built(i, MANIFOLD_HAS_POINTS)));

    var contact = apart_along(gap.normal);
    if gap.width < meeting.margin {
        let print = with_witness(footprint_of(a, b, gap, meeting.margin, slack_of(a, b)), gap, meeting.margin);
        contact = lifted(contact_of(print, meeting.margin, slack_of(a, b)), a.radius);
    }
    store(i, meeting, contact);
}

fn was_built(i: u32, flag: u32) -> bool {
    return has(manifolds[slot_of(i)].flags, flag) && !has(states[pairs[i].body_a].flags | states[pairs[i].body_b].flags, STATE_CONTACTS_STALE);
}

fn guess_for(i: u32, meeting: Meeting) -> vec3f {
    if was_built(i, MANIFOLD_BUILT) {
        return manifolds[slot_of(i)].normal;
    }
    return first_guess(meeting.a, meeting.b);
}

fn apart_along(normal: vec3f) -> Contact {
    return one_point(normal, vec3f(), FAR);
}
