//! The render targets: the G-buffer, the shadow map and the finished picture.

use glam::UVec2;
use wgpu::{TextureFormat as Format, TextureUsages as Usage, TextureView};

use crate::backend::device::{Context, Download};
use crate::{Error, Result};

/// The maximum width or height of a picture in pixels, which is wgpu's default texture limit.
pub const MAX_PICTURE_SIZE: u32 = 8192;

/// The shaders write sRGB values themselves, which is what egui and image files expect.
pub const PICTURE_FORMAT: Format = Format::Rgba8Unorm;
pub const DEPTH_FORMAT: Format = Format::Depth32Float;
/// Colours, normals and ids. `GBufferTexel` in `shaders/render/colliders.wgsl` has the encodings.
pub const GBUFFER_FORMATS: [Format; 3] =
    [Format::Rgba8Unorm, Format::Rgb10a2Unorm, Format::Rg32Uint];

/// The size at which a picture is rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resolution {
    /// Of the render targets, in texels.
    pub size: UVec2,
    /// How many texels there are across a pixel of the finished picture.
    pub supersampling: u32,
}

impl Resolution {
    /// A fine picture is rendered at twice its size, if that fits in a texture.
    pub fn new(size: UVec2, fine: bool) -> Self {
        let supersampling = if fine && size.max_element() <= 4096 { 2 } else { 1 };
        Self { size: size * supersampling, supersampling }
    }

    pub fn shadow_map_size(&self) -> u32 {
        if self.size.y > 1000 { 4096 } else { 2048 }
    }
}

/// The textures for one resolution.
pub struct Targets {
    pub resolution: Resolution,
    pub picture: TextureView,
    pub gbuffer: [TextureView; 3],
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
            picture: texture(PICTURE_FORMAT, resolution.size),
            gbuffer: GBUFFER_FORMATS.map(|format| texture(format, resolution.size)),
            depth: texture(DEPTH_FORMAT, resolution.size),
            shadow_map: texture(DEPTH_FORMAT, UVec2::splat(resolution.shadow_map_size())),
        }
    }

    /// The texture that the shaders declare under this name, if there is one.
    pub fn by_name(&self, name: &str) -> Option<&TextureView> {
        match name {
            "colors" => Some(&self.gbuffer[0]),
            "normals" => Some(&self.gbuffer[1]),
            "ids" => Some(&self.gbuffer[2]),
            "shadow_map" => Some(&self.shadow_map),
            _ => None,
        }
    }
}

/// Waits for the device, and returns a rectangle of texels as words, row by row.
pub fn read_texels(
    context: &Context,
    view: &TextureView,
    corner: UVec2,
    size: UVec2,
) -> Result<Vec<u32>> {
    let texture = view.texture();
    let texel_bytes =
        texture.format().block_copy_size(None).ok_or(Error::device("not a plain texture"))?;
    let row_bytes = (size.x * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let staging = context.staging_buffer(u64::from(row_bytes) * u64::from(size.y));
    let mut encoder = context.encoder();
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
            ..texture.as_image_copy()
        },
        wgpu::TexelCopyBufferInfo {
            buffer: &staging,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(row_bytes),
                ..Default::default()
            },
        },
        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
    );
    let words = Download::wait_for(context, encoder, staging)?;
    let rows = words.chunks(row_bytes as usize / 4);
    Ok(rows.flat_map(|row| &row[..(size.x * texel_bytes / 4) as usize]).copied().collect())
}
