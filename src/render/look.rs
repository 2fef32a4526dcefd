//! What a picture shows.

use clap::ValueEnum;

/// What decides a body's colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub enum Coloring {
    /// A colour of its own
    #[default]
    Body,
    /// Its speed, or that of its rim if it spins faster
    Speed,
    /// Awake or asleep
    Sleep,
    /// The sum of its contact forces, in its own weights
    Load,
    /// Its deepest overlap
    Penetration,
    /// How far it is from the CPU reference
    Difference,
}

/// The ends of the colour ramp, which is logarithmic.
pub struct Scale {
    pub ends: [f32; 2],
    pub labels: [&'static str; 2],
}

/// In sRGB, from dark to light so that it reads without hue too.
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
    pub fn scale(self) -> Option<Scale> {
        let (ends, labels) = match self {
            Self::Body | Self::Sleep => return None,
            Self::Speed => ([0.01, 10.0], ["1 cm/s", "10 m/s"]),
            Self::Load => ([1.0, 100.0], ["1 weight", "100"]),
            Self::Penetration => ([1e-4, 3e-2], ["0.1 mm", "3 cm"]),
            Self::Difference => ([1e-5, 1.0], ["0.01 mm", "1 m"]),
        };
        Some(Scale { ends, labels })
    }
}

/// A part of the picture that can be turned on and off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Layer {
    /// The solid colliders
    Bodies,
    /// Shadows of the sun, and darker creases
    Shadows,
    /// Lines on level ground
    Grid,
    /// The water
    Water,
    /// Tall static walls that are in the way turn to glass
    Cutaway,
    /// Triggers, as green glass
    Triggers,
    /// The edges of the colliders
    Wireframe,
    /// Where each collider can get to in a step
    Bounds,
    /// The swept part of each strip of the broadphase
    Strips,
    /// The broadphase's pairs, grey unless they touch
    Pairs,
    /// Contact points, with normals that grow with the impulse
    Contacts,
    /// Centres of mass
    Centers,
    /// Centres of buoyancy
    Buoyancy,
    /// Floaters, blue when they are under
    Floaters,
    /// Attractors and their ranges
    Attractors,
    /// Joints: their arms, axes and gaps
    Joints,
    /// Wheels, with a red dot where they slip
    Wheels,
    /// A character's wanted move, and in red the part that was taken out
    Moves,
    /// Where the CPU reference has the bodies
    Ghosts,
}

impl Layer {
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Look {
    pub coloring: Coloring,
    pub(super) layers: u32,
}

impl Default for Look {
    fn default() -> Self {
        use Layer::*;
        let layers = [Bodies, Shadows, Grid, Water, Cutaway, Triggers, Wheels].map(Layer::bit);
        Self { coloring: Coloring::Body, layers: layers.iter().sum() }
    }
}

impl Look {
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

    /// Turns both views of the CPU reference on, or off.
    #[must_use]
    pub fn comparing(self, on: bool) -> Self {
        let coloring = match self.coloring {
            _ if on => Coloring::Difference,
            Coloring::Difference => Coloring::Body,
            other => other,
        };
        self.colored(coloring).with(Layer::Ghosts, on)
    }

    pub fn needs_reference(&self) -> bool {
        self.coloring == Coloring::Difference || self.shows(Layer::Ghosts)
    }
}

/// A view's name on the command line.
pub fn name_of(view: &impl ValueEnum) -> String {
    view.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
