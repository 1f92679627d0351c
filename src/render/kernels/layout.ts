// The records that the host and the kernels share, as byte offsets. Both compilers read this file.

/** Faces of a box. The first four are in the order of `FACES`. */
export const NORTH = 0;
export const EAST = 1;
export const SOUTH = 2;
export const WEST = 3;
export const TOP = 4;
export const UNDERSIDE = 5;

/** Kinds of surface. */
export const BACKGROUND = 0;
export const GROUND = 1;
export const CEILING = 2;
export const PANEL = 3;
export const SPRITE = 4;
export const SKY = 5;

/** A surface's id is its kind, its face, and below them the index of its cell or sprite. */
export const KIND_SHIFT = 27;
export const FACE_SHIFT = 24;

/** In place of a cell's index. */
export const OFF_THE_MAP = -1;

/** The geometry of a tile. Its ground and its ceiling are each a box. */
export const BOX_BOTTOM = 0; // f64
export const BOX_TOP = 8; // f64
export const BLOCK_GROUND = 0;
export const BLOCK_CEILING = 16;
export const BLOCK_PANEL_OFFSET = 32; // f64
export const BLOCK_FLAGS = 40; // i32
export const BLOCK_BYTES = 64;

export const HAS_GROUND = 1;
export const HAS_CEILING = 2;
export const HAS_PANEL = 4;
/** A run of its cells can be cast as if it were one cell. */
export const CAN_MERGE = 8;

/** One column of the lens, as four f64. `Optics` says what they are. */
export const LENS_AHEAD = 0;
export const LENS_RIGHT = 8;
export const LENS_AHEAD_RATE = 16;
export const LENS_RIGHT_RATE = 24;
export const LENS_BYTES = 32;

/** A material: how one storey of a surface looks in one frame. */
export const MATERIAL_ID = 0; // u32
export const MATERIAL_STOREY = 4; // i32
export const MATERIAL_FRAME = 8; // u32
export const MATERIAL_FLAGS = 12; // i32: those that its spans get
export const MATERIAL_PICTURE = 16; // these four are as in a span
export const MATERIAL_PATCH = 20;
export const MATERIAL_SUN = 24;
export const MATERIAL_TINT = 28;
export const MATERIAL_SHIFT = 32; // two f64: with `HAS_EXTRA`, the texture's (u, v) is ((u, v) + shift) · scale
export const MATERIAL_SCALE = 48; // two f64
export const MATERIAL_BYTES = 64;
export const MATERIAL_SLOT_BITS = 10;
/** In a material's id: it is that of the second leaf of a panel. */
export const SECOND_LEAF = 1 << 30;
/** A panel has no top, so the material of that face says how a leaf stands instead. */
export const LEAF_RUNS_ALONG_Y = 16; // i32
export const LEAF_FROM = 32; // four f64, as in a `Leaf`
export const LEAF_TO = 40;
export const LEAF_BOTTOM = 48;
export const LEAF_TOP = 56;

/** The casters' working room: an i32 for each cell that a ray can cross on the largest map, and then the gaps. */
export const PANEL_LIST_BYTES = 2 * 4096 * 4;
export const GAP_BYTES = 16;

/** A rectangle of texels. */
export const PICTURE_WIDTH = 0; // f64
export const PICTURE_HEIGHT = 8; // f64
export const PICTURE_TEXELS = 16; // address of the top left texel
export const PICTURE_STRIDE = 20; // i32: texels from one row to the next
export const PICTURE_LAST = 24; // two u16: the last column and the last row
export const PICTURE_IS_OPAQUE = 28; // i32: 1 if every texel's alpha is 255
export const PICTURE_WRAP = 32; // two i32: masks that repeat a side that is a power of two, else 0xffff
/**
 * The address of a list of addresses, one for each mipmap, or 0 until the smooth filter needs them. A mipmap is half
 * as large as the one before, rounded up. It is stored column by column, and has a border in which it repeats.
 */
export const PICTURE_MIPMAPS = 40;
export const PICTURE_LAST_MIPMAP = 44; // i32
export const PICTURE_BYTES = 48;
/** In texels: as far as any tap can reach. */
export const MIPMAP_BORDER = 9;

/**
 * The rows of one column that show one surface. Along it, (u, v) = origin + step · w, where w is the
 * row's slope on an upright surface and 1 / slope on a horizontal one.
 */
export const SPAN_ORIGIN = 0; // two f64
export const SPAN_STEP = 16; // two f64
export const SPAN_DEPTH = 32; // f64: the depth if upright; if horizontal, the height above the eye
export const SPAN_NEXT = 40; // address of the next span in its list, or 0
export const SPAN_FROM = 44; // i32
export const SPAN_TO = 48; // i32, exclusive
export const SPAN_FLAGS = 52; // i32
export const SPAN_SURFACE = 56; // u32: the id of its surface
export const SPAN_NUMBER = 60; // u32: what its pixels are in a layer of numbers
export const SPAN_PICTURE = 64; // address
export const SPAN_PATCH = 68; // address of its patch of the light map, or 0
export const SPAN_SUN = 72; // address of its sunlight, or 0
export const SPAN_TINT = 76; // address of its light where it has no patch, or 0
export const SPAN_BYTES = 80;

/**
 * A span with `HAS_EXTRA` takes the next record too, whose origin and step lead into its patch and shadow map.
 * In other spans, those of the texture do.
 */
export const EXTRA_ACROSS = SPAN_BYTES + 32; // two f32: (u, v) from one column to the next; times w if horizontal

export const IS_HORIZONTAL = 1;
/** Sky and background: infinitely far, and without fog. */
export const IS_BACKDROP = 2;
/** Panels and sprites: seen through where their texels are clear. */
export const IS_MASKED = 4;
export const HAS_EXTRA = 8;
/** Its (u, v) may pass the end of the texture, whatever the texture's size. */
export const IS_REPEATING = 16;
/** A sprite that brightens what is behind it, and hides nothing. */
export const IS_ADDED = 32;
/** Above the flags is how much a floor reflects, out of 256. */
export const REFLECT_SHIFT = 8;

/** A tint is four i16: red, green, blue and alpha. */
export const TINT_BYTES = 8;
export const TINT_ONE = 256;
/** In a scene with an exposure, this is 1 in tints, patches and sunlight alike. */
export const EXPOSED_ONE = 512;

/**
 * A patch of the light map is squares, row by row. In a square, light is a + b·u + c·v + d·u·v. It holds (b, c)
 * for each of red, green, blue and alpha, and then (a, d) for each, as i16.
 */
export const PATCH_SQUARES = 4;
export const SQUARE_BYTES = 32;
export const LIGHT_ONE = 2048;
/** After the squares comes a picture in the surface cache: the surface's texture with this light in it. */
export const PATCH_PICTURE = PATCH_SQUARES * PATCH_SQUARES * SQUARE_BYTES;
export const PATCH_CACHED_AT = PATCH_PICTURE + PICTURE_BYTES; // i64: its position in the cache, or 0
export const PATCH_IS_BY_TEXEL = PATCH_CACHED_AT + 8; // i32: 1 if its texture is fine enough to be lit so
export const PATCH_BYTES = PATCH_PICTURE + 64;

/** The sun on one patch. */
export const SUN_WEIGHTS = 0; // four i16: red, green, blue and 0, where `LIGHT_ONE` is 1
export const SUN_SHADOW = 8; // address of its shadow map, or 0 in full sun
export const SUN_BYTES = 16;
/** A shadow map is the points between its squares, row by row. Each is two bytes: its share, and that of the one below. */
export const SHADOW_SQUARES = 64;
export const SHADOW_STRIDE = (SHADOW_SQUARES + 1) * 2;
/** The byte of a point in full sun. */
export const SHADOW_FULL = 240;

/** One column of the frame. */
export const COLUMN_OPAQUE = 0; // address of its first opaque span; they go top to bottom
export const COLUMN_MASKED = 4; // address of the farthest span that can be seen through, or 0
export const COLUMN_CURSOR = 8; // address of the opaque span that was painted last
export const COLUMN_MIRROR = 12; // address of its first mirror, or 0
export const COLUMN_RAY_LENGTH = 16; // f64: distance on the map for each unit of depth
export const COLUMN_FARTHEST = 24; // f64: the depth beyond which nothing shows
export const COLUMN_ENTRY = 32; // f64: the depths between which its ray was followed across the map
export const COLUMN_EXIT = 40;
export const COLUMN_BYTES = 48;

/**
 * A mirror is what a column's floors of one height reflect. It takes the room of a span, and begins like a column whose rows are
 * upside down. Its `COLUMN_MIRROR` leads to the same column's next mirror.
 */
export const MIRROR_FLOOR = COLUMN_BYTES; // address of the first span that reflects it
export const MIRROR_HEIGHT = COLUMN_BYTES + 8; // f64

/** For each row: its slope and that slope's inverse, as doubles and as floats. */
export const ROW_TABLE_BYTES = 24;

/** What the spans are filled with: 32 bits a pixel. */
export const LAYER_COLOR = 0;
export const LAYER_NUMBER = 1;
export const LAYER_DEPTH = 2;

/** Rows are filled in bands of this many, or of a small multiple, which stay in the cache until the encoder has read them. */
export const BAND_ROWS = 128;
/** Kernels work on this many pixels at a time, and may run over the end of a row or span by less. */
export const LANES = 4;
export const MOST_SAMPLES = 8;
/** The rays of one column of a band. */
const STRIP_ROWS = BAND_ROWS * MOST_SAMPLES;
/** With room to run over, and so that strips do not compete for the same sets of the cache. */
export const STRIP_BYTES = (STRIP_ROWS + 144) * 4;

/** The kernels' working room is strips. It begins with one for each lane. */
export const MASKED_STRIPS = LANES * STRIP_BYTES; // two
export const UNLIT_STRIP = MASKED_STRIPS + 2 * STRIP_BYTES;
export const CENTRES_STRIP = UNLIT_STRIP + STRIP_BYTES;
export const MIRROR_STRIPS = CENTRES_STRIP + STRIP_BYTES; // two
export const LEVELS_STRIPS = MIRROR_STRIPS + 2 * STRIP_BYTES; // two
export const SUMS_STRIPS = LEVELS_STRIPS + 2 * STRIP_BYTES; // two
export const SAMPLE_STRIPS = SUMS_STRIPS + 2 * STRIP_BYTES;
/** After them come lists, with a record for each four rows of a strip. Any painter may use the first until it returns. */
const GROUPS = STRIP_ROWS / LANES;
const SHORT_RECORD_BYTES = 3 * 16;
export const SHORT_LIST = SAMPLE_STRIPS + MOST_SAMPLES * STRIP_BYTES;
/** The smooth filter's footprints, and up to four taps for each. */
export const FOOTPRINTS = SHORT_LIST + GROUPS * SHORT_RECORD_BYTES;
export const FOOTPRINT_BYTES = 20 * 16;
export const TAP_LIST = FOOTPRINTS + GROUPS * FOOTPRINT_BYTES;
export const TAP_BYTES = 3 * 16;
export const WORKING_BYTES = TAP_LIST + GROUPS * 4 * TAP_BYTES;
