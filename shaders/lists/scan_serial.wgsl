// Turns `tallies` into its exclusive prefix sums, with the total after the last.
// For software adapters, on which barriers are slow: a thread for each piece.

#import lists/pieces

var<storage, read_write> scan_counts: array<u32>;
var<storage, read_write> histograms: array<u32>;

@compute @workgroup_size(SERIAL_WORKGROUP)
fn total(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_at(id.x);
    var sum = 0u;
    for (var i = piece.start; i < piece.end; i++) {
        sum += scan_counts[i];
    }
    histograms[id.x] = sum;
}

@compute @workgroup_size(SERIAL_WORKGROUP)
fn spread(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_at(id.x);
    var sum = 0u;
    for (var earlier = 0u; earlier < id.x && piece.end > 0u; earlier++) {
        sum += histograms[earlier];
    }
    for (var i = piece.start; i < piece.end; i++) {
        let tally = scan_counts[i];
        scan_counts[i] = sum;
        sum += tally;
    }
    if id.x == dispatch.chunk_count - 1u {
        scan_counts[piece.end] = sum;
    }
}
