//! Draws a world from its own buffers, for a window or an image.

mod camera;
mod draws;
mod framing;
mod instances;
mod look;
mod pipelines;
mod reading;
mod records;
mod supply;
mod targets;

pub use camera::Camera;
pub use framing::{Follower, frame};
use glam::UVec2;
pub use instances::Typical;
pub use look::{ASLEEP_COLOR, AWAKE_COLOR, Coloring, Layer, Look, RAMP, name_of};
pub use pipelines::shaders;
pub use reading::{Image, Picked};
pub use records::Gauges;

use self::draws::{Counts, Draw, Mesh, Stage};
use self::instances::Instances;
use self::pipelines::Pipelines;
use self::records::Frame;
use self::supply::Supply;
use self::targets::{Resolution, Targets};
use crate::backend::gpu::{Context, KernelStyle};
use crate::pipeline::buffers::Buffer;
use crate::world::{RenderView, Revision};
use crate::{BodyHandle, Result, World};

pub const NO_ADAPTER: &str = "drawing needs a graphics adapter, and none was found. \
    Install your GPU's Vulkan, Metal or DirectX 12 driver, or with no GPU, Mesa's software Vulkan \
    (on Debian: `apt install mesa-vulkan-drivers libvulkan1`).";

/// The most pixels along a side of a picture, which is wgpu's default limit.
pub const LARGEST_SIDE: u32 = 8192;

/// Counter-clockwise from outside. Bits 0, 1 and 2 of a corner are its x, y and z.
const BOX_FACES: [[u16; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// All that decides a picture, besides the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub camera: Camera,
    pub look: Look,
    pub size: UVec2,
    /// Scales the width of lines.
    pub pixels_per_point: f32,
    /// Four samples a pixel, and ambient occlusion.
    pub fine: bool,
    pub selected: Option<BodyHandle>,
    /// As for [`World::poses`]. With `None` every body is drawn where the last step left it.
    pub blend: Option<f32>,
}

pub struct Renderer {
    context: Context,
    pipelines: Pipelines,
    supply: Supply,
    instances: Option<(Revision, Instances)>,
    targets: Targets,
    box_indices: wgpu::Buffer,
    shadow_sampler: wgpu::Sampler,
}

impl Renderer {
    /// A world on the GPU must be on this same device.
    pub fn new(context: &Context) -> Self {
        let (context, device) = (context.with_shaders(shaders()), &context.device);
        let triangles = BOX_FACES.map(|[a, b, c, d]| [a, b, c, a, c, d]);
        Self {
            pipelines: Pipelines::default(),
            supply: Supply::new(context.clone()),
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

    /// Queues the drawing of a picture, and does not wait for it.
    pub fn draw(
        &mut self,
        world: &mut World,
        reference: Option<&mut World>,
        shot: &Shot,
    ) -> Result<()> {
        self.context.clone().guarded(|| {
            let instances = match self.instances.take() {
                Some((revision, instances)) if revision == world.revision() => instances,
                // What is thrown into a world does not change what is typical of it.
                Some((revision, old)) if revision.world == world.revision().world => {
                    self.list_instances(world, old.typical)?
                }
                _ => self.list_instances(world, Typical::of(world))?,
            };
            let resolution = Resolution::new(shot.size, shot.fine);
            if self.targets.resolution != resolution {
                self.targets = Targets::new(&self.context.device, resolution);
            }
            let time = world.steps() as f64 * f64::from(world.settings().timestep);
            self.supply
                .upload("frame", &[Frame::new(shot, resolution, instances.typical, time)])?;
            let render_view = self.restock(world, reference, shot.blend)?;
            self.submit(&render_view, &instances, &shot.look)?;
            self.instances = Some((world.revision(), instances));
            Ok(())
        })
    }

    /// The last picture. With [`Shot::fine`] it is twice as wide and high as was asked for.
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.targets.picture
    }

    #[cfg(feature = "internals")]
    pub fn bytes_uploaded(&self) -> u64 {
        self.supply.bytes_uploaded
    }

    fn list_instances(&mut self, world: &World, typical: Typical) -> Result<Instances> {
        let instances = Instances::of(world, typical);
        self.supply.upload("instances", &instances.slots)?;
        Ok(instances)
    }

    fn restock<'w>(
        &mut self,
        world: &'w mut World,
        reference: Option<&mut World>,
        blend: Option<f32>,
    ) -> Result<RenderView<'w>> {
        let reference = reference.map(|reference| reference.render_view(blend)).transpose()?;
        let render_view = world.render_view(blend)?;
        self.supply.restock(&render_view, reference.as_ref())?;
        Ok(render_view)
    }

    fn submit(
        &mut self,
        render_view: &RenderView,
        instances: &Instances,
        look: &Look,
    ) -> Result<()> {
        let (pairs, entries) =
            (render_view.room(Buffer::Pairs), render_view.room(Buffer::SortedEntries));
        let draws =
            draws::list(look, &Counts { instances, params: &render_view.params, pairs, entries });
        let mut encoder = self.context.encoder();

        let stress = self.supply.reserve("stress", 4 * render_view.params.body_count as usize)?;
        if let Coloring::Load | Coloring::Penetration = look.coloring {
            let entry = if look.coloring == Coloring::Load { "load" } else { "penetration" };
            encoder.clear_buffer(&stress, 0, None);
            self.dispatch(&mut encoder, ("render/stress", entry), pairs, render_view)?;
        }
        for stage in [Stage::Shadows, Stage::Surfaces, Stage::Picture] {
            let mut pass = self.begin(&mut encoder, stage);
            for draw in draws.iter().filter(|draw| draw.program.stage == stage) {
                self.record(&mut pass, draw, render_view)?;
            }
        }
        self.context.queue.submit([encoder.finish()]);
        Ok(())
    }

    fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        stage: Stage,
    ) -> wgpu::RenderPass<'e> {
        let Targets { picture, surfaces, depth, shadow_map, .. } = &self.targets;
        let (colors, depth) = match stage {
            Stage::Shadows => (&[][..], Some(shadow_map)),
            Stage::Surfaces => (&surfaces[..], Some(depth)),
            Stage::Picture => (std::slice::from_ref(picture), None),
        };
        // The default operations clear to zero: no body, and as far away as can be.
        let cleared = |view| {
            let ops = Default::default();
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.iter().map(cleared).collect::<Vec<_>>(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    fn record(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draw: &Draw,
        render_view: &RenderView,
    ) -> Result<()> {
        let pipeline = self.pipelines.get(&self.context, draw.program)?;
        let layout = pipeline.inner.get_bind_group_layout(0);
        pass.set_pipeline(&pipeline.inner);
        pass.set_bind_group(
            0,
            &self.bind(&layout, &pipeline.bindings, Some(draw), render_view)?,
            &[],
        );
        let instances = draw.instances.clone();
        match draw.program.mesh {
            Mesh::NearFaces | Mesh::FarFaces => {
                pass.set_index_buffer(self.box_indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(0..6 * BOX_FACES.len() as u32, 0, instances);
            }
            Mesh::Facets => pass.draw(0..3 * draw.count, instances),
            Mesh::Strokes => pass.draw(0..6 * draw.count, instances),
            Mesh::Screen => pass.draw(0..3, instances),
        }
        Ok(())
    }

    fn dispatch(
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
        pass.set_bind_group(0, &self.bind(&layout, &kernel.bindings, None, render_view)?, &[]);
        pass.dispatch_workgroups(columns, rows, 1);
        Ok(())
    }

    /// Made anew for each frame, as the simulation replaces its buffers when they grow.
    fn bind(
        &mut self,
        layout: &wgpu::BindGroupLayout,
        bindings: &[(u32, String)],
        draw: Option<&Draw>,
        render_view: &RenderView,
    ) -> Result<wgpu::BindGroup> {
        let mut buffer_for = |name: &str| match (name, draw) {
            ("ink", Some(draw)) => Ok(Some(self.context.uniform(&draw.ink))),
            ("poses", Some(draw)) if draw.is_ghost => {
                self.supply.get("reference_poses", render_view).map(Some)
            }
            _ if name == "shadow_sampler" || self.targets.named(name).is_some() => Ok(None),
            _ => self.supply.get(name, render_view).map(Some),
        };
        let buffers: Vec<_> =
            bindings.iter().map(|(_, name)| buffer_for(name)).collect::<Result<_>>()?;
        let entries = bindings.iter().zip(&buffers).map(|((binding, name), buffer)| {
            let resource = match (buffer, self.targets.named(name)) {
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
