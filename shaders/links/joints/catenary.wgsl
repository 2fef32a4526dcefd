// The elastic catenary of a mooring line at rest, whose slack lies without friction on a seabed at
// the height of its lower end. Lengths are in units of the line's length, and forces of its weight.
//
// The unknown is the mean T of the tensions at the two ends of the hanging part. With the compliance
// c, the rise that the line would have unstretched is z = rise / (1 + c T). The rest follows in
// closed form, and the span grows with T. So bisection finds T, and cannot fail.

struct Catenary {
    // The horizontal tension, which is the same all along the line.
    horizontal: f32,
    // The vertical tension at the lower end, and the length that hangs. Their sum is the vertical
    // tension at the upper end.
    uplift: f32,
    hanging: f32,
    // The hanging part's span over the horizontal tension.
    span_factor: f32,
}

fn catenary_with(tension: f32, rise: f32, compliance: f32) -> Catenary {
    let z = rise / (1.0 + compliance * tension);
    if 2.0 * z * tension <= 1.0 {
        // The line touches down, and leaves the seabed level.
        let horizontal = max(tension - 0.5 * z, 0.0);
        let hanging = sqrt(2.0 * z * tension);
        return Catenary(horizontal, 0.0, hanging, inverse_sinh(hanging / max(horizontal, 1e-9)) + compliance);
    }
    let excess = max((tension - 0.5) * (tension + 0.5), 0.0);
    let horizontal = sqrt(max((1.0 - z) * (1.0 + z), 0.0) * excess);
    return Catenary(horizontal, z * tension - 0.5, 1.0, inverse_sinh(tension / max(excess, 1e-9)) + compliance);
}

fn solve_catenary(span: f32, rise: f32, compliance: f32) -> Catenary {
    var bracket = vec2f(MIN_LINE_TENSION, MAX_LINE_TENSION);
    for (var n = 0u; n < CATENARY_BISECTIONS; n++) {
        let tension = sqrt(bracket.x * bracket.y);
        let line = catenary_with(tension, rise, compliance);
        let is_too_slack = line.horizontal <= 0.0 || (1.0 - line.hanging) + line.horizontal * line.span_factor < span;
        bracket = select(vec2f(bracket.x, tension), vec2f(tension, bracket.y), is_too_slack);
    }
    var line = catenary_with(bracket.y, rise, compliance);
    // In a line that is nearly vertical, 1 − z cancels, but the span is exact.
    line.horizontal = select(line.horizontal, span / line.span_factor, line.hanging >= 1.0);
    return line;
}

// asinh, for x ≥ 0. A taut line needs it to full precision near zero, where a GPU's logarithm has
// an absolute error of 2⁻²¹. So there it is a series.
fn inverse_sinh(x: f32) -> f32 {
    let xx = min(x * x, 1.0);
    let series = x * (1.0 - xx * (1.0 / 6.0 - xx * (3.0 / 40.0 - xx * (15.0 / 336.0 - xx * (105.0 / 3456.0)))));
    return select(log(x + sqrt(x * x + 1.0)), series, x < 0.25);
}
