//! A scene's `[[include]]` tables: the bodies and joints of a glTF file, placed and repeated as a
//! whole.

use std::path::Path;

use glam::{Quat, Vec3};

use super::assets::Assets;
use super::bodies::{BodyGroup, Layout};
use super::joints::JointGroup;
use crate::error::Invalid;
use crate::model::limits;
use crate::scene::format::tables::{CameraTable, IncludeTable};
use crate::scene::gltf::{self, ImportedJoint};
use crate::{Axes, Body};

/// Further warnings about one file are only counted.
const MAX_WARNINGS: usize = 20;

/// An imported glTF file, placed in the scene.
pub struct Include {
    /// One group for each body of the file, and never empty. All have the same layout.
    pub groups: Vec<BodyGroup>,
    joints: Vec<ImportedJoint>,
    /// The file's first camera, which the include's position and rotation do not move.
    pub camera: Option<CameraTable>,
    pub warnings: Vec<String>,
    /// The file's part of the scene's fingerprint.
    pub checksum: u32,
}

impl Include {
    pub fn new(table: &IncludeTable, seed: u64, assets: &mut Assets) -> Result<Self, Invalid> {
        let path = assets.geometry.path_of(&table.file);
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
        let (layout, rotation) = (Layout::of_repeat(table.repeat.as_ref())?, rotation.normalize());
        let in_file = |problem| format!("{}: {problem}", path.display());
        let import = gltf::import(&path, scale, &mut |filter| assets.add_filter(filter))
            .map_err(|problem| Invalid::new("file", in_file(problem)))?;
        assets.geometry.files_read.extend(import.files);

        let stem = Path::new(&table.file).file_stem().unwrap_or_default().to_string_lossy();
        let prefix = table.name.as_deref().unwrap_or(&stem);
        let prefixed =
            |name: String| if prefix.is_empty() { name } else { format!("{prefix}/{name}") };
        let group = |(name, body): (String, Body)| BodyGroup {
            name: prefixed(name),
            body: body.rotated_about(rotation, Vec3::ZERO).translated(position),
            layout: layout.clone(),
            grows: Axes::NONE,
            seed,
            pivot: Some(position),
            parent: None,
            depth: 0,
        };
        let omitted = import.warnings.len().saturating_sub(MAX_WARNINGS);
        let warnings = import.warnings.into_iter().take(MAX_WARNINGS);
        Ok(Self {
            groups: import.bodies.into_iter().map(group).collect(),
            joints: import
                .joints
                .into_iter()
                .map(|joint| ImportedJoint { name: prefixed(joint.name), ..joint })
                .collect(),
            warnings: warnings
                .chain((omitted > 0).then(|| format!("and {omitted} more warnings")))
                .map(in_file)
                .collect(),
            camera: import.camera,
            checksum: import.checksum,
        })
    }

    pub fn body_count(&self) -> u64 {
        self.groups.iter().map(BodyGroup::count).fold(0, u64::saturating_add)
    }

    pub fn joint_count(&self) -> u64 {
        self.groups[0].count().saturating_mul(self.joints.len() as u64)
    }

    /// One group for each joint of the file. `first_body` is the index of the include's first body.
    pub fn joint_groups(&self, first_body: usize) -> impl Iterator<Item = JointGroup> {
        let copies = self.groups[0].count() as usize;
        self.joints.iter().map(move |ImportedJoint { name, joint, bodies: [body, connected] }| {
            let index = |group: usize, copy: usize| first_body + group * copies + copy;
            let ends = (0..copies).map(|copy| (index(*body, copy), Some(index(*connected, copy))));
            JointGroup { name: name.clone(), joint: joint.clone(), ends: ends.collect() }
        })
    }
}
