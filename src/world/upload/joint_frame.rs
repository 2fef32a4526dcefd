//! A joint's anchor and frame on body A, the connected body.
//!
//! Unless the user gives them, they follow from where the two bodies are when the joint is added, and
//! only the device knows that. `add_joint` queues a read of the two poses and does not wait for it. So
//! these fields of the joint's record are uploaded apart from the rest, once that read has been answered.

use std::mem::offset_of;
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::backend::readback::Readback;
use crate::pipeline::flags::LinkKind;
use crate::pipeline::records::{Joint, KeyValue, State};

/// Body B's pose in A's frame when the joint was added. There its angle and offset are zero.
#[derive(Clone)]
pub enum RestPose {
    Known {
        position: Vec3,
        rotation: Quat,
    },
    /// The indices of the two bodies among the states of a read. A has none if it is the world.
    Read {
        states: Arc<Readback>,
        a: Option<usize>,
        b: usize,
    },
}

impl RestPose {
    pub fn is_known(&self) -> bool {
        match self {
            Self::Known { .. } => true,
            Self::Read { states, .. } => states.is_answered(),
        }
    }

    /// The position and the rotation, which must be known by now.
    pub fn get(&self) -> (Vec3, Quat) {
        match self {
            Self::Known { position, rotation } => (*position, *rotation),
            Self::Read { states, a, b } => {
                let pose = |index: usize| {
                    let state: State = states.records(index).next().expect("reads end in order");
                    (state.position, state.rotation)
                };
                let (position_a, rotation_a) = a.map(pose).unwrap_or_default();
                let (position_b, rotation_b) = pose(*b);
                let to_a = rotation_a.conjugate();
                (to_a * (position_b - position_a), to_a * rotation_b)
            }
        }
    }
}

/// Everything besides the rest pose on which the anchor and the frame on A depend.
#[derive(Clone, Copy, PartialEq)]
pub struct FrameOnA {
    pub anchor: Placement<Vec3>,
    pub frame: Placement<Quat>,
    /// A's centre of mass, from which the record measures the anchor.
    pub center_of_mass: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placement<T> {
    /// Given in A's frame.
    OnA(T),
    /// Given in B's frame. A gets the one that coincides with it in the rest pose.
    OnB(T),
}

impl FrameOnA {
    /// The edits that write `anchor_a` and `frame_a` of the joint in this slot.
    pub fn link_edits(
        &self,
        slot: u32,
        rest_pose: &RestPose,
    ) -> impl Iterator<Item = KeyValue> + use<> {
        let (position, rotation) = rest_pose.get();
        let anchor = match self.anchor {
            Placement::OnA(anchor) => anchor,
            Placement::OnB(anchor) => position + rotation * anchor,
        };
        let frame = match self.frame {
            Placement::OnA(frame) => frame,
            Placement::OnB(frame) => rotation * frame,
        };
        let words_from =
            |offset: usize| ((slot as usize * size_of::<Joint>() + offset) / 4) as u32..;
        let anchor =
            words_from(offset_of!(Joint, anchor_a)).zip((anchor - self.center_of_mass).to_array());
        let frame = words_from(offset_of!(Joint, frame_a)).zip(frame.normalize().to_array());
        anchor.chain(frame).map(|(word, value)| KeyValue {
            key: LinkKind::JOINT.pack(word),
            value: value.to_bits(),
        })
    }
}
