//! Calls the CPU twin of a pass, which the table of passes names.

use crate::pipeline::buffers::Memory;
use crate::pipeline::passes::{Pass, pass_table};
use crate::pipeline::records::{DispatchParams, Params};
use crate::pipeline::schedule::Stage;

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
    let has_work = (status.rebuild != 0 || !stage.pass.info().only_on_rebuild)
        && stage.is_needed(status.hard_iterations);
    if status.halted == 0 && has_work {
        twin_of(stage.pass)(memory, params, &stage.dispatch);
    }
}
