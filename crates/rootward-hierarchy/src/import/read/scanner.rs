//! The vectorized path for rows that need no rewriting: complete, unquoted and unpadded.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

const BLOCK_BYTES: usize = 64;

pub struct RowScanner<'a> {
    pub delimiter: u8,
    /// Bytes that send a row to the general path wherever they are.
    pub special_bytes: [u8; 2],
    /// For each byte, whether it sends a row that starts with it to the general path.
    pub is_special_start: [bool; 256],
    /// A row with this text also takes the general path.
    pub header: &'a [u8],
    pub column_count: usize,
    /// Whether leading whitespace is part of the first cell, and so no padding.
    pub has_indentation: bool,
}

impl RowScanner<'_> {
    /// Scans regular rows from `start` on, and writes their offsets plus `base` to `offsets`.
    /// Returns the number of rows, and the start of the first row that it did not scan.
    pub fn scan_rows(
        &self,
        text: &[u8],
        start: usize,
        base: usize,
        offsets: &mut [u32],
    ) -> (usize, usize) {
        dispatch!(Level::new(), simd => self.scan_blocks(simd, text, start, base, offsets))
    }

    #[inline(always)]
    fn scan_blocks<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        start: usize,
        base: usize,
        offsets: &mut [u32],
    ) -> (usize, usize) {
        let stride = self.column_count + 1;
        let (mut row_count, mut row_start) = (0, start);
        let (mut row_index, mut index) = (0, 1);
        // Whether the byte before the block may precede padding, is padding, or is CR.
        let (mut end_carry, mut space_carry, mut return_carry) =
            (u64::from(!self.has_indentation), 0, 0);
        for (block_index, block) in text[start..].as_chunks::<BLOCK_BYTES>().0.iter().enumerate() {
            let block_start = start + block_index * BLOCK_BYTES;
            let bytes = u8x64::from_slice(simd, block);
            let returns = find_equal(bytes, b'\r');
            let feeds = find_equal(bytes, b'\n');
            let delimiters = find_equal(bytes, self.delimiter);
            let field_ends = delimiters | returns | feeds;
            let spaces = bytes.simd_le(u8x64::splat(simd, b' ')).to_bitmask() & !field_ends;
            let before_padding =
                if self.has_indentation { delimiters & !feeds } else { field_ends };
            let special = (find_equal(bytes, self.special_bytes[0])
                | find_equal(bytes, self.special_bytes[1]))
                & !feeds
                | spaces & (before_padding << 1 | end_carry)
                | field_ends & (spaces << 1 | space_carry);
            let line_ends = returns | feeds & !(returns << 1 | return_carry);
            (end_carry, space_carry, return_carry) =
                (before_padding >> 63, spaces >> 63, returns >> 63);

            let before_special = special.wrapping_sub(1) & !special;
            let mut remaining = (delimiters & !feeds | line_ends) & before_special;
            while remaining != 0 {
                let bit = remaining.trailing_zeros() as usize;
                remaining &= remaining - 1;
                let end = block_start + bit;
                let Some(offset) = offsets.get_mut(index) else { return (row_count, row_start) };
                *offset = (base + end + 1) as u32;
                index += 1;
                if line_ends >> bit & 1 == 0 {
                    continue;
                }
                if index != row_index + stride || !self.is_regular(&text[row_start..end]) {
                    return (row_count, row_start);
                }
                offsets[row_index] = (base + row_start) as u32;
                let is_crlf = returns >> bit & 1 == 1 && text.get(end + 1) == Some(&b'\n');
                row_start = end + 1 + usize::from(is_crlf);
                row_count += 1;
                row_index = index;
                index += 1;
            }
            if special != 0 {
                break;
            }
        }
        (row_count, row_start)
    }

    #[inline(always)]
    fn is_regular(&self, row: &[u8]) -> bool {
        let is_special = |&byte: &u8| self.is_special_start[usize::from(byte)];
        row.len() >= self.column_count
            && !is_special(&row[0])
            && !(self.has_indentation && row.trim_ascii_start().first().is_none_or(is_special))
            && (self.header.first() != Some(&row[0]) || self.header != row)
    }
}

#[inline(always)]
fn find_equal<S: Simd>(bytes: u8x64<S>, byte: u8) -> u64 {
    bytes.simd_eq(u8x64::splat(bytes.simd, byte)).to_bitmask()
}
