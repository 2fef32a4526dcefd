use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::constants::{EXEMPT, LINK_SHIFT, PARTS_SHIFT};
use crate::pipeline::layout::records;

records! {
    struct Bounds {
        min: Vec3 as Position,
        /// `NONE` for a free slot.
        body: u32 as Exact,
        max: Vec3 as Position,
        /// The flags of the body that decide what it may meet.
        flags: u32 as Exact,
    }

    /// What the radix sort sorts.
    struct Entry {
        key: u32 as Exact,
        value: u32 as Exact,
    }

    /// A pair as the sweep finds it, in no fixed order.
    struct Found {
        a: u32 as Exact,
        b: u32 as Exact,
        part: u32 as Exact,
        /// How many pairs of `a` were found before it.
        arrival: u32 as Exact,
    }

    /// Two colliders whose padded bounds overlap. `a` is the smaller, so that no collider leads
    /// more pairs than fit around it. Lists of pairs are sorted by (`a`, `b`, `part`).
    ///
    /// A mesh is always `b`, and is listed in several parts, which each have a manifold.
    struct Pair {
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        /// Which part this is, and above `PARTS_SHIFT` how many more than one there are.
        part: u32 as Exact,
        /// On the GPU a manifold stays in one slot for life. This is that slot, XOR the pair's index.
        slot: u32 as Private,
    }

    /// Up to four contact points of a pair, in world axes as they were when it was built.
    struct Manifold {
        /// From A to B.
        normal: Vec3 as Unit,
        flags: u32 as Exact,
        tangent: Vec3 as Unit,
        /// Along the normal, over the whole of the last step.
        total_impulse: f32 as Impulse,
        /// From A's centre of mass to the friction centre on A.
        arm_a: Vec3 as Length,
        tangent_impulse: f32 as Impulse,
        arm_b: Vec3 as Length,
        bitangent_impulse: f32 as Impulse,
        /// From A's centre of mass to B's.
        offset: Vec3 as Length,
        twist_impulse: f32 as Impulse,
        /// The points, from the friction centre, along the tangent and along the bitangent.
        u: Vec4 as Length,
        v: Vec4 as Length,
        /// `FAR` where there is no point.
        built_separation: Vec4 as Length,
        /// When this step began.
        separation: Vec4 as Length,
        normal_impulse: Vec4 as Impulse,
        rotation_a: Quat as Unit,
        rotation_b: Quat as Unit,
    }

    /// A sleep or a wake has only a kind and a first body. Only an enter or a stay of a collision
    /// has more than its kind, colliders and bodies.
    struct Event {
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        normal: Vec3 as Unit,
        kind: u32 as Exact,
        /// Of B against A, when the step began.
        relative_velocity: Vec3 as Speed,
        impulse: f32 as Impulse,
        /// The points, in the world. `x` is `FAR` where there is none.
        x: Vec4 as Position,
        y: Vec4 as Position,
        z: Vec4 as Position,
    }

    /// A body's part of the list of adjacent constraints.
    struct Neighbourhood {
        first: u32 as Exact,
        count: u32 as Exact,
        /// The sum of their shares of its mass.
        load: u32 as Exact,
    }

    /// A manifold made ready for the sweeps.
    ///
    /// Its seven rows span six motions of B against A at the friction centre. Three *press*:
    /// along the normal, about the tangent and about the bitangent. Three *grip*: along the
    /// tangent, along the bitangent and about the normal. Point i closes at (1, vᵢ, −uᵢ) · press,
    /// so 19 numbers of the 6 × 6 matrix K do the work of the 7 × 7 one.
    struct Constraint {
        normal: Vec3 as Unit,
        body_a: u32 as Exact,
        tangent: Vec3 as Unit,
        body_b: u32 as Exact,
        arm_a: Vec3 as Length,
        tangent_friction: f32 as Unit,
        arm_b: Vec3 as Length,
        bitangent_friction: f32 as Unit,
        u: Vec4 as Length,
        v: Vec4 as Length,
        /// 1 / Σⱼ |Kᵢⱼ| over the points; zero where there is none.
        point_mass: Vec4 as Inertia,
        /// K's block for press against press.
        press_diagonal: Vec3 as Mobility,
        slide_mass: f32 as Inertia,
        press_off_diagonal: Vec3 as Mobility,
        twist_mass: f32 as Inertia,
        /// K's entries for each grip against press, and for each slide against the twist.
        tangent_press: Vec3 as Mobility,
        tangent_twist: f32 as Mobility,
        bitangent_press: Vec3 as Mobility,
        bitangent_twist: f32 as Mobility,
        twist_press: Vec3 as Mobility,
        /// Neither body has another contact.
        alone: u32 as Exact,
        separation: Vec4 as Length,
        _pad: Vec2 as Private,
        /// The fastest that an overlap is pushed out.
        push_out: f32 as Speed,
        bounciness: f32 as Unit,
    }

    /// What changes of a constraint from one substep to the next.
    struct Goal {
        /// Each point aims to separate at −`bias`.
        bias: Vec4 as Bias,
        /// The normal impulses of the substeps before this one.
        carried: Vec4 as Impulse,
    }

    /// A constraint's impulses for one substep.
    struct Impulse {
        normal: Vec4 as Impulse,
        grip: Vec3 as Impulse,
        _pad: u32 as Private,
    }

    /// The same impulses in world axes: B gets them, and A their opposite. Every sweep writes and
    /// reads it, so it has no padding.
    struct Push {
        linear: [f32; 3] as Impulse,
        /// About A's centre of mass, and about B's.
        angular: [[f32; 3]; 2] as Impulse,
    }
}

impl Pair {
    pub fn is_link(&self) -> bool {
        self.a >> LINK_SHIFT != 0
    }

    pub fn key(&self) -> (u32, u32, usize) {
        (self.a, self.b, self.part_number())
    }

    pub fn part_number(&self) -> usize {
        self.part as usize % (1 << PARTS_SHIFT)
    }

    pub fn part_count(&self) -> usize {
        ((self.part & !EXEMPT) >> PARTS_SHIFT) as usize + 1
    }
}
