// Writes exit events for the pairs that are about to leave the pair list, while their manifolds
// still exist. These are the first events of the step, and `write_events` appends the rest.
//
// This pass also checks that `events` can hold all that a step with the new list could report,
// because a step can only be redone if it halts before `commit_pairs`.
//
// The kernels run as `count`, a prefix scan of `scan_counts`, and `write`.

#import broadphase/find_pair
#import broadphase/manifold_slots
#import events/listeners

// A 1 for each old pair that exits, followed by a 1 for each new pair that reports events. So one
// scan gives both the index of each exit event and the bound on all events of pairs.
var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !rebuilding() {
        return;
    }
    if i < status.pair_count {
        let has_entered = exit_kind(manifolds[manifold_slot(i)].flags) != NONE;
        scan_counts[i] =
            u32(has_entered && find_pair(NEW_LIST, status.new_pair_count, pair_key(OLD_LIST, i)) == NONE);
    }
    if i < status.new_pair_count {
        // Of a pair with several parts, only the first reports.
        scan_counts[status.pair_count + i] = u32(
            part_number(new_pairs[i]) == 0u
                && (reports_events(new_pairs[i].body_a) || reports_events(new_pairs[i].body_b))
        );
    }
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let old_count = atomicLoad(&atomic_status.pair_count);
    let max_events =
        scan_counts[old_count + atomicLoad(&atomic_status.new_pair_count)] + params.max_body_events;
    if i == 0u {
        atomicStore(&atomic_status.max_events, max_events);
        if max_events > capacities.events {
            halt();
        } else {
            atomicStore(&atomic_status.exit_event_count, scan_counts[old_count]);
            atomicStore(&atomic_status.event_count, scan_counts[old_count]);
        }
    }
    if i < old_count && max_events <= capacities.events && scan_counts[i + 1u] != scan_counts[i] {
        let flags = manifolds[manifold_slot(i)].flags;
        events[scan_counts[i]] = new_event(exit_kind(flags), pairs[i], flags);
    }
}
