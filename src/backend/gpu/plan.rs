//! A job's dispatches, with their pipelines and bind groups, made once and recorded many times.

use std::collections::HashMap;
use std::sync::Arc;

use super::context::{Kernel, KernelName};
use super::dispatches::{Launch, launches};
use super::storage::Storage;
use super::{Capacity, Context};
use crate::Result;
use crate::backend::job::Job;
use crate::pipeline::records::Params;
use crate::pipeline::schedule::Stage;

struct Dispatch {
    kernel: Arc<Kernel>,
    bind_group: wgpu::BindGroup,
    groups: [u32; 2],
}

/// All that a plan depends on, besides the kind of job.
type Basis = (Capacity, [u32; 5]);

pub struct Plan {
    basis: Basis,
    pub stages: Vec<Stage>,
    dispatches: Vec<Vec<Dispatch>>,
}

impl Plan {
    pub fn new(job: &Job, context: &Context, storage: &mut Storage) -> Result<Self> {
        let stages = job.stages();
        let mut binder = Binder { context, storage, made: HashMap::new() };
        let mut dispatches = Vec::new();
        for stage in &stages {
            let launches =
                launches(stage, &job.params, &binder.storage.capacity(), context.style());
            dispatches
                .push(launches.iter().map(|launch| binder.bind(launch)).collect::<Result<_>>()?);
        }
        Ok(Self { basis: basis(&job.params, storage), stages, dispatches })
    }

    pub fn suits(&self, params: &Params, storage: &Storage) -> bool {
        self.basis == basis(params, storage)
    }

    /// Returns the number of dispatches.
    pub fn record(&self, stages: std::ops::Range<usize>, pass: &mut wgpu::ComputePass) -> u64 {
        let mut count = 0;
        for dispatch in self.dispatches[stages].iter().flatten() {
            pass.set_pipeline(&dispatch.kernel.pipeline);
            pass.set_bind_group(0, &dispatch.bind_group, &[]);
            pass.dispatch_workgroups(dispatch.groups[0], dispatch.groups[1], 1);
            count += 1;
        }
        count
    }
}

fn basis(params: &Params, storage: &Storage) -> Basis {
    (
        storage.capacity(),
        [
            params.features.bits(),
            params.substeps,
            params.iterations,
            params.bucket_bits,
            params.hierarchy_depth,
        ],
    )
}

struct Binder<'a> {
    context: &'a Context,
    storage: &'a mut Storage,
    made: HashMap<(KernelName, Vec<u8>, [&'static str; 2]), wgpu::BindGroup>,
}

impl Binder<'_> {
    fn bind(&mut self, launch: &Launch) -> Result<Dispatch> {
        let kernel = self.context.kernel(launch.kernel)?;
        let key = (launch.kernel, bytemuck::bytes_of(&launch.dispatch).to_vec(), launch.route);
        let bind_group = self.made.entry(key).or_insert_with(|| {
            self.storage.counters.bind_groups_made += 1;
            bind_group(self.context, self.storage, &kernel, launch)
        });
        Ok(Dispatch { bind_group: bind_group.clone(), groups: launch.groups, kernel })
    }
}

fn bind_group(
    context: &Context,
    storage: &Storage,
    kernel: &Kernel,
    launch: &Launch,
) -> wgpu::BindGroup {
    let buffer_for = |name: &str| match name {
        "dispatch" => context.uniform(&launch.dispatch),
        "source" => storage.get(launch.route[0]).clone(),
        "destination" => storage.get(launch.route[1]).clone(),
        name => storage.get(name).clone(),
    };
    let buffers: Vec<_> =
        kernel.bindings.iter().map(|(binding, name)| (*binding, buffer_for(name))).collect();
    let entries: Vec<_> = buffers
        .iter()
        .map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding: *binding,
            resource: buffer.as_entire_binding(),
        })
        .collect();
    let layout = kernel.pipeline.get_bind_group_layout(0);
    context.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(launch.kernel.0),
        layout: &layout,
        entries: &entries,
    })
}
