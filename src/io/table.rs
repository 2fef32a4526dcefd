//! Reads a table of numbers from CSV, row by row, as spreadsheets and instruments save it.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files::{Parsed, describe};
use super::text::encoding_of;

/// The header must lie within this many bytes of the start.
const HEAD_BYTES: u64 = 1 << 16;
const MAX_LINE_BYTES: usize = 1 << 20;
const DELIMITERS: [u8; 5] = *b",;\t| ";

/// A header's cell, such as `Time (ms)`: its first word in lower case, and the rest without brackets.
#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    pub unit: String,
    /// As the file has it.
    pub title: String,
}

impl Column {
    fn new(title: &str) -> Self {
        let text = title.trim_start_matches(['#', ' ']).to_lowercase();
        let (name, unit) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        Self { name: name.into(), unit: bare_unit(unit), title: title.into() }
    }
}

/// A unit in lower case and without brackets, in which `m/s²` and `m/s^2` are both `m/s2`.
pub fn bare_unit(text: &str) -> String {
    // Excel's plain CSV is not UTF-8, so its `²` and `°` arrive as the replacement character.
    let text = text.to_lowercase().replace("/s\u{fffd}", "/s2").replace('\u{fffd}', "°");
    let text = text.replace('²', "2").replace([' ', '^', '*'], "");
    text.trim_matches(['(', ')', '[', ']', '_', '/', ',', '#']).into()
}

/// An open table. Whatever stands above its header is skipped, and so are empty rows and comments.
pub struct Table {
    pub columns: Vec<Column>,
    rows: Rows,
    /// The decimal mark of the numbers so far. With both, one might be a separator of thousands.
    decimal_mark: Option<char>,
}

impl Table {
    /// `is_header` recognises the header by its columns, which also settles the delimiter. `wanted`
    /// names them for the error.
    pub fn open(path: &Path, wanted: &str, is_header: impl Fn(&[Column]) -> bool) -> Parsed<Self> {
        let (mut text, mut head) = (open_text(path).map_err(|e| describe(&e))?, Vec::new());
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(|e| describe(&e))?;
        let header_in = |delimiter: u8| {
            let mut rows = Rows::new(Box::new(Cursor::new(head.clone())), delimiter);
            while rows.advance().ok()? {
                let columns = rows.as_header();
                if is_header(&columns) {
                    return Some((delimiter, rows.line(), columns));
                }
            }
            None
        };
        let (delimiter, line, columns) = (DELIMITERS.into_iter().find_map(header_in))
            .ok_or_else(|| format!("no row names the columns {wanted}"))?;
        let mut rows = Rows::new(Box::new(Cursor::new(head).chain(text)), delimiter);
        while rows.advance()? && rows.line() < line {}
        Ok(Self { columns, rows, decimal_mark: None })
    }

    /// Moves to the next row of data. Returns false at the end of the file.
    pub fn advance(&mut self) -> Parsed<bool> {
        while self.advance_to_text()? {
            if self.is_data()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same, but it also stops at a comment.
    pub fn advance_to_text(&mut self) -> Parsed<bool> {
        while self.rows.advance()? {
            if !self.rows.cells().all(str::is_empty) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// False for a comment. Fails if the row is too long.
    pub fn is_data(&self) -> Parsed<bool> {
        if self.rows.is_comment() {
            return Ok(false);
        } else if self.rows.cells().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {} has more cells than the header. With decimal commas, separate the cells by \
                 semicolons",
                self.line()
            ));
        }
        Ok(true)
    }

    /// The line on which the row ends, counted from 1.
    pub fn line(&self) -> u64 {
        self.rows.line()
    }

    /// A cell of the row. One past the row's end is empty.
    pub fn cell(&self, column: usize) -> &str {
        self.rows.cells().nth(column).unwrap_or("")
    }

    /// A cell's finite number, with a decimal point or a decimal comma.
    pub fn number(&mut self, column: usize) -> Parsed<f64> {
        let cell = self.cell(column);
        let mark = cell.chars().find(|c| ['.', ','].contains(c));
        let number = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
        let Some(number) = number.ok().filter(|number: &f64| number.is_finite()) else {
            return Err(self.error(column, "is not a number"));
        };
        match mark {
            Some(mark) if *self.decimal_mark.get_or_insert(mark) != mark => Err(self.error(
                column,
                "has another decimal mark than the numbers before it. Save the file without \
                 separators of thousands",
            )),
            _ => Ok(number),
        }
    }

    /// A message about a cell of the row. `problem` is the rest of a sentence about its text.
    pub fn error(&self, column: usize, problem: &str) -> String {
        let quote =
            |text: &str| String::from_iter(text.chars().take(40).filter(|c| !c.is_control()));
        let (title, cell) = (quote(&self.columns[column].title), quote(self.cell(column)));
        format!("line {}, column `{title}`: `{cell}` {problem}", self.line())
    }
}

struct Rows {
    reader: csv::Reader<Box<dyn Read>>,
    record: StringRecord,
    /// Several spaces in a row are one delimiter.
    has_spaces: bool,
}

impl Rows {
    fn new(text: Box<dyn Read>, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        Self {
            reader: builder.from_reader(text),
            record: StringRecord::new(),
            has_spaces: delimiter == b' ',
        }
    }

    fn advance(&mut self) -> Parsed<bool> {
        self.reader.read_record(&mut self.record).map_err(|error| error.to_string())
    }

    fn line(&self) -> u64 {
        self.reader.position().line() - 1
    }

    /// Without the `#` of a comment, where spaces have made that a cell of its own.
    fn cells(&self) -> impl Iterator<Item = &str> {
        let is_filler = |cell: &str| self.has_spaces && matches!(cell, "" | "#");
        self.record.iter().map(str::trim).filter(move |cell| !is_filler(cell))
    }

    /// A spreadsheet's error, such as `#N/A` or `#DIV/0!`, starts like a comment. But it stands in a row
    /// of data, which must not be lost.
    fn is_comment(&self) -> bool {
        let mut cells = self.record.iter().map(str::trim).filter(|cell| !cell.is_empty());
        cells.next().and_then(|first| first.strip_prefix('#')).is_some_and(|rest| {
            let is_error = rest.starts_with(|c: char| c.is_uppercase() || "#¡¿".contains(c))
                && !rest.contains(char::is_lowercase);
            !is_error || cells.next().is_none()
        })
    }

    /// Where spaces separate the cells, a unit in brackets belongs to the title before it.
    fn as_header(&self) -> Vec<Column> {
        let mut titles = Vec::<String>::new();
        for cell in self.cells() {
            match titles.last_mut() {
                Some(title) if self.has_spaces && cell.starts_with(['(', '[']) => *title += cell,
                _ => titles.push(cell.into()),
            }
        }
        titles.iter().map(|title| Column::new(title)).collect()
    }
}

/// The file as UTF-8, in which every line ends in `\n`, so that lines can be counted.
fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    let mut file = BufReader::new(super::open(path)?);
    let (encoding, _) = encoding_of(file.fill_buf()?);
    let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(file);
    Ok(LineFeeds { text: decoded.chain(&b"\n"[..]), last: 0, line_length: 0 })
}

struct LineFeeds<R> {
    text: R,
    last: u8,
    line_length: usize,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..count {
                let byte = buffer[index];
                if (std::mem::replace(&mut self.last, byte), byte) != (b'\r', b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    self.line_length = if buffer[kept] == b'\n' { 0 } else { self.line_length + 1 };
                    kept += 1;
                }
            }
            if self.line_length > MAX_LINE_BYTES {
                return Err(io::Error::other("the limit for a line is 1 MiB"));
            } else if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
