// Reports the exits of pairs that are about to leave the list, and makes sure of room for all the
// events that the new list can give. For the scan between the kernels, `tallies` holds a flag for
// each old pair that exits, then one for each new pair that is listened to.

#import broadphase/find_pair
#import broadphase/manifold_slots
#import events/listeners

var<storage, read> pairs: array<Pair>;
var<storage, read> new_pairs: array<Pair>;
var<storage, read> manifolds: array<Manifold>;
var<storage, read> bodies: array<Body>;
var<storage, read_write> tallies: array<u32>;
var<storage, read_write> events: array<Event>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !rebuilding() {
        return;
    }
    if i < status.pair_count {
        let entered = exit_of(manifolds[slot_of(i)].flags) != NONE;
        tallies[i] = u32(entered && find(NEW_LIST, status.new_pair_count, key_in(OLD_LIST, i)) == NONE);
    }
    if i < status.new_pair_count {
        tallies[status.pair_count + i] = u32(part_number(new_pairs[i]) == 0u && (listens(new_pairs[i].body_a) || listens(new_pairs[i].body_b)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !atomic_rebuilding() {
        return;
    }
    let old_count = atomicLoad(&atomic_status.pair_count);
    let bound = tallies[old_count + atomicLoad(&atomic_status.new_pair_count)] + params.body_event_bound;
    if i == 0u {
        atomicStore(&atomic_status.event_bound, bound);
        if bound > room.events {
            halt();
        } else {
            atomicStore(&atomic_status.parted_count, tallies[old_count]);
            atomicStore(&atomic_status.event_count, tallies[old_count]);
        }
    }
    if i < old_count && bound <= room.events && tallies[i + 1u] != tallies[i] {
        let flags = manifolds[slot_of(i)].flags;
        events[tallies[i]] = event_of(exit_of(flags), pairs[i], flags);
    }
}
