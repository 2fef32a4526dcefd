use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Parsed;

pub fn decode(bytes: &[u8]) -> Parsed<String> {
    let (encoding, mark) = encoding_of(bytes);
    match encoding.decode_without_bom_handling(&bytes[mark..]) {
        (text, false) => Ok(with_line_feeds(&text)),
        (text, true) => {
            let line = 1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count();
            Err(format!("line {line} is not valid {}. Save the file as UTF-8", encoding.name()))
        }
    }
}

/// For files in which only comments and names, which do not matter, can be in another encoding.
pub fn decode_loosely(bytes: &[u8]) -> String {
    let (encoding, mark) = encoding_of(bytes);
    with_line_feeds(&encoding.decode_without_bom_handling(&bytes[mark..]).0)
}

/// With no byte-order mark, UTF-16 shows in the zero half of its first character.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The line that ends at a byte, for a message.
pub fn line_before(text: &str, end: u64) -> String {
    let lines = text[..text.floor_char_boundary(end as usize)].lines();
    let last = lines.clone().last().unwrap_or("").trim().chars();
    let quote: String = last.filter(|own| !own.is_control()).take(60).collect();
    format!("line {} (`{quote}`)", lines.count())
}
