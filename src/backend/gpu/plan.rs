//! A job's dispatches, with their pipelines and bind groups, made once and recorded many times.

use std::sync::Arc;

use super::capacity::{ACTIVE_BLOCKS, Capacity};
use super::dispatches::launches;
use super::launch_list::Launch;
use super::storage::Storage;
use crate::Result;
use crate::backend::device::{Context, Kernel};
use crate::backend::job::Job;
use crate::pipeline::flags::Features;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::Params;
use crate::pipeline::schedule::{Stage, Workload};

/// A `Launch` whose kernel has been compiled and whose buffers have been bound.
struct Dispatch {
    kernel: Arc<Kernel>,
    bind_group: wgpu::BindGroup,
    groups: [u32; 2],
    /// Whether the kernel takes its items from `active_index`.
    can_skip_sleepers: bool,
}

/// Everything that a plan depends on besides the kind of job: the capacities, the parameters that
/// decide the schedule and the number of sort digits, and the tables' textures.
type PlanKey = (Capacity, [u32; 7]);

/// The dispatches of one kind of job, such as a step. It stays valid until its key changes.
pub struct Plan {
    key: PlanKey,
    features: Features,
    pub stages: Vec<Stage>,
    /// The dispatches of each of `stages`, in the same order.
    dispatches: Vec<Vec<Dispatch>>,
}

impl Plan {
    pub fn new(job: &Job, context: &Context, storage: &mut Storage) -> Result<Self> {
        let stages = job.stages(storage.capacity().hard_iterations);
        let launches_of =
            |stage| launches(stage, &job.params, &storage.capacity(), context.style());
        let all_launches = Vec::from_iter(stages.iter().map(launches_of));
        context.compile_all(all_launches.iter().flatten().map(|launch| launch.kernel))?;
        #[cfg(feature = "internals")]
        let all_launches = (stages.iter().zip(all_launches))
            .map(|(stage, launches)| super::poison::before(stage.pass, launches, storage))
            .collect::<Result<Vec<_>>>()?;
        let mut dispatches = Vec::new();
        for launches in all_launches {
            dispatches.push(
                launches
                    .iter()
                    .map(|launch| bind(launch, context, storage))
                    .collect::<Result<_>>()?,
            );
        }
        Ok(Self {
            key: key(&job.params, storage),
            features: job.params.features,
            stages,
            dispatches,
        })
    }

    pub fn is_valid_for(&self, params: &Params, storage: &Storage) -> bool {
        self.key == key(params, storage)
    }

    /// The indices of the stages to run for this workload. A step that was paused `resumes` after
    /// the pass that paused it.
    pub fn select(&self, mut workload: Workload, resumes: bool) -> Vec<usize> {
        workload.substep_passes |= !self.features.contains(Features::FUSED_ISLANDS);
        let paused_at = self.stages.iter().position(|stage| stage.pass == Pass::ChooseEffort);
        let first = paused_at.filter(|_| resumes).map_or(0, |index| index + 1);
        (first..self.stages.len()).filter(|&i| self.stages[i].is_needed(&workload)).collect()
    }

    /// Whether the stage with this index has any dispatch.
    pub fn has_work(&self, stage: usize) -> bool {
        !self.dispatches[stage].is_empty()
    }

    /// Records the stages with these indices, and returns the number of dispatches.
    pub fn record(&self, stages: &[usize], storage: &Storage, pass: &mut wgpu::ComputePass) -> u64 {
        let is_indirect =
            storage.provision().skips_sleepers && self.features.contains(Features::ACTIVE_BLOCKS);
        let mut count = 0;
        for dispatch in stages.iter().flat_map(|&stage| &self.dispatches[stage]) {
            pass.set_pipeline(&dispatch.kernel.pipeline);
            pass.set_bind_group(0, &dispatch.bind_group, &[]);
            if is_indirect && dispatch.can_skip_sleepers {
                pass.dispatch_workgroups_indirect(storage.get(ACTIVE_BLOCKS), 0);
            } else {
                pass.dispatch_workgroups(dispatch.groups[0], dispatch.groups[1], 1);
            }
            count += 1;
        }
        count
    }
}

fn key(params: &Params, storage: &Storage) -> PlanKey {
    (
        storage.capacity(),
        [
            params.features.bits(),
            params.substeps,
            params.iterations,
            params.bucket_bits,
            params.hierarchy_depth,
            params.is_batch().into(),
            storage.textures.generation,
        ],
    )
}

/// Dispatches with the same kernel, parameters and buffers share a bind group, across plans too.
fn bind(launch: &Launch, context: &Context, storage: &mut Storage) -> Result<Dispatch> {
    let kernel = context.kernel(launch.kernel)?;
    let key = (launch.kernel, bytemuck::bytes_of(&launch.dispatch).to_vec(), launch.sort_buffers);
    if !storage.bind_groups.contains_key(&key) {
        let made = bind_group(context, storage, &kernel, launch);
        storage.bind_groups.insert(key.clone(), made);
        storage.counters.bind_groups_made += 1;
    }
    let can_skip_sleepers = launch.dispatch.is_extra == 0
        && kernel.bindings.iter().any(|(_, name)| name == ACTIVE_BLOCKS);
    let bind_group = storage.bind_groups[&key].clone();
    Ok(Dispatch { bind_group, groups: launch.groups, can_skip_sleepers, kernel })
}

/// Binds each variable that the kernel uses to the buffer of the same name. The launch itself
/// supplies the uniform `dispatch`, and names the radix sort's two buffers.
fn bind_group(
    context: &Context,
    storage: &Storage,
    kernel: &Kernel,
    launch: &Launch,
) -> wgpu::BindGroup {
    let buffer_for = |name: &str| match name {
        "dispatch" => context.uniform(&launch.dispatch),
        "source" => storage.get(launch.sort_buffers[0]).clone(),
        "destination" => storage.get(launch.sort_buffers[1]).clone(),
        name => storage.get(name).clone(),
    };
    let (tables, others): (Vec<_>, Vec<_>) =
        kernel.bindings.iter().partition(|(_, name)| storage.textures.get(name).is_some());
    let buffers = Vec::from_iter(others.iter().map(|(binding, name)| (*binding, buffer_for(name))));
    let views = tables.iter().filter_map(|(binding, name)| {
        Some((*binding, wgpu::BindingResource::TextureView(storage.textures.get(name)?)))
    });
    let resources = buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding()));
    let entries = Vec::from_iter(
        resources
            .chain(views)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    );
    let layout = kernel.pipeline.get_bind_group_layout(0);
    context.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(launch.kernel.0),
        layout: &layout,
        entries: &entries,
    })
}
