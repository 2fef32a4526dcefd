//! The rows of the CSV files of states, events, contacts and joints. `docs/results.md` describes their
//! columns.

use glam::Vec3;

use super::world_table::WorldTable;
use crate::cli::csv_file::escape_formula;
use crate::cli::failure::Failure;
use crate::cli::meter::time_at;
use crate::{BodyHandle, BodyKind, Event, EventKind, JointHandle, Playback, World};

pub const STATE_COLUMNS: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep";
pub const EVENT_COLUMNS: &str = "step,time,event,a,b,impulse,x,y,z,nx,ny,nz,vx,vy,vz";
pub const CONTACT_COLUMNS: &str = "step,time,a,b,x,y,z,nx,ny,nz,fx,fy,fz";
pub const JOINT_COLUMNS: &str = "step,time,joint,fx,fy,fz,tx,ty,tz";

type Written = Result<(), Failure>;

/// The first two cells of a row.
fn step_and_time(world: &World) -> (u64, f64) {
    (world.steps(), time_at(world.steps(), world))
}

/// Writes a row for each of these bodies that is still there and is not static.
pub fn write_states(
    file: &mut WorldTable,
    bodies: &[BodyHandle],
    playback: &mut Playback,
) -> Written {
    let world = playback.world();
    let moves = |&body: &BodyHandle| world.kind(body).is_ok_and(|kind| kind != BodyKind::Static);
    let (bodies, now) =
        (Vec::from_iter(bodies.iter().copied().filter(moves)), step_and_time(world));
    for (&body, state) in bodies.iter().zip(world.states(&bodies)?) {
        let name = playback.body_name(body).map(escape_formula);
        let pose = (state.position.to_array(), state.rotation.to_array());
        let motion = (state.velocity.to_array(), state.angular_velocity.to_array());
        file.write_row((now, name, pose, motion, u8::from(state.asleep)), playback.home_of(body))?;
    }
    Ok(())
}

/// Writes a row for each contact of these bodies.
pub fn write_contacts(
    file: &mut WorldTable,
    bodies: &[BodyHandle],
    playback: &mut Playback,
) -> Written {
    let world = playback.world();
    let present = Vec::from_iter(bodies.iter().copied().filter(|&body| world.contains(body)));
    let now = step_and_time(world);
    for contact in world.contact_forces(&present)? {
        let names = contact.bodies.map(|body| playback.body_name(body).map(escape_formula));
        let vectors = [contact.point, contact.normal, contact.force].map(|v| v.to_array());
        file.write_row((now, names, vectors), playback.home_of(contact.bodies[0]))?;
    }
    Ok(())
}

/// Writes a row for each of these joints that has not broken.
pub fn write_joints(
    file: &mut WorldTable,
    joints: &[JointHandle],
    playback: &mut Playback,
) -> Written {
    let now = step_and_time(playback.world());
    for (&joint, state) in joints.iter().zip(playback.world().joint_states(joints)?) {
        if !state.broken {
            let world = playback.world().home_of_joint(joint);
            let name = playback.joint_name(joint).map(escape_formula);
            file.write_row((now, name, state.force.to_array(), state.torque.to_array()), world)?;
        }
    }
    Ok(())
}

/// The contact's columns are empty for an event that has none.
pub fn write_event(file: &mut WorldTable, event: &Event, playback: &mut Playback) -> Written {
    let time = time_at(event.step, playback.world());
    let names = match event.joint {
        Some(joint) => [playback.joint_name(joint), playback.body_name(event.body)],
        None => [Some(event.body), event.other].map(|body| playback.body_name(body?)),
    };
    let vectors = event.contact.map(|contact| {
        let mean_point = contact.points().iter().sum::<Vec3>() / contact.points().len() as f32;
        [mean_point, contact.normal, contact.relative_velocity]
    });
    let components: [Option<f32>; 9] =
        std::array::from_fn(|k| vectors.map(|vectors| vectors[k / 3][k % 3]));
    let (names, impulse) =
        (names.map(|name| name.map(escape_formula)), event.contact.map(|contact| contact.impulse));
    file.write_row(
        (event.step, time, event_name(event.kind), names, impulse, components),
        playback.home_of(event.body),
    )
}

/// The value of the column `event`.
pub fn event_name(kind: EventKind) -> &'static str {
    match kind {
        EventKind::CollisionEnter => "collision_enter",
        EventKind::CollisionStay => "collision_stay",
        EventKind::CollisionExit => "collision_exit",
        EventKind::TriggerEnter => "trigger_enter",
        EventKind::TriggerStay => "trigger_stay",
        EventKind::TriggerExit => "trigger_exit",
        EventKind::JointBreak => "joint_break",
        EventKind::ControllerHit => "controller_hit",
        EventKind::Lost => "lost",
        EventKind::Sleep => "sleep",
        EventKind::Wake => "wake",
        EventKind::WaterEnter => "water_enter",
        EventKind::WaterExit => "water_exit",
    }
}
