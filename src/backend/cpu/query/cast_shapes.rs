use super::first_hits::answer;
use crate::backend::cpu::geometry::shape_cast::CastOptions;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    answer(memory, |search, query| search.first_in_way(query, CastOptions::default()));
}
