//! Reads a roster's file into rows of cells, whichever way a spreadsheet saved it.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::model::{Context, Error, Location, Result, decode_text};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
pub const SAVE_AS_CSV: &str = "save it from the spreadsheet as `CSV UTF-8`";

/// The decoded content of a roster.
pub struct Source {
    pub path: PathBuf,
    /// Its lines end in a line feed.
    text: String,
    /// Whether the file is UTF-8 without a byte order mark.
    pub is_plain_utf8: bool,
}

/// The rows of a roster that are not empty.
pub struct Table {
    pub delimiter: u8,
    pub rows: Vec<TableRow>,
}

pub struct TableRow {
    pub cells: Vec<String>,
    /// The number of the line on which the row starts, counted from 1.
    pub line: usize,
    /// The byte offset of that line in the text.
    offset: usize,
}

impl TableRow {
    /// Returns a cell without the spaces around it, and without the `="..."` that keeps a
    /// spreadsheet from changing it. A cell that the row lacks is empty.
    pub fn value(&self, column: usize) -> &str {
        let cell = self.cells.get(column).map_or("", |cell| cell.trim());
        quoted_as_text(cell).unwrap_or(cell)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.value(column))
    }
}

/// Returns the text of a formula that does nothing but give that text, such as `="007"`.
pub fn quoted_as_text(cell: &str) -> Option<&str> {
    cell.strip_prefix("=\"")?.strip_suffix('"').filter(|text| !text.contains('"'))
}

impl Source {
    /// `encoding` is used if the file is neither UTF-8 nor UTF-16 with a byte order mark.
    pub fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let bytes = fs::read(path).or_invalid(|| cannot_read(path))?;
        Self::decode(path, &bytes, encoding)
    }

    pub fn decode(path: &Path, raw: &[u8], encoding: Option<&'static Encoding>) -> Result<Self> {
        let mut bytes = Vec::new();
        decode_text(raw)
            .and_then(|mut reader| reader.read_to_end(&mut bytes))
            .or_invalid(|| cannot_read(path))?;
        if bytes.contains(&0) {
            let is_workbook = raw.starts_with(b"PK") || raw.starts_with(b"\xd0\xcf\x11\xe0");
            let kind = if is_workbook { "a workbook or an archive" } else { "a binary file" };
            let message = format!("the roster {} is {kind}, and not a CSV file", path.display());
            return Err(Error::invalid(message).help(SAVE_AS_CSV));
        }
        let is_utf8 = str::from_utf8(&bytes).is_ok();
        let encoding = encoding.filter(|_| !is_utf8).unwrap_or(UTF_8);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(capacity.unwrap_or_default());
        let (outcome, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, true);
        if outcome != DecoderResult::InputEmpty {
            // `text` ends where the first bad byte is.
            let (shown, _) = encoding.decode_without_bom_handling(&bytes);
            let location = Location::within(path, &shown, text.len()..text.len() + 3);
            let help =
                format!("{SAVE_AS_CSV}, or name its encoding, as in --encoding windows-1252");
            let message = format!("the roster is not in {}", encoding.name());
            return Err(Error::invalid(message).at(location).help(help));
        }
        let is_plain_utf8 = is_utf8 && Encoding::for_bom(raw).is_none();
        Ok(Self { path: path.into(), text, is_plain_utf8 })
    }

    /// Returns the table as each of the possible delimiters would split it.
    pub fn readings(&self) -> Vec<Table> {
        let first_line = self.text.lines().next().unwrap_or_default();
        // Excel takes the delimiter from a first line such as `sep=;`.
        match first_line.trim_matches('"').as_bytes() {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..]
                if delimiter.is_ascii() =>
            {
                let mut table = self.split(*delimiter);
                table.rows.retain(|row| row.line > 1);
                vec![table]
            }
            _ => DELIMITERS.iter().map(|&delimiter| self.split(delimiter)).collect(),
        }
    }

    fn split(&self, delimiter: u8) -> Table {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes());
        let mut rows = Vec::new();
        // Valid text in memory with rows of any length gives the reader no cause to fail.
        for record in reader.into_records().flatten() {
            let Some(position) = record.position() else { continue };
            // The position of a record is before any blank lines above it.
            let rest = &self.text[position.byte() as usize..];
            let blank_lines = rest.len() - rest.trim_start_matches('\n').len();
            rows.push(TableRow {
                cells: record.iter().map(String::from).collect(),
                line: position.line() as usize + blank_lines,
                offset: position.byte() as usize + blank_lines,
            });
        }
        rows.retain(|row| row.values().any(|value| !value.is_empty()));
        Table { delimiter, rows }
    }

    /// Fails if a stray quotation mark has made several lines into one cell.
    pub fn check_quotes(&self, row: &TableRow) -> Result<()> {
        for cell in row.cells.iter().filter(|cell| cell.contains('\n')) {
            let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
            if !self.text[row.offset..].contains(&quoted) {
                let start = cell.lines().next().unwrap_or_default();
                return Err(self.error(row, start, "a quotation mark in this row is not closed"));
            }
        }
        Ok(())
    }

    /// Returns an error that points at `value` in `row`, or at the whole row if `value` is empty.
    pub fn error(&self, row: &TableRow, value: &str, message: impl Into<String>) -> Error {
        let line = self.text[row.offset..].lines().next().unwrap_or_default();
        let span = match line.find(value).filter(|_| !value.is_empty()) {
            Some(start) => row.offset + start..row.offset + start + value.len(),
            None => row.offset..row.offset + line.len(),
        };
        Error::invalid(message).at(Location::within(&self.path, &self.text, span))
    }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the roster {}", path.display())
}
