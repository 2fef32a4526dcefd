// Turns `tallies` into its exclusive prefix sums, with the total after the last.
// For real GPUs: a workgroup for each piece.

#import lists/pieces
#import lists/group_scan

var<storage, read_write> scan_counts: array<u32>;
var<storage, read_write> histograms: array<u32>;

@compute @workgroup_size(RADIX)
fn total(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let piece = piece_at(group.x);
    var sum = 0u;
    for (var i = piece.start + lane; i < piece.end; i += RADIX) {
        sum += scan_counts[i];
    }
    let scanned = scan_group(lane, sum);
    if lane == 0u {
        histograms[group.x] = scanned.total;
    }
}

@compute @workgroup_size(RADIX)
fn spread(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let piece = piece_at(group.x);
    var carry = scan_group(lane, select(0u, histograms[lane], lane < group.x)).total;
    for (var tile = piece.start; tile < piece.end; tile += 4u * RADIX) {
        let first = tile + 4u * lane;
        var four = array<u32, 4>();
        for (var k = 0u; k < 4u && first + k < piece.end; k++) {
            four[k] = scan_counts[first + k];
        }
        let scanned = scan_group(lane, four[0] + four[1] + four[2] + four[3]);
        var sum = carry + scanned.before;
        for (var k = 0u; k < 4u && first + k < piece.end; k++) {
            scan_counts[first + k] = sum;
            sum += four[k];
        }
        carry += scanned.total;
    }
    if group.x == dispatch.chunk_count - 1u && lane == 0u {
        scan_counts[piece.end] = carry;
    }
}
