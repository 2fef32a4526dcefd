// The integrals over a submerged volume, and their terms for one triangle of its surface.

#import common/math

// Integrals over the submerged part of a shape, about the shape's centre.
struct Displacement {
    volume: f32,
    // ∫ r dV, which is the volume times the centre of buoyancy.
    moment: vec3f,
    // ∫ (1, x, z) dA over the waterplane, which is the shape's cross-section at the water level.
    waterplane: vec3f,
    // ∫ (x², x z, z²) dA over the waterplane.
    waterplane_inertia: vec3f,
    // ∫ r rᵀ dV, which only marine water uses.
    second_moment: mat3x3f,
}

// Adds to `sum` a part whose integrals are about the point `center`, by the parallel axis theorem.
fn add_shifted(sum: Displacement, part: Displacement, center: vec3f) -> Displacement {
    let shift = center.xz;
    let first_moment = part.waterplane.yz;
    return Displacement(
        sum.volume + part.volume,
        sum.moment + (part.moment + part.volume * center),
        sum.waterplane + (part.waterplane + part.waterplane.x * vec3f(0.0, shift)),
        sum.waterplane_inertia + (part.waterplane_inertia
            + shift.xxy * first_moment.xyy
            + first_moment.xxy * shift.xyy
            + part.waterplane.x * shift.xxy * shift.xyy),
        sum.second_moment + part.second_moment + both_outers(part.moment + 0.5 * part.volume * center, center),
    );
}

// a bᵀ + b aᵀ
fn both_outers(a: vec3f, b: vec3f) -> mat3x3f {
    return outer(a, b) + outer(b, a);
}

// Adds the submerged part of a surface triangle, whose corners' y are heights above the level.
// Where the level cuts the triangle, one corner, the tip, is alone on its side. A submerged tip is
// added. A dry tip is subtracted from the whole triangle. Returns the fraction that is wet.
fn add_clipped_triangle(sum: ptr<function, Displacement>, a: vec3f, b: vec3f, c: vec3f) -> f32 {
    let is_under = vec3f(a.y, b.y, c.y) < vec3f();
    let under_count = u32(is_under.x) + u32(is_under.y) + u32(is_under.z);
    let area = 0.5 * cross(b - a, c - a);
    var wet_fraction = f32(under_count >= 2u);
    if under_count >= 2u {
        add_triangle(sum, a, b, c, area);
    }
    if under_count == 1u || under_count == 2u {
        let is_tip = is_under == vec3(under_count == 1u);
        let tip = select(select(c, b, is_tip.y), a, is_tip.x);
        // The two edges from the tip, p and q, cross the level at the fractions t.
        let p = select(a, b, is_tip.x) - tip;
        let q = select(c, b, is_tip.z) - tip;
        let t = -tip.y / vec2f(p.y, q.y);
        let area_fraction = t.x * t.y * select(-1.0, 1.0, under_count == 1u);
        add_triangle(sum, tip, tip + p * t.x, tip + q * t.y, area_fraction * area);
        wet_fraction += area_fraction;
    }
    return wet_fraction;
}

// Adds a submerged surface triangle. `area` is its outward normal times its area.
//
// The divergence theorem turns the volume integrals into surface integrals of y, x y, y² / 2 and
// z y. These vanish at the level, so only the submerged faces count. The waterplane closes the
// surface, so its integrals are minus those of the faces' projections. For linear f and g over a
// triangle,
//
//     ∫ f g dA = area · (Σ fᵢ gᵢ + Σ fᵢ Σ gᵢ) / 12
//
// The second moment is that of the tetrahedron between the triangle and the origin, which is on the
// level. Over a tetrahedron the same formula holds, with its volume over 20.
fn add_triangle(sum: ptr<function, Displacement>, a: vec3f, b: vec3f, c: vec3f, area: vec3f) {
    let projected_area = area.y;
    let s = a + b + c;
    let square_sums = a * a + b * b + c * c + s * s;
    let product_sums = a.yzx * a.zxy + b.yzx * b.zxy + c.yzx * c.zxy + s.yzx * s.zxy;
    // ∫ (x², y², z²) dA and ∫ (y z, z x, x y) dA
    let squares = square_sums * (projected_area / 12.0);
    let products = product_sums * (projected_area / 12.0);
    (*sum).second_moment += symmetric(square_sums, product_sums) * (dot(a, area) / 60.0);
    (*sum).volume += projected_area * s.y / 3.0;
    (*sum).moment += vec3f(products.z, 0.5 * squares.y, products.x);
    (*sum).waterplane -= projected_area * vec3f(1.0, s.xz / 3.0);
    (*sum).waterplane_inertia -= vec3f(squares.x, products.y, squares.z);
}
