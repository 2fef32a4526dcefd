//! The drawing shaders, each compiled when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;

use super::draws::{Mesh, Program, Stage};
use super::{records, targets};
use crate::Result;
use crate::backend::gpu::{Context, KernelStyle, Shaders};

pub fn shaders() -> Shaders {
    Shaders::new(KernelStyle::Tiled).with_definitions(&records::wgsl())
}

pub struct Pipeline {
    pub inner: wgpu::RenderPipeline,
    /// The number and the name of each binding that it uses.
    pub bindings: Vec<(u32, String)>,
}

#[derive(Default)]
pub struct Pipelines(HashMap<Program, Arc<Pipeline>>);

impl Pipelines {
    pub fn get(&mut self, context: &Context, program: Program) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.0.get(&program) {
            return Ok(pipeline.clone());
        }
        let pipeline = Arc::new(context.guarded(|| compile(context, program))?);
        self.0.insert(program, pipeline.clone());
        Ok(pipeline)
    }
}

fn compile(context: &Context, program: Program) -> Result<Pipeline> {
    let Program { stage, mesh, file, vertex, fragment } = program;
    let entries: Vec<&str> = std::iter::once(vertex).chain(fragment).collect();
    let (module, bindings) = context.module(file, &entries)?;
    let targets = match stage {
        Stage::Shadows => Vec::new(),
        Stage::Surfaces => targets::SURFACES.map(|format| Some(format.into())).into(),
        Stage::Picture => vec![Some(wgpu::ColorTargetState {
            blend: (mesh != Mesh::Screen).then_some(wgpu::BlendState::ALPHA_BLENDING),
            ..targets::PICTURE.into()
        })],
    };
    let cull_mode = match mesh {
        Mesh::NearFaces => Some(wgpu::Face::Back),
        Mesh::FarFaces => Some(wgpu::Face::Front),
        Mesh::Facets | Mesh::Strokes | Mesh::Screen => None,
    };
    let inner = context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("{file}::{vertex}")),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: fragment.map(|entry| wgpu::FragmentState {
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: (stage != Stage::Picture).then(|| wgpu::DepthStencilState {
            format: targets::DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    Ok(Pipeline { inner, bindings })
}
