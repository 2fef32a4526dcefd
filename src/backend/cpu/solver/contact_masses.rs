//! The effective masses of a contact constraint. K is the inverse effective mass of its six rows.
//!
//! Part of the CPU twin of `shaders/solver/prepare_contacts.wgsl`, which has the equations.

use super::contact_rows::Jacobian;
use super::effort::SharedBody;
use crate::backend::cpu::common::tasks::Window;
use crate::backend::cpu::simd::motion::{inverse_inertia_of, inverse_masses_of};
use crate::backend::cpu::simd::{Batch, FloatW, Lanes, Mat3W, Vec2W, Vec3W, Vec4W, vec2w, vec3w};
use crate::pipeline::constants::FAR;
use crate::pipeline::records::ContactConstraint;

/// K, or one body's term of it, in 3 × 3 blocks.
pub struct KBlocks {
    /// Normal rows against normal rows.
    normal: Mat3W,
    /// Normal rows against friction rows, with a column for each friction row.
    coupling: Mat3W,
    /// Friction rows against friction rows. The entry `y_axis.x` lacks its linear term, and is not
    /// read.
    friction: Mat3W,
    /// Roughly the size that K's linear (x) and angular (y) entries would have with no axis frozen.
    scale: Vec2W,
}

impl KBlocks {
    #[inline(always)]
    pub fn new(jacobian: &Jacobian, bodies: Lanes<[SharedBody; 2]>) -> Self {
        let a = Self::of_body(jacobian, jacobian.arm_a, bodies.map(|[a, _]| a));
        let b = Self::of_body(jacobian, jacobian.arm_b, bodies.map(|[_, b]| b));
        Self {
            normal: a.normal + b.normal,
            coupling: a.coupling + b.coupling,
            friction: a.friction + b.friction,
            scale: a.scale + b.scale,
        }
    }

    #[inline(always)]
    fn of_body(jacobian: &Jacobian, arm: Vec3W, shared: Lanes<SharedBody>) -> Self {
        let body = shared.map(|(body, _)| body);
        let split = body.float(|b| b.share_sum as f32) / shared.float(|(_, share)| share as f32);
        let inverse_mass = inverse_masses_of(body) * split;
        let inverse_inertia = inverse_inertia_of(body) * split;
        let &Jacobian { normal: n, tangent: t, bitangent: b, .. } = jacobian;
        // The angular parts of the Jacobian, with a column for each row of the constraint.
        let normal_jacobian = Mat3W::from_cols(arm.cross(n), t, b);
        let friction_jacobian = Mat3W::from_cols(arm.cross(t), arm.cross(b), n);
        let friction_response = inverse_inertia * friction_jacobian;

        let angular_scale = inverse_inertia.diagonal().max_element();
        let mut k = Self {
            normal: normal_jacobian.transpose() * (inverse_inertia * normal_jacobian),
            coupling: normal_jacobian.transpose() * friction_response,
            friction: friction_jacobian.transpose() * friction_response,
            scale: vec2w(
                inverse_mass.diagonal().max_element() + angular_scale * arm.length_squared(),
                angular_scale,
            ),
        };
        // The linear parts. They couple n, t and b, as the inverse mass may differ with direction.
        k.normal.x_axis.x += (inverse_mass * n).dot(n);
        k.coupling.x_axis.x += (inverse_mass * n).dot(t);
        k.coupling.y_axis.x += (inverse_mass * n).dot(b);
        k.friction.x_axis.x += (inverse_mass * t).dot(t);
        k.friction.x_axis.y += (inverse_mass * t).dot(b);
        k.friction.y_axis.y += (inverse_mass * b).dot(b);
        k
    }

    /// A row that frozen axes leave almost no freedom would get a huge impulse. So a linear (x) or
    /// an angular (y) row whose k is no larger than this is disabled.
    #[inline(always)]
    fn min_k(&self) -> Vec2W {
        1e-6 * self.scale
    }

    /// The four points are solved at once, so point i gets the mass 1 / Σⱼ |Kᵢⱼ|.
    #[inline(always)]
    pub fn normal_mass(&self, jacobian: &Jacobian, separation: Vec4W) -> Vec4W {
        let point_mask = Vec4W::masked(separation.cmplt(FAR), 1.0.into());
        let (u, v) = (jacobian.u.to_array(), jacobian.v.to_array());
        let mut row_sums = Vec4W::ZERO;
        for j in 0..4 {
            let response = self.normal * vec3w(FloatW::ONE, v[j], -u[j]);
            row_sums += jacobian.rows_to_points(response).abs() * point_mask.to_array()[j];
        }
        Vec4W::masked(row_sums.cmpgt(self.min_k().x), point_mask / row_sums.max(1e-36))
    }

    /// Stores the effective masses, and the entries of K that couple the rows.
    #[inline(always)]
    pub fn store(&self, normal_mass: Vec4W, batch: &Batch, out: &mut Window<ContactConstraint>) {
        // Both tangent rows use the larger eigenvalue of their 2 × 2 block.
        let Mat3W { x_axis: tangent, y_axis: bitangent, z_axis: twist } = self.friction;
        let mean = 0.5 * (tangent.x + bitangent.y);
        let deviation = vec2w(0.5 * (tangent.x - bitangent.y), tangent.y) / mean.max(1e-36);
        let tangent_mass = effective_mass(mean * (1.0 + deviation.length()), self.min_k().x);
        let twist_mass = effective_mass(twist.z, self.min_k().y);

        let normal_mass = normal_mass.to_lanes();
        let diagonal = self.normal.diagonal().to_lanes();
        let off_diagonal = self.normal.off_diagonal().to_lanes();
        let tangent_normal = self.coupling.x_axis.to_lanes();
        let bitangent_normal = self.coupling.y_axis.to_lanes();
        let twist_normal = self.coupling.z_axis.to_lanes();
        for (lane, i) in batch.items() {
            let contact = &mut out[i];
            contact.normal_mass = normal_mass[lane];
            contact.k_normal_diagonal = diagonal[lane].into();
            contact.tangent_mass = tangent_mass.lane(lane);
            contact.k_normal_off_diagonal = off_diagonal[lane].into();
            contact.twist_mass = twist_mass.lane(lane);
            contact.k_tangent_normal = tangent_normal[lane].into();
            contact.k_tangent_twist = twist.x.lane(lane);
            contact.k_bitangent_normal = bitangent_normal[lane].into();
            contact.k_bitangent_twist = twist.y.lane(lane);
            contact.k_twist_normal = twist_normal[lane].into();
        }
    }
}

/// 1 / k, or zero for a row that is disabled because k is too small.
#[inline(always)]
fn effective_mass(k: FloatW, min_k: FloatW) -> FloatW {
    k.gt(min_k).select(1.0 / k.max(1e-36), FloatW::ZERO)
}
