pub mod ccd_clamp;
pub mod ccd_time_of_impact;
pub mod path_margin;
