//! What the card of the selected body shows: its state, and the forces on it.

use glam::Vec3;

use crate::{BodyHandle, BodyState, Playback, Result};

/// The selected body when the last picture was drawn.
pub struct Reading {
    pub state: BodyState,
    /// The strongest first.
    pub loads: Vec<Load>,
}

/// What one contact or joint puts on the body.
pub struct Load {
    /// The other body's name, or the joint's.
    pub source: String,
    pub force: Vec3,
    /// Only for a joint: about its anchor.
    pub torque: Option<Vec3>,
}

pub fn read(body: BodyHandle, playback: &mut Playback) -> Result<Reading> {
    let world = playback.world();
    // A joint's state is what it puts on its own body, and the connected one gets the opposite.
    let ends = world
        .joints()
        .filter(|&(_, jointed, connected)| jointed == body || connected == Some(body));
    let (joints, signs): (Vec<_>, Vec<f32>) =
        ends.map(|(joint, jointed, _)| (joint, if jointed == body { 1.0 } else { -1.0 })).unzip();
    let (contacts, joint_states) = (world.contact_forces(&[body])?, world.joint_states(&joints)?);
    let state = world.state(body)?;

    let mut loads = Vec::from_iter(contacts.iter().map(|contact| Load {
        source: body_name(playback, contact.bodies[usize::from(contact.bodies[0] == body)]),
        force: contact.force_on(body),
        torque: None,
    }));
    for ((joint, sign), load) in joints.into_iter().zip(signs).zip(joint_states) {
        loads.extend((!load.broken).then(|| Load {
            source: playback.joint_name(joint).unwrap_or("a joint").to_owned(),
            force: sign * load.force,
            torque: Some(sign * load.torque),
        }));
    }
    loads.sort_by(|a, b| b.force.length().total_cmp(&a.force.length()));
    Ok(Reading { state, loads })
}

/// The body's name in the scene. Only thrown balls have none.
pub fn body_name(playback: &Playback, body: BodyHandle) -> String {
    playback.body_name(body).unwrap_or("a thrown ball").to_owned()
}
