//! Reading and setting the states, forces and masses of many bodies in one call.

use bytemuck::Pod;
use glam::{Quat, Vec3};

use super::forces::flags_and_range;
use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::error::Invalid;
use crate::model::MassSource;
use crate::model::limits::{self, Checked};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::{EditKind, Features, ForceFlags};
use crate::pipeline::records::Params;
use crate::world::{BodyHandle, BodyMut, Request, Selection, World};
use crate::{ForceMode, MassProperties, Result};

/// Arrays have a value for each body of a [`Selection`], and give the same bits as the setters of
/// [`BodyMut`] would. The host checks and copies them, and the device does the rest. If the length or
/// any value is wrong, the call fails and changes nothing.
impl World {
    /// Chooses bodies, of any worlds, for the calls on arrays. Fails if one is stale or listed twice.
    pub fn select(&self, bodies: &[BodyHandle]) -> Result<Selection> {
        Selection::new(bodies, &self.body_set)
    }

    /// Waits, and returns the positions of the bodies' origins.
    pub fn positions(&mut self, bodies: &Selection) -> Result<Vec<Vec3>> {
        self.block_on(|world| world.request_positions(bodies))
    }

    /// Asks for what [`positions`](Self::positions) would return now, without waiting.
    pub fn request_positions(&mut self, bodies: &Selection) -> Result<Request<Vec<Vec3>>> {
        self.request_array(bodies, EditKind::SET_POSITION, Vec3::from_array)
    }

    /// Waits, and returns the bodies' rotations.
    pub fn rotations(&mut self, bodies: &Selection) -> Result<Vec<Quat>> {
        self.block_on(|world| world.request_rotations(bodies))
    }

    /// Asks for what [`rotations`](Self::rotations) would return now, without waiting.
    pub fn request_rotations(&mut self, bodies: &Selection) -> Result<Request<Vec<Quat>>> {
        self.request_array(bodies, EditKind::SET_ROTATION, Quat::from_array)
    }

    /// Waits, and returns the velocities of the bodies' centres of mass.
    pub fn velocities(&mut self, bodies: &Selection) -> Result<Vec<Vec3>> {
        self.block_on(|world| world.request_velocities(bodies))
    }

    /// Asks for what [`velocities`](Self::velocities) would return now, without waiting.
    pub fn request_velocities(&mut self, bodies: &Selection) -> Result<Request<Vec<Vec3>>> {
        self.request_array(bodies, EditKind::SET_VELOCITY, Vec3::from_array)
    }

    /// Waits, and returns the bodies' angular velocities, in world axes.
    pub fn angular_velocities(&mut self, bodies: &Selection) -> Result<Vec<Vec3>> {
        self.block_on(|world| world.request_angular_velocities(bodies))
    }

    /// Asks for what [`angular_velocities`](Self::angular_velocities) would return now, without waiting.
    pub fn request_angular_velocities(&mut self, bodies: &Selection) -> Result<Request<Vec<Vec3>>> {
        self.request_array(bodies, EditKind::SET_ANGULAR_VELOCITY, Vec3::from_array)
    }

    /// The bodies' masses in kilograms. The host knows them, so the call does not wait.
    pub fn masses(&self, bodies: &Selection) -> Result<Vec<f32>> {
        let mass_of = |&slot: &u32| match self.body_set.description(slot) {
            &crate::Body { mass_source: MassSource::Mass(mass), .. } => mass,
            body => MassProperties::of(body).mass,
        };
        Ok(bodies.slots(&self.body_set)?.iter().map(mass_of).collect())
    }

    /// [`BodyMut::set_position`] for each body.
    pub fn set_positions(&mut self, bodies: &Selection, positions: &[Vec3]) -> Result<()> {
        self.check_array(bodies, positions, |&value| {
            limits::vector("position", value, limits::COORDINATE)
        })?;
        if self.has_parent_among(bodies) {
            return self
                .set_each(bodies, positions, |body, value| body.set_position(value).map(drop));
        }
        self.write_array(bodies, positions, EditKind::SET_POSITION, ForceFlags::empty())
    }

    /// [`BodyMut::set_rotation`] for each body.
    pub fn set_rotations(&mut self, bodies: &Selection, rotations: &[Quat]) -> Result<()> {
        self.check_array(bodies, rotations, |&value| limits::rotation("rotation", value))?;
        for index in bodies.indices_of(self.body_set.link_buffers.character_of.keys().copied()) {
            limits::upright(rotations[index]).map_err(|error| error.of(bodies.bodies()[index]))?;
        }
        if self.has_parent_among(bodies) {
            return self
                .set_each(bodies, rotations, |body, value| body.set_rotation(value).map(drop));
        }
        let normalised = Vec::from_iter(rotations.iter().map(|rotation| rotation.normalize()));
        self.write_array(bodies, &normalised, EditKind::SET_ROTATION, ForceFlags::empty())
    }

    /// [`BodyMut::set_velocity`] for each body.
    pub fn set_velocities(&mut self, bodies: &Selection, velocities: &[Vec3]) -> Result<()> {
        self.set_velocity_array(bodies, velocities, EditKind::SET_VELOCITY, "velocity")
    }

    /// [`BodyMut::set_angular_velocity`] for each body.
    pub fn set_angular_velocities(
        &mut self,
        bodies: &Selection,
        velocities: &[Vec3],
    ) -> Result<()> {
        self.set_velocity_array(
            bodies,
            velocities,
            EditKind::SET_ANGULAR_VELOCITY,
            "angular_velocity",
        )
    }

    /// [`BodyMut::set_mass`] for each body. A mass is part of a body's description, so for each one
    /// that changes, the host also works out the inertia.
    pub fn set_masses(&mut self, bodies: &Selection, masses: &[f32]) -> Result<()> {
        self.check_array(bodies, masses, |&mass| limits::number("mass", mass, limits::MASS))?;
        for (body, &mass) in bodies.bodies().iter().zip(masses) {
            self.body_set.set_mass(body.slot(), mass);
        }
        Ok(())
    }

    /// [`BodyMut::add_force`] for each body.
    pub fn add_forces(
        &mut self,
        bodies: &Selection,
        forces: &[Vec3],
        mode: ForceMode,
    ) -> Result<()> {
        self.add_force_array(bodies, forces, ForceFlags::empty(), mode)
    }

    /// [`BodyMut::add_relative_force`] for each body.
    pub fn add_relative_forces(
        &mut self,
        bodies: &Selection,
        forces: &[Vec3],
        mode: ForceMode,
    ) -> Result<()> {
        self.add_force_array(bodies, forces, ForceFlags::LOCAL, mode)
    }

    /// [`BodyMut::add_torque`] for each body.
    pub fn add_torques(
        &mut self,
        bodies: &Selection,
        torques: &[Vec3],
        mode: ForceMode,
    ) -> Result<()> {
        self.add_force_array(bodies, torques, ForceFlags::TORQUE, mode)
    }

    /// [`BodyMut::add_relative_torque`] for each body.
    pub fn add_relative_torques(
        &mut self,
        bodies: &Selection,
        torques: &[Vec3],
        mode: ForceMode,
    ) -> Result<()> {
        self.add_force_array(bodies, torques, ForceFlags::TORQUE | ForceFlags::LOCAL, mode)
    }

    /// Reads what an edit of this kind sets, which is `N` floats for each body.
    fn request_array<T: Send + Sync + 'static, const N: usize>(
        &mut self,
        bodies: &Selection,
        array_edit: EditKind,
        decode: impl Fn([f32; N]) -> T + Copy + Send + Sync + 'static,
    ) -> Result<Request<Vec<T>>> {
        let slots = bodies.slots(&self.body_set)?;
        let params = Params {
            array_length: slots.len() as u32,
            array_width: N as u32,
            array_edit,
            ..self.flush_bodies()?
        };
        let readback = Readback::of_range(Buffer::ArrayValues, 0..N * slots.len());
        for work in [Work::ReadArray(slots), Work::Read(readback.clone())] {
            self.engine.submit(Job { params, work })?;
        }
        Ok(self.open_requests.open(&self.body_set, move |_, _| {
            let (values, _) = bytemuck::cast_slice::<_, f32>(readback.words()?).as_chunks();
            Some(Ok(values.iter().copied().map(decode).collect()))
        }))
    }

    /// Fails unless the selection is valid, and there is a value for each body that passes `check`.
    fn check_array<T>(
        &self,
        bodies: &Selection,
        values: &[T],
        check: impl Fn(&T) -> Checked,
    ) -> Result<()> {
        let (given, count) = (values.len(), bodies.slots(&self.body_set)?.len());
        if given != count {
            return Err(Invalid::new(
                "values",
                format!("are {given}, but there are {count} bodies"),
            )
            .into());
        }
        for (index, value) in values.iter().enumerate() {
            check(value).map_err(|error| error.of(format_args!("item {index}")))?;
        }
        Ok(())
    }

    fn write_array<T: Pod>(
        &mut self,
        bodies: &Selection,
        values: &[T],
        array_edit: EditKind,
        array_force_flags: ForceFlags,
    ) -> Result<()> {
        let (bodies, count) = (bodies.slots(&self.body_set)?, values.len() as u32);
        let params = Params {
            edit_count: count,
            array_length: count,
            array_width: size_of::<T>() as u32 / 4,
            array_edit,
            array_force_flags,
            ..self.flush_bodies()?
        };
        self.bvh_is_current = false;
        let values = bytemuck::cast_slice(values).to_vec();
        self.engine.submit(Job { params, work: Work::WriteArray { bodies, values } })
    }

    /// A parent takes its descendants along, which needs an edit for each of those.
    fn has_parent_among(&self, bodies: &Selection) -> bool {
        bodies.indices_of(self.body_set.parents()).next().is_some()
    }

    /// Calls a setter for each body, with values that have been checked.
    fn set_each<T: Copy>(
        &mut self,
        bodies: &Selection,
        values: &[T],
        set: impl Fn(&mut BodyMut, T) -> Result<()>,
    ) -> Result<()> {
        bodies
            .bodies()
            .iter()
            .zip(values)
            .try_for_each(|(&body, &value)| set(&mut self.body(body)?, value))
    }

    fn set_velocity_array(
        &mut self,
        bodies: &Selection,
        values: &[Vec3],
        kind: EditKind,
        key: &'static str,
    ) -> Result<()> {
        self.check_array(bodies, values, |&value| limits::vector(key, value, limits::SPEED))?;
        let prescribed =
            bodies.indices_of(self.body_set.motions.iter().map(|(slot, _)| slot)).next();
        if let Some(index) = prescribed {
            self.body(bodies.bodies()[index])?.refuse_if_prescribed(key)?;
        }
        self.write_array(bodies, values, kind, ForceFlags::empty())
    }

    fn add_force_array(
        &mut self,
        bodies: &Selection,
        values: &[Vec3],
        flags: ForceFlags,
        mode: ForceMode,
    ) -> Result<()> {
        let key = if flags.contains(ForceFlags::TORQUE) { "torque" } else { "force" };
        let (mode_flags, range) = flags_and_range(mode);
        self.check_array(bodies, values, |&value| limits::vector(key, value, range.clone()))?;
        if mode == ForceMode::Impulse
            && self.body_set.worlds.iter().any(|world| world.settings.has_marine_water())
        {
            // Whether an impulse is spread over the step depends on its body.
            return self.set_each(bodies, values, |body, value| {
                body.queue_force(flags, value, Vec3::ZERO, mode).map(drop)
            });
        }
        if !mode_flags.contains(ForceFlags::IMPULSE) {
            self.body_set.sticky_features |= Features::FORCES;
        }
        self.write_array(bodies, values, EditKind::ADD_FORCE, flags | mode_flags)
    }
}
