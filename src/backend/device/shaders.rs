//! Assembles the WGSL of a shader file.
//!
//! In order: the constants, flags and records that Rust defines, the declarations of the buffers,
//! `common/prelude`, and the file with each `#import path` replaced by that file, once.
//! `#import_functions path` leaves out that file's entry points, so that a kernel can run the work
//! of several passes. Bindings are numbered here and matched to buffers by name, so no shader has
//! `@group` or `@binding`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::{Layout, Record};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{self, Manifold, SolverBody, Status, StepWarnings, WorldStatus};
use crate::pipeline::{constants, flags};

/// Dispatches that are too long for one dimension are folded into rows of this many workgroups.
const ROW_GROUPS: u32 = 4096;
/// The most workgroups in one dimension of a dispatch.
const MAX_GROUPS: u32 = 65_535;
/// A table's texture has rows of this many texels, each of four words.
pub const TABLE_WIDTH: u32 = 8192;
/// The workgroup size of the scan and the sort in the serial style.
pub const SERIAL_WORKGROUP: u32 = 16;

/// The name and the text of every file under `shaders/`, as `build.rs` lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shader_files.rs"));

/// The form of the dispatches, the scan and the sort that suits an adapter. Both forms give the
/// same bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KernelStyle {
    /// For hardware: the threads of a workgroup cooperate through workgroup memory and barriers.
    Tiled,
    /// For software adapters, on which barriers are slow: each thread works through a chunk alone.
    Serial,
}

impl KernelStyle {
    /// The number of threads in a workgroup.
    pub fn workgroup(self) -> u32 {
        match self {
            Self::Tiled => 64,
            Self::Serial => 128,
        }
    }

    fn interleaved_rows(self) -> u32 {
        match self {
            Self::Tiled => 0,
            Self::Serial => 8,
        }
    }

    /// The workgroup counts in x and y that give each item a thread. `item_index` in the prelude is
    /// the inverse.
    ///
    /// A software adapter gives each core one contiguous range of workgroups, and only the start of
    /// a buffer is live. So the serial style interleaves the items over rows, which keeps all cores
    /// busy.
    pub fn fold(self, items: u32) -> [u32; 2] {
        match (items.max(1).div_ceil(self.workgroup()), self.interleaved_rows()) {
            (groups, 0) => in_rows(groups),
            (groups, rows) => [groups.div_ceil(rows), rows.min(groups)],
        }
    }
}

/// Spreads workgroups over x and y, if there are too many for x alone.
pub fn in_rows(groups: u32) -> [u32; 2] {
    if groups <= MAX_GROUPS { [groups, 1] } else { [ROW_GROUPS, groups.div_ceil(ROW_GROUPS)] }
}

/// The text of all shader files.
#[derive(Debug, Clone)]
pub struct Shaders {
    pub style: KernelStyle,
    files: BTreeMap<&'static str, Cow<'static, str>>,
    more_definitions: String,
    /// Stands in for the WGSL parser, so that a test can change what a shader computes.
    #[cfg(feature = "internals")]
    pub rewrite: Option<fn(&str) -> wgpu::naga::Module>,
    /// Whether buffers are filled with garbage whenever their contents should not matter.
    #[cfg(feature = "internals")]
    pub poisons: bool,
}

impl Shaders {
    pub fn new(style: KernelStyle) -> Self {
        let files = FILES.iter().map(|&(name, text)| (name, text.into())).collect();
        Self {
            style,
            files,
            more_definitions: String::new(),
            #[cfg(feature = "internals")]
            rewrite: None,
            #[cfg(feature = "internals")]
            poisons: false,
        }
    }

    /// Adds WGSL definitions that every file gets.
    #[must_use]
    pub fn with_definitions(mut self, definitions: &str) -> Self {
        self.more_definitions += definitions;
        self
    }

    /// The files that hold entry points.
    #[cfg(feature = "internals")]
    pub fn roots(&self) -> impl Iterator<Item = &'static str> {
        self.files
            .iter()
            .filter(|(_, text)| text.contains("@compute") || text.contains("@vertex"))
            .map(|(&name, _)| name)
    }

    /// Replaces a piece of one file's text, so that a test can plant a fault.
    #[cfg(feature = "internals")]
    pub fn patch(mut self, file: &'static str, from: &str, to: &str) -> Self {
        assert!(self.files[file].contains(from), "{file} does not hold `{from}`");
        self.files.insert(file, self.files[file].replacen(from, to, 1).into());
        self
    }

    /// The complete WGSL module for one file.
    pub fn compose(&self, file: &str) -> String {
        let declarations = buffer_declarations(Pass::of_shader(file));
        let mut lines = Vec::from_iter(declarations.iter().map(String::as_str));
        let mut included = Vec::new();
        self.include("common/prelude", &mut included, &mut lines);
        self.include(file, &mut included, &mut lines);

        let mut text = self.definitions();
        let mut bindings = 0..;
        for line in lines {
            if ["var<storage", "var<uniform", "var "].iter().any(|start| line.starts_with(start)) {
                let _ = write!(text, "@group(0) @binding({}) ", bindings.next().unwrap_or(0));
            }
            text.extend([line, "\n"]);
        }
        text
    }

    /// Appends a file's lines and those of its imports, unless it has been included already.
    fn include<'a>(&'a self, file: &'a str, included: &mut Vec<&'a str>, lines: &mut Vec<&'a str>) {
        if included.contains(&file) {
            return;
        }
        included.push(file);
        for line in self.files[file].lines() {
            match line.split_once(' ') {
                Some(("#import", path)) => self.include(path, included, lines),
                Some(("#import_functions", path)) => {
                    let mut imported = Vec::new();
                    self.include(path, included, &mut imported);
                    lines.extend(without_entry_points(imported));
                }
                _ => lines.push(line),
            }
        }
    }

    /// The constants, flags and structs that come from Rust.
    fn definitions(&self) -> String {
        let sizes = [
            ("WORKGROUP", self.style.workgroup()),
            ("SERIAL_WORKGROUP", SERIAL_WORKGROUP),
            ("ROW_GROUPS", ROW_GROUPS),
            ("MAX_GROUPS", MAX_GROUPS),
            ("TABLE_WIDTH", TABLE_WIDTH),
            ("INTERLEAVED_ROWS", self.style.interleaved_rows()),
        ];
        let mut text = constants::wgsl() + &flags::wgsl() + &self.more_definitions;
        text.extend(sizes.map(|(name, value)| format!("const {name}: u32 = {value};\n")));
        text.extend(records::layouts().map(|layout| layout.declare()));
        text.extend([Manifold::LAYOUT, SolverBody::LAYOUT].map(Layout::declare_with_atomic_flags));
        let atomic = [Status::LAYOUT, WorldStatus::LAYOUT, StepWarnings::LAYOUT];
        text.extend(atomic.map(Layout::declare_atomic));
        text.extend(Buffer::TABLES.iter().map(|table| table.layout().declare_loader(table.name())));
        text
    }
}

/// An entry point reaches from its attributes to the first closing brace that is not indented.
fn without_entry_points(lines: Vec<&str>) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    lines.into_iter().filter(move |&line| {
        let is_dropped = is_inside || line.starts_with("@compute");
        is_inside = is_dropped && line != "}";
        !is_dropped
    })
}

/// Declares every buffer of the table, except the status, which the prelude declares. A buffer is
/// writable only in a pass whose row says that it writes it. A kernel is bound only to those it
/// uses.
fn buffer_declarations(pass: Option<Pass>) -> Vec<String> {
    let writes = pass.map_or(&[][..], |pass| pass.info().writes);
    let declare = |buffer: &Buffer| {
        let access = if writes.contains(buffer) { "read_write" } else { "read" };
        let (name, record) = (buffer.name(), buffer.layout().name);
        if Buffer::TABLES.contains(buffer) {
            format!("var {name}: texture_2d<u32>;")
        } else {
            format!("var<storage, {access}> {name}: array<{record}>;")
        }
    };
    Buffer::ALL.iter().filter(|&&buffer| buffer != Buffer::Status).map(declare).collect()
}
