//! Finds a body's records in the lists that are sorted by body.
//!
//! The CPU twin of `shaders/water/body_lists.wgsl`.

use crate::pipeline::records::HydroSums;

pub fn records_of<T>(body: usize, list: &[T], body_of: impl Fn(&T) -> u32) -> &[T] {
    let first = |body: usize| list.partition_point(|record| (body_of(record) as usize) < body);
    &list[first(body)..first(body + 1)]
}

impl HydroSums {
    pub(super) fn add(&mut self, piece: &Self) {
        self.basin = self.basin.max(piece.basin);
        self.moment += piece.moment;
        self.volume += piece.volume;
        self.waterplane += piece.waterplane;
        self.waterplane_inertia += piece.waterplane_inertia;
        self.second_moment_diagonal += piece.second_moment_diagonal;
        self.excess_mass_moment += piece.excess_mass_moment;
        self.excess_mass += piece.excess_mass;
        self.depth += piece.depth;
        self.second_moment_off_diagonal += piece.second_moment_off_diagonal;
        self.roundness += piece.roundness;
        self.displacement_rate += piece.displacement_rate;
        self.wavenumber += piece.wavenumber;
        self.acceleration += piece.acceleration;
        self.acceleration_moment += piece.acceleration_moment;
        self.ball_volume += piece.ball_volume;
        self.rolling_volume += piece.rolling_volume;
        self.core_offset += piece.core_offset;
        self.velocity += piece.velocity;
        self.velocity_moment += piece.velocity_moment;
        self.area_diagonal += piece.area_diagonal;
        self.area_off_diagonal += piece.area_off_diagonal;
        self.area_moment_diagonal += piece.area_moment_diagonal;
        self.area_moment_off_diagonal += piece.area_moment_off_diagonal;
        self.drag_force += piece.drag_force;
        self.drag_torque += piece.drag_torque;
        self.damping_diagonal += piece.damping_diagonal;
        self.damping_off_diagonal += piece.damping_off_diagonal;
        self.angular_damping_diagonal += piece.angular_damping_diagonal;
        self.angular_damping_off_diagonal += piece.angular_damping_off_diagonal;
    }
}
