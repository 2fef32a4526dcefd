// One digit of a stable radix sort, from `source` to `destination`.
// For real GPUs: a workgroup for each piece.

#import lists/pieces
#import lists/group_scan

var<storage, read> source: array<KeyValue>;
var<storage, read_write> destination: array<KeyValue>;
// A row of digit counts for each piece, then a row of totals.
var<storage, read_write> histograms: array<u32>;

const TOTALS = RADIX * RADIX;
const WORDS = RADIX / 32u;

var<workgroup> places: array<atomic<u32>, RADIX>;
// For each digit, a bit for each lane that holds it.
var<workgroup> holders: array<atomic<u32>, RADIX * WORDS>;

@compute @workgroup_size(RADIX)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let piece = piece_at(group.x);
    for (var i = piece.start + lane; i < piece.end; i += RADIX) {
        atomicAdd(&places[digit_of(source[i].key)], 1u);
    }
    workgroupBarrier();
    histograms[group.x * RADIX + lane] = atomicLoad(&places[lane]);
}

// A workgroup for each digit, a lane for each piece.
@compute @workgroup_size(RADIX)
fn offset(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let cell = lane * RADIX + group.x;
    let scanned = scan_group(lane, select(0u, histograms[cell], lane < dispatch.chunk_count));
    histograms[cell] = scanned.before;
    if lane == 0u {
        histograms[TOTALS + group.x] = scanned.total;
    }
}

@compute @workgroup_size(RADIX)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if list_length() == 0u {
        return;
    }
    let piece = piece_at(group.x);
    let smaller_digits = scan_group(lane, histograms[TOTALS + lane]).before;
    atomicStore(&places[lane], smaller_digits + histograms[group.x * RADIX + lane]);
    for (var tile = piece.start; tile < piece.end; tile += RADIX) {
        let present = tile + lane < piece.end;
        let entry = source[min(tile + lane, piece.end - 1u)];
        let digit = digit_of(entry.key);
        if present {
            atomicOr(&holders[lane / 32u * RADIX + digit], 1u << (lane % 32u));
        }
        workgroupBarrier();
        if present {
            destination[atomicLoad(&places[digit]) + holders_before(digit, lane)] = entry;
        }
        workgroupBarrier();
        atomicAdd(&places[lane], take_holders(lane));
        workgroupBarrier();
    }
}

fn holders_before(digit: u32, lane: u32) -> u32 {
    let lower_lanes = (1u << (lane % 32u)) - 1u;
    var before = countOneBits(atomicLoad(&holders[lane / 32u * RADIX + digit]) & lower_lanes);
    for (var word = 0u; word < lane / 32u; word++) {
        before += countOneBits(atomicLoad(&holders[word * RADIX + digit]));
    }
    return before;
}

fn take_holders(digit: u32) -> u32 {
    var taken = 0u;
    for (var word = 0u; word < WORDS; word++) {
        taken += countOneBits(atomicExchange(&holders[word * RADIX + digit], 0u));
    }
    return taken;
}
