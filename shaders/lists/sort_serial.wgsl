// One digit of a stable radix sort, from `source` to `destination`.
// For software adapters, on which barriers are slow: a thread for each piece.

#import lists/pieces

var<storage, read> source: array<KeyValue>;
var<storage, read_write> destination: array<KeyValue>;
// A row of digit counts for each piece, then a row of totals.
var<storage, read_write> histograms: array<u32>;

const TOTALS = RADIX * RADIX;

@compute @workgroup_size(SERIAL_WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    let piece = piece_at(id.x);
    let row = id.x * RADIX;
    for (var digit = 0u; digit < RADIX; digit++) {
        histograms[row + digit] = 0u;
    }
    for (var i = piece.start; i < piece.end; i++) {
        histograms[row + digit_of(source[i].key)] += 1u;
    }
}

// A thread for each digit.
@compute @workgroup_size(SERIAL_WORKGROUP)
fn offset(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    var sum = 0u;
    for (var piece = 0u; piece < dispatch.chunk_count; piece++) {
        let tally = histograms[piece * RADIX + id.x];
        histograms[piece * RADIX + id.x] = sum;
        sum += tally;
    }
    histograms[TOTALS + id.x] = sum;
}

@compute @workgroup_size(SERIAL_WORKGROUP)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    let piece = piece_at(id.x);
    let row = id.x * RADIX;
    var smaller_digits = 0u;
    for (var digit = 0u; digit < RADIX; digit++) {
        histograms[row + digit] += smaller_digits;
        smaller_digits += histograms[TOTALS + digit];
    }
    for (var i = piece.start; i < piece.end; i++) {
        let entry = source[i];
        let cell = row + digit_of(entry.key);
        let place = histograms[cell];
        destination[place] = entry;
        histograms[cell] = place + 1u;
    }
}
