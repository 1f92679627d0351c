// A scene after loading: checked, with names resolved, defaults filled in and images decoded.
//
// One unit is one tile. x runs east along a map row, y south down the rows, z up.
// Angles are degrees, counter-clockwise as the map is read: 0 looks east, 90 north.

import type { Bitmap, Color } from '../../base/bitmap.ts';
import type { Place } from '../../base/errors.ts';

/** What loading has to say about a level. Each text is in lower case, with no file name or full stop. */
export interface Remarks {
  /** How the level was understood. Only some commands show these. */
  readonly notes?: readonly string[];
  /** What looks like a mistake, but leaves the scene valid and may be intended. They are shown with the notes. */
  readonly mistakes?: readonly string[];
  /** For a bare grid: how it was read, in one line. It is also among the notes. */
  readonly summary?: string;
  /** What anyone who uses the level should be told. */
  readonly warnings?: readonly string[];
  /** The visible things that were left out, each with its remedy. Each is also among the warnings. */
  readonly leftOut?: readonly string[];
  /** Whether the player's position is a guess, which moves as the level is edited. */
  readonly guessedStart?: boolean;
}

/** How the seed made a scene. No pixel depends on it. */
export interface Seeding {
  /** Absent for any other kind of map. */
  readonly maze?: MazeDesign;
  /** What was chosen for each texture that has a `oneOf` in it. Absent where none has. */
  readonly choices?: ReadonlyMap<TextureId, readonly TextureChoice[]>;
}

export type MazeDesign = Readonly<
  Record<'width' | 'height' | 'seed' | 'rooms' | 'roomSize' | 'loops', number>
>;

/** What the seed chose from one `oneOf` list. */
export interface TextureChoice {
  /** The list's place in the scene, such as `tiles.u.sprite`. */
  readonly list: string;
  /** The choice's place in the list, from 0. */
  readonly index: number;
  /** The choice's name, path, colour or pattern. */
  readonly texture: string;
}

export interface Scene extends Remarks, Seeding {
  /** The scene file, as the user named it. A scene made from an object has none. */
  readonly file?: string;
  /** Absolute paths of every file that was read, the scene file included. */
  readonly inputs: readonly string[];
  readonly grid: Grid;
  /** Tile 0 is void. */
  readonly tiles: readonly Tile[];
  /** Every texture in use, once each. */
  readonly textures: readonly Texture[];
  readonly player: Player;
  readonly camera: Camera;
  /** The time of the scene's own view, in seconds. Absent for 0. */
  readonly time?: number;
  /** The doors that are held open in the scene's own view. Only a view that is taken from the path has any. */
  readonly doors?: NamedDoors;
  readonly shots?: ReadonlyMap<string, Shot>;
  readonly path?: CameraPath;
  readonly wallHeight: number;
  readonly background: Color;
  readonly sideShade: number;
  /** How much corners darken. Absent for 0. */
  readonly occlusion?: number;
  /** What all light is multiplied by, before bright colours are rolled off. Absent where they are clipped instead. */
  readonly exposure?: number;
  readonly fog?: Fog;
  readonly sky?: TextureId;
  /** Absent where the scene gives none of its keys. */
  readonly skyPlacing?: SkyPlacing;
  /** Those that tiles place, row by row, then those of `things`, then the listed ones. At equal depth the later is in front. */
  readonly sprites?: readonly Sprite[];
  /** The index in `sprites` of the first listed one. Absent where none is listed. */
  readonly firstListedSprite?: number;
  /** The kind of every sprite that tiles and props carry, even where a maze's seed places none of them. */
  readonly spriteKinds?: readonly SpriteKind[];
  readonly spriteRoster?: SpriteRoster;
  /** One for each sprite that has two keys or more. Its entry in `sprites` has the values of its first key. */
  readonly motions?: readonly Motion[];
  /** Those that tiles and `things` place, and the listed ones. */
  readonly lights?: readonly Light[];
  readonly sun?: Sun;
}

export interface SkyPlacing {
  /** In degrees, counter-clockwise. `skyOffsetOf` has the default. */
  readonly offset?: number;
  /** How many copies go round. Absent for 1. */
  readonly repeat?: number;
}

export interface Sun {
  /** Its direction on the map, and its height above the horizon, in degrees. */
  readonly angle: number;
  readonly elevation: number;
  /** Its colour times its intensity. */
  readonly brightness: Brightness;
}

export interface Grid {
  readonly width: number;
  readonly height: number;
  /** The tile of cell (i, j) is `tiles[cells[j * width + i]]`. */
  readonly cells: Uint16Array;
}

/** An index into `Scene.textures`. */
export type TextureId = number;

export const FACES = ['north', 'east', 'south', 'west'] as const;
/** The direction that a side of a box faces: the north face is seen by a viewer who looks south. */
export type Face = (typeof FACES)[number];

/** The step from a cell to its neighbour beyond each face. */
export const OUTWARD: Readonly<Record<Face, readonly [east: number, south: number]>> = {
  north: [0, -1],
  east: [1, 0],
  south: [0, 1],
  west: [-1, 0],
};

export interface Tile {
  readonly symbol: string;
  /** What messages call it, where the user did not write the symbol. */
  readonly title?: string;
  /** The class of its panel, or else of its ground. Absent where kind and texture decide. */
  readonly class?: string;
  readonly wall?: Readonly<Record<Face, TextureId>>;
  /** The tile's own, or else the scene's. Absent where there is neither, or the tile says `none`. */
  readonly floor?: TextureId;
  readonly ceiling?: TextureId;
  /** The top of the cell's ground. */
  readonly height: number;
  /** The underside of the cell's ceiling. */
  readonly ceilingHeight: number;
  /** On the sides of a lowered ceiling. Absent where the tile names none. */
  readonly lintel?: TextureId;
  readonly panel?: Panel;
  /** The tile's own, or else the scene's, which void has too. Absent where it is full white. */
  readonly ambient?: Brightness;
  /** How much the top of its ground mirrors. Absent for 0. */
  readonly reflect?: number;
}

/** A factor for red, green and blue: 1 shows a texel as it is. */
export type Brightness = readonly [red: number, green: number, blue: number];

export const SLIDES = ['east', 'west', 'north', 'south', 'up', 'down', 'apart'] as const;

export interface Panel {
  readonly texture: TextureId;
  /** Absent where each cell's neighbours decide. */
  readonly along?: 'x' | 'y';
  readonly offset: number;
  /** One key or more, in order of time. It slides at a steady speed between keys, and is still before and after them. */
  readonly open: readonly { readonly time: number; readonly open: number }[];
  /** Whether a walk may open it. Absent where its texture and its keys decide. */
  readonly door?: boolean;
  /** The way that it opens. Absent for east or south. */
  readonly slide?: (typeof SLIDES)[number];
}

export const BLENDS = ['over', 'add'] as const;

export interface Sprite {
  /** One texture, or 4 or 8: as seen from the front, and then from places counter-clockwise around it. */
  readonly views: readonly TextureId[];
  readonly x: number;
  readonly y: number;
  /** The height of its bottom edge. */
  readonly z: number;
  /** Its size while it shows its first picture. */
  readonly width: number;
  readonly height: number;
  /** The direction that it faces. */
  readonly angle: number;
  /** Only sunlight gives a sprite a shadow. */
  readonly castsShadow?: boolean;
  /** Absent for `over`. */
  readonly blend?: (typeof BLENDS)[number];
  /** Absent where its texture decides. */
  readonly class?: string;
}

/** What decides a sprite's class. */
export type SpriteKind = Pick<Sprite, 'views' | 'class' | 'blend'>;

/** Where a sprite stands, and the direction that it faces. */
export type Stance = Pick<Sprite, 'x' | 'y' | 'z' | 'angle'>;

/** A sprite's keys. It moves at a steady speed between them, and is still before and after them. */
export interface Motion {
  /** An index into `Scene.sprites`. */
  readonly sprite: number;
  /** In increasing order, with a stance for each. */
  readonly times: readonly number[];
  readonly stances: readonly Stance[];
  /** Whether it stays on the ground between the keys too. */
  readonly followsGround: boolean;
}

/** What it takes to find and move a scene's sprites. No pixel of the scene itself depends on it. */
export interface SpriteRoster {
  /** The indices of the sprites that have each name. */
  readonly named: ReadonlyMap<string, readonly number[]>;
  /** By index: 1 where a sprite was given no `z`, and so stands on the ground wherever it goes. */
  readonly isGrounded: Uint8Array;
  /** By index, for the sprites that are parts of props. */
  readonly owners: ReadonlyMap<number, Owner>;
}

/** A prop's name, and its index in the scene file's `things` unless a tile placed it. */
export interface Owner {
  readonly prop: string;
  readonly thing?: number;
}

export interface Light {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Its colour times its intensity. */
  readonly brightness: Brightness;
  readonly radius: number;
  /** How much its brightness varies with time. Absent for 0. */
  readonly flicker?: number;
}

export interface Animation<Frame> {
  readonly frames: readonly Frame[];
  /** Frames a second. */
  readonly rate: number;
  /** Absent if it repeats. Otherwise it stays on its last frame. */
  readonly loop?: false;
}

export interface Texture {
  /** What the user would call it: its name in `textures`, or else its path, colour or pattern. */
  readonly name: string;
  /** Tells apart textures of one name that have other colours, or are other parts of one image. Absent for the first. */
  readonly variant?: number;
  readonly picture: Picture;
  /** Shown instead in cells where i + j is odd: a checkerboard by whole tiles. */
  readonly oddPicture?: Picture;
  /** Shown in place of `picture`, which is its first frame. */
  readonly animation?: Animation<Picture>;
  /** The light that it has of its own, in place of any other and of side shade. True stands for 1. */
  readonly glows?: boolean | number;
  /** How it is scaled and shifted on boxes and panels. Absent for one copy per tile. */
  readonly placing?: Placing;
  /** Whether it is a built-in sky, or has one among its frames or layers. */
  readonly showsSun?: boolean;
}

export interface Placing {
  /** How many tiles one copy covers, across and down. */
  readonly size: readonly [across: number, down: number];
  /** How many tiles it is moved right and down. */
  readonly offset: readonly [right: number, down: number];
  /** Whether one copy is stretched over each face or panel. `size` and `offset` then count faces, not tiles. */
  readonly fit: boolean;
}

/** A rectangle of a bitmap. Pictures cut from one file share one bitmap; a colour is one texel. */
export interface Picture {
  readonly bitmap: Bitmap;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Pose {
  readonly x: number;
  readonly y: number;
  /** The height of the eye. */
  readonly z: number;
  readonly angle: number;
  /** Up is positive. */
  readonly pitch: number;
}

/** A pose as people give it: without `z`, the eye is half a tile above its cell's ground. */
export type Player = Omit<Pose, 'z'> & { readonly z?: number };

export const LENSES = ['flat', 'angular', 'panorama'] as const;
export type Lens = (typeof LENSES)[number];

export interface Camera {
  readonly width: number;
  readonly height: number;
  /** Horizontal. */
  readonly fov: number;
  /** Absent for square pixels. */
  readonly verticalFov?: number;
  readonly lens: Lens;
  /** A pixel is the mean of `samples` × `samples` rays. Absent for 1. */
  readonly samples?: number;
  /** Absent for `nearest`. */
  readonly filter?: Filter;
}

/** Every key of a camera with its default, in the order in which files and flags list them. */
export const DEFAULT_CAMERA = {
  width: 320,
  height: 200,
  fov: 60,
  verticalFov: undefined,
  lens: 'flat',
  samples: 1,
  filter: 'nearest',
} as const satisfies Camera & Record<keyof Camera, unknown>;

export const CAMERA_KEYS = Object.keys(DEFAULT_CAMERA) as readonly (keyof Camera)[];

/** The same camera with its keys in order, so that it always gives the same JSON. */
export function orderedCamera(camera: Camera): Camera {
  const entries = CAMERA_KEYS.map((key) => [key, camera[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** With the default of every key that is absent. */
export function fullCamera(camera: Camera): Camera {
  return { ...DEFAULT_CAMERA, ...orderedCamera(camera) };
}

export const FILTERS = ['nearest', 'smooth'] as const;
export type Filter = (typeof FILTERS)[number];

/** A named view, with the scene's own values wherever it gives none. */
export type Shot = Pick<Scene, 'player' | 'camera' | 'time' | 'doors'>;

/** How far doors are open, by the column and row of their cells: `{ '4,2': 0.5 }`. */
export type NamedDoors = Readonly<Record<string, number>>;

export const TURNS = ['short', 'left', 'right', 'literal'] as const;
export const LOOKS = ['keys', 'ahead'] as const;

/** What it leaves out stays as in the key before, or as in the scene's view. */
export interface PathKey extends Partial<Pose> {
  readonly time: number;
  readonly fov?: number;
  /** Which way the camera turns to reach this key's angle. Absent for the short way. */
  readonly turn?: (typeof TURNS)[number];
  /** Whether the camera waits at the key before, and jumps here at this key's time. */
  readonly cut?: boolean;
}

export interface CameraPath {
  /** Two or more, in order of time. */
  readonly keys: readonly PathKey[];
  readonly smooth: boolean;
  readonly look: (typeof LOOKS)[number];
  readonly loop: boolean;
  /** Where each key was written, if in a file. */
  readonly places?: readonly (Place | undefined)[];
}

export interface Fog {
  readonly color: Color;
  readonly start: number;
  readonly end: number;
}

/** All that a frame depends on besides the scene. Plain data, so it crosses threads. */
export interface FrameState {
  readonly camera: Camera;
  readonly pose: Pose;
  /** In seconds. Absent for 0. */
  readonly time?: number;
  /** How far individual doors are open, by cell index. These override their tiles' `open`. */
  readonly doors?: ReadonlyMap<number, number>;
  /** Sprites that differ from the scene's at that time, by their indices in it. A hidden one is `undefined`. */
  readonly sprites?: ReadonlyMap<number, Sprite | undefined>;
}
