//! A whole world as bytes.
//!
//! After a header with the version and the length come three MessagePack values, and last a CRC-32
//! of all before it. The values are what a playback adds, the `Catalogue` and the `Contents`.

mod format;
mod restore;
mod save;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use self::format::{Catalogue, Contents, VERSION};
use super::World;
use crate::io::{self, Parsed};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FLOTSAM\0";
const HEADER: usize = 20;

/// A world at one step, from [`World::snapshot`]. Later releases go on reading it.
#[derive(Clone)]
pub struct Snapshot {
    /// For messages.
    name: String,
    bytes: Vec<u8>,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Snapshot({}, {} bytes)", self.name, self.bytes.len())
    }
}

impl Snapshot {
    /// Reads a file. One that has been cut or changed is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|problem| Error::file(path, problem))?;
        Self { name: path.display().to_string(), bytes }.checked()
    }

    /// The same for what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self { name: "the snapshot".into(), bytes: bytes.into() }.checked()
    }

    /// What its file holds.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes a file, which holds either all of this or what it held before.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        io::replace(path, |file| file.write_all(&self.bytes))
            .map_err(|error| Error::Write(format!("{}: {error}", path.display())))
    }

    pub(crate) fn annex<A: DeserializeOwned>(&self) -> Result<Option<A>> {
        self.decode(&mut self.payload())
    }

    pub(crate) fn refusal(&self, problem: impl std::fmt::Display) -> Error {
        Error::File(format!("{}: {problem}", self.name))
    }

    fn new(
        annex: Option<impl Serialize>,
        catalogue: &Catalogue,
        contents: &Contents,
    ) -> Result<Self> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
        rmp_serde::encode::write_named(&mut bytes, &annex)
            .and_then(|()| rmp_serde::encode::write_named(&mut bytes, catalogue))
            .and_then(|()| rmp_serde::encode::write(&mut bytes, contents))
            .map_err(|error| Error::Write(format!("the snapshot: {error}")))?;
        let length = bytes.len() as u64 + 4;
        bytes[12..HEADER].copy_from_slice(&length.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(Self { name: "the snapshot".into(), bytes })
    }

    fn checked(self) -> Result<Self> {
        let length = length_in(&self.bytes).map_err(|problem| self.refusal(problem))?;
        let (body, checksum) = self.bytes.split_at(self.bytes.len() - 4);
        if (self.bytes.len() as u64) < length {
            Err(self.refusal(format_args!(
                "it is cut short, at {} of {length} bytes",
                self.bytes.len()
            )))
        } else if checksum != crc32fast::hash(body).to_le_bytes() {
            Err(self.refusal("it has been changed or damaged, as its checksum does not match"))
        } else {
            Ok(self)
        }
    }

    fn payload(&self) -> &[u8] {
        &self.bytes[HEADER..self.bytes.len() - 4]
    }

    fn decode<T: DeserializeOwned>(&self, rest: &mut &[u8]) -> Result<T> {
        rmp_serde::from_read(rest)
            .map_err(|error| self.refusal(format_args!("it is not sound: {error}")))
    }
}

/// The header is read first, so that a large file of another kind costs nothing.
fn read(path: &Path) -> Parsed<Vec<u8>> {
    let (file, mut bytes) = (File::open(path).map_err(|error| io::describe(&error))?, Vec::new());
    (&file).take(HEADER as u64).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    file.take(length_in(&bytes)?).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

fn length_in(bytes: &[u8]) -> Parsed<u64> {
    if !bytes.iter().zip(MAGIC).all(|(own, wanted)| own == wanted) {
        return Err("it is no Flotsam snapshot".into());
    }
    let Some(&[.., a, b, c, d]) = bytes.first_chunk::<12>() else {
        return Err("it is cut short".into());
    };
    match (u32::from_le_bytes([a, b, c, d]), bytes[12..].first_chunk()) {
        (VERSION, Some(&length)) => Ok(u64::from_le_bytes(length).max(HEADER as u64 + 4)),
        (VERSION, None) => Err("it is cut short".into()),
        (other, _) => {
            Err(format!("it has version {other}, but this Flotsam reads version {VERSION}"))
        }
    }
}

impl World {
    /// Waits for the queued steps, and saves all of the world: its settings, bodies, joints and contacts,
    /// and the events that have not been taken.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_with(None::<()>)
    }

    /// Makes this the world that was saved, on the backend that it has. The saved world's handles work in it.
    /// On the device and driver that saved it, it goes on bit for bit.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut rest = snapshot.payload();
        snapshot.decode::<IgnoredAny>(&mut rest)?;
        let (catalogue, contents) = (snapshot.decode(&mut rest)?, snapshot.decode(&mut rest)?);
        *self = restore::world(self, catalogue, &contents).map_err(|error| match error {
            Error::Invalid(invalid) => snapshot.refusal(format_args!("it is not sound: {invalid}")),
            other => other,
        })?;
        Ok(())
    }

    pub(crate) fn snapshot_with(&mut self, annex: Option<impl Serialize>) -> Result<Snapshot> {
        let (catalogue, contents) = save::world(self)?;
        Snapshot::new(annex, &catalogue, &contents)
    }
}
