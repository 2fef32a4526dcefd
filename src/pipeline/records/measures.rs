//! Records of what is measured between steps: metrics, and the forces of contacts.

use glam::Vec3;

use crate::pipeline::layout::records;

records! {
    /// Where a body was when measuring began, in the frame that it is measured in.
    struct Baseline {
        position: Vec3 as Exact,
        /// 0 for a body that is not measured.
        is_measured: u32 as Exact,
        /// The body's Y axis.
        up: Vec3 as Exact,
        /// The body in whose frame sink, drift and tilt are measured, or `NONE`.
        frame: u32 as Exact,
    }

    /// Sums and maxima over a share of the measured bodies, and of their contacts and joints.
    struct MetricSums {
        awake: u32 as Exact,
        contacts: u32 as Exact,
        kinetic_energy: f32 as Energy,
        potential_energy: f32 as Energy,
        max_speed: f32 as Speed,
        max_sink: f32 as Length,
        max_drift: f32 as Length,
        /// The distance 2 sin(tilt / 2) between a body's Y and its baseline's. Unlike the cosine, it
        /// keeps the digits of a small tilt.
        max_tilt_chord: f32 as Unit,
        max_penetration: f32 as Length,
        max_joint_error: f32 as Length,
        /// The largest coordinate in the frame of the baselines. Sink and drift are rounded as it is,
        /// so it sets their tolerance in `compare`.
        max_coordinate: f32 as Length,
    }

    /// A pair of colliders that touch, and what A has done to B in the last step that solved them.
    struct ContactForce {
        /// The centre of pressure.
        point: Vec3 as Position,
        a: u32 as Exact,
        /// From A to B.
        normal: Vec3 as Unit,
        b: u32 as Exact,
        /// The mean over the step, with friction.
        force: Vec3 as Force,
        _pad: u32 as Private,
    }
}

impl MetricSums {
    /// The totals of both shares. The counterpart of `combine` in `measure/reduce_metrics.wgsl`.
    pub fn combine(self, other: Self) -> Self {
        Self {
            awake: self.awake + other.awake,
            contacts: self.contacts + other.contacts,
            kinetic_energy: self.kinetic_energy + other.kinetic_energy,
            potential_energy: self.potential_energy + other.potential_energy,
            max_speed: self.max_speed.max(other.max_speed),
            max_sink: self.max_sink.max(other.max_sink),
            max_drift: self.max_drift.max(other.max_drift),
            max_tilt_chord: self.max_tilt_chord.max(other.max_tilt_chord),
            max_penetration: self.max_penetration.max(other.max_penetration),
            max_joint_error: self.max_joint_error.max(other.max_joint_error),
            max_coordinate: self.max_coordinate.max(other.max_coordinate),
        }
    }
}
