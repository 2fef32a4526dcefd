// One round of a least-significant-digit radix sort: copies `source` to `destination`, ordered by
// one byte of the key. A round is stable, so one for each byte, from the lowest up, sorts by the
// whole key.
//
// An item goes to the index
//
//   (items with a smaller digit) + (items with its digit in earlier chunks)
//       + (items with its digit before it in its chunk)
//
// `count` makes a histogram of the digits in each chunk. `offset` scans each digit across the
// chunks, which gives the second term and the totals for the first. `scatter` finds the third, and
// moves the items.
//
// This form, for real GPUs, has one workgroup for each chunk. `lists/sort_serial` gives the same
// result on software adapters.

#import lists/chunks
#import lists/group_scan

var<storage, read> source: array<KeyValue>;
var<storage, read_write> destination: array<KeyValue>;
// A row of RADIX digit counts for each chunk. The row at TOTALS holds each digit's count in the
// whole list.
var<storage, read_write> histograms: array<u32>;

const TOTALS = RADIX * RADIX;
// The words in a mask that has a bit for each lane.
const MASK_WORDS = RADIX / 32u;

// For each digit: in `count` its number of items, and in `scatter` its next output index.
var<workgroup> bins: array<atomic<u32>, RADIX>;
// For each digit, a mask of the lanes whose item has that digit. Word w is at w · RADIX + digit.
var<workgroup> lane_masks: array<atomic<u32>, RADIX * MASK_WORDS>;

@compute @workgroup_size(RADIX)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let chunk = chunk_at(group.x);
    atomicStore(&bins[lane], 0u);
    workgroupBarrier();
    for (var i = chunk.start + lane; i < chunk.end; i += RADIX) {
        atomicAdd(&bins[digit_of(source[i].key)], 1u);
    }
    workgroupBarrier();
    histograms[group.x * RADIX + lane] = atomicLoad(&bins[lane]);
}

// One workgroup for each digit scans that digit's column, with a lane for each chunk.
@compute @workgroup_size(RADIX)
fn offset(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let bin = lane * RADIX + group.x;
    let scan = scan_group(lane, select(0u, histograms[bin], lane < dispatch.chunk_count));
    histograms[bin] = scan.prefix;
    if lane == 0u {
        histograms[TOTALS + group.x] = scan.total;
    }
}

// Goes through the chunk in tiles of one item a lane. An atomic counter would order equal digits by
// chance, so each lane sets its bit in its digit's mask, and takes the number of lower bits as its
// rank.
@compute @workgroup_size(RADIX)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let chunk = chunk_at(group.x);
    // Workgroup memory starts undefined. The scan's barriers come between this and the first tile.
    count_and_clear_mask(lane);
    // Besides moving an item, lane d keeps the output index of digit d.
    let with_smaller_digit = scan_group(lane, histograms[TOTALS + lane]).prefix;
    atomicStore(&bins[lane], with_smaller_digit + histograms[group.x * RADIX + lane]);
    for (var tile = chunk.start; tile < chunk.end; tile += RADIX) {
        let has_item = tile + lane < chunk.end;
        let item = source[min(tile + lane, chunk.end - 1u)];
        let digit = digit_of(item.key);
        if has_item {
            atomicOr(&lane_masks[lane / 32u * RADIX + digit], 1u << (lane % 32u));
        }
        workgroupBarrier();
        if has_item {
            destination[atomicLoad(&bins[digit]) + rank_in_tile(digit, lane)] = item;
        }
        workgroupBarrier();
        atomicAdd(&bins[lane], count_and_clear_mask(lane));
        workgroupBarrier();
    }
}

// How many lanes below `lane` hold an item with this digit.
fn rank_in_tile(digit: u32, lane: u32) -> u32 {
    let lower_lanes = (1u << (lane % 32u)) - 1u;
    var rank = countOneBits(atomicLoad(&lane_masks[lane / 32u * RADIX + digit]) & lower_lanes);
    for (var word = 0u; word < lane / 32u; word++) {
        rank += countOneBits(atomicLoad(&lane_masks[word * RADIX + digit]));
    }
    return rank;
}

// Returns how many lanes hold an item with this digit, and clears its mask for the next tile.
fn count_and_clear_mask(digit: u32) -> u32 {
    var lanes = 0u;
    for (var word = 0u; word < MASK_WORDS; word++) {
        lanes += countOneBits(atomicExchange(&lane_masks[word * RADIX + digit], 0u));
    }
    return lanes;
}
