// Mass splitting (Tonge, Benevolenski and Voroshilov 2012), with weighted shares.
//
// In a Jacobi iteration all of a body's constraints push on it at once, and would overshoot if each
// assumed that it had the whole mass m to itself. So a constraint sees only the mass
//
//     m · share / (the sum of the body's shares),    share = min(m, the other body's mass) / m
//
// With equal shares, a heavy deck would sink under many light crates.

// A constraint's share of a body of this `mass`, in fixed point from 1 to `FULL_SHARE`.
//
// Any positive shares converge, so the ratio is approximated by subtracting the floats' bits, which
// are nearly their logarithms. That is within 13%, and gives the same result on every device.
// A collider on a mesh has `parts` manifolds, whose batches divide one share between them.
fn mass_share(mass: f32, other_mass: f32, parts: u32) -> u32 {
    let log_ratio = bitcast<u32>(mass) - bitcast<u32>(min(mass, other_mass));
    // The exponent starts at bit 23, so this limits the ratio to 2⁻²⁰.
    let ratio = bitcast<f32>(bitcast<u32>(1.0f) - min(log_ratio, 20u << 23u));
    return max(u32(ratio * f32(FULL_SHARE)) >> firstLeadingBit(max(parts / MESH_BATCH_SIZE, 1u)), 1u);
}
