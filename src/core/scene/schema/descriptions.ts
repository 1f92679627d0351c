// What an editor shows for each key of a scene. A key with no description here does not compile.

import type * as z from 'zod/mini';
import {
  lightSchema,
  openKeySchema,
  panelSchema,
  propSchema,
  spriteKeySchema,
  spriteSchema,
  sunSchema,
  thingSchema,
  tileLightSchema,
  tileSpriteKeySchema,
  tileSpriteSchema,
  tileThingSchema,
} from './fittings.ts';
import { mazeMapSchema, mazeSchema } from './maze.ts';
import { pathKeySchema, pathSchema } from './path.ts';
import {
  cameraSchema,
  DEFAULTS,
  fogSchema,
  mazeSceneSchema,
  playerSchema,
  shotSchema,
  tileSchema,
} from './scene.ts';
import {
  animationSchema,
  choicesSchema,
  imageSchema,
  layersSchema,
  patternSchema,
  variantSchema,
} from './textures.ts';
import { tiledMapSchema } from './tiled.ts';

export type Annotate = <Shape extends z.core.$ZodShape>(
  schema: { shape: Shape },
  descriptions: Record<keyof Shape, string>,
  defaults?: Partial<Record<keyof Shape, unknown>>,
) => void;

const GLOW =
  'If true, it is always drawn at full brightness, unaffected by lights and sideShade. It casts no light.';
const LOOK = {
  glow: GLOW,
  size: 'How many tiles one copy of the texture covers: a number, or [across, down]. Defaults to 1.',
  offset: 'Shifts the texture by [right, down] tiles.',
  fit: 'If true, one copy is stretched over each face or panel, and size and offset are measured in faces.',
};
const OFFSET = "Moves it [east, south] tiles from the centre of its cell, or from its prop's position.";
const TIME = 'The time of this key in seconds. It must be later than the previous key.';
const ANGLE = 'in degrees counter-clockwise: 0 is east and 90 is north.';
const PITCH = 'How far the camera looks up, in degrees. Negative values look down.';
const POSITION = {
  x: 'The distance in tiles from the left edge of the map. The centre of the first column is 0.5.',
  y: 'The distance in tiles from the top edge of the map. The centre of the first row is 0.5.',
};
const SPRITE = {
  name: 'A name by which a program can move or hide the sprite. On a tile, it refers to the sprite in every cell.',
  class: 'The sprite\'s category for --classes and --coco. Defaults to "sprite" and the name of its texture.',
  texture: "The sprite's texture, which may be transparent. Give either texture or views.",
  views:
    '4 or 8 textures that show the sprite from different sides: the front first, then going counter-clockwise.',
  angle: `The direction that the sprite faces, which selects one of its views. It is ${ANGLE}`,
  shadow: 'If true, the sprite casts a shadow in sunlight.',
  z: 'The height of the bottom of the sprite. By default it stands on the ground.',
  height: 'The height of the sprite in tiles.',
  width: "The width of the sprite in tiles. By default it keeps the texture's aspect ratio.",
  glow: GLOW,
  keys: 'Keyframes that move the sprite over time. A value that a key leaves out stays as in the previous key.',
};
const SPRITE_KEY = {
  time: TIME,
  z: 'The height of the bottom of the sprite. If neither the sprite nor any key has a z, it follows the ground.',
  angle: 'The direction that the sprite faces, in degrees. It turns the shorter way round.',
};
const THING = {
  prop: 'The name of the prop to place, as defined under props.',
  name: "A name by which a program can refer to this thing's sprites. name.spriteName refers to one of them.",
  z: "The height of the prop's base, from which each part's z is measured. Defaults to the ground under each part.",
  angle: 'Rotates the whole prop counter-clockwise by this many degrees.',
};
const LIGHT = {
  z: 'The height of the light. Defaults to 0.5 above the ground, or half way to the ceiling if that is too low.',
  color: 'The colour of the light.',
  intensity:
    'The brightness of the light. At 1, a white light shows a texture next to it at full brightness.',
  radius: 'How far the light reaches, in tiles. It fades to nothing at this distance.',
};

export function describeKeys(annotate: Annotate): void {
  const { wallHeight, background, sideShade } = DEFAULTS;
  annotate(
    mazeSceneSchema,
    {
      $schema: 'The path of this schema, for editors. gridcast ignores it.',
      version: 'The version of the scene format.',
      map: 'The level seen from above, with north at the top: rows of symbols, as a multi-line string or a list. It can also be a generated maze, or a map in another file.',
      tiles:
        'What each symbol of the map means. Unless you define them here, 0, . and _ are open cells, and # and other numbers are walls.',
      textures: 'Named textures. You can use these names wherever a texture is expected.',
      player:
        'Where the camera stands and which way it looks. In a maze it defaults to cell (1, 1), facing a passage.',
      camera: 'The frame size, field of view, lens and anti-aliasing.',
      shots: 'Extra named views. render --shot draws one, and gridcast test keeps a golden image of each.',
      path: 'A camera path for gridcast animate, made of timed keyframes.',
      floor: 'The floor texture for every tile that does not set its own.',
      ceiling: 'The ceiling texture for every tile that does not set its own.',
      wallHeight: 'The height of walls and ceilings in tiles, unless a tile sets its own.',
      background: 'The colour shown where there is no surface or sky.',
      sideShade:
        'The brightness of walls that face east or west, which makes corners easier to see. 1 turns it off.',
      fog: 'Fades distant surfaces into a colour.',
      sky: 'A texture shown above the horizon in place of the background, such as day, dusk or night. It wraps once around.',
      sprites: 'Upright images that always face the camera, each with its own position.',
      ambient:
        'The base level of light everywhere: a number from 0 to 1, or a colour. Defaults to 1, to 0.25 if there are lights, or to a cool grey if there is a sun.',
      lights:
        'Point lights, each with its own position. Walls, floors, ceilings and panels block their light.',
      sun: 'Daylight from one direction, with shadows. Write {} for the default sun.',
      props:
        'Reusable groups of sprites and lights, by name. Place them with things, or with the thing of a tile.',
      things: 'Copies of props, each with its own position.',
    },
    { version: 1, wallHeight, background, sideShade },
  );
  annotate(tileSchema, {
    wall: 'Makes the cell a wall. Give one texture for all four sides, or one each for north, east, south and west.',
    floor: "The floor texture, or none for no floor. Defaults to the scene's floor.",
    ceiling: "The ceiling texture, or none for no ceiling. Defaults to the scene's ceiling.",
    height:
      'The height of the top of the wall or floor, for low walls, steps and pits. Defaults to wallHeight for a wall, and otherwise 0.',
    ceilingHeight: "The height of the cell's ceiling. It defaults to wallHeight, and cannot be higher.",
    lintel:
      'The texture on the sides of a lowered ceiling, as above a doorway. Defaults to the ceiling texture.',
    panel: 'A thin wall across the cell, such as a window, a fence or a sliding door.',
    sprite:
      'Puts a sprite in every cell with this symbol. Give a texture, a sprite without x and y, or a list of them.',
    light: 'Puts a light in every cell with this symbol. Give a light without x and y, or a list of them.',
    thing:
      "Puts a prop in every cell with this symbol. Give the prop's name, a thing without x and y, or a list of them.",
    class:
      "The tile's category for --classes and --coco. It applies to the first of these that the tile has: panel, wall, sprites, floor.",
    ambient:
      "The base level of light in these cells, in place of the scene's: a number from 0 to 1, or a colour.",
  });
  annotate(
    panelSchema,
    {
      texture: "The panel's texture, which may be transparent.",
      along:
        'x runs the panel from west to east, and y from north to south. Defaults to y if there are walls to the north and south, and otherwise x.',
      offset: "The panel's distance from the north or west edge of its cell, from 0 to 1.",
      door: 'Whether --walk-to may open the panel. By default it may if the panel is solid or is ever open.',
      open: 'How far the panel has slid aside, from 0 (closed) to 1 (open). Give a list of { time, open } to animate it.',
    },
    DEFAULTS.panel,
  );
  annotate(tiledMapSchema, {
    tiled: 'The path of a Tiled map, relative to the scene file.',
    layers: 'The role of each layer or group whose name does not make it clear.',
    walls:
      'Which cells are walls: the name of a layer, a list of tiles such as [atlas-0], or floorless for every cell without a floor.',
    wall: 'The texture for walls that have no tile image.',
  });
  annotate(mazeMapSchema, {
    maze: 'Generates a connected maze. A seed gives the same maze on every machine.',
  });
  annotate(
    mazeSchema,
    {
      width:
        'The width in cells, including the outer walls. An even width makes the east wall two cells thick.',
      height:
        'The height in cells, including the outer walls. An even height makes the south wall two cells thick.',
      seed: 'Selects the maze, and any textures that depend on the seed. --seed overrides it.',
      rooms: 'How many rooms to carve out. They may overlap.',
      roomSize: 'The greatest length of the side of a room, in cells.',
      loops: 'The chance, from 0 to 1, that a wall between two passages is removed.',
      wall: 'The symbol for walls: one symbol, a list to pick from, or symbols with weights.',
      open: 'The symbol for passages: one symbol, a list to pick from, or symbols with weights.',
      room: 'The symbol or symbols for the cells of rooms. Defaults to the value of open.',
      door: 'The symbol or symbols for the entrances of rooms. Defaults to the value of open.',
    },
    DEFAULTS.maze,
  );
  annotate(openKeySchema, {
    time: TIME,
    open: 'How far the panel is open at this time, from 0 (closed) to 1.',
  });
  annotate(spriteSchema, { ...POSITION, ...SPRITE }, DEFAULTS.sprite);
  annotate(tileSpriteSchema, { ...SPRITE, offset: OFFSET }, DEFAULTS.sprite);
  annotate(tileSpriteKeySchema, SPRITE_KEY);
  annotate(spriteKeySchema, { ...POSITION, ...SPRITE_KEY });
  annotate(propSchema, {
    sprite:
      "The prop's sprites: a texture, a sprite without x and y, or a list of them. z is measured from the prop's base.",
    light:
      "The prop's lights: a light without x and y, or a list of them. z is measured from the prop's base.",
  });
  annotate(thingSchema, { ...POSITION, ...THING }, { angle: 0 });
  annotate(tileThingSchema, { ...THING, offset: OFFSET }, { angle: 0 });
  annotate(
    sunSchema,
    {
      angle: `The direction of the sun, ${ANGLE} The built-in skies show it at 135.`,
      elevation: 'How high the sun is above the horizon, in degrees. A lower sun casts longer shadows.',
      color: 'The colour of the sunlight.',
      intensity:
        'The brightness of the sun. At 1, a white sun shows a texture that faces it at full brightness.',
      indoors:
        "The fraction of the scene's ambient light that reaches cells with a ceiling, unless they set their own ambient.",
    },
    DEFAULTS.sun,
  );
  annotate(lightSchema, { ...POSITION, ...LIGHT }, DEFAULTS.light);
  annotate(tileLightSchema, { ...LIGHT, offset: OFFSET }, DEFAULTS.light);
  annotate(variantSchema, {
    texture: 'The texture to start from: a name from textures, a colour, a pattern or an image path.',
    ...LOOK,
  });
  annotate(
    animationSchema,
    {
      frames: 'The frames of an animated texture.',
      rate: 'The speed of the animation in frames per second.',
      loop: 'Whether it repeats. If not, it plays once from time 0, and stays on its last frame.',
      ...LOOK,
    },
    DEFAULTS.animation,
  );
  annotate(shotSchema, {
    player: "Overrides values of the scene's player for this shot.",
    camera: "Overrides values of the scene's camera for this shot.",
    time: 'The time that the shot shows, in seconds, for doors, sprites and textures that move.',
    path: "Takes the shot's pose, fov and time from the scene's path at this time, in seconds.",
  });
  annotate(
    pathSchema,
    {
      keys: "The camera's keyframes. A value that a key leaves out stays as in the previous key, or as in player.",
      smooth: 'If true, the camera curves through the keys instead of moving in straight lines.',
      look: 'Where the camera looks: keys uses the angles of the keys, and ahead faces the direction of travel.',
      loop: 'If true, the camera returns to the first key, so that the animation loops without a repeated frame.',
    },
    DEFAULTS.path,
  );
  annotate(pathKeySchema, {
    time: TIME,
    ...POSITION,
    z: "The eye height. Until a z is given, it is 0.5 above the ground of the key's cell.",
    angle: `The direction that the camera looks, ${ANGLE}`,
    pitch: PITCH,
    fov: 'The horizontal field of view in degrees.',
    turn: 'Which way to turn to this angle: short, left, right, or literal for the exact difference between the two numbers.',
  });
  annotate(imageSchema, {
    file: 'The path of a PNG, JPEG, GIF, WebP, BMP, TGA, PPM, XPM or XPM42 image, relative to the scene file.',
    rect: 'Uses only part of the image: [x, y, width, height] in pixels from the top left.',
    flip: 'Mirrors the image: x swaps left and right, and y swaps top and bottom.',
    rotate: 'Rotates the image clockwise by this many degrees, after any flip.',
    pad: 'Adds transparent pixels around the image, after any rotation: [left, top, right, bottom].',
    transparent: 'Makes every pixel of exactly this colour transparent.',
    tint: "Multiplies the image's colours by this colour.",
    opacity: "Multiplies the image's alpha, from 0 (invisible) to 1 (unchanged).",
    ...LOOK,
  });
  annotate(layersSchema, { layers: 'Textures drawn on top of one another, from the bottom up.', ...LOOK });
  annotate(choicesSchema, { oneOf: "A list of textures from which the scene's seed picks one.", ...LOOK });
  annotate(patternSchema, {
    pattern: 'The name of a built-in pattern.',
    seed: "Selects a variation of the pattern. Write scene to use the scene's seed.",
    colors: "Replaces the pattern's own colours, in order.",
    ...LOOK,
  });
  annotate(
    playerSchema,
    {
      ...POSITION,
      z: 'The eye height. Defaults to 0.5 above the ground.',
      angle: `The direction that the camera looks, ${ANGLE}`,
      pitch: PITCH,
    },
    DEFAULTS.player,
  );
  annotate(
    cameraSchema,
    {
      width: 'The width of the frame in pixels.',
      height: 'The height of the frame in pixels.',
      fov: 'The horizontal field of view in degrees: under 180, or up to 360 with the panorama lens.',
      verticalFov:
        'The vertical field of view in degrees. By default it follows from fov, with square pixels.',
      lens: 'The projection: flat is true perspective, angular spaces the columns by equal angles, and panorama gives a fisheye view.',
      samples: 'Anti-aliasing: each pixel is the average of samples × samples rays.',
      filter:
        'Texture filtering: nearest gives the classic blocky look, and smooth stops distant textures from shimmering.',
    },
    { ...DEFAULTS.camera, samples: 1, filter: 'nearest' },
  );
  annotate(
    fogSchema,
    {
      color: 'The colour of the fog. Defaults to the background colour.',
      start: 'The distance in tiles at which the fog begins.',
      end: 'The distance in tiles at which the fog hides everything.',
    },
    DEFAULTS.fog,
  );
}
