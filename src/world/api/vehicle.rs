//! Raycast vehicles: driving wheels, and reading their state.

use std::f32::consts::TAU;

use crate::backend::readback::Readback;
use crate::error::Invalid;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{self, WheelContact};
use crate::world::store::body_set::BodySet;
use crate::world::{BodyHandle, BodyMut, Hit, Request, World};
use crate::{Body, Controls, Result, Wheel};

/// A wheel's state in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// The angular velocity about the axle, in rad/s. It is positive when the wheel rolls forward.
    pub spin: f32,
    /// The angle about the axle, from −π to π, for drawing the wheel.
    pub roll: f32,
    /// How far the hub hangs below the wheel's `center`, in metres.
    pub extension: f32,
    /// The slip ratio: how much faster the rim moves than the ground passes, over the forward speed.
    pub forward_slip: f32,
    /// The speed toward the body's +X, over the forward speed.
    pub sideways_slip: f32,
    /// The force with which the wheel presses on the ground, in newtons.
    pub load: f32,
    /// Where the suspension ray hit the ground when the step began.
    pub ground: Option<Hit>,
}

impl BodyMut<'_> {
    /// Applies the motor torque to each driven wheel, the steering angle to each steered wheel, and
    /// the brake torque to every wheel. The controls stay until they are set again.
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

    /// Applies all of these controls to one wheel, whether or not it is driven or steered.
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

    /// Replaces the body's wheels and their controls. Each keeps the spin of the old wheel at its index.
    pub fn set_wheels(&mut self, wheels: impl IntoIterator<Item = Wheel>) -> Result<&mut Self> {
        self.change(|body| Body { wheels: wheels.into_iter().collect(), ..body })
    }
}

impl World {
    /// Waits for the queued steps, and returns the wheels of these bodies: body by body, and for each
    /// in the order in which they were added.
    pub fn wheel_states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<WheelState>> {
        self.block_on(|world| world.request_wheel_states(bodies))
    }

    /// Asks for what [`wheel_states`](Self::wheel_states) would return now, without waiting.
    pub fn request_wheel_states(
        &mut self,
        bodies: &[BodyHandle],
    ) -> Result<Request<Vec<WheelState>>> {
        let (bodies, links) = (self.slots_of(bodies)?, &self.body_set.link_buffers);
        let slots = Vec::from_iter(
            bodies.iter().filter_map(|body| links.wheels_of.get(body)).flatten().copied(),
        );
        let wheels = Vec::from_iter(slots.iter().map(|&slot| *links.wheels.get(slot)));
        let substep = self.flush()?.substep;
        self.request(
            Readback::of_records(Buffer::WheelContacts, slots),
            move |readback, body_set| {
                let contacts = readback.records(0).zip(&wheels);
                contacts.map(|(contact, wheel)| decode(contact, wheel, substep, body_set)).collect()
            },
        )
    }
}

fn decode(
    contact: WheelContact,
    wheel: &records::Wheel,
    substep: f32,
    body_set: &BodySet,
) -> WheelState {
    // Until a step has seen a new wheel, its slot holds the state of an earlier one.
    let in_the_air = WheelContact { collider: NONE, ..WheelContact::default() };
    let contact = if contact.serial == wheel.serial { contact } else { in_the_air };
    let WheelContact { point, collider, normal, distance, slip, .. } = contact;
    let ground = Hit::of(records::Hit { point, collider, normal, distance }, body_set);
    WheelState {
        spin: contact.angular_velocity,
        roll: TAU * contact.revolutions,
        extension: ground.map_or(wheel.rest_length, |hit| hit.distance - wheel.radius),
        forward_slip: ground.map_or(0.0, |_| slip.x),
        sideways_slip: ground.map_or(0.0, |_| slip.y),
        // The impulses of the spring and of the bump stop, in the last substep.
        load: (contact.impulse.x + contact.impulse.y) / substep,
        ground,
    }
}
