// The records that the GIF encoder and its kernels share, as byte offsets. Both compilers read this file.

export const PALETTE_SIZE = 256;

/** How much an error in each channel shows. */
export const RED_WEIGHT = 3;
export const GREEN_WEIGHT = 4;
export const BLUE_WEIGHT = 2;

/** A palette has an f32 for each entry in each channel. */
export const PALETTE_REDS = 0;
export const PALETTE_GREENS = PALETTE_REDS + 4 * PALETTE_SIZE;
export const PALETTE_BLUES = PALETTE_GREENS + 4 * PALETTE_SIZE;
export const PALETTE_BYTES = PALETTE_BLUES + 4 * PALETTE_SIZE;

/** Similar colours are kept together, in bins of six bits a channel. */
export const BINS = 1 << 18;

/** How one colour is drawn: as a pattern of two entries. */
export const MIX_ENTRIES = 0; // two u8: the nearest entry, and the best to mix with it
export const MIX_CELLS = 2; // u8: how many of the pattern's cells take the second
export const MIX_KNOWN = 3; // u8: how many of the two entries have been found
const MIX_BYTES = 4;

/** The cache of mixes. Each bin that occurs gets a page, with a mix for each of its colours. Page 0 stays empty. */
export const PAGE_BYTES = 64 * MIX_BYTES;
export const MOST_PAGES = 0xffff;
export const CACHE_LAST_PAGE = 0; // i32
export const CACHE_DIRECTORY = 64; // u16 for each bin: its page
export const CACHE_PAGES = CACHE_DIRECTORY + 2 * BINS;
export const CACHE_BYTES = CACHE_PAGES + (1 + MOST_PAGES) * PAGE_BYTES;

/** LZW's dictionary. A string is a shorter string and one more index. */
export const LZW_CODES = 4096;
export const DICTIONARY_SLOTS = 0; // u32 for each code: its address in the table below
export const DICTIONARY_TABLE = 4 * LZW_CODES; // a row for each index, with a u16 for each code: the longer string, or 0
/** Rows of a power of two would compete for the same places in the processor's cache. */
export const DICTIONARY_ROW_BYTES = 2 * LZW_CODES + 64;
export const DICTIONARY_BYTES = DICTIONARY_TABLE + PALETTE_SIZE * DICTIONARY_ROW_BYTES;

/** In place of an index of the palette. */
export const NO_INDEX = -1;
