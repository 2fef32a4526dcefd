// Gives each of the host's pieces a thread, so that a large hull is not left to one. `buoyancy` then
// adds up each body's pieces in order, which needs no atomics and gives the same bits on every run.

#import water/hydrodynamics

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.piece_count) {
        return;
    }
    let piece = shape_pieces[i];
    enter_world_of(piece.body);
    var sums = HydroSums();
    sums.body = piece.body;
    if has(bodies[piece.body].flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        add_piece(&sums, piece, bodies[piece.body], states[piece.body], true);
    }
    piece_sums[i] = sums;
}
