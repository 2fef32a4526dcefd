//! Reads results back from the renderer: the image, the body under a pixel, and the world's
//! statistics. Each call waits for the device.

use glam::{UVec2, UVec4, Vec2};

use super::records::{STATS_THREADS, WorldStats};
use super::renderer::Renderer;
use super::targets::{self, Resolution};
use crate::backend::device::Download;
use crate::pipeline::layout::records_in;
use crate::{BodyHandle, Result, World};

pub struct Image {
    pub size: UVec2,
    /// In sRGB, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// The body that is visible at a pixel.
#[derive(Debug, Clone, Copy)]
pub struct Picked {
    pub body: BodyHandle,
    /// The depth of its surface along the view axis, in metres.
    pub depth: f32,
}

impl Renderer {
    /// The last picture, averaged down to the size that was asked for.
    pub fn image(&self) -> Result<Image> {
        let Resolution { size: rendered_size, supersampling } = self.targets.resolution;
        let texels = (self.context).guarded(|| {
            targets::read_texels(&self.context, self.picture(), UVec2::ZERO, rendered_size)
        })?;
        let (size, samples) = (rendered_size / supersampling, supersampling * supersampling);
        let mean = |pixel: u32| {
            let corner = UVec2::new(pixel % size.x, pixel / size.x) * supersampling;
            let sample = |k: u32| {
                let index =
                    (corner.y + k / supersampling) * rendered_size.x + corner.x + k % supersampling;
                UVec4::from(texels[index as usize].to_le_bytes().map(u32::from))
            };
            let mean = ((0..samples).map(sample).sum::<UVec4>() + samples / 2) / samples;
            mean.truncate().to_array().map(|channel| channel as u8)
        };
        Ok(Image { size, pixels: (0..size.element_product()).map(mean).collect() })
    }

    /// The body that the last picture shows at `uv`, where (0, 0) is the top left and (1, 1) the
    /// bottom right.
    pub fn pick(&self, world: &World, uv: Vec2) -> Result<Option<Picked>> {
        let size = self.targets.resolution.size;
        let texel = (uv * size.as_vec2()).as_uvec2().min(size - 1);
        let ids = &self.targets.gbuffer[2];
        let words =
            self.context.guarded(|| targets::read_texels(&self.context, ids, texel, UVec2::ONE))?;
        // The texel holds the body's slot plus one, and the bits of the depth.
        let body = words[0].checked_sub(1).and_then(|slot| world.body_at(slot));
        Ok(body.map(|body| Picked { body, depth: f32::from_bits(words[1]) }))
    }

    /// Reduces the world on the device, so that only the threads' partial results are read back.
    pub fn world_stats(
        &mut self,
        world: &mut World,
        reference: Option<&mut World>,
    ) -> Result<WorldStats> {
        let context = self.context.clone();
        let words = context.guarded(|| {
            let render_view = self.begin_frame(world, reference, None)?;
            let bytes = STATS_THREADS as usize * size_of::<WorldStats>();
            let partial_stats = self.bindings.reserve("partial_stats", bytes)?;
            let (mut encoder, staging) = (context.encoder(), context.staging_buffer(bytes as u64));
            self.dispatch(
                &mut encoder,
                ("render/world_stats", "main"),
                STATS_THREADS,
                &render_view,
            )?;
            encoder.copy_buffer_to_buffer(&partial_stats, 0, &staging, 0, bytes as u64);
            Download::wait_for(&context, encoder, staging)
        })?;
        Ok(records_in(&words).fold(WorldStats::default(), |sum, part: WorldStats| WorldStats {
            bodies: sum.bodies + part.bodies,
            awake: sum.awake + part.awake,
            pairs: sum.pairs + part.pairs,
            contacts: sum.contacts + part.contacts,
            kinetic_energy: sum.kinetic_energy + part.kinetic_energy,
            penetration: sum.penetration.max(part.penetration),
            difference: sum.difference.max(part.difference),
        }))
    }
}
