//! How much memory an executable declares.

use std::path::Path;

use crate::model::Data;

/// Of a 64-bit, little-endian ELF file: the bytes of its largest segment, once loaded.
pub fn loaded_size(executable: &Path) -> Option<u64> {
    const LOADED_SEGMENT: u64 = 1;
    let start = Data::File { path: executable.into(), text: false }.head(4096).ok()?;
    let number = |at: u64, length: usize| {
        let bytes = start.get(usize::try_from(at).ok()?..)?.get(..length)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    start.strip_prefix(b"\x7fELF\x02\x01")?;
    let (table, entry_size, count) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
    let entries = (0..count).map(|index| table.saturating_add(index * entry_size));
    let loaded = entries.filter(|&entry| number(entry, 4) == Some(LOADED_SEGMENT));
    loaded.filter_map(|entry| number(entry + 40, 8)).max()
}
