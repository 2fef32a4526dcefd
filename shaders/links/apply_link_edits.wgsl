// Writes the 32-bit words that the host has changed in joints, wheels and characters.
//
// The edits go through a pass so that they keep their order among the steps. A direct upload would
// overtake a step that is being redone after a buffer overflow.

// The buffers `joints`, `wheels` and `characters`, as plain words.
var<storage, read_write> joint_words: array<u32>;
var<storage, read_write> wheel_words: array<u32>;
var<storage, read_write> character_words: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), params.link_edit_count) {
        return;
    }
    // An edit's key holds the kind of link in its high bits, and the index of the word below them.
    let edit = link_edits[item_index(id)];
    let word = edit.key % (1u << LINK_SHIFT);
    switch edit.key >> LINK_SHIFT {
        case LINK_JOINT: { joint_words[word] = edit.value; }
        case LINK_WHEEL: { wheel_words[word] = edit.value; }
        default: { character_words[word] = edit.value; }
    }
}
