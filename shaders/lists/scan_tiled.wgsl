// Replaces `scan_counts` with its exclusive prefix sums, and appends the total: [2, 0, 3] becomes
// [0, 2, 2, 5]. A pass that counts its outputs, scans and then writes puts them in a fixed order.
//
// The kernel `sum_chunks` sums each chunk of the list. Then `scan_chunks` scans each chunk,
// starting from the sum of all the chunks before it.
//
// This form, for real GPUs, has one workgroup for each chunk. `lists/scan_serial` gives the same
// result on software adapters.

#import lists/chunks
#import lists/group_scan

var<storage, read_write> scan_counts: array<u32>;
// The sum of each chunk. The buffer is shared with the radix sort.
var<storage, read_write> histograms: array<u32>;

@compute @workgroup_size(RADIX)
fn sum_chunks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let chunk = chunk_at(group.x);
    var sum = 0u;
    for (var i = chunk.start + lane; i < chunk.end; i += RADIX) {
        sum += scan_counts[i];
    }
    let scan = scan_group(lane, sum);
    if lane == 0u {
        histograms[group.x] = scan.total;
    }
}

// Goes through the chunk in tiles of four items a lane. `carry` is the sum of all before the tile.
@compute @workgroup_size(RADIX)
fn scan_chunks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let chunk = chunk_at(group.x);
    var carry = scan_group(lane, select(0u, histograms[lane], lane < group.x)).total;
    for (var tile = chunk.start; tile < chunk.end; tile += 4u * RADIX) {
        let first = tile + 4u * lane;
        var counts = array<u32, 4>();
        for (var k = 0u; k < 4u && first + k < chunk.end; k++) {
            counts[k] = scan_counts[first + k];
        }
        let scan = scan_group(lane, counts[0] + counts[1] + counts[2] + counts[3]);
        var sum = carry + scan.prefix;
        for (var k = 0u; k < 4u && first + k < chunk.end; k++) {
            scan_counts[first + k] = sum;
            sum += counts[k];
        }
        carry += scan.total;
    }
    if group.x == dispatch.chunk_count - 1u && lane == 0u {
        scan_counts[chunk.end] = carry;
    }
}
