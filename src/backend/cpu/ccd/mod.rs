//! Continuous collision detection (CCD). It runs after the solver, and clamps the motion of fast
//! bodies to their time of impact.

pub mod ccd_clamp;
pub mod ccd_time_of_impact;
pub mod path_margin;
