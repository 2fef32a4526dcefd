//! Random scenes that use every feature, and change as they run.

use std::fmt::Write;

pub struct Dice(pub u64);

/// Which seeds a seeded test takes: a few, or those of `FLOTSAM_SEEDS=first..end`.
pub fn seeds(few: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("FLOTSAM_SEEDS") else { return 0..few };
    let (first, end) = text.split_once("..").expect("FLOTSAM_SEEDS is a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

impl Dice {
    /// SplitMix64
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) % end as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Each `<a b>` becomes a number in that range, and each `(x|y)` one of its choices.
    fn fill(&mut self, pattern: &str) -> String {
        let mut text = pattern.to_owned();
        while let Some(start) = text.rfind('(') {
            let end = start + text[start..].find(')').unwrap();
            let choice = self.pick(&Vec::from_iter(text[start + 1..end].split('|'))).to_owned();
            text.replace_range(start..=end, &choice);
        }
        while let Some(start) = text.find('<') {
            let end = start + text[start..].find('>').unwrap();
            let (least, most) = text[start + 1..end].split_once(' ').unwrap();
            let [least, most] = [least, most].map(|own| own.parse::<f32>().unwrap());
            let number = least + (most - least) * self.below(1001) as f32 / 1000.0;
            text.replace_range(start..=end, &format!("{number:.3}"));
        }
        text
    }

    /// All of its actions happen within a second.
    pub fn scene(&mut self) -> String {
        let mut text = self.fill(STAGE);
        for k in 0..BODIES {
            let place = format!(
                "[{}, <0.6 2.2>, {}]",
                1.3 * (k % 4) as f32 - 2.0,
                1.3 * (k / 4) as f32 - 2.0
            );
            let body =
                BODY.replace("SHAPE", SHAPE).replace("PLACE", &place).replace('N', &k.to_string());
            text += &self.fill(&body);
        }
        for k in 0..5 {
            let other =
                if k == 0 { String::new() } else { format!("connected_body = 'b{}'", 3 * k + 1) };
            _ = writeln!(
                text,
                "[[joint]]\nname = 'j{k}'\nbody = 'b{}'\n{other}\n{}",
                3 * k,
                self.fill(JOINT)
            );
        }
        for k in 0..BODIES {
            _ = writeln!(
                text,
                "[[action]]\nbody = 'b{k}'\n{}",
                self.fill(&EDIT.replace("SHAPE", SHAPE))
            );
        }
        text + &self.fill(TIMELINE)
    }
}

const BODIES: usize = 16;

const STAGE: &str = "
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

const SHAPE: &str = "{ (shape = 'box', size = [<0.3 1>, <0.3 1>, <0.3 1>]|shape = 'sphere', radius = <0.2 0.5>|shape = 'capsule', radius = <0.15 0.3>, height = 1|shape = 'cylinder', radius = <0.2 0.5>, height = <0.3 1>|shape = 'convex', points = [[0, <0.2 0.5>, 0], [<0.2 0.5>, -0.2, 0], [-0.3, -0.2, <0.2 0.5>], [-0.3, -<0.1 0.3>, -0.4], [0.2, 0, 0.3]])(|, material = '(ice|rubber|wood|metal)')(||, center = [<-0.2 0.2>, 0.1, 0]) }";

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

const JOINT: &str = "anchor = [<-0.5 0.5>, 0.3, 0]
axis = [<-1 1>, 1, <-1 1>]
(||break_force = <200 4000>|collide = true)
(kind = 'fixed'|kind = 'ball'\nswing_limit = <10 90>|kind = 'spring'\nspring = { stiffness = <90 900> }\nmax_distance = (0|0.5)|kind = '(hinge|slider)'\n(|limits = { min = -<0 0.5>, max = <0 9>, max_bounce = 0.5 }|motor = { velocity = <-2 2>, force = <0 300> }|spring = { stiffness = <0 400>, damper = <0 30> }))";

const EDIT: &str = "at = <0 0.9>
(remove = true|force = [<-200 200>, <0 200>, 0]\nmode = 'impulse'|until = 1\ntorque = [0, <-90 90>, 0]|set = { (kind = '(kinematic|static)'|mass = <20 200>|position = [<-3 3>, 3.5, <-3 3>]|scale = <0.6 1.3>|collider = SHAPE|parent = 'arm'|velocity = [0, 4, 0]|layer = 'odd') })";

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
