//! Reads the headers of an executable: how much static memory it declares, and what it needs to run.

use std::path::Path;

use crate::model::Data;

/// The value of `p_type` for a segment that is loaded into memory.
const PT_LOAD: u64 = 1;
/// The value of `p_type` for the segment that names the dynamic linker.
const PT_INTERP: u64 = 3;
/// The value of `e_machine` for x86-64.
const EM_X86_64: u64 = 62;

/// The start of a 64-bit, little-endian ELF file. The offsets into it are those of `Elf64_Ehdr` and
/// `Elf64_Phdr` in elf(5).
pub struct Elf {
    start: Vec<u8>,
}

impl Elf {
    /// Returns `None` if the file cannot be read, or is of another kind.
    pub fn read(executable: &Path) -> Option<Self> {
        let start = Data::File { path: executable.into(), text: false }.head(4096).ok()?;
        start.starts_with(b"\x7fELF\x02\x01").then_some(Self { start })
    }

    /// Returns whether the executable runs without a dynamic linker.
    pub fn is_static(&self) -> bool {
        self.segment_headers(PT_INTERP).is_some_and(|headers| headers.is_empty())
    }

    pub fn is_for_x86_64(&self) -> bool {
        self.number_at(18, 2) == Some(EM_X86_64)
    }

    /// Returns the offset of the header of each segment whose `p_type` is `kind`.
    fn segment_headers(&self, kind: u64) -> Option<Vec<u64>> {
        let table_offset = self.number_at(32, 8)?;
        let header_size = self.number_at(54, 2)?;
        let header_count = self.number_at(56, 2)?;
        let all = (0..header_count).map(|index| table_offset.saturating_add(index * header_size));
        Some(all.filter(|&header| self.number_at(header, 4) == Some(kind)).collect())
    }

    fn number_at(&self, offset: u64, length: usize) -> Option<u64> {
        let bytes = self.start.get(usize::try_from(offset).ok()?..)?.get(..length)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}

/// Returns the size in memory of the largest loaded segment of an executable.
pub fn largest_segment(executable: &Path) -> Option<u64> {
    let elf = Elf::read(executable)?;
    let headers = elf.segment_headers(PT_LOAD)?;
    headers.into_iter().filter_map(|header| elf.number_at(header + 40, 8)).max()
}
