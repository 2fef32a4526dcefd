//! Calls the CPU twin of a pass, which the table of passes names.

use super::solver::solve_islands::Islands;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::Features;
use crate::pipeline::passes::{Pass, pass_table};
use crate::pipeline::records::{DispatchParams, Params};
use crate::pipeline::schedule::{Stage, Workload};

macro_rules! define_twins {
    ($($(#[$doc:meta])* $variant:ident = $($module:ident)::+ { $($columns:tt)* })*) => {
        fn twin_of(pass: Pass) -> fn(&mut Memory, &Params, &DispatchParams) {
            match pass { $(Pass::$variant => super::$($module)::+::run,)* }
        }
    };
}

pass_table!(define_twins);

/// Runs one stage of the job that has been loaded into `memory`.
pub fn run(stage: &Stage, memory: &mut Memory, params: &Params) {
    let status = &memory.status[0];
    if status.halted != 0 || !stage.is_needed(&Workload::of(status, params)) {
        return;
    }
    let run_twin = |memory: &mut Memory| twin_of(stage.pass)(memory, params, &stage.dispatch);
    if stage.dispatch.skips_small_islands != 0 && params.has(Features::FUSED_ISLANDS) {
        super::solver::solve_islands::only_for(Islands::Others, memory, run_twin);
    } else {
        run_twin(memory);
    }
}
