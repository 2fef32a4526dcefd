//! Raycast vehicles: driving wheels, and reading their state.

use std::f32::consts::TAU;

use super::states::joined;
use crate::error::Invalid;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{self, WheelContact};
use crate::world::{BodyHandle, BodyMut, Hit, World};
use crate::{Body, Controls, Result, Wheel};

/// A wheel in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// In rad/s. It is positive when it rolls forward.
    pub spin: f32,
    /// How far it has turned, from −π to π.
    pub roll: f32,
    /// How far its hub hangs below its `center`.
    pub extension: f32,
    /// How much faster its rim moves than the ground does, as a share of its speed.
    pub forward_slip: f32,
    /// The same for its drift toward the body's +X.
    pub sideways_slip: f32,
    /// What it presses on the ground with, in newtons.
    pub load: f32,
    /// Where its ray met the ground when the step began.
    pub ground: Option<Hit>,
}

impl BodyMut<'_> {
    /// Gives the motor's torque to each driven wheel, the angle to each steered one, and the brake
    /// to all.
    pub fn drive(&mut self, controls: Controls) -> Result<&mut Self> {
        controls.check().map_err(|error| error.of(self.handle))?;
        if self.body_set.description(self.slot).wheels.is_empty() {
            return Err(Invalid::new("drive", "needs a body with wheels").of(self.handle).into());
        }
        self.change(|mut body| {
            for wheel in &mut body.wheels {
                wheel.controls = controls
                    .motor_torque(controls.motor_torque * f32::from(wheel.driven))
                    .steer_angle(controls.steer_angle * f32::from(wheel.steered));
            }
            body
        })
    }

    /// Gives one wheel all of these controls, whether or not it is driven or steered.
    pub fn drive_wheel(&mut self, index: usize, controls: Controls) -> Result<&mut Self> {
        if index >= self.body_set.description(self.slot).wheels.len() {
            return Err(Invalid::new("wheels", format!("has no wheel {index}"))
                .of(self.handle)
                .into());
        }
        self.change(|mut body| {
            body.wheels[index].controls = controls;
            body
        })
    }

    /// Replaces its wheels, with their controls. Each keeps the spin of the one that had its place.
    pub fn set_wheels(&mut self, wheels: impl IntoIterator<Item = Wheel>) -> Result<&mut Self> {
        self.change(|body| Body { wheels: wheels.into_iter().collect(), ..body })
    }
}

impl World {
    /// The wheels of these bodies, body by body and each in the order in which they were added.
    pub fn wheel_states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<WheelState>> {
        let mut slots: Vec<u32> = Vec::new();
        for &body in bodies {
            slots.extend(
                self.body_set
                    .link_buffers
                    .wheels_of
                    .get(&self.body_set.slot_of(body)?)
                    .into_iter()
                    .flatten(),
            );
        }
        let substep = self.flush()?.substep;
        let words = self.engine.read(Buffer::WheelContacts, &joined(slots.iter().copied()))?;
        let state = |(tread, slot): (WheelContact, u32)| {
            let wheel = self.body_set.link_buffers.wheels.get(slot);
            let tread = if tread.serial == wheel.serial {
                tread
            } else {
                WheelContact { collider: NONE, ..WheelContact::default() }
            };
            let WheelContact { point, collider, normal, distance, slip, .. } = tread;
            let ground = self.hit_of(&records::Hit { point, collider, normal, distance });
            WheelState {
                spin: tread.spin,
                roll: TAU * tread.roll,
                extension: ground.map_or(wheel.travel, |hit| hit.distance - wheel.radius),
                forward_slip: ground.map_or(0.0, |_| slip.x),
                sideways_slip: ground.map_or(0.0, |_| slip.y),
                load: (tread.impulse.x + tread.impulse.y) / substep,
                ground,
            }
        };
        Ok(records_in(&words).zip(slots).map(state).collect())
    }
}
