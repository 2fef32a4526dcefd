use super::first_hits::answer;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    answer(memory, |search, query| search.first_on_ray(query));
}
