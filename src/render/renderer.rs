//! Records and submits the GPU commands of a frame.

use glam::UVec2;

use super::bindings::Bindings;
use super::draws::{self, Draw, DrawCounts, Primitive, Stage};
use super::framing::arrange_worlds;
use super::instances::{Instances, TypicalBody};
use super::options::{Coloring, FrameSettings, RenderOptions};
use super::pipelines::{Pipelines, shaders};
use super::records::FrameUniforms;
use super::targets::{Resolution, Targets};
use crate::backend::device::{Context, KernelStyle};
use crate::pipeline::buffers::Buffer;
use crate::world::{RenderView, Revision};
use crate::{Result, World};

/// The message for a machine that cannot draw at all.
pub const NO_ADAPTER: &str = "drawing needs a graphics adapter, and none was found. \
    Install your GPU's Vulkan, Metal or DirectX 12 driver, or with no GPU, Mesa's software Vulkan \
    (on Debian: `apt install mesa-vulkan-drivers libvulkan1`).";

/// The corners of each face of a box, counter-clockwise from outside. Bits 0, 1 and 2 of a corner
/// are the signs of its x, y and z.
const BOX_FACES: [[u16; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Draws worlds into a texture. It keeps its pipelines, buffers and targets between frames.
pub struct Renderer {
    pub(super) context: Context,
    pipelines: Pipelines,
    pub(super) bindings: Bindings,
    /// The instance list, and the revision of the world that it was made for.
    instances: Option<(Revision, Instances)>,
    pub(super) targets: Targets,
    box_indices: wgpu::Buffer,
    shadow_sampler: wgpu::Sampler,
}

impl Renderer {
    /// A world on the GPU can be drawn only if it lives on this context's device.
    pub fn new(context: &Context) -> Self {
        let (context, device) = (context.with_shaders(shaders()), &context.device);
        let triangles = BOX_FACES.map(|[a, b, c, d]| [a, b, c, a, c, d]);
        Self {
            pipelines: Pipelines::default(),
            bindings: Bindings::new(context.clone()),
            instances: None,
            targets: Targets::new(device, Resolution::new(UVec2::ONE, false)),
            box_indices: context
                .filled(bytemuck::cast_slice(&triangles), wgpu::BufferUsages::INDEX),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            context,
        }
    }

    /// Submits a frame, and does not wait for it. `reference` is the world that the ghosts and the
    /// `difference` colouring compare with.
    pub fn draw(
        &mut self,
        world: &mut World,
        reference: Option<&mut World>,
        frame_settings: &FrameSettings,
    ) -> Result<()> {
        self.context.clone().guarded(|| {
            let instances = match self.instances.take() {
                Some((revision, instances)) if revision == world.revision() => instances,
                // The same world keeps its typical body, so markers keep their size as bodies come
                // and go.
                Some((revision, old)) if revision.world == world.revision().world => {
                    self.list_instances(world, old.typical)?
                }
                _ => self.list_instances(world, TypicalBody::of(world))?,
            };
            let resolution = Resolution::new(frame_settings.size, frame_settings.fine);
            if self.targets.resolution != resolution {
                self.targets = Targets::new(&self.context.device, resolution);
            }
            let time = world.steps() as f64 * f64::from(world.settings().timestep);
            let uniforms = FrameUniforms::new(frame_settings, resolution, instances.typical, time);
            self.bindings.upload("frame", &[uniforms])?;
            let render_view = self.begin_frame(world, reference, frame_settings.blend)?;
            self.submit(&render_view, &instances, &frame_settings.render_options)?;
            self.instances = Some((world.revision(), instances));
            Ok(())
        })
    }

    /// The last picture. If it is supersampled, it is twice as wide and high as was asked for.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.targets.picture
    }

    #[cfg(feature = "internals")]
    pub fn bytes_uploaded(&self) -> u64 {
        self.bindings.bytes_uploaded
    }

    fn list_instances(&mut self, world: &World, typical: TypicalBody) -> Result<Instances> {
        let instances = Instances::of(world, typical);
        self.bindings.upload("instances", &instances.slots)?;
        Ok(instances)
    }

    /// Brings the poses of both worlds up to date, and points the bindings at them.
    pub(super) fn begin_frame<'w>(
        &mut self,
        world: &'w mut World,
        reference: Option<&mut World>,
        blend: Option<f32>,
    ) -> Result<RenderView<'w>> {
        arrange_worlds(world)?;
        let reference = reference.map(|reference| {
            reference.tiles = world.tiles;
            reference.render_view(blend)
        });
        let reference = reference.transpose()?;
        let render_view = world.render_view(blend)?;
        self.bindings.begin_frame(&render_view, reference.as_ref())?;
        Ok(render_view)
    }

    /// Computes the contact metrics if the colouring needs them, and runs the three render passes.
    fn submit(
        &mut self,
        render_view: &RenderView,
        instances: &Instances,
        options: &RenderOptions,
    ) -> Result<()> {
        let (pair_capacity, entry_capacity) =
            (render_view.capacity(Buffer::Pairs), render_view.capacity(Buffer::SortedEntries));
        let draws = draws::list(
            options,
            &DrawCounts { instances, params: &render_view.params, pair_capacity, entry_capacity },
        );
        let mut encoder = self.context.encoder();

        let metrics =
            self.bindings.reserve("contact_metrics", 4 * render_view.params.body_count as usize)?;
        if let Coloring::Load | Coloring::Penetration = options.coloring {
            let entry = if options.coloring == Coloring::Load { "load" } else { "penetration" };
            encoder.clear_buffer(&metrics, 0, None);
            self.dispatch(
                &mut encoder,
                ("render/contact_metrics", entry),
                pair_capacity,
                render_view,
            )?;
        }
        for stage in [Stage::ShadowMap, Stage::GBuffer, Stage::Composite] {
            let mut pass = self.begin_pass(&mut encoder, stage);
            for draw in draws.iter().filter(|draw| draw.key.stage == stage) {
                self.record_draw(&mut pass, draw, render_view)?;
            }
        }
        self.context.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        stage: Stage,
    ) -> wgpu::RenderPass<'e> {
        let Targets { picture, gbuffer, depth, shadow_map, .. } = &self.targets;
        let (colors, depth) = match stage {
            Stage::ShadowMap => (&[][..], Some(shadow_map)),
            Stage::GBuffer => (&gbuffer[..], Some(depth)),
            Stage::Composite => (std::slice::from_ref(picture), None),
        };
        // The default operations clear to zero, which means no body and, with reversed Z, the far
        // plane.
        let attachment = |view| {
            let ops = Default::default();
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.iter().map(attachment).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    fn record_draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draw: &Draw,
        render_view: &RenderView,
    ) -> Result<()> {
        let pipeline = self.pipelines.get(&self.context, draw.key)?;
        let layout = pipeline.inner.get_bind_group_layout(0);
        pass.set_pipeline(&pipeline.inner);
        let bind_group = self.bind_group(&layout, &pipeline.bindings, Some(draw), render_view)?;
        pass.set_bind_group(0, &bind_group, &[]);
        let instances = draw.instances.clone();
        match draw.key.primitive {
            Primitive::BoxFrontFaces | Primitive::BoxBackFaces => {
                pass.set_index_buffer(self.box_indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(0..6 * BOX_FACES.len() as u32, 0, instances);
            }
            Primitive::Triangles => pass.draw(0..3 * draw.count, instances),
            Primitive::Lines => pass.draw(0..6 * draw.count, instances),
            Primitive::FullScreen => pass.draw(0..3, instances),
        }
        Ok(())
    }

    /// Records a compute pass. `name` is the kernel's file and entry point.
    pub(super) fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        name: (&'static str, &'static str),
        threads: u32,
        render_view: &RenderView,
    ) -> Result<()> {
        let kernel = self.context.kernel(name)?;
        let layout = kernel.pipeline.get_bind_group_layout(0);
        let [columns, rows] = KernelStyle::Tiled.fold(threads);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel.pipeline);
        let bind_group = self.bind_group(&layout, &kernel.bindings, None, render_view)?;
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(columns, rows, 1);
        Ok(())
    }

    /// Binds each resource by its name in the shader. Bind groups are not cached, as the simulation
    /// replaces its buffers when they grow.
    fn bind_group(
        &mut self,
        layout: &wgpu::BindGroupLayout,
        bindings: &[(u32, String)],
        draw: Option<&Draw>,
        render_view: &RenderView,
    ) -> Result<wgpu::BindGroup> {
        // `None` means that the name is a texture's or the sampler's.
        let mut buffer_for = |name: &str| match (name, draw) {
            ("style", Some(draw)) => Ok(Some(self.context.uniform(&draw.style))),
            ("poses", Some(draw)) if draw.is_ghost => {
                self.bindings.get("reference_poses", render_view).map(Some)
            }
            _ if self.bindings.tables.get(name).is_some() => Ok(None),
            _ if name == "shadow_sampler" || self.targets.by_name(name).is_some() => Ok(None),
            _ => self.bindings.get(name, render_view).map(Some),
        };
        let buffers: Vec<_> =
            bindings.iter().map(|(_, name)| buffer_for(name)).collect::<Result<_>>()?;
        let entries = bindings.iter().zip(&buffers).map(|((binding, name), buffer)| {
            let resource =
                match (buffer, self.targets.by_name(name).or(self.bindings.tables.get(name))) {
                    (Some(buffer), _) => buffer.as_entire_binding(),
                    (None, Some(view)) => wgpu::BindingResource::TextureView(view),
                    (None, None) => wgpu::BindingResource::Sampler(&self.shadow_sampler),
                };
            wgpu::BindGroupEntry { binding: *binding, resource }
        });
        let entries = &entries.collect::<Vec<_>>();
        Ok(self.context.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        }))
    }
}
