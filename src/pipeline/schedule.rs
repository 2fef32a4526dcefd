//! The order in which a step runs the passes.

use std::ops::RangeInclusive;

use super::constants::ccd::CCD_ITERATIONS;
use super::flags::Features;
use super::passes::Pass;
use super::records::{DispatchParams, Params, Status};

/// The fewest iterations of restitution.
const RESTITUTION_ITERATIONS: u32 = 4;

/// One call of a pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stage {
    pub pass: Pass,
    pub dispatch: DispatchParams,
}

impl Stage {
    /// Whether the stage has anything to do in a step with this workload.
    pub fn is_needed(&self, workload: &Workload) -> bool {
        (workload.rebuilds || !self.pass.info().only_on_rebuild)
            && (workload.substep_passes || self.dispatch.skips_small_islands == 0)
            && (self.dispatch.is_extra == 0 || self.dispatch.iteration < workload.hard_iterations)
    }
}

impl From<Pass> for Stage {
    fn from(pass: Pass) -> Self {
        Self { pass, dispatch: DispatchParams::default() }
    }
}

/// The stages that only some steps need. A step finds out on the device which those are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Workload {
    /// Whether the pair list is rebuilt.
    pub rebuilds: bool,
    /// Whether the substeps' separate passes run, as some body is in no small island.
    pub substep_passes: bool,
    /// The most iterations that those passes, or restitution, give an island.
    pub hard_iterations: u32,
}

impl Workload {
    /// As far as the step with this status has got.
    pub fn of(status: &Status, params: &Params) -> Self {
        Self {
            rebuilds: status.rebuild != 0,
            substep_passes: status.has_unfused_bodies != 0 || !params.has(Features::FUSED_ISLANDS),
            hard_iterations: status.hard_iterations,
        }
    }
}

/// The stages of one step, in which a hard island can run up to `hard_iterations` iterations. The
/// stages up to `ChooseEffort` do not depend on that number.
///
/// Only passes before `CommitPairs` can overflow a buffer, and whatever they write is written again
/// when the step is redone with larger buffers.
pub fn step_schedule(params: &Params, hard_iterations: u32) -> Vec<Stage> {
    use Pass::*;
    let mut step = Schedule { params, stages: Vec::new() };
    let is_adaptive = params.has(Features::ADAPTIVE_EFFORT);
    let extra_iterations = params.iterations..if is_adaptive { hard_iterations } else { 0 };

    step.run(BeginMotion);
    step.per_hierarchy_level(InheritVelocity..=BeginMotion);
    step.run_all(QueryAabbs..=CharacterMove);
    if params.has(Features::CHARACTERS) {
        // A character's move needs its platform's velocity, and changes its own children's.
        step.per_hierarchy_level(InheritVelocity..=BeginMotion);
    }
    step.run_all(ListLinks..=ExitEvents);
    // This call sees the old pair list, and so wakes the bodies whose support has just been
    // removed.
    step.run(MarkWakeIslands);
    step.run_all(CommitPairs..=CharacterPush);
    step.stages.extend(substep_schedule(params, extra_iterations.end));
    step.run(SolveIslands);

    if params.has(Features::RESTITUTION) {
        step.run(PrepareRestitution);
        // These iterations also relax the contacts that do not bounce. A world with no bouncy material
        // would not run them alone, so it gathers none of their impulses.
        let regular =
            (0..params.iterations.max(RESTITUTION_ITERATIONS)).map(|_| DispatchParams::default());
        for dispatch in regular.chain(extra_iterations.map(extra)) {
            step.run_all_with(SolveRestitution..=SolveRestitution, dispatch);
            let dispatch = DispatchParams { world_needs: Features::RESTITUTION, ..dispatch };
            step.run_all_with(GatherImpulses..=GatherImpulses, dispatch);
        }
    }
    step.run_all(StoreImpulses..=FinalizeLinks);
    step.run(CcdClamp);
    for iteration in 1..=CCD_ITERATIONS {
        step.run_all_with(CcdTimeOfImpact..=CcdClamp, numbered(iteration));
    }
    step.run(AlignToAttractor);
    step.per_hierarchy_level(UpdateChildPoses..=UpdateChildPoses);
    step.run_all(FindPoorResults..=FinalizeBodies);
    step.stages
}

/// The stages of all substeps, from the gather of the warm start on.
pub fn substep_schedule(params: &Params, hard_iterations: u32) -> Vec<Stage> {
    use Pass::*;
    let mut step = Schedule { params, stages: Vec::new() };
    step.run(GatherImpulses);
    for substep in 0..params.substeps {
        let dispatch = DispatchParams { substep, ..DispatchParams::default() };
        step.run_all_with(FollowMotion..=FollowMotion, numbered(substep + 1));
        step.run_all_with(BuildAttractorBvh..=PrepareJoints, dispatch);
        if params.has(Features::JOINTS) {
            // A gather rounds the velocities anew, which must not happen to a world without joints.
            let dispatch = DispatchParams { world_needs: Features::JOINTS, ..Default::default() };
            step.run_all_with(GatherImpulses..=GatherImpulses, dispatch);
        }
        for iteration in 0..params.iterations {
            let dispatch = solver_iteration(params, substep, iteration);
            step.run_all_with(SolveContacts..=SolveWheels, dispatch);
            step.run(GatherImpulses);
        }
        for iteration in params.iterations..hard_iterations {
            let dispatch = extra_solver_iteration(substep, iteration);
            step.run_all_with(SolveContacts..=SolveWheels, dispatch);
            step.run_all_with(GatherImpulses..=GatherImpulses, extra(iteration));
        }
        step.run(IntegratePositions);
    }
    step.stages.iter_mut().for_each(|stage| stage.dispatch.skips_small_islands = 1);
    step.stages
}

/// Collects stages, leaving out the passes whose features the world does not use.
struct Schedule<'a> {
    params: &'a Params,
    stages: Vec<Stage>,
}

impl Schedule<'_> {
    fn run(&mut self, pass: Pass) {
        self.run_all(pass..=pass);
    }

    /// Runs a range of the table of passes.
    fn run_all(&mut self, passes: RangeInclusive<Pass>) {
        self.run_all_with(passes, DispatchParams::default());
    }

    fn run_all_with(&mut self, passes: RangeInclusive<Pass>, dispatch: DispatchParams) {
        for &pass in &Pass::ALL[*passes.start() as usize..=*passes.end() as usize] {
            let needs = pass.info().needs;
            if needs.is_empty() || self.params.features.intersects(needs) {
                self.stages.push(Stage { pass, dispatch });
            }
        }
    }

    /// Runs passes for the children of root bodies, then for their children, and so on.
    fn per_hierarchy_level(&mut self, passes: RangeInclusive<Pass>) {
        for level in 1..=self.params.hierarchy_depth {
            self.run_all_with(passes.clone(), numbered(level));
        }
    }
}

fn numbered(round: u32) -> DispatchParams {
    DispatchParams { iteration: round, ..DispatchParams::default() }
}

fn extra(iteration: u32) -> DispatchParams {
    DispatchParams { is_extra: 1, ..numbered(iteration) }
}

/// An iteration that every island runs.
fn solver_iteration(params: &Params, substep: u32, iteration: u32) -> DispatchParams {
    let iterations_left = (params.substeps - substep) * params.iterations - iteration - 1;
    DispatchParams { substep, slot: iterations_left % 2, ..chebyshev(iteration) }
}

/// Every level of effort has an even number of iterations, so each island's last one writes slot 0.
fn extra_solver_iteration(substep: u32, iteration: u32) -> DispatchParams {
    DispatchParams { substep, slot: (iteration + 1) % 2, is_extra: 1, ..chebyshev(iteration) }
}

/// The Jacobi iterations of each substep are accelerated by Chebyshev polynomials of the fourth
/// kind. Iteration k has the momentum μ = (2k − 1) / (2k + 3) and the gain α = (8k + 4) / (2k + 3).
/// Neither depends on how many iterations follow, so each island can stop at its own number.
fn chebyshev(iteration: u32) -> DispatchParams {
    let k = iteration as f32;
    DispatchParams {
        momentum: ((2.0 * k - 1.0) / (2.0 * k + 3.0)).max(0.0),
        gain: (8.0 * k + 4.0) / (2.0 * k + 3.0),
        ..numbered(iteration)
    }
}
