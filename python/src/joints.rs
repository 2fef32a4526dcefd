//! `Joints`: a flat list of joints, and the calls on all of them.

use flotsam::{JointHandle, JointKind};
use pyo3::prelude::*;

use crate::arrays::take;
use crate::columns::{Columns, Rows};
use crate::errors::Result;
use crate::session::{Session, State};
use crate::tables::toml_items;

#[pyclass(frozen, module = "flotsam._native")]
pub struct Joints {
    session: Session,
    handles: Vec<JointHandle>,
}

impl Joints {
    /// Selects the joints that `find` returns.
    pub fn new(
        py: Python<'_>,
        session: &Session,
        find: impl FnOnce(&mut State) -> Result<Vec<JointHandle>> + Send,
    ) -> Result<Self> {
        Ok(Self { session: session.clone(), handles: session.with(py, find)? })
    }
}

#[pymethods]
impl Joints {
    fn __len__(&self) -> usize {
        self.handles.len()
    }

    /// Of the first `count` joints.
    fn names(&self, py: Python<'_>, count: usize) -> Result<Vec<String>> {
        self.session.with(py, |state| {
            let name = |&joint| state.playback.joint_name(joint).unwrap_or_default().to_owned();
            Ok(self.handles.iter().take(count).map(name).collect())
        })
    }

    fn take(&self, indices: Vec<usize>) -> Result<Self> {
        Ok(Self { session: self.session.clone(), handles: take(&self.handles, &indices)? })
    }

    fn states(&self, py: Python<'_>) -> Result<Columns> {
        self.session.with(py, |state| {
            Ok(Rows::new(&state.playback.world().joint_states(&self.handles)?)
                .vector("force", |joint| joint.force)
                .vector("torque", |joint| joint.torque)
                .number("angle", |joint| joint.angle)
                .number("offset", |joint| joint.offset)
                .vector("angles", |joint| joint.angles)
                .vector("offsets", |joint| joint.offsets)
                .number("broken", |joint| joint.broken)
                .finish())
        })
    }

    fn are_sliders(&self, py: Python<'_>) -> Result<Vec<bool>> {
        self.session.with(py, |state| {
            let world = state.playback.world();
            let is_slider = |&joint| Ok(world.joint(joint)?.get_kind() == JointKind::Slider);
            self.handles.iter().map(is_slider).collect()
        })
    }

    /// Performs one action on all the joints, or one on each.
    fn act(&self, tables: &Bound<'_, PyAny>) -> Result<()> {
        let text = toml_items(tables)?;
        self.session.with(tables.py(), |state| {
            Ok(state.editor.act_on_joints(state.playback.world(), &self.handles, &text)?)
        })
    }
}
