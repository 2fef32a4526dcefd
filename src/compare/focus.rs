//! Which stages a checker checks. It only runs the others.

use crate::pipeline::flags::Features;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::Params;
use crate::pipeline::schedule::Stage;

#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    /// Every stage, and each step as a whole.
    Everything,
    /// What fusing the small islands changes: the first call, in each step, of each pass that marks
    /// them, skips them, solves them or bounces them.
    FusedIslands,
}

impl Focus {
    pub fn includes(self, stages: &[Stage], index: usize, params: &Params) -> bool {
        use Pass::{ChooseEffort, GatherImpulses, SolveIslands, SolveRestitution};
        let Stage { pass, dispatch } = stages[index];
        let is_affected = dispatch.skips_small_islands != 0
            || [ChooseEffort, SolveIslands, SolveRestitution, GatherImpulses].contains(&pass);
        // A pass's first iteration may have a kernel of its own, and extra ones have their own list.
        let kind = |Stage { pass, dispatch }: &Stage| {
            (*pass, dispatch.iteration == 0, dispatch.is_extra, dispatch.skips_small_islands)
        };
        let is_first_call =
            || stages[..index].iter().all(|earlier| kind(earlier) != kind(&stages[index]));
        self == Self::Everything
            || (params.has(Features::FUSED_ISLANDS) && is_affected && is_first_call())
    }
}
