//! The textures that hold `Buffer::TABLES`.

use std::collections::HashMap;

use super::context::Context;
use super::shaders::TABLE_WIDTH;
use crate::backend::job::Tables;
use crate::pipeline::buffers::Buffer;

const WORDS_PER_TEXEL: usize = 4;

pub struct TableTextures {
    /// A texture for each table, by the table's name.
    views: HashMap<&'static str, wgpu::TextureView>,
    /// What they hold.
    contents: Tables,
    /// How often a texture has been replaced by a larger one.
    pub generation: u32,
}

impl TableTextures {
    pub fn new(context: &Context) -> Self {
        let views = Buffer::TABLES.iter().map(|table| (table.name(), texture(context, 1)));
        Self { views: views.collect(), contents: Tables::default(), generation: 0 }
    }

    pub fn get(&self, name: &str) -> Option<&wgpu::TextureView> {
        self.views.get(name)
    }

    /// The name and the allocated bytes of each.
    pub fn sizes(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let bytes = |view| (4 * WORDS_PER_TEXEL) as u64 * u64::from(texel_count(view));
        Buffer::TABLES.iter().map(move |table| (table.name(), bytes(&self.views[table.name()])))
    }

    /// Uploads the tables that have changed, after all the work that has been submitted. Returns how
    /// many bytes that took.
    pub fn update(&mut self, context: &Context, tables: &Tables) -> u64 {
        let (old, mut bytes) = (std::mem::replace(&mut self.contents, tables.clone()), 0);
        for ((table, words), (_, old_words)) in tables.words().into_iter().zip(old.words()) {
            if !std::ptr::eq(words, old_words) {
                self.write(context, table, words);
                bytes += size_of_val(words) as u64;
            }
        }
        bytes
    }

    fn write(&mut self, context: &Context, table: Buffer, words: &[u32]) {
        let texels = words.len().div_ceil(WORDS_PER_TEXEL) as u32;
        if texels > texel_count(&self.views[table.name()]) {
            self.views.insert(table.name(), texture(context, texels + texels / 4));
            self.generation += 1;
        }
        if texels > 0 {
            let size = extent(texels);
            let mut padded = words.to_vec();
            padded.resize((size.width * size.height) as usize * WORDS_PER_TEXEL, 0);
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(size.width * 4 * WORDS_PER_TEXEL as u32),
                ..Default::default()
            };
            let target = self.views[table.name()].texture().as_image_copy();
            context.queue.write_texture(target, bytemuck::cast_slice(&padded), layout, size);
        }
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
