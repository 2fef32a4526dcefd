// Writes the words that the host has changed in joints, wheels and characters. A direct upload would
// overtake a step that is being redone.

var<storage, read> parcels: array<Entry>;
var<storage, read_write> joints: array<u32>;
var<storage, read_write> wheels: array<u32>;
var<storage, read_write> characters: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if idle(thread(id), params.parcel_count) {
        return;
    }
    let parcel = parcels[thread(id)];
    let word = parcel.key % (1u << LINK_SHIFT);
    switch parcel.key >> LINK_SHIFT {
        case JOINT_LINK: { joints[word] = parcel.value; }
        case WHEEL_LINK: { wheels[word] = parcel.value; }
        default: { characters[word] = parcel.value; }
    }
}
