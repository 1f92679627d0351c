// The records that the PNG encoder's kernels work on, for both them and their host. Offsets and sizes are in bytes.

export const WINDOW_BYTES = 32768;
export const LONGEST_MATCH = 258;

/**
 * A token of matches is four symbols, each u16. The first three are a pixel's literal bytes, which are the symbols below
 * 256, or a match: its length, its distance code and that code's extra bits. The fourth repeats the last pixel.
 */
export const TOKEN_BYTES = 8;
export const SYMBOL_LENGTH = 256; // + a match's length in pixels
export const SYMBOL_REPEAT = 400; // + how many times
export const SYMBOL_DISTANCE = 544; // + deflate's distance code
export const SYMBOL_EXTRA = 576; // + the distance in bytes
/** It writes no bits. */
export const NO_SYMBOL = SYMBOL_REPEAT;
/** An i32 for each symbol, where all extra bits count as one. */
export const COUNTS_BYTES = (SYMBOL_EXTRA + 1) * 4;

/**
 * A token of residuals is four bytes: one pixel's residual, and the token's length in pixels. The rest of those are zeros.
 * A row's tokens follow a heading of the same size, which says how many bytes they take, and so has a length of 0.
 */
export const RESIDUAL_TOKEN_BYTES = 4;
export const LONGEST_RESIDUAL_TOKEN = 64;
/** The codes for halves of these tokens: a u32 for each red and green, and from here a u64 for each blue and length. */
export const PAIRS_BLUE_AND_ZEROS = 256 * 256 * 4;

/** What turns tokens into bits works on these lists of i32. The last three hold counts at first, and then codes. */
export const HUFFMAN_LIST_BYTES = 576 * 4;
export const CODER_HUFFMAN = 0; // four lists
export const CODER_HEADER = 4 * HUFFMAN_LIST_BYTES; // the alphabet of a block's header
export const CODER_ALPHABETS = CODER_HEADER + 32 * 4; // deflate's literals and lengths, and then its distances
export const CODER_SYMBOLS = CODER_ALPHABETS + 320 * 4; // the tokens' symbols
export const CODER_PAIRS = CODER_SYMBOLS + (SYMBOL_EXTRA + WINDOW_BYTES) * 4 + 64; // made from those, for residuals
export const CODER_BYTES = CODER_PAIRS + PAIRS_BLUE_AND_ZEROS + (LONGEST_RESIDUAL_TOKEN + 1) * 256 * 8;

/** What the matcher works on lies at fixed places, so that its loops need one register for all of it. */
export const RUN_SLOT_BITS = 12;
/** The pixels of the widest row, and room to run over. */
const ROW = 16384 + 576;
export const MATCHER_RUNS = 0; // by hash, two u32: a run's colour and length, and its place in the stream
export const MATCHER_LEFT_BITS = (8 << RUN_SLOT_BITS) + 64; // set where a pixel is the same as the one to its left
export const MATCHER_ABOVE_BITS = MATCHER_LEFT_BITS + ROW / 8; // and as the one above
export const MATCHER_KINDS = MATCHER_LEFT_BITS + ROW; // an i8 for each pixel: the kind of a piece that starts there
export const MATCHER_STARTS = MATCHER_KINDS + ROW; // a u16 for each piece: its first pixel
// These have 32 bits for each piece: its kind, its own run, and what the hash table held.
export const MATCHER_PIECE_KINDS = MATCHER_STARTS + ROW * 2;
export const MATCHER_PIECE_RUNS = MATCHER_PIECE_KINDS + ROW * 4;
export const MATCHER_PIECE_LAST_RUNS = MATCHER_PIECE_RUNS + ROW * 4;
export const MATCHER_PIECE_LAST_PLACES = MATCHER_PIECE_LAST_RUNS + ROW * 4;
export const MATCHER_ROW = MATCHER_PIECE_LAST_PLACES + ROW * 4; // the pixels of the row last compared
export const MATCHER_SET_BITS = MATCHER_ROW + ROW * 4; // eight u16 for each byte: the places of its set bits
export const MATCHER_BYTES = MATCHER_SET_BITS + 256 * 16;

/** What the filterer works on, as it makes residuals. */
export const FILTERER_SHUFFLES = 0; // a vector for each set of four lanes
export const FILTERER_ABOVE = 16 * 16; // the pixels of the row last filtered
export const FILTERER_RESIDUALS = FILTERER_ABOVE + ROW * 4; // and their residuals
export const FILTERER_BYTES = FILTERER_RESIDUALS + ROW * 4;
