// Reports the exits of pairs that are about to leave the list, and makes sure of room for all the
// events that the new list can give. For the scan between the kernels, `tallies` holds a flag for
// each old pair that exits, then one for each new pair that is listened to.

#import broadphase/find_pair
#import broadphase/manifold_slots
#import events/listeners

var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !rebuilding() {
        return;
    }
    if i < status.pair_count {
        let entered = exit_of(manifolds[slot_of(i)].flags) != NONE;
        scan_counts[i] = u32(entered && find(NEW_LIST, status.new_pair_count, key_in(OLD_LIST, i)) == NONE);
    }
    if i < status.new_pair_count {
        scan_counts[status.pair_count + i] = u32(part_number(new_pairs[i]) == 0u && (listens(new_pairs[i].body_a) || listens(new_pairs[i].body_b)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let old_count = atomicLoad(&atomic_status.pair_count);
    let bound = scan_counts[old_count + atomicLoad(&atomic_status.new_pair_count)] + params.max_body_events;
    if i == 0u {
        atomicStore(&atomic_status.max_events, bound);
        if bound > capacities.events {
            halt();
        } else {
            atomicStore(&atomic_status.exit_event_count, scan_counts[old_count]);
            atomicStore(&atomic_status.event_count, scan_counts[old_count]);
        }
    }
    if i < old_count && bound <= capacities.events && scan_counts[i + 1u] != scan_counts[i] {
        let flags = manifolds[slot_of(i)].flags;
        events[scan_counts[i]] = event_of(exit_of(flags), pairs[i], flags);
    }
}
