//! A scene's `[[include]]`: the bodies and joints of a glTF file, placed and repeated as a whole.

use std::path::Path;

use glam::{Quat, Vec3};

use super::format::{CameraTable, IncludeTable};
use super::gltf;
use super::joints::Joints;
use super::layout::{Group, Layout};
use super::palette::Palette;
use crate::error::Invalid;
use crate::model::limits;
use crate::{Axes, Body};

const MAX_WARNINGS: usize = 20;

pub struct Include {
    pub groups: Vec<Group>,
    joints: Vec<(String, crate::Joint, [usize; 2])>,
    /// In the file's own space.
    pub camera: Option<CameraTable>,
    pub warnings: Vec<String>,
    pub checksum: u32,
}

impl Include {
    pub fn new(table: &IncludeTable, seed: u64, palette: &mut Palette) -> Result<Self, Invalid> {
        let path = palette.shapes.path_of(&table.file);
        let position = table.position.map_or(Vec3::ZERO, Into::into);
        let (rotation, scale) =
            (table.rotation.map_or(Quat::IDENTITY, Into::into), table.scale.unwrap_or(1.0));
        limits::vector("position", position, limits::COORDINATE)?;
        limits::rotation("rotation", rotation)?;
        limits::number("scale", scale, limits::LENGTH)?;
        if !gltf::is_gltf(&path) {
            return Err(Invalid::new(
                "file",
                "must end in .gltf or .glb, as a scene cannot include another scene",
            ));
        }
        let (layout, rotation) = (Layout::new(table.repeat.as_ref(), None)?, rotation.normalize());
        let in_file = |problem| format!("{}: {problem}", path.display());
        let import = gltf::import(&path, scale, palette)
            .map_err(|problem| Invalid::new("file", in_file(problem)))?;

        let stem = Path::new(&table.file).file_stem().unwrap_or_default().to_string_lossy();
        let prefix = table.name.as_deref().unwrap_or(&stem);
        let named =
            |name: String| if prefix.is_empty() { name } else { format!("{prefix}/{name}") };
        let group = |(name, body): (String, Body)| Group {
            name: named(name),
            body: body.turned(rotation, Vec3::ZERO).shifted(position),
            layout,
            grows: Axes::NONE,
            seed,
            pivot: Some(position),
            parent: None,
            depth: 0,
        };
        let more = import.warnings.len().saturating_sub(MAX_WARNINGS);
        let warnings = import.warnings.into_iter().take(MAX_WARNINGS);
        Ok(Self {
            groups: import.bodies.into_iter().map(group).collect(),
            joints: import
                .joints
                .into_iter()
                .map(|(name, joint, ends)| (named(name), joint, ends))
                .collect(),
            warnings: warnings
                .chain((more > 0).then(|| format!("and {more} more warnings")))
                .map(in_file)
                .collect(),
            camera: import.camera,
            checksum: import.checksum,
        })
    }

    pub fn body_count(&self) -> u64 {
        self.groups.iter().map(Group::count).fold(0, u64::saturating_add)
    }

    pub fn joint_count(&self) -> u64 {
        self.groups[0].count().saturating_mul(self.joints.len() as u64)
    }

    /// `first` is the number of its first body in the scene.
    pub fn joints(&self, first: usize) -> impl Iterator<Item = Joints> {
        let copies = self.groups[0].count() as usize;
        self.joints.iter().map(move |(name, joint, [body, connected])| {
            let number = |group: usize, copy: usize| first + group * copies + copy;
            let ends =
                (0..copies).map(|copy| (number(*body, copy), Some(number(*connected, copy))));
            Joints { name: name.clone(), joint: joint.clone(), ends: ends.collect() }
        })
    }
}
