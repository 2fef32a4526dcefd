//! `Snapshot`, and the framing of its bytes.
//!
//! | bytes | content |
//! | --- | --- |
//! | 8 | `MAGIC` |
//! | 4 | the format's version, little-endian |
//! | 8 | the length of the whole, little-endian |
//! | | three MessagePack values: the annex of a scene's playback, the `Catalogue`, the `Contents` |
//! | | a fourth value, `UserData`, if any body has some |
//! | 4 | the CRC-32 of all bytes before it |

use std::io::Read;
use std::path::Path;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::format::{Catalogue, Contents, VERSION};
use super::user_data::UserData;
use crate::error::UNNAMED_SNAPSHOT;
use crate::io::{self, Parsed};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FLOTSAM\0";
const HEADER_BYTES: usize = 20;

/// A saved world, from [`World::snapshot`](crate::World::snapshot). Later releases of Flotsam can
/// still restore it.
#[derive(Clone)]
pub struct Snapshot {
    /// What error messages call the snapshot: its path, if it has one.
    name: String,
    bytes: Vec<u8>,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Snapshot({}, {} bytes)", self.name, self.bytes.len())
    }
}

impl Snapshot {
    /// Reads a snapshot from a file. Fails if the file is truncated, damaged, or of a newer
    /// version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|problem| Error::file(path, problem))?;
        Self { name: path.display().to_string(), bytes }.checked()
    }

    /// Takes the bytes that [`as_bytes`](Self::as_bytes) gave, with the checks of
    /// [`open`](Self::open).
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Self { name: UNNAMED_SNAPSHOT.into(), bytes: bytes.into() }.checked()
    }

    /// The snapshot's bytes, exactly as [`save`](Self::save) writes them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Writes the snapshot to a file atomically: after a failure, the file holds what it held
    /// before.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        io::save(path, &self.bytes).map_err(|error| Error::write(path, error))
    }

    /// The extra value that `World::snapshot_with` stored, if any.
    pub(crate) fn annex<A: DeserializeOwned>(&self) -> Result<Option<A>> {
        self.decode(&mut self.payload())
    }

    pub(in crate::world) fn decode_world(&self) -> Result<(Catalogue, Contents, UserData)> {
        let mut rest = self.payload();
        self.decode::<IgnoredAny>(&mut rest)?;
        let (catalogue, contents) = (self.decode(&mut rest)?, self.decode(&mut rest)?);
        let user_data = if rest.is_empty() { UserData::default() } else { self.decode(&mut rest)? };
        Ok((catalogue, contents, user_data))
    }

    /// An error that names this snapshot and says why it cannot be used.
    pub(crate) fn refusal(&self, problem: impl std::fmt::Display) -> Error {
        Error::file(&self.name, problem)
    }

    pub(in crate::world) fn new(
        annex: Option<impl Serialize>,
        catalogue: &Catalogue,
        contents: &Contents,
        user_data: &UserData,
    ) -> Result<Self> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat();
        rmp_serde::encode::write_named(&mut bytes, &annex)
            .and_then(|()| rmp_serde::encode::write_named(&mut bytes, catalogue))
            .and_then(|()| rmp_serde::encode::write(&mut bytes, contents))
            .and_then(|()| {
                if user_data.is_empty() {
                    Ok(())
                } else {
                    rmp_serde::encode::write(&mut bytes, user_data)
                }
            })
            .map_err(|error| Error::write(UNNAMED_SNAPSHOT, error))?;
        let length = bytes.len() as u64 + 4;
        bytes[12..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(Self { name: UNNAMED_SNAPSHOT.into(), bytes })
    }

    /// Verifies the header, the length and the checksum.
    fn checked(self) -> Result<Self> {
        let length = parse_header(&self.bytes).map_err(|problem| self.refusal(problem))?;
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
        &self.bytes[HEADER_BYTES..self.bytes.len() - 4]
    }

    /// Decodes one value, and advances `rest` past it.
    fn decode<T: DeserializeOwned>(&self, rest: &mut &[u8]) -> Result<T> {
        io::erased::deserialize(&mut rmp_serde::Deserializer::new(rest))
            .map_err(|error| self.refusal(format_args!("it is not sound: {error}")))
    }
}

/// Reads a file. The header is checked first, so that a large file of another kind is not loaded.
fn read(path: &Path) -> Parsed<Vec<u8>> {
    let (mut file, mut bytes) = (io::open(path).map_err(|error| io::describe(&error))?, Vec::new());
    (&mut file)
        .take(HEADER_BYTES as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())?;
    file.take(parse_header(&bytes)?).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// Checks the magic number and the version, and returns the length that the header declares.
fn parse_header(bytes: &[u8]) -> Parsed<u64> {
    if !bytes.iter().zip(MAGIC).all(|(byte, expected)| byte == expected) {
        return Err("it is no Flotsam snapshot".into());
    }
    let Some(&[.., a, b, c, d]) = bytes.first_chunk::<12>() else {
        return Err("it is cut short".into());
    };
    match (u32::from_le_bytes([a, b, c, d]), bytes[12..].first_chunk()) {
        (VERSION, Some(&length)) => Ok(u64::from_le_bytes(length).max(HEADER_BYTES as u64 + 4)),
        (VERSION, None) => Err("it is cut short".into()),
        (other, _) => {
            Err(format!("it has version {other}, but this Flotsam reads version {VERSION}"))
        }
    }
}
