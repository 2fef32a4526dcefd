//! A cache of render pipelines, each of which is compiled when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;

use super::draws::{PipelineKey, Primitive, Stage};
use super::{records, targets};
use crate::Result;
use crate::backend::device::{Context, KernelStyle, Shaders};

/// All shader files, with the renderer's records and constants defined.
pub fn shaders() -> Shaders {
    Shaders::new(KernelStyle::Tiled).with_definitions(&records::wgsl())
}

pub struct Pipeline {
    pub inner: wgpu::RenderPipeline,
    /// The number and the name of each binding that the shaders use.
    pub bindings: Vec<(u32, String)>,
}

#[derive(Default)]
pub struct Pipelines(HashMap<PipelineKey, Arc<Pipeline>>);

impl Pipelines {
    pub fn get(&mut self, context: &Context, key: PipelineKey) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.0.get(&key) {
            return Ok(pipeline.clone());
        }
        let pipeline = Arc::new(context.guarded(|| compile(context, key))?);
        self.0.insert(key, pipeline.clone());
        Ok(pipeline)
    }
}

fn compile(context: &Context, key: PipelineKey) -> Result<Pipeline> {
    let PipelineKey { stage, primitive, file, vertex, fragment } = key;
    let entries: Vec<&str> = std::iter::once(vertex).chain(fragment).collect();
    let (module, bindings) = context.module(file, &entries)?;
    let targets = match stage {
        Stage::ShadowMap => Vec::new(),
        Stage::GBuffer => targets::GBUFFER_FORMATS.map(|format| Some(format.into())).into(),
        Stage::Composite => vec![Some(wgpu::ColorTargetState {
            blend: (primitive != Primitive::FullScreen).then_some(wgpu::BlendState::ALPHA_BLENDING),
            ..targets::PICTURE_FORMAT.into()
        })],
    };
    let cull_mode = match primitive {
        Primitive::BoxFrontFaces => Some(wgpu::Face::Back),
        Primitive::BoxBackFaces => Some(wgpu::Face::Front),
        Primitive::Triangles | Primitive::Lines | Primitive::FullScreen => None,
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
        // Z is reversed, so nearer is greater. The last pass has no depth buffer: its shaders test
        // against the G-buffer's depths themselves.
        depth_stencil: (stage != Stage::Composite).then(|| wgpu::DepthStencilState {
            format: targets::DEPTH_FORMAT,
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
