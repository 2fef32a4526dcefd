//! Decodes text files in UTF-8 or UTF-16, with any line endings.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::files::Parsed;

/// Decodes text, and turns every line ending into `\n`. An error names the first line that is not
/// valid.
pub fn decode(bytes: &[u8]) -> Parsed<String> {
    let (encoding, bom_length) = encoding_of(bytes);
    match encoding.decode_without_bom_handling(&bytes[bom_length..]) {
        (text, false) => Ok(with_line_feeds(&text)),
        (text, true) => {
            let line = 1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count();
            Err(format!("line {line} is not valid {}. Save the file as UTF-8", encoding.name()))
        }
    }
}

/// Like [`decode`], but replaces invalid bytes. This suits OBJ and STL, where only comments and
/// names can be in another encoding, and neither is used.
pub fn decode_loosely(bytes: &[u8]) -> String {
    let (encoding, bom_length) = encoding_of(bytes);
    with_line_feeds(&encoding.decode_without_bom_handling(&bytes[bom_length..]).0)
}

/// The text's encoding, and the length of its byte-order mark. Without a mark, UTF-16 is recognised
/// by the zero byte of its first character, which is taken to be ASCII.
pub fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The number and the text of the line that ends at byte `end`, for an error message.
pub fn line_before(text: &str, end: u64) -> String {
    let lines = text[..text.floor_char_boundary(end as usize)].lines();
    let last = lines.clone().last().unwrap_or("").trim().chars();
    let quote: String = last.filter(|character| !character.is_control()).take(60).collect();
    format!("line {} (`{quote}`)", lines.count())
}
