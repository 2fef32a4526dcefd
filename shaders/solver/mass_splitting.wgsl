// Mass splitting (Tonge, Benevolenski and Voroshilov 2012), by weight. A contact's share of a
// body is min(mA, mB) / m, and it sees the mass m · share / (the sum of the body's shares).
//
// Any positive shares converge, so the ratio is taken on the floats' bits. That is within 13%,
// and exact on every device.
// The crews of a pair with a mesh have one share between them.
fn mass_share(mass: f32, other_mass: f32, parts: u32) -> u32 {
    let below = bitcast<u32>(mass) - bitcast<u32>(min(mass, other_mass));
    let ratio = bitcast<f32>(bitcast<u32>(1.0f) - min(below, 20u << 23u));
    return max(u32(ratio * f32(FULL_SHARE)) >> firstLeadingBit(max(parts / MESH_BATCH_SIZE, 1u)), 1u);
}
