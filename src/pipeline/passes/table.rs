//! The table of passes, in the order in which a step first runs them.
//!
//! To add a pass, add a row here, and a shader and a CPU twin at the row's path: the row
//! `solver::warm_start` has `shaders/solver/warm_start.wgsl` and
//! `src/backend/cpu/solver/warm_start.rs`. The row gives the shader its bindings, the GPU its
//! dispatch and the CPU its call. The schedule runs ranges of this table, so the row's place
//! decides when the pass runs.

/// Calls the macro `$consumer` with every row. `PassInfo` explains the columns.
macro_rules! pass_table { ($consumer:ident) => { $consumer! {
    // Edits, which run as jobs of their own before a step.

    /// Turns each value of an array into an edit, for the next pass.
    ExpandArray = edits::expand_array {
        group: PassGroup::Other, threads: Threads::ArrayBodies, exact: true,
        reads: &[ArrayBodies, ArrayValues, Bodies], writes: &[Edits],
    }
    /// Applies a batch of the user's edits to bodies and colliders.
    ApplyEdits = edits::apply_edits {
        group: PassGroup::Other, threads: Threads::Edits,
        reads: &[Edits, NewBodies, NewColliders],
        writes: &[Status, Bodies, States, Forces, Colliders],
    }
    /// Writes the words that the host has changed in joints, wheels and characters.
    ApplyLinkEdits = links::apply_link_edits {
        group: PassGroup::Other, threads: Threads::LinkEdits, exact: true,
        reads: &[LinkEdits], writes: &[Joints, Wheels, Characters],
    }
    /// Keeps the states of some bodies, as those to which a reset returns.
    MarkStart = edits::mark_start {
        group: PassGroup::Other, threads: Threads::ArrayBodies,
        reads: &[ArrayBodies, States, Forces], writes: &[StartStates],
    }
    /// Returns the chosen worlds to their start, and clears all that their steps have left.
    ResetWorlds = edits::reset_worlds {
        group: PassGroup::Other, threads: Threads::Custom, exact: true,
        reads: &[BodyWorlds, ResetMask, StartStates, Pairs, Joints, Wheels, Characters],
        writes: &[Status, WorldStatuses, Bodies, States, Forces, BuoyancyStates, Manifolds,
            JointSims, WheelContacts, CharacterMoves],
    }

    // A step begins with the motion that is prescribed, and lists the links.

    /// Adds each parent's velocity to its children's, for one level of the hierarchy.
    InheritVelocity = hierarchy::inherit_velocity {
        group: PassGroup::Other, threads: Threads::Bodies,
        reads: &[Bodies], writes: &[States, Forces, LocalPoses],
    }
    /// Puts each body with a prescribed motion on its curve, and gives it the step's mean velocity.
    BeginMotion = motion::begin_motion {
        group: PassGroup::Other, threads: Threads::PrescribedBodies, needs: Features::MOTION,
        reads: &[PrescribedBodies, MotionCurves, MotionPieces, Bodies, Forces],
        writes: &[States, MotionOrigins],
    }
    /// Computes the tight AABB of each collider, for the BVH.
    QueryAabbs = query::query_aabbs {
        group: PassGroup::Queries, threads: Threads::Colliders,
        needs: Features::WHEELS.union(Features::CHARACTERS),
        reads: &[Colliders, Bodies, States], writes: &[QueryAabbs],
    }
    /// Builds the BVH that queries, wheels and characters traverse.
    BuildBvh = query::build_bvh {
        group: PassGroup::Queries, threads: Threads::Custom,
        needs: Features::WHEELS.union(Features::CHARACTERS), exact: true,
        reads: &[Worlds, BodyWorlds, Colliders, QueryAabbs], writes: &[BvhOrder, Bvh],
    }
    /// Casts each wheel's suspension ray.
    WheelRaycast = links::vehicle::wheel_raycast {
        group: PassGroup::Other, threads: Threads::Wheels, needs: Features::WHEELS,
        reads: &[Worlds, BodyWorlds, IgnoredLayers, Wheels, Bvh, Colliders, Geometry, Bodies,
            States],
        writes: &[WheelContacts],
    }
    /// Moves each character by collide and slide, and gives its body the velocity for that move.
    CharacterMove = links::character::character_move {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::CHARACTERS,
        reads: &[Worlds, BodyWorlds, IgnoredLayers, Characters, Bvh, Colliders, Geometry, Bodies],
        writes: &[CharacterMoves, States],
    }
    /// Lists the links: each joint, grounded wheel and character hit, as a pair of bodies.
    ListLinks = links::list_links {
        group: PassGroup::Other, threads: Threads::Links, needs: Features::LINKS, exact: true,
        reads: &[Joints, JointSims, Wheels, WheelContacts, Characters, CharacterMoves],
        writes: &[Status, Links],
    }

    // Broadphase. Only passes up to `ExitEvents` can overflow a buffer.

    /// Computes each collider's AABB, swept over the step.
    ComputeAabbs = broadphase::compute_aabbs {
        group: PassGroup::Broadphase, threads: Threads::Colliders,
        reads: &[Worlds, BodyWorlds, Colliders, Geometry, Bodies, States, Forces], writes: &[Aabbs],
    }
    /// Asks for a new pair list if a collider has left its fat AABB, and then refits all fat AABBs.
    FattenAabbs = broadphase::fatten_aabbs {
        group: PassGroup::Broadphase, threads: Threads::Custom, exact: true,
        reads: &[Worlds, BodyWorlds, Aabbs, Colliders], writes: &[Status, FatAabbs],
    }
    /// Lists each collider once for every strip of the grid that its fat AABB touches.
    BinColliders = broadphase::bin_colliders {
        group: PassGroup::Broadphase, threads: Threads::Custom, only_on_rebuild: true, exact: true,
        reads: &[Worlds, BodyWorlds, FatAabbs], writes: &[Status, UnsortedEntries],
    }
    /// Sorts those entries by strip, and along x within a strip.
    SortEntries = broadphase::sort_entries {
        group: PassGroup::Broadphase, threads: Threads::Custom, only_on_rebuild: true, exact: true,
        reads: &[UnsortedEntries], writes: &[SortedEntries],
    }
    /// Sweeps each strip for overlapping fat AABBs, which gives the new pair list.
    SweepPairs = broadphase::sweep_pairs {
        group: PassGroup::Broadphase, threads: Threads::Custom, only_on_rebuild: true, exact: true,
        reads: &[Worlds, BodyWorlds, IgnoredLayers, SortedEntries, FatAabbs, Colliders],
        writes: &[Status, NewPairs],
    }
    /// Appends the links to the new pair list.
    AppendLinkPairs = links::append_link_pairs {
        group: PassGroup::Broadphase, threads: Threads::Custom, needs: Features::LINKS,
        only_on_rebuild: true, exact: true,
        reads: &[Links], writes: &[Status, NewPairs],
    }
    /// Lists the pairs of each dynamic body.
    SortPairsByBody = broadphase::sort_pairs_by_body {
        group: PassGroup::Broadphase, threads: Threads::Custom, only_on_rebuild: true, exact: true,
        reads: &[NewPairs, Bodies], writes: &[Status, BodyPairs, BodyPairOffsets],
    }
    /// Marks the pairs whose collisions a joint disables.
    FilterJointedPairs = links::joints::filter_jointed_pairs {
        group: PassGroup::Broadphase, threads: Threads::Pairs, needs: Features::JOINTS,
        only_on_rebuild: true, exact: true,
        reads: &[BodyPairs, BodyPairOffsets], writes: &[NewPairs],
    }
    /// Writes exit events for the pairs that leave the list, and checks the capacity for the step's
    /// events.
    ExitEvents = events::exit_events {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::EVENTS,
        only_on_rebuild: true, exact: true,
        reads: &[Pairs, NewPairs, Manifolds, Bodies], writes: &[Status, Events],
    }
    /// Makes the new pair list current. A pair that stays in the list keeps its manifold.
    CommitPairs = broadphase::commit_pairs {
        group: PassGroup::Broadphase, threads: Threads::Custom, only_on_rebuild: true, exact: true,
        writes: &[Status, NewPairs, Pairs, Manifolds],
    }

    // Narrowphase and waking.

    /// Recycles or rebuilds the contact manifold of each pair.
    Narrowphase = narrowphase {
        group: PassGroup::Narrowphase, threads: Threads::Custom,
        reads: &[Worlds, BodyWorlds, Pairs, Aabbs, Colliders, Geometry, Bodies, States],
        writes: &[Manifolds],
    }
    /// Drops each speculative contact whose colliders will miss each other, and corrects the rest.
    CastSpeculativeContacts = narrowphase::cast_speculative_contacts {
        group: PassGroup::Narrowphase, threads: Threads::Custom,
        reads: &[Pairs, Colliders, Geometry, Bodies, States], writes: &[Manifolds],
    }
    /// Disables contacts against the seam between two coplanar colliders.
    RemoveGhostContacts = narrowphase::remove_ghost_contacts {
        group: PassGroup::Narrowphase, threads: Threads::Pairs, needs: Features::GHOST_REMOVAL,
        reads: &[Pairs, BodyPairs, BodyPairOffsets, Colliders, Geometry, Bodies, States],
        writes: &[Manifolds],
    }
    /// Flags each sleeping island that was edited or that touches an active body.
    MarkWakeIslands = sleep::mark_wake_islands {
        group: PassGroup::Other, threads: Threads::PairsOrBodies, needs: Features::SLEEP, exact: true,
        reads: &[Pairs, Manifolds, Bodies, States], writes: &[WakeFlags],
    }
    /// Wakes the bodies of the flagged islands.
    WakeIslands = sleep::wake_islands {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::SLEEP,
        reads: &[Worlds, BodyWorlds, WakeFlags, Attractors],
        writes: &[WorldStatuses, Status, States],
    }

    // The solver's set-up, once in a step.

    /// Numbers the constraints to solve, and lists them body by body.
    BuildAdjacency = solver::build_adjacency {
        group: PassGroup::Solver, threads: Threads::Custom, exact: true,
        reads: &[Pairs, Manifolds, BodyPairs, BodyPairOffsets, Bodies, States],
        writes: &[Status, ConstraintPairs, Adjacency, AdjacencyRanges],
    }
    /// Clips each of the host's pieces against the water, and finds its drag.
    SubmergePieces = water::submerge_pieces {
        group: PassGroup::Forces, threads: Threads::Custom, needs: Features::FLOW,
        reads: &[Worlds, BodyWorlds, ShapePieces, Geometry, Bodies, States, Waves, Pools],
        writes: &[PieceSums],
    }
    /// Computes each body's submerged volume, its added mass, and the forces of water and air on it.
    Buoyancy = water::buoyancy {
        group: PassGroup::Forces, threads: Threads::Custom, needs: Features::WATER,
        reads: &[Worlds, BodyWorlds, Bodies, Colliders, Geometry, Floaters, Waves, Pools, PieceSums,
            GivenCoefficients],
        writes: &[States, BuoyancyStates],
    }
    /// Computes each body's inverse mass and world inertia, and starts its velocity and delta.
    PrepareBodies = solver::prepare_bodies {
        group: PassGroup::Solver, threads: Threads::Bodies,
        reads: &[Bodies, States, AdjacencyRanges, BuoyancyStates],
        writes: &[SolverBodies, FreeVelocities, Velocities, BodyDeltas],
    }
    /// Gives each body with a prescribed motion its velocity for one substep. It runs again in each.
    FollowMotion = motion::follow_motion {
        group: PassGroup::Other, threads: Threads::PrescribedBodies, needs: Features::MOTION,
        reads: &[PrescribedBodies, MotionCurves, MotionPieces, Bodies, BodyDeltas],
        writes: &[Velocities],
    }
    /// Turns each manifold into a contact constraint, with its effective masses and friction.
    PrepareContacts = solver::prepare_contacts {
        group: PassGroup::Solver, threads: Threads::Pairs,
        reads: &[ConstraintPairs, Pairs, Manifolds, Colliders, SolverBodies, Velocities,
            BodyDeltas],
        writes: &[ContactConstraints],
    }
    /// Starts each contact constraint from the impulses of the last step.
    WarmStart = solver::warm_start {
        group: PassGroup::Solver, threads: Threads::Pairs,
        reads: &[ConstraintPairs, Manifolds, Pairs],
        writes: &[ContactBiases, ContactImpulses, WorldImpulses],
    }
    /// Finds each link's constraint index, its mass splitting factors and its demand for effort.
    PrepareLinks = links::prepare_links {
        group: PassGroup::Solver, threads: Threads::Links, needs: Features::LINKS,
        reads: &[Links, ConstraintPairs, SolverBodies, Bodies, JointSims, Joints],
        writes: &[LinkConstraints, ContactConstraints],
    }
    /// Finds the islands, gives each the iterations that it needs, and marks the small ones.
    ChooseEffort = solver::choose_effort {
        group: PassGroup::Solver, threads: Threads::Custom,
        needs: Features::ADAPTIVE_EFFORT.union(Features::FUSED_ISLANDS), exact: true,
        reads: &[Worlds, BodyWorlds, ConstraintPairs],
        writes: &[Status, SolverBodies, AdjacencyRanges, ContactConstraints, LinkConstraints,
            HardItems],
    }
    /// Computes each grounded wheel's effective mass, and warm starts it.
    PrepareWheels = links::vehicle::prepare_wheels {
        group: PassGroup::Solver, threads: Threads::Wheels, needs: Features::WHEELS,
        reads: &[Wheels, LinkConstraints, SolverBodies, BodyDeltas],
        writes: &[WheelContacts, WorldImpulses],
    }
    /// Lets characters push the dynamic bodies that they walked into.
    CharacterPush = links::character::character_push {
        group: PassGroup::Solver, threads: Threads::Characters, needs: Features::CHARACTERS,
        reads: &[Worlds, BodyWorlds, Characters, CharacterMoves, LinkConstraints, States,
            SolverBodies],
        writes: &[Velocities, WorldImpulses],
    }

    // The start of each substep.

    /// Builds the BVH through which bodies find the attractors near them.
    BuildAttractorBvh = forces::build_attractor_bvh {
        group: PassGroup::Forces, threads: Threads::Custom, needs: Features::ATTRACTOR_BVH,
        exact: true,
        reads: &[Worlds, BodyWorlds, Attractors, BodyDeltas],
        writes: &[AttractorOrder, AttractorBvh],
    }
    /// Applies gravity, attractors, buoyancy, drag and the user's forces.
    IntegrateVelocities = forces::integrate_velocities {
        group: PassGroup::Forces, threads: Threads::Custom,
        reads: &[Worlds, BodyWorlds, SolverBodies, BodyDeltas, Forces, Attractors, AttractorBvh,
            BuoyancyStates],
        writes: &[FreeVelocities, Velocities],
    }
    /// Finds the force and the stiffness of each mooring line.
    SolveCatenaries = links::joints::solve_catenaries {
        group: PassGroup::Solver, threads: Threads::Joints, needs: Features::MOORINGS,
        reads: &[Joints, LinkConstraints, BodyDeltas], writes: &[JointConstraints],
    }
    /// Applies the weight of each mooring line, by which the forces at its two ends differ.
    ApplyLineWeights = links::joints::apply_line_weights {
        group: PassGroup::Solver, threads: Threads::Bodies, needs: Features::MOORINGS,
        reads: &[AdjacencyRanges, Adjacency, ConstraintPairs, Joints, JointConstraints, BodyDeltas,
            SolverBodies],
        writes: &[FreeVelocities],
    }
    /// Adds inertia to the bodies that joints pull so hard that their rotation would be unstable.
    GeometricStiffness = links::joints::geometric_stiffness {
        group: PassGroup::Solver, threads: Threads::Bodies, needs: Features::JOINTS,
        reads: &[AdjacencyRanges, Adjacency, ConstraintPairs, Joints, JointSims, BodyDeltas],
        writes: &[SolverBodies, FreeVelocities],
    }
    /// Computes each joint's Jacobians, effective mass and bias, and warm starts it.
    PrepareJoints = links::joints::prepare_joints {
        group: PassGroup::Solver, threads: Threads::Joints, needs: Features::JOINTS,
        reads: &[Joints, LinkConstraints, SolverBodies, BodyDeltas, Velocities],
        writes: &[JointSims, JointConstraints, WorldImpulses],
    }

    // Each Jacobi iteration.

    /// Updates the normal and friction impulses of each contact.
    SolveContacts = solver::solve_contacts {
        group: PassGroup::Solver, threads: Threads::Custom,
        reads: &[ContactConstraints, Velocities, BodyDeltas, States, HardItems],
        writes: &[ContactBiases, ContactImpulses, WorldImpulses],
    }
    /// Updates the impulses of each joint.
    SolveJoints = links::joints::solve_joints {
        group: PassGroup::Solver, threads: Threads::Joints, needs: Features::JOINTS,
        reads: &[Joints, LinkConstraints, Velocities, HardItems],
        writes: &[JointSims, JointConstraints, WorldImpulses],
    }
    /// Updates the suspension and tyre impulses of each wheel.
    SolveWheels = links::vehicle::solve_wheels {
        group: PassGroup::Solver, threads: Threads::Wheels, needs: Features::WHEELS,
        reads: &[Wheels, LinkConstraints, SolverBodies, BodyDeltas, Velocities, HardItems],
        writes: &[WheelContacts, WorldImpulses],
    }
    /// Sums the impulses on each body, in a fixed order, into its velocity.
    GatherImpulses = solver::gather_impulses {
        group: PassGroup::Solver, threads: Threads::Custom,
        reads: &[Worlds, BodyWorlds, AdjacencyRanges, Adjacency, WorldImpulses, SolverBodies,
            FreeVelocities,
            HardItems],
        writes: &[Velocities],
    }

    // The end of each substep.

    /// Advances each body's delta by one substep.
    IntegratePositions = solver::integrate_positions {
        group: PassGroup::Solver, threads: Threads::Bodies,
        reads: &[Bodies, States, SolverBodies, Forces],
        writes: &[FreeVelocities, Velocities, BodyDeltas],
    }

    // The substeps of the small islands, which the passes above have skipped.

    /// Runs all substeps of each small island in one workgroup.
    SolveIslands = solver::solve_islands {
        group: PassGroup::Solver, threads: Threads::Custom, needs: Features::FUSED_ISLANDS,
        reads: &[Worlds, BodyWorlds, ContactConstraints, AdjacencyRanges, Adjacency, Bodies, States,
            Forces,
            BuoyancyStates],
        writes: &[SolverBodies, FreeVelocities, Velocities, BodyDeltas, ContactBiases,
            ContactImpulses],
    }

    // After the substeps.

    /// Sets the separating speed that each bouncing contact point should reach.
    PrepareRestitution = solver::prepare_restitution {
        group: PassGroup::Solver, threads: Threads::PairsOrBodies, needs: Features::RESTITUTION,
        reads: &[Worlds, BodyWorlds, ContactConstraints, States, SolverBodies, BodyDeltas,
            Velocities],
        writes: &[ContactBiases, ContactImpulses, FreeVelocities],
    }
    /// Runs one Jacobi iteration on the normal impulses, toward those speeds.
    SolveRestitution = solver::solve_restitution {
        group: PassGroup::Solver, threads: Threads::Pairs, needs: Features::RESTITUTION,
        reads: &[ContactConstraints, ContactBiases, Velocities, HardItems],
        writes: &[ContactImpulses, WorldImpulses],
    }
    /// Stores each contact's impulses in its manifold, for warm starting and events.
    StoreImpulses = solver::store_impulses {
        group: PassGroup::Solver, threads: Threads::Pairs,
        reads: &[Worlds, BodyWorlds, ConstraintPairs, ContactConstraints, ContactBiases,
            ContactImpulses, Pairs, States, Velocities],
        writes: &[Manifolds],
    }
    /// Breaks overloaded joints, and puts characters at the end of their moves.
    FinalizeLinks = links::finalize_links {
        group: PassGroup::Solver, threads: Threads::Custom, needs: Features::LINKS,
        reads: &[LinkConstraints, Bodies, Joints, Characters, CharacterMoves, Pairs],
        writes: &[JointSims, Manifolds, SolverBodies, BodyDeltas, Velocities],
    }
    /// Finds the time of impact of each fast pair, along the motion that the solver gave it.
    CcdTimeOfImpact = ccd::ccd_time_of_impact {
        group: PassGroup::Other, threads: Threads::Pairs, needs: Features::CCD,
        reads: &[Pairs, Colliders, Geometry, Bodies, States, BodyDeltas], writes: &[TimesOfImpact],
    }
    /// Clamps each CCD body's motion to its first time of impact.
    CcdClamp = ccd::ccd_clamp {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::CCD,
        reads: &[Worlds, BodyWorlds, Bodies, States, Forces, Pairs, BodyPairs, BodyPairOffsets,
            TimesOfImpact],
        writes: &[BodyDeltas, Manifolds],
    }
    /// Turns bodies upright on the attractor that pulls them most.
    AlignToAttractor = forces::align_to_attractor {
        group: PassGroup::Forces, threads: Threads::Custom, needs: Features::ALIGNMENT,
        reads: &[Worlds, BodyWorlds, Bodies, States, Colliders, Geometry, Attractors, AttractorBvh],
        writes: &[SolverBodies, BodyDeltas, Velocities],
    }
    /// Puts children that are not dynamic at their local pose, for one level of the hierarchy.
    UpdateChildPoses = hierarchy::update_child_poses {
        group: PassGroup::Other, threads: Threads::Bodies,
        reads: &[Bodies, States],
        writes: &[SolverBodies, BodyDeltas, Velocities, Forces, LocalPoses],
    }
    /// Looks for lasting overlaps, open joints and energy from nowhere, for the host to warn of.
    FindPoorResults = solver::find_poor_results {
        group: PassGroup::Other, threads: Threads::Custom,
        reads: &[Worlds, BodyWorlds, Bodies, States, Forces, SolverBodies, Velocities,
            ContactConstraints, Joints,
            JointSims, LinkConstraints],
        writes: &[WorldStatuses, Warnings],
    }
    /// Finds islands by union-find, and puts those that have been at rest to sleep.
    SleepIslands = sleep::sleep_islands {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::SLEEP,
        reads: &[Worlds, BodyWorlds, WorldStatuses, Bodies, ContactConstraints, SolverBodies,
            Velocities, AdjacencyRanges, Colliders,
            Pairs],
        writes: &[States, WakeFlags],
    }
    /// Writes the events of pairs and bodies.
    WriteEvents = events::write_events {
        group: PassGroup::Other, threads: Threads::Custom, needs: Features::EVENTS,
        reads: &[Pairs, Bodies, States, BodyDeltas], writes: &[Status, Manifolds, Events],
    }
    /// Adds each body's delta to its pose, and takes lost bodies out of the simulation.
    FinalizeBodies = solver::finalize_bodies {
        group: PassGroup::Solver, threads: Threads::Bodies,
        reads: &[BodyWorlds, SolverBodies, Velocities, BodyDeltas],
        writes: &[Warnings, Status, Bodies, States, Forces],
    }

    // Drawn poses, queries and measurements, which run as jobs of their own between steps.

    /// Computes the pose at which to draw each body between two steps.
    InterpolatePoses = poses::interpolate_poses {
        group: PassGroup::Other, threads: Threads::Bodies,
        reads: &[BodyWorlds, Bodies, States, BodyDeltas], writes: &[Poses],
    }
    /// Finds the first hit of each ray.
    CastRays = query::cast_rays {
        group: PassGroup::Queries, threads: Threads::Queries,
        reads: &[Worlds, Queries, Bvh, Colliders, Geometry, Bodies, States], writes: &[Hits],
    }
    /// Finds the first hit of each moving shape.
    CastShapes = query::cast_shapes {
        group: PassGroup::Queries, threads: Threads::Queries,
        reads: &[Worlds, Queries, Bvh, Colliders, Geometry, Bodies, States], writes: &[Hits],
    }
    /// Lists the colliders that each shape overlaps.
    FindOverlaps = query::find_overlaps {
        group: PassGroup::Queries, threads: Threads::Queries,
        reads: &[Worlds, Queries, Bvh, Colliders, Geometry, Bodies, States], writes: &[Matches],
    }
    /// Reduces the measured bodies, contacts and joints to sums and maxima.
    ReduceMetrics = measure::reduce_metrics {
        group: PassGroup::Other, threads: Threads::Custom,
        reads: &[Worlds, SlotRuns, Baselines, Bodies, States, Colliders, Pairs, Manifolds, Joints,
            JointSims],
        writes: &[MetricSums],
    }
    /// Packs one field of some bodies' states into an array.
    ReadArray = measure::read_array {
        group: PassGroup::Other, threads: Threads::ArrayBodies, exact: true,
        reads: &[ArrayBodies, States], writes: &[ArrayValues],
    }
    /// Lists the contacts of the selected bodies, with their forces.
    ListContacts = measure::list_contacts {
        group: PassGroup::Other, threads: Threads::Custom,
        reads: &[SelectedBodies, Bodies, States, Colliders, Pairs, Manifolds],
        writes: &[Status, ContactForces],
    }
} } }
pub(crate) use pass_table;
