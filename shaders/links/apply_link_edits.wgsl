// Writes the words that the host has changed in joints, wheels and characters. A direct upload would
// overtake a step that is being redone.

// The buffers `joints`, `wheels` and `characters`, as plain words.
var<storage, read_write> joint_words: array<u32>;
var<storage, read_write> wheel_words: array<u32>;
var<storage, read_write> character_words: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), params.link_edit_count) {
        return;
    }
    let parcel = link_edits[item_index(id)];
    let word = parcel.key % (1u << LINK_SHIFT);
    switch parcel.key >> LINK_SHIFT {
        case LINK_JOINT: { joint_words[word] = parcel.value; }
        case LINK_WHEEL: { wheel_words[word] = parcel.value; }
        default: { character_words[word] = parcel.value; }
    }
}
