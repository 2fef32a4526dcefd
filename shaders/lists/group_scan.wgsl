var<workgroup> running: array<u32, RADIX>;

struct Scanned {
    // The sum over the lanes before this one.
    before: u32,
    total: u32,
}

// Hillis and Steele's scan across a workgroup of RADIX lanes.
fn scan_group(lane: u32, value: u32) -> Scanned {
    var sum = value;
    for (var reach = 1u; reach < RADIX; reach *= 2u) {
        running[lane] = sum;
        workgroupBarrier();
        if lane >= reach {
            sum += running[lane - reach];
        }
        workgroupBarrier();
    }
    running[lane] = sum;
    workgroupBarrier();
    let total = running[RADIX - 1u];
    workgroupBarrier();
    return Scanned(sum - value, total);
}
