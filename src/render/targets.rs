//! The textures that a picture is built in.

use glam::UVec2;
use wgpu::{TextureFormat as Format, TextureUsages as Usage, TextureView};

use crate::backend::gpu::Context;
use crate::{Error, Result};

/// It holds sRGB values, as egui and image files want them.
pub const PICTURE: Format = Format::Rgba8Unorm;
pub const DEPTH: Format = Format::Depth32Float;
/// Colours, normals and ids.
pub const SURFACES: [Format; 3] = [Format::Rgba8Unorm, Format::Rgb10a2Unorm, Format::Rg32Uint];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resolution {
    pub size: UVec2,
    /// How many texels there are across a pixel of the finished picture.
    pub oversampling: u32,
}

impl Resolution {
    pub fn new(size: UVec2, fine: bool) -> Self {
        let oversampling = if fine && size.max_element() <= 4096 { 2 } else { 1 };
        Self { size: size * oversampling, oversampling }
    }

    pub fn shadow_size(&self) -> u32 {
        if self.size.y > 1000 { 4096 } else { 2048 }
    }
}

pub struct Targets {
    pub resolution: Resolution,
    pub picture: TextureView,
    pub surfaces: [TextureView; 3],
    pub depth: TextureView,
    pub shadow_map: TextureView,
}

impl Targets {
    pub fn new(device: &wgpu::Device, resolution: Resolution) -> Self {
        let texture = |format, size: UVec2| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        Self {
            resolution,
            picture: texture(PICTURE, resolution.size),
            surfaces: SURFACES.map(|format| texture(format, resolution.size)),
            depth: texture(DEPTH, resolution.size),
            shadow_map: texture(DEPTH, UVec2::splat(resolution.shadow_size())),
        }
    }

    pub fn named(&self, name: &str) -> Option<&TextureView> {
        match name {
            "colors" => Some(&self.surfaces[0]),
            "normals" => Some(&self.surfaces[1]),
            "ids" => Some(&self.surfaces[2]),
            "shadow_map" => Some(&self.shadow_map),
            _ => None,
        }
    }
}

/// Waits for the device, and returns a rectangle of texels as words, row by row.
pub fn read(context: &Context, view: &TextureView, corner: UVec2, size: UVec2) -> Result<Vec<u32>> {
    let texture = view.texture();
    let texel =
        texture.format().block_copy_size(None).ok_or(Error::device("not a plain texture"))?;
    let stride = (size.x * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let staging = context.staging_buffer(u64::from(stride) * u64::from(size.y));
    let mut encoder = context.encoder();
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
            ..texture.as_image_copy()
        },
        wgpu::TexelCopyBufferInfo {
            buffer: &staging,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(stride),
                ..Default::default()
            },
        },
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
    );
    let (words, _) = context.submit_and_fetch(encoder, staging).finish(context)?;
    let rows = words.chunks(stride as usize / 4);
    Ok(rows.flat_map(|row| &row[..(size.x * texel / 4) as usize]).copied().collect())
}
