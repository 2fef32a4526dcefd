// Replaces `scan_counts` with its exclusive prefix sums, and appends the total: [2, 0, 3] becomes
// [0, 2, 2, 5]. A pass that counts its outputs, scans and then writes puts them in a fixed order.
//
// The kernel `sum_chunks` sums each chunk of the list. Then `scan_chunks` scans each chunk,
// starting from the sum of all the chunks before it.
//
// This form has one thread for each chunk and no barriers, which are slow on software adapters.
// `lists/scan_tiled` gives the same result on real GPUs.

#import lists/chunks

var<storage, read_write> scan_counts: array<u32>;
// The sum of each chunk. The buffer is shared with the radix sort.
var<storage, read_write> histograms: array<u32>;

@compute @workgroup_size(SERIAL_WORKGROUP)
fn sum_chunks(@builtin(global_invocation_id) id: vec3u) {
    let chunk = chunk_at(id.x);
    var sum = 0u;
    for (var i = chunk.start; i < chunk.end; i++) {
        sum += scan_counts[i];
    }
    histograms[id.x] = sum;
}

@compute @workgroup_size(SERIAL_WORKGROUP)
fn scan_chunks(@builtin(global_invocation_id) id: vec3u) {
    let chunk = chunk_at(id.x);
    var sum = 0u;
    for (var earlier = 0u; earlier < id.x && chunk.end > 0u; earlier++) {
        sum += histograms[earlier];
    }
    for (var i = chunk.start; i < chunk.end; i++) {
        let count = scan_counts[i];
        scan_counts[i] = sum;
        sum += count;
    }
    if id.x == dispatch.chunk_count - 1u {
        scan_counts[chunk.end] = sum;
    }
}
