// Finds a body's records in the lists that are sorted by body. Each `first_` function returns the
// index of the first record whose body is not below this one, by binary search.

fn first_floater(body: u32) -> u32 {
    var range = vec2u(0u, params.floater_count);
    while range.x < range.y {
        range = halved(range, floaters[(range.x + range.y) / 2u].body < body);
    }
    return range.x;
}

fn first_piece(body: u32) -> u32 {
    var range = vec2u(0u, params.piece_count);
    while range.x < range.y {
        range = halved(range, piece_sums[(range.x + range.y) / 2u].body < body);
    }
    return range.x;
}

fn first_given(body: u32) -> u32 {
    var range = vec2u(0u, params.given_coefficient_count);
    while range.x < range.y {
        range = halved(range, given_coefficients[(range.x + range.y) / 2u].body < body);
    }
    return range.x;
}

// The body's record, or one in which nothing is given.
fn given_for(body: u32) -> GivenCoefficients {
    let k = first_given(body);
    if k < params.given_coefficient_count && given_coefficients[k].body == body {
        return given_coefficients[k];
    }
    return GivenCoefficients();
}

// Adds the body's `piece_sums`, and returns whether it has any.
fn add_listed_pieces(sums: ptr<function, HydroSums>, body: u32) -> bool {
    var is_listed = false;
    for (var k = first_piece(body); k < params.piece_count && piece_sums[k].body == body; k++) {
        let piece = piece_sums[k];
        is_listed = true;
        (*sums).basin = max((*sums).basin, piece.basin);
        (*sums).moment += piece.moment;
        (*sums).volume += piece.volume;
        (*sums).waterplane += piece.waterplane;
        (*sums).waterplane_inertia += piece.waterplane_inertia;
        (*sums).second_moment_diagonal += piece.second_moment_diagonal;
        (*sums).excess_mass_moment += piece.excess_mass_moment;
        (*sums).excess_mass += piece.excess_mass;
        (*sums).depth += piece.depth;
        (*sums).second_moment_off_diagonal += piece.second_moment_off_diagonal;
        (*sums).roundness += piece.roundness;
        (*sums).displacement_rate += piece.displacement_rate;
        (*sums).wavenumber += piece.wavenumber;
        (*sums).acceleration += piece.acceleration;
        (*sums).acceleration_moment += piece.acceleration_moment;
        (*sums).ball_volume += piece.ball_volume;
        (*sums).rolling_volume += piece.rolling_volume;
        (*sums).core_offset += piece.core_offset;
        (*sums).velocity += piece.velocity;
        (*sums).velocity_moment += piece.velocity_moment;
        (*sums).area_diagonal += piece.area_diagonal;
        (*sums).area_off_diagonal += piece.area_off_diagonal;
        (*sums).area_moment_diagonal += piece.area_moment_diagonal;
        (*sums).area_moment_off_diagonal += piece.area_moment_off_diagonal;
        (*sums).drag_force += piece.drag_force;
        (*sums).drag_torque += piece.drag_torque;
        (*sums).damping_diagonal += piece.damping_diagonal;
        (*sums).damping_off_diagonal += piece.damping_off_diagonal;
        (*sums).angular_damping_diagonal += piece.angular_damping_diagonal;
        (*sums).angular_damping_off_diagonal += piece.angular_damping_off_diagonal;
    }
    return is_listed;
}
