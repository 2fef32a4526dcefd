//! Constants of water and air. Those that are fitted to a panel code stand with their equations, in
//! `shaders/water/added_mass.wgsl` and `radiation.wgsl`.

use crate::pipeline::wgsl::constants;

constants! {
    /// The speed c, in m/s, in simple water's resistance ρ A (c + u / 2) u. This linear term stands
    /// for the energy that a body loses by making waves.
    WAVE_MAKING_SPEED: f32 = 0.75;
    /// The lever arm with which simple water resists the rotation of a round surface, as a fraction of its
    /// radius.
    ROUND_LEVER_FRACTION: f32 = 0.5;
    /// A floating body whose angular speed is growing may be capsizing. It stays awake once that
    /// speed is above this fraction of the sleep threshold.
    CAPSIZING_SPEED_FRACTION: f32 = 0.02;
    /// A body in marine water stays awake while its speed changes by the sleep threshold within this
    /// many seconds. A ship is slow for a long time at each end of its heave.
    SETTLING_TIME: f32 = 15.0;
    /// Below this speed, in m/s, the horizontal drag on a floating body is linear. Under quadratic drag
    /// alone it would coast for ever. Moored hulls need such a term to match their measured decay: that
    /// of the OC3 spar (Jonkman 2010) equals its quadratic drag at about 0.3 m/s.
    COASTING_SPEED: f32 = 0.2;
    /// The drag on a surface that slides past the fluid, relative to that on the same area face on.
    /// It is that of a turbulent boundary layer at a Reynolds number of a million.
    SKIN_FRICTION: f32 = 0.005;
    /// ⟨|r|³⟩² / ⟨r²⟩³ for points r spread evenly along a line. It turns the mean squared speed of
    /// a spinning face into the speed that gives its drag.
    SPIN_SPEED_FACTOR: f32 = 1.69;
    /// A submerged part counts as at least this thick, as a variance relative to its distance from
    /// the centre of mass. Anything thinner is lost in the rounding of its moments.
    MIN_VARIANCE: f32 = 3e-5;
    /// A collider that reaches across the edge of a pool is cut into this many pieces along its length.
    PIECES_AT_EDGE: f32 = 4.0;
}
