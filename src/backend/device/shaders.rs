//! Puts a shader together from its file, its imports and what Rust defines.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::Record;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{self, Status};
use crate::pipeline::{constants, flags};

/// Dispatches that are too long for one dimension are folded into rows of this many workgroups.
const ROW_GROUPS: u32 = 4096;
const MAX_GROUPS: u32 = 65_535;
pub const SERIAL_WORKGROUP: u32 = 16;

/// The name and the text of every file under `shaders/`, as `build.rs` lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shader_files.rs"));

/// The shape of the dispatches, the sort and the scan. Both give the same output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KernelStyle {
    /// Whole workgroups share the work through barriers, which a real GPU needs.
    Tiled,
    /// No barriers, which are slow on a software adapter.
    Serial,
}

impl KernelStyle {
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

    /// The workgroups in x and y for a thread per item. A software adapter gives each core one
    /// stretch of them, so there the items are dealt out row by row. Otherwise the last cores would
    /// get only a buffer's unused end.
    pub fn fold(self, items: u32) -> [u32; 2] {
        match (items.max(1).div_ceil(self.workgroup()), self.interleaved_rows()) {
            (groups, 0) => in_rows(groups),
            (groups, rows) => [groups.div_ceil(rows), rows.min(groups)],
        }
    }
}

pub fn in_rows(groups: u32) -> [u32; 2] {
    if groups <= MAX_GROUPS { [groups, 1] } else { [ROW_GROUPS, groups.div_ceil(ROW_GROUPS)] }
}

#[derive(Debug, Clone)]
pub struct Shaders {
    pub style: KernelStyle,
    files: BTreeMap<&'static str, Cow<'static, str>>,
    more_definitions: String,
}

impl Shaders {
    pub fn new(style: KernelStyle) -> Self {
        let files = FILES.iter().map(|&(name, text)| (name, text.into())).collect();
        Self { style, files, more_definitions: String::new() }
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

    /// The whole WGSL of one file.
    pub fn compose(&self, file: &str) -> String {
        let declarations = buffer_declarations(Pass::of_shader(file));
        let mut lines: Vec<&str> = declarations.iter().map(String::as_str).collect();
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

    fn include<'a>(&'a self, file: &'a str, included: &mut Vec<&'a str>, lines: &mut Vec<&'a str>) {
        if included.contains(&file) {
            return;
        }
        included.push(file);
        for line in self.files[file].lines() {
            match line.strip_prefix("#import ") {
                Some(import) => self.include(import, included, lines),
                None => lines.push(line),
            }
        }
    }

    fn definitions(&self) -> String {
        let sizes = [
            ("WORKGROUP", self.style.workgroup()),
            ("SERIAL_WORKGROUP", SERIAL_WORKGROUP),
            ("ROW_GROUPS", ROW_GROUPS),
            ("INTERLEAVED_ROWS", self.style.interleaved_rows()),
        ];
        let mut text = constants::wgsl() + &flags::wgsl() + &self.more_definitions;
        text.extend(sizes.map(|(name, value)| format!("const {name}: u32 = {value};\n")));
        text.extend(records::layouts().map(|layout| layout.declare(layout.name, str::to_owned)));
        text + &Status::LAYOUT.declare("AtomicStatus", |word| format!("atomic<{word}>"))
    }
}

/// Declares every buffer of the table, except the status, which the prelude declares. A buffer is
/// writable only in a pass whose row says that it writes it. A kernel is bound only to those it uses.
fn buffer_declarations(pass: Option<Pass>) -> Vec<String> {
    let writes = pass.map_or(&[][..], |pass| pass.info().writes);
    let declare = |buffer: &Buffer| {
        let access = if writes.contains(buffer) { "read_write" } else { "read" };
        format!("var<storage, {access}> {}: array<{}>;", buffer.name(), buffer.layout().name)
    };
    Buffer::ALL.iter().filter(|&&buffer| buffer != Buffer::Status).map(declare).collect()
}
