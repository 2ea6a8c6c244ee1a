//! Reads how much static memory an executable declares.

use std::path::Path;

use crate::model::Data;

/// The value of `p_type` for a segment that is loaded into memory.
const PT_LOAD: u64 = 1;

/// Returns the size in memory of the largest loaded segment of a 64-bit, little-endian ELF file.
/// The offsets are those of `Elf64_Ehdr` and `Elf64_Phdr` in elf(5).
pub fn largest_segment(executable: &Path) -> Option<u64> {
    let start = Data::File { path: executable.into(), text: false }.head(4096).ok()?;
    if !start.starts_with(b"\x7fELF\x02\x01") {
        return None;
    }
    let number_at = |offset: u64, length: usize| {
        let bytes = start.get(usize::try_from(offset).ok()?..)?.get(..length)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let table_offset = number_at(32, 8)?;
    let header_size = number_at(54, 2)?;
    let header_count = number_at(56, 2)?;
    (0..header_count)
        .map(|index| table_offset.saturating_add(index * header_size))
        .filter(|&header| number_at(header, 4) == Some(PT_LOAD))
        .filter_map(|header| number_at(header + 40, 8))
        .max()
}
