//! Generates random TOML scenes that use every feature and edit themselves as they run.
//!
//! A scene is assembled from the templates at the end of this file. In a template, `<a b>` stands
//! for a number in that range, and `(x|y)` for one of its choices, which may be empty or nested.

use std::fmt::Write;

/// A seeded source of random numbers and scenes. The field is the SplitMix64 state.
pub struct Generator(pub u64);

/// Returns the seeds for a seeded test: `0..default_count`, unless `FLOTSAM_SEEDS=first..end` is
/// set.
pub fn seeds(default_count: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("FLOTSAM_SEEDS") else { return 0..default_count };
    let (first, end) = text.split_once("..").expect("FLOTSAM_SEEDS is a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

impl Generator {
    /// Returns a random integer in `0..end`, by SplitMix64.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % end as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Expands a template: first its choices, innermost first, and then its number ranges.
    fn fill(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(start) = text.rfind('(') {
            let end = start + text[start..].find(')').unwrap();
            let choice = self.pick(&Vec::from_iter(text[start + 1..end].split('|'))).to_owned();
            text.replace_range(start..=end, &choice);
        }
        while let Some(start) = text.find('<') {
            let end = start + text[start..].find('>').unwrap();
            let (min, max) = text[start + 1..end].split_once(' ').unwrap();
            let [min, max] = [min, max].map(|bound| bound.parse::<f32>().unwrap());
            let number = min + (max - min) * self.below(1001) as f32 / 1000.0;
            text.replace_range(start..=end, &format!("{number:.3}"));
        }
        text
    }

    /// Generates a scene. All of its actions happen within the first second.
    pub fn scene(&mut self) -> String {
        let mut text = self.fill(BASE_SCENE);
        for k in 0..BODY_COUNT {
            let position = format!(
                "[{}, <0.6 2.2>, {}]",
                1.3 * (k % 4) as f32 - 2.0,
                1.3 * (k / 4) as f32 - 2.0
            );
            let body = BODY
                .replace("SHAPE", SHAPE)
                .replace("PLACE", &position)
                .replace('N', &k.to_string());
            text += &self.fill(&body);
        }
        for k in 0..5 {
            let connected_body =
                if k == 0 { String::new() } else { format!("connected_body = 'b{}'", 3 * k + 1) };
            _ = writeln!(
                text,
                "[[joint]]\nname = 'j{k}'\nbody = 'b{}'\n{connected_body}\n{}",
                3 * k,
                self.fill(JOINT)
            );
        }
        for k in 0..BODY_COUNT {
            _ = writeln!(
                text,
                "[[action]]\nbody = 'b{k}'\n{}",
                self.fill(&EDIT.replace("SHAPE", SHAPE))
            );
        }
        text + &self.fill(TIMELINE)
    }
}

/// The number of bodies made from `BODY`. They stand on a 4 × 4 grid.
const BODY_COUNT: usize = 16;

/// The settings, the ground, and one each of: a trigger, a kinematic arm with a child, a character,
/// a car, a CCD bullet, and a body that may leave the world's bounds.
const BASE_SCENE: &str = "
[world]
events = true
substeps = (1|2|3)
sweeps = (2|3|4)
sleep = (true|true|false)
sleep_velocity = (0.03|3)
sleep_angular_velocity = 5
bounds = { min = [-9, -2, -9] }
ignore_layers = [['odd', '(odd|default)']]
(|[water]\nheight = <0.2 1>\n(|current = [<-1 1>, 0, 0])\n(|waves = [{ amplitude = <0 0.2>, wavelength = <3 9> }]))
[[body]]
kind = 'static'
(collider = { shape = 'mesh', hills = { size = 16, cells = 12, height = <0 0.2>, wavelength = 9 } }|position = [-4, -0.5, 0]\ncollider = { shape = 'box', size = [8, 1, 16] }\nrepeat = { grid = [2, 1, 1], spacing = [8, 1, 1] })
[[body]]
kind = 'static'
position = [<-3 3>, 1, <-3 3>]
layer = 'odd'
collider = { shape = 'box', size = [2, 2, 2], is_trigger = true }
(|attractor = { constant = <1 6>, range = <2 9> })
[[body]]
name = 'arm'
kind = 'kinematic'
position = [4, 0.6, 0]
angular_velocity = [0, <-2 2>, 0]
collider = { shape = 'box', size = [3, 0.3, 1] }
[[body]]
parent = 'arm'
kind = '(kinematic|dynamic|static)'
position = [1, 0.46, 0]
collider = { shape = 'sphere', radius = 0.3 }
[[body]]
name = 'hero'
position = [-4, 1.2, <-2 2>]
character = { push_force = <0 90> }
[[body]]
name = 'car'
position = [0, 1, -5]
mass = 400
collider = { shape = 'box', size = [1.5, 0.3, 2] }
wheels = [{ center = [0.7, 0, 1], steered = true }, { center = [-0.7, 0, 1] }, { center = [0, 0, -1], driven = true }]
[[body]]
position = [<-2 2>, <20 90>, <-2 2>]
velocity = [0, -<100 300>, 0]
mass = 0.05
collision_detection = 'continuous'
collider = { shape = '(sphere|box)', scale = 0.2 }
[[body]]
position = [-8, 3, 0]
velocity = [-<0 9>, 0, 0]
";

/// A collider of any convex shape.
const SHAPE: &str = "{ (shape = 'box', size = [<0.3 1>, <0.3 1>, <0.3 1>]|shape = 'sphere', radius = <0.2 0.5>|shape = 'capsule', radius = <0.15 0.3>, height = 1|shape = 'cylinder', radius = <0.2 0.5>, height = <0.3 1>|shape = 'convex', points = [[0, <0.2 0.5>, 0], [<0.2 0.5>, -0.2, 0], [-0.3, -0.2, <0.2 0.5>], [-0.3, -<0.1 0.3>, -0.4], [0.2, 0, 0.3]])(|, material = '(ice|rubber|wood|metal)')(||, center = [<-0.2 0.2>, 0.1, 0]) }";

/// A dynamic body. `N` is replaced by its index, `PLACE` by its position and `SHAPE` by a collider.
const BODY: &str = "[[body]]
name = 'bN'
position = PLACE
rotation = [<0 90>, <0 90>, 0]
velocity = [<-2 2>, <-3 0>, <-2 2>]
angular_velocity = [<-3 3>, 0, <-3 3>]
mass = <30 150>
collider = [SHAPE(|||, SHAPE)]
(||||layer = 'odd'|freeze_rotation = ['x']|freeze_position = ['z']|drag = <0 2>|gravity_scale = <-0.3 2>|orient_to_attractor = true|floaters = { power = 900 }|constant_force = { relative_force = [0, <0 500>, 0] }|interpolate = 'interpolate')
";

/// The keys of a joint of any kind, apart from its name and bodies.
const JOINT: &str = "anchor = [<-0.5 0.5>, 0.3, 0]
axis = [<-1 1>, 1, <-1 1>]
(||break_force = <200 4000>|collide = true)
(kind = 'fixed'|kind = 'ball'\nswing_limit = <10 90>|kind = 'spring'\nspring = { stiffness = <90 900> }\nmax_distance = (0|0.5)|kind = '(hinge|slider)'\n(|limits = { min = -<0 0.5>, max = <0 9>, max_bounce = 0.5 }|motor = { velocity = <-2 2>, force = <0 300> }|spring = { stiffness = <0 400>, damper = <0 30> }))";

/// The keys of an action that removes, pushes or changes one body.
const EDIT: &str = "at = <0 0.9>
(remove = true|force = [<-200 200>, <0 200>, 0]\nmode = 'impulse'|until = 1\ntorque = [0, <-90 90>, 0]|set = { (kind = '(kinematic|static)'|mass = <20 200>|position = [<-3 3>, 3.5, <-3 3>]|scale = <0.6 1.3>|collider = SHAPE|parent = 'arm'|velocity = [0, 4, 0]|layer = 'odd') })";

/// Actions on the named bodies and joints, and one query.
const TIMELINE: &str = "[[action]]
until = 1
body = 'hero'
move = [<1 4>, -2, <-1 1>]
[[action]]
at = <0 0.5>
body = 'car'
drive = { motor_torque = <0 300>, steer_angle = <-20 20> }
[[action]]
(at = <0.3 0.9>\n(joint = 'j1'\nremove = true|gravity = [<-2 2>, -9, 0])|at = 0.95\nbody = 'arm'\nremove = true)
[[query]]
origin = [<-2 2>, 6, <-2 2>]
direction = [0, -1, 0]
(|collider = { shape = 'sphere' })
";
