//! What a picture shows: the camera, the colouring of the bodies and the layers that are on.

use clap::ValueEnum;
use glam::UVec2;

use super::camera::Camera;
use crate::BodyHandle;

/// Everything that determines a frame, besides the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameSettings {
    pub camera: Camera,
    pub render_options: RenderOptions,
    /// In pixels.
    pub size: UVec2,
    /// Physical pixels per logical pixel, which scales the width of lines.
    pub pixels_per_point: f32,
    /// Turns on 2 × 2 supersampling and ambient occlusion.
    pub fine: bool,
    /// The body to outline.
    pub selected: Option<BodyHandle>,
    /// The fraction of a step to interpolate by, as for [`crate::World::poses`]. With `None`, every
    /// body is drawn where the last step left it.
    pub blend: Option<f32>,
}

/// What decides a body's colour. The variants' comments are the help of `--color`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub enum Coloring {
    /// A different colour for each body
    #[default]
    Body,
    /// Linear speed, or the speed of the rim if that is higher
    Speed,
    /// Awake or asleep
    Sleep,
    /// The sum of the contact forces, as a multiple of the body's weight
    Load,
    /// The deepest penetration at the body's contacts
    Penetration,
    /// The distance from the same body in the CPU reference
    Difference,
}

/// The values at the two ends of the colour ramp, which is logarithmic, and their legend.
pub struct RampScale {
    pub range: [f32; 2],
    pub labels: [&'static str; 2],
}

/// The stops of the colour ramp, in sRGB. They run from dark to light, so that the ramp can be read
/// without colour vision.
pub const RAMP: [[f32; 3]; 5] = [
    [0.16, 0.22, 0.55],
    [0.52, 0.26, 0.66],
    [0.88, 0.33, 0.42],
    [0.98, 0.62, 0.22],
    [0.99, 0.95, 0.55],
];
pub const AWAKE_COLOR: [f32; 3] = [0.97, 0.58, 0.20];
pub const ASLEEP_COLOR: [f32; 3] = [0.28, 0.42, 0.68];

impl Coloring {
    /// Returns `None` for a colouring that does not use the ramp.
    pub fn ramp_scale(self) -> Option<RampScale> {
        let (range, labels) = match self {
            Self::Body | Self::Sleep => return None,
            Self::Speed => ([0.01, 10.0], ["1 cm/s", "10 m/s"]),
            Self::Load => ([1.0, 100.0], ["1 weight", "100"]),
            Self::Penetration => ([1e-4, 3e-2], ["0.1 mm", "3 cm"]),
            Self::Difference => ([1e-5, 1.0], ["0.01 mm", "1 m"]),
        };
        Some(RampScale { range, labels })
    }
}

/// A part of the picture that can be turned on and off. The variants' comments are the help of
/// `--show`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Layer {
    /// The solid colliders
    Bodies,
    /// The sun's shadows, and ambient occlusion
    Shadows,
    /// Lines on level ground
    Grid,
    /// The water
    Water,
    /// Tall static walls that block the view turn to glass
    Cutaway,
    /// Triggers, as green glass
    Triggers,
    /// The edges of the colliders
    Wireframe,
    /// Each collider's AABB, swept over the step
    #[value(name = "bounds")]
    Aabbs,
    /// The swept part of each strip of the broadphase's grid
    Strips,
    /// Pairs whose fat AABBs overlap, grey unless the colliders touch
    Pairs,
    /// Contact points, with normals that grow with the impulse
    Contacts,
    /// Centres of mass
    Centers,
    /// Centres of buoyancy
    Buoyancy,
    /// Floaters, cyan under water and red above
    Floaters,
    /// Attractors and their ranges
    Attractors,
    /// Joints: their anchors, axes and errors
    Joints,
    /// Wheels, with a red dot where they slip
    Wheels,
    /// Each character's desired move, with the blocked part in red
    Moves,
    /// The bodies of the CPU reference, as glass
    Ghosts,
}

impl Layer {
    /// The layer's bit in a set of layers, which the shaders know as `SHOW_*`.
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The colouring and the layers that the user has chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RenderOptions {
    pub coloring: Coloring,
    /// A set of [`Layer::bit`]s.
    pub(super) layers: u32,
}

impl Default for RenderOptions {
    fn default() -> Self {
        use Layer::*;
        let layers = [Bodies, Shadows, Grid, Water, Cutaway, Triggers, Wheels].map(Layer::bit);
        Self { coloring: Coloring::Body, layers: layers.iter().sum() }
    }
}

impl RenderOptions {
    pub fn shows(&self, layer: Layer) -> bool {
        self.layers & layer.bit() != 0
    }

    #[must_use]
    pub fn with(self, layer: Layer, shown: bool) -> Self {
        Self { layers: self.layers & !layer.bit() | (layer.bit() * u32::from(shown)), ..self }
    }

    #[must_use]
    pub fn colored(self, coloring: Coloring) -> Self {
        Self { coloring, ..self }
    }

    /// Turns both views of the CPU reference on or off: the `difference` colouring and the ghosts.
    #[must_use]
    pub fn comparing(self, on: bool) -> Self {
        let coloring = match self.coloring {
            _ if on => Coloring::Difference,
            Coloring::Difference => Coloring::Body,
            other => other,
        };
        self.colored(coloring).with(Layer::Ghosts, on)
    }

    /// Whether a CPU reference has to run beside the world.
    pub fn needs_reference(&self) -> bool {
        self.coloring == Coloring::Difference || self.shows(Layer::Ghosts)
    }
}

/// The name of a colouring or a layer on the command line.
pub fn view_name(view: &impl ValueEnum) -> String {
    view.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
