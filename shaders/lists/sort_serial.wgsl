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
// This form has one thread for each chunk and no barriers, which are slow on software adapters.
// `lists/sort_tiled` gives the same result on real GPUs.

#import lists/chunks

var<storage, read> source: array<KeyValue>;
var<storage, read_write> destination: array<KeyValue>;
// A row of RADIX digit counts for each chunk. The row at TOTALS holds each digit's count in the
// whole list.
var<storage, read_write> histograms: array<u32>;

const TOTALS = RADIX * RADIX;

@compute @workgroup_size(SERIAL_WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    let chunk = chunk_at(id.x);
    let row = id.x * RADIX;
    for (var digit = 0u; digit < RADIX; digit++) {
        histograms[row + digit] = 0u;
    }
    for (var i = chunk.start; i < chunk.end; i++) {
        histograms[row + digit_of(source[i].key)] += 1u;
    }
}

// One thread for each digit scans that digit's column.
@compute @workgroup_size(SERIAL_WORKGROUP)
fn offset(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    var sum = 0u;
    for (var chunk = 0u; chunk < dispatch.chunk_count; chunk++) {
        let digit_count = histograms[chunk * RADIX + id.x];
        histograms[chunk * RADIX + id.x] = sum;
        sum += digit_count;
    }
    histograms[TOTALS + id.x] = sum;
}

// Turns the chunk's row into the next output index for each digit, and advances those as it copies.
@compute @workgroup_size(SERIAL_WORKGROUP)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if list_length() == 0u {
        return;
    }
    let chunk = chunk_at(id.x);
    let row = id.x * RADIX;
    var with_smaller_digit = 0u;
    for (var digit = 0u; digit < RADIX; digit++) {
        histograms[row + digit] += with_smaller_digit;
        with_smaller_digit += histograms[TOTALS + digit];
    }
    for (var i = chunk.start; i < chunk.end; i++) {
        let item = source[i];
        let bin = row + digit_of(item.key);
        let index = histograms[bin];
        destination[index] = item;
        histograms[bin] = index + 1u;
    }
}
