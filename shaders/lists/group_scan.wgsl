// An exclusive prefix sum across one workgroup of RADIX lanes, for the tiled scan and sort.

var<workgroup> partial_sums: array<u32, RADIX>;

struct GroupScan {
    // The sum over the lanes before this one.
    prefix: u32,
    // The sum over all lanes.
    total: u32,
}

// Hillis and Steele's scan: each round adds the sum from `stride` lanes back, which doubles the
// number of values that a lane's sum covers. It has barriers, so every lane must call it.
fn scan_group(lane: u32, value: u32) -> GroupScan {
    var sum = value;
    for (var stride = 1u; stride < RADIX; stride *= 2u) {
        partial_sums[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += partial_sums[lane - stride];
        }
        workgroupBarrier();
    }
    partial_sums[lane] = sum;
    workgroupBarrier();
    let total = partial_sums[RADIX - 1u];
    // No lane may start the next scan before all have read the total.
    workgroupBarrier();
    return GroupScan(sum - value, total);
}
