use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::Params;

pub fn an_attractor_moves(memory: &Memory, params: &Params) -> bool {
    memory.attractors.iter().any(|attractor| {
        let state = &memory.states[attractor.body as usize];
        let speed =
            state.velocity.length() + state.angular_velocity.length() * attractor.offset.length();
        speed > params.sleep_speed || state.flags.contains(StateFlags::CONTACTS_STALE)
    })
}
