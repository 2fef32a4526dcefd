//! What the host reads from a renderer. Each of these waits for the device.

use glam::{UVec2, UVec4, Vec2};

use super::Renderer;
use super::records::{GAUGE_THREADS, Gauges};
use super::targets::{self, Resolution};
use crate::pipeline::layout::records_in;
use crate::{BodyHandle, Result, World};

pub struct Image {
    pub size: UVec2,
    /// In sRGB, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

#[derive(Debug, Clone, Copy)]
pub struct Picked {
    pub body: BodyHandle,
    /// Along the line of sight.
    pub depth: f32,
}

impl Renderer {
    /// The last picture, at the size that was asked for.
    pub fn image(&self) -> Result<Image> {
        let Resolution { size: drawn, oversampling } = self.targets.resolution;
        let texels = (self.context)
            .guarded(|| targets::read(&self.context, self.picture(), UVec2::ZERO, drawn))?;
        let (size, samples) = (drawn / oversampling, oversampling * oversampling);
        let mean = |pixel: u32| {
            let corner = UVec2::new(pixel % size.x, pixel / size.x) * oversampling;
            let sample = |k: u32| {
                let index = (corner.y + k / oversampling) * drawn.x + corner.x + k % oversampling;
                UVec4::from(texels[index as usize].to_le_bytes().map(u32::from))
            };
            let mean = ((0..samples).map(sample).sum::<UVec4>() + samples / 2) / samples;
            mean.truncate().to_array().map(|channel| channel as u8)
        };
        Ok(Image { size, pixels: (0..size.element_product()).map(mean).collect() })
    }

    /// The body that the last picture shows at a place, from (0, 0) at the top left to (1, 1).
    pub fn pick(&self, world: &World, place: Vec2) -> Result<Option<Picked>> {
        let size = self.targets.resolution.size;
        let texel = (place * size.as_vec2()).as_uvec2().min(size - 1);
        let ids = &self.targets.surfaces[2];
        let words =
            self.context.guarded(|| targets::read(&self.context, ids, texel, UVec2::ONE))?;
        let body = words[0].checked_sub(1).and_then(|slot| world.body_at(slot));
        Ok(body.map(|body| Picked { body, depth: f32::from_bits(words[1]) }))
    }

    pub fn gauges(&mut self, world: &mut World, reference: Option<&mut World>) -> Result<Gauges> {
        let context = self.context.clone();
        let (words, _) = context.guarded(|| {
            let render_view = self.restock(world, reference, None)?;
            let bytes = GAUGE_THREADS as usize * size_of::<Gauges>();
            let parts = self.supply.reserve("gauges", bytes)?;
            let (mut encoder, staging) = (context.encoder(), context.staging_buffer(bytes as u64));
            self.dispatch(&mut encoder, ("render/gauges", "main"), GAUGE_THREADS, &render_view)?;
            encoder.copy_buffer_to_buffer(&parts, 0, &staging, 0, bytes as u64);
            context.submit_and_fetch(encoder, staging).finish(&context)
        })?;
        Ok(records_in(&words).fold(Gauges::default(), |sum, part: Gauges| Gauges {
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
