//! The textures that hold `Buffer::TABLES`.

use std::collections::HashMap;

use super::context::Context;
use super::shaders::TABLE_WIDTH;
use crate::pipeline::buffers::Buffer;

const WORDS_PER_TEXEL: usize = 4;

/// A texture for each table, by the table's name.
pub struct TableTextures(HashMap<&'static str, wgpu::TextureView>);

impl TableTextures {
    pub fn new(context: &Context) -> Self {
        Self(Buffer::TABLES.iter().map(|table| (table.name(), texture(context, 1))).collect())
    }

    pub fn get(&self, name: &str) -> Option<&wgpu::TextureView> {
        self.0.get(name)
    }

    /// The name and the allocated bytes of each.
    pub fn sizes(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let bytes = |view| (4 * WORDS_PER_TEXEL) as u64 * u64::from(texel_count(view));
        Buffer::TABLES.iter().map(move |table| (table.name(), bytes(&self.0[table.name()])))
    }

    /// Replaces a table's contents, after all the work that has been submitted. Returns whether that
    /// took a new texture.
    pub fn write(&mut self, context: &Context, table: Buffer, words: &[u32]) -> bool {
        let texels = words.len().div_ceil(WORDS_PER_TEXEL) as u32;
        let grows = texels > texel_count(&self.0[table.name()]);
        if grows {
            self.0.insert(table.name(), texture(context, texels + texels / 4));
        }
        if texels > 0 {
            let size = extent(texels);
            let mut padded = words.to_vec();
            padded.resize((size.width * size.height) as usize * WORDS_PER_TEXEL, 0);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size.width * 4 * WORDS_PER_TEXEL as u32),
                ..Default::default()
            };
            let target = self.0[table.name()].texture().as_image_copy();
            context.queue.write_texture(target, bytemuck::cast_slice(&padded), layout, size);
        }
        grows
    }
}

/// Only a texture of one row can be narrower than `TABLE_WIDTH`.
fn extent(texels: u32) -> wgpu::Extent3d {
    let (width, height) = (texels.min(TABLE_WIDTH), texels.div_ceil(TABLE_WIDTH));
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn texel_count(view: &wgpu::TextureView) -> u32 {
    view.texture().width() * view.texture().height()
}

fn texture(context: &Context, texels: u32) -> wgpu::TextureView {
    let texture = context.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("table"),
        size: extent(texels),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
