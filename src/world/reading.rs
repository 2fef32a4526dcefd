//! Reading bodies back from the backend.

use std::ops::Range;

use super::{BodyHandle, World};
use crate::step::buffers::{Buffer, Memory};
use crate::step::records::State;
use crate::{BodyState, Result};

impl World {
    /// Where a body is and how it moves, after every queued step and edit.
    pub fn state(&mut self, body: BodyHandle) -> Result<BodyState> {
        Ok(self.states(&[body])?[0])
    }

    /// The same for many bodies, in one trip to the device.
    pub fn states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<BodyState>> {
        let ranges = self.ranges_of(bodies)?;
        self.flush()?;
        Ok(decode(&self.engine.read(Buffer::States, &ranges)?))
    }

    pub(crate) fn download(&mut self, buffers: &[Buffer]) -> Result<Memory> {
        let params = self.flush()?;
        let mut memory = Memory::default();
        self.engine.download(&params, buffers, &mut memory)?;
        Ok(memory)
    }

    /// The bodies' slots, with neighbours joined.
    fn ranges_of(&self, bodies: &[BodyHandle]) -> Result<Vec<Range<usize>>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for &body in bodies {
            let slot = self.population.slot_of(body)? as usize;
            match ranges.last_mut() {
                Some(range) if range.end == slot => range.end += 1,
                _ => ranges.push(slot..slot + 1),
            }
        }
        Ok(ranges)
    }
}

fn decode(words: &[u32]) -> Vec<BodyState> {
    let one = |words: &[u32]| {
        let State { position, rotation, velocity, angular_velocity, .. } =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
        BodyState { position, rotation, velocity, angular_velocity, asleep: false }
    };
    words.chunks_exact(size_of::<State>() / 4).map(one).collect()
}
