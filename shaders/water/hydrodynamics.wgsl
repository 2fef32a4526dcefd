// Adds one piece of a shape to the sums from which `buoyancy` derives the forces on its body.

#import water/basins
#import water/drag
#import water/immersion

// `has_flow` is a constant of the kernel, so that a world of simple water compiles none of the rest.
fn add_piece(sums: ptr<function, HydroSums>, piece: ShapePiece, body: Body, state: State, has_flow: bool) {
    let to_center_of_mass = rotate(state.rotation, body.center_of_mass);
    var placed = place_piece(piece, state.rotation);
    let basin = basin_at(state.position + to_center_of_mass + placed.piece_center, piece.piece_radius);
    placed.origin = (state.position - basin.level * UP) + to_center_of_mass;

    var wet = Immersion();
    var surface = Surface();
    if placed.origin.y + placed.piece_center.y - piece.piece_radius < basin.highest_crest {
        surface = sample_surface(placed.origin.xz + placed.piece_center.xz, placed.footprint, basin.wave_count);
        wet = immerse(piece, placed, surface);
    }
    if wet.displacement.volume > 0.0 && piece.displaces != 0u {
        add_displacement(sums, wet.displacement, surface, state);
        (*sums).basin = max((*sums).basin, basin.index);
        (*sums).excess_mass += (basin.density - world.water_density) * wet.displacement.volume;
        (*sums).excess_mass_moment += (basin.density - world.water_density) * wet.displacement.moment;
        // Marine water is sampled at the depth of the centre of buoyancy below the actual surface
        // (Wheeler stretching). Simple water is sampled halfway up what is below the mean level.
        let is_marine = has_flow && basin.is_marine;
        let middle = placed.origin.y + placed.piece_center.y;
        let bottom = middle - dot(abs(UP * placed.axes), piece.piece_half);
        let depth = select(-0.5 * (bottom + min(2.0 * middle - bottom, 0.0)), wet.depth, is_marine);
        let position = placed.origin.xz + placed.piece_center.xz;
        let flow = sample_flow(position, depth, placed.footprint, basin.wave_count, basin.current);
        if is_marine {
            let feels_water = (body.flags & (BODY_BUOYANT | BODY_HAS_FLOATERS)) == BODY_BUOYANT;
            add_wave_terms(sums, piece, placed, wet, flow);
            add_water_drag(sums, piece, placed, wet, flow.velocity, basin.density * basin.drag * f32(feels_water), state);
        } else {
            add_simple_terms(sums, piece, placed, wet, flow);
        }
    }
    if has_flow && world.air_density * max3(piece.air_drag) > 0.0 {
        add_air_drag(sums, piece, placed, wet, state);
    }
}

fn add_displacement(sums: ptr<function, HydroSums>, part: Displacement, surface: Surface, state: State) {
    (*sums).volume += part.volume;
    (*sums).moment += part.moment;
    (*sums).waterplane += part.waterplane;
    (*sums).waterplane_inertia += part.waterplane_inertia;
    (*sums).displacement_rate += part.waterplane * (surface.height_rate + dot(surface.slope, state.velocity.xz));
}

fn add_areas(sums: ptr<function, HydroSums>, axes: mat3x3f, areas: vec3f) {
    let area = tensor(axes, areas);
    (*sums).area_diagonal += diagonal_of(area);
    (*sums).area_off_diagonal += off_diagonal_of(area);
}

// One over the submerged length along each of the shape's axes. That length is the shape's size, or
// draft / steepness if the axis leaves the water.
fn inverse_wet_lengths(piece: ShapePiece, wet: Immersion) -> vec3f {
    return max(1.0 / shape_size(piece), wet.steepness / wet.draft);
}

fn add_simple_terms(sums: ptr<function, HydroSums>, piece: ShapePiece, placed: PlacedPiece, wet: Immersion, flow: Flow) {
    let volume = wet.displacement.volume;
    (*sums).acceleration += flow.acceleration * volume;
    (*sums).acceleration_moment += cross(wet.displacement.moment, flow.acceleration);
    (*sums).velocity += flow.velocity * volume;

    // The mean squared lever arm along each axis. A round surface pushes no water aside as it
    // rotates and meets only skin friction, so only a part of its radius counts.
    let extent = piece.half_extents * disc_spread(piece) + ROUND_LEVER_FRACTION * piece.radius;
    let offset = placed.center * placed.axes;
    let arms_squared = extent * extent / 3.0 + offset * offset;
    // The same holds for a circular cylinder, but only as it spins about its axis.
    let relief = (1.0 - ROUND_LEVER_FRACTION * ROUND_LEVER_FRACTION) * extent.x * extent.x / 3.0;
    let spin_relief = select(0.0, relief, is_circular_cylinder(piece));
    let areas = volume * inverse_wet_lengths(piece, wet);
    let moments = tensor(
        placed.axes,
        areas.yzx * arms_squared.zxy + areas.zxy * arms_squared.yzx - UP * ((areas.x + areas.z) * spin_relief),
    );
    (*sums).area_moment_diagonal += diagonal_of(moments);
    (*sums).area_moment_off_diagonal += off_diagonal_of(moments);
    add_areas(sums, placed.axes, areas);
}

// The moments from which marine water's added mass follows, and the water's motion.
fn add_wave_terms(sums: ptr<function, HydroSums>, piece: ShapePiece, placed: PlacedPiece, wet: Immersion, flow: Flow) {
    let volume = wet.displacement.volume;
    (*sums).second_moment_diagonal += diagonal_of(wet.displacement.second_moment);
    (*sums).second_moment_off_diagonal += off_diagonal_of(wet.displacement.second_moment);
    (*sums).depth += wet.depth * volume;
    (*sums).roundness += piece.roundness * volume;
    (*sums).wavenumber += flow.wavenumber * volume;
    // The mean of exp(k y) over the part is 1 + k² ⟨y²⟩ / 2 times its value at the centroid.
    let extra = clamp(0.5 * flow.wavenumber * flow.wavenumber * wet.spread[1].y, 0.0, volume);
    let acceleration = flow.acceleration * (volume + extra);
    (*sums).acceleration += acceleration;
    var moment = cross(wet.centroid, acceleration) + shear_moment(wet.spread, flow.acceleration_shear);
    if is_circular(piece) {
        // About the core, this torque must cancel that of buoyancy under a sloping surface. What the
        // approximations leave of the two would spin a ball up, as almost nothing resists it.
        let core = pressure_center(piece, placed, wet.centroid);
        let leftover = moment - cross(core, acceleration) - cross(wet.centroid - core, world.gravity * volume);
        let is_ball = piece.kind == PIECE_SPHERE;
        moment -= select(placed.axes[1] * dot(leftover, placed.axes[1]), leftover, is_ball);
        (*sums).core_offset += (core - wet.centroid) * volume;
        (*sums).ball_volume += select(0.0, volume, is_ball);
        (*sums).rolling_volume += volume * select(1.0 - wet.steepness.y * wet.steepness.y, 1.0, is_ball);
    }
    (*sums).acceleration_moment += moment;
    (*sums).velocity += flow.velocity * volume;
    (*sums).velocity_moment += cross(wet.centroid, flow.velocity * volume) + shear_moment(wet.spread, flow.velocity_shear);
}

// `drag_density` is the water's density times its factor on drag.
fn add_water_drag(
    sums: ptr<function, HydroSums>,
    piece: ShapePiece,
    placed: PlacedPiece,
    wet: Immersion,
    flow: vec3f,
    drag_density: f32,
    state: State,
) {
    let volume = wet.displacement.volume;
    // This fades out as the top of the shape goes under.
    let is_piercing = saturate(5.5 - 5.0 * wet.draft / wet.height);
    // An area is the mean of the wet front and the wet back. Along an axis that leaves the water,
    // only one of those two is wet.
    var areas = wet.skin_area;
    if piece.kind != PIECE_TRIANGLES {
        areas = piece.frontal_area * (volume / piece.volume) * shape_size(piece) * inverse_wet_lengths(piece, wet)
            * (1.0 - 0.5 * is_piercing * wet.steepness * wet.steepness);
    }
    add_areas(sums, placed.axes, areas);
    let variance = diagonal_of(transpose(placed.axes) * wet.spread * placed.axes) / volume;
    let bounded = clamp(variance, vec3f(), vec3f(piece.piece_radius * piece.piece_radius));
    let part = DragPart(wet.centroid, piece.water_drag, areas, bounded, COASTING_SPEED * is_piercing);
    add_drag(sums, piece, placed, part, drag_density, flow, state);
}

// ∫ r × u dV about the centroid, for a field u whose derivative by y is `shear`. Waves have no
// curl, so the derivatives of its vertical part by x and z are `shear` too.
fn shear_moment(spread: mat3x3f, shear: vec3f) -> vec3f {
    return cross(spread[1], shear) + cross(spread[0] * shear.x + spread[2] * shear.z, UP);
}

// Air acts on what is left of the piece above the water.
fn add_air_drag(sums: ptr<function, HydroSums>, piece: ShapePiece, placed: PlacedPiece, wet: Immersion, state: State) {
    let wet_fraction = saturate(wet.displacement.volume / piece.volume);
    let wet_area = select(piece.frontal_area * wet_fraction, wet.skin_area, piece.kind == PIECE_TRIANGLES);
    // The wet and the dry part balance about the piece's centre.
    let arm = placed.piece_center + (placed.piece_center - wet.centroid) * (wet_fraction / max(1.0 - wet_fraction, 0.02));
    let area = max(piece.frontal_area - wet_area, vec3f());
    let part = DragPart(arm, piece.air_drag, area, piece.piece_half * piece.piece_half / 3.0, 0.0);
    add_drag(sums, piece, placed, part, world.air_density, world.air_velocity, state);
}
