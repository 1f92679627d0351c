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

const GLOW = 'Whether it shows as it is, whatever the light and the side.';
const LOOK = {
  glow: GLOW,
  size: 'How many tiles one copy covers on walls, floors and panels: a number, or [across, down]. By default 1.',
  offset: '[right, down]: how many tiles it is moved.',
  fit: 'Whether one copy is stretched over each face or panel. size and offset then count faces.',
};
const OFFSET = "[dx, dy]: tiles east and south of the cell's centre, or of the prop's place.";
const TIME = 'In seconds, later than the key before.';
const SEE_THROUGH = 'See-through as far as its alpha says.';
const PLACE = { x: 'Tiles east of the left edge of the map.', y: 'Tiles south of the top edge of the map.' };
const SPRITE = {
  name: "What a program calls it, to move or hide it. A tile's name stands for all that the tile places.",
  class: 'What it is, for --classes and --coco. By default "sprite" and its texture\'s name.',
  texture: `${SEE_THROUGH} Give this or views.`,
  views: '4 or 8 textures: from the front, then from places counter-clockwise around it.',
  angle: 'The way that it faces, which picks the view: 0 is east, 90 north.',
  shadow: 'Whether it casts a shadow in the sun, as a tree should and a flame should not.',
  z: "The height of its foot. By default its cell's height.",
  height: 'In tiles.',
  width: "In tiles. By default it follows from the height and the texture's aspect.",
  glow: GLOW,
  keys: 'Timed values, between which it moves evenly. What a key leaves out stays as before.',
};
const SPRITE_KEY = {
  time: TIME,
  z: 'The height of its foot. With none anywhere, it follows the ground.',
  angle: 'The way that it faces. It turns the short way round.',
};
const THING = {
  prop: 'A name from props.',
  name: 'What a program calls all its sprites. With a dot and the name of one of them, it means that one.',
  z: "The height that its parts' z is measured from. By default the ground under each.",
  angle: "Degrees counter-clockwise by which its parts' offsets and angles are turned.",
};
const LIGHT = {
  z: "Its height. By default 0.5 above its cell's height, or half way to a ceiling that is no higher than that.",
  color: 'The colour of the light.',
  intensity: 'At 1, white light adds the full brightness of a texture next to it.',
  radius: 'The distance in tiles at which it has faded to nothing.',
};

export function describeKeys(annotate: Annotate): void {
  const { wallHeight, background, sideShade } = DEFAULTS;
  annotate(
    mazeSceneSchema,
    {
      $schema: 'Where an editor finds this schema.',
      version: 'The version of the scene format.',
      map: 'Rows of symbols, north first: one multi-line string, a list of strings, or a list of lists. Or a maze, or a Tiled map.',
      tiles:
        'What each symbol stands for. Unless defined here, 0 and . are open, and # and other numbers are walls.',
      textures: 'Names for textures, which may stand wherever a texture is expected.',
      player:
        'Where the eye is and where it looks. In a maze it starts in cell (1, 1) and looks down a passage.',
      camera: 'The size of the frame, and its lens.',
      shots: 'Named views, for render --shot. gridcast test keeps a golden of each.',
      path: 'The way that gridcast animate takes the eye.',
      floor: 'The floor of every tile that names none of its own.',
      ceiling: 'The ceiling of every tile that names none of its own.',
      wallHeight: 'How high walls and ceilings are, in tiles, unless a tile says otherwise.',
      background: 'The colour of a ray that meets nothing.',
      sideShade: 'The brightness of faces that look east or west.',
      fog: 'A colour that takes over with distance on the map.',
      sky: 'A texture shown above the horizon in place of the background. Its width is one full turn.',
      sprites: 'Upright pictures that turn to face the eye.',
      ambient:
        'The light that is everywhere: 0 to 1, or a colour. By default 1, or 0.25 with lights, or a cool grey with a sun.',
      lights: 'Point lights, which walls, floors and ceilings shadow.',
      sun: 'Daylight from one direction, which walls, roofs and panels shadow. {} is the usual sun.',
      props: 'Names for groups of sprites and lights, which tiles and things place as one.',
      things: 'Props, each at a place of its own.',
    },
    { version: 1, wallHeight, background, sideShade },
  );
  annotate(tileSchema, {
    wall: 'A texture for all four sides, or one for each of north, east, south and west.',
    floor: "A texture, or none to leave out the scene's floor.",
    ceiling: "A texture, or none to leave out the scene's ceiling.",
    height: "The top of the cell's ground. By default wallHeight with a wall, else 0.",
    ceilingHeight: "The underside of the cell's ceiling: at most wallHeight, which is the default.",
    lintel: 'The texture on the sides of a lowered ceiling. By default the ceiling.',
    panel: 'A thin wall or sliding door across the cell.',
    sprite: 'A sprite in each cell of this tile: a texture, or a sprite without x and y. Or a list of them.',
    light: 'A light in each cell of this tile: a light without x and y. Or a list of them.',
    thing: 'A prop in each cell of this tile: its name, or a thing without x and y. Or a list of them.',
    class:
      'What it is, for --classes and --coco: its panel, or else its wall, or else its sprites, or else its floor.',
    ambient: "In place of the scene's ambient: 0 to 1, or a colour.",
  });
  annotate(
    panelSchema,
    {
      texture: SEE_THROUGH,
      along:
        'The axis that it runs along. By default y where the cells north and south both have a wall, else x.',
      offset: 'How far into the cell it stands, from the north or west edge.',
      door: 'Whether --walk-to may open it. By default a panel is a door if it is solid, or ever stands open.',
      open: 'How far it has slid aside, 0 to 1, or a list of { time, open } between which it slides evenly.',
    },
    DEFAULTS.panel,
  );
  annotate(tiledMapSchema, {
    tiled: 'A Tiled map, relative to the scene file.',
    layers: 'What each layer or group is, where its name does not tell.',
    walls:
      'The layer whose tiles or rectangles are the walls, a list of the tiles that are, such as [atlas-0], or floorless for every cell without a floor.',
    wall: 'The texture of walls that have no tile.',
  });
  annotate(mazeMapSchema, { maze: 'A connected maze, the same for a seed on every machine.' });
  annotate(
    mazeSchema,
    {
      width: 'In cells, with the outer walls. An even one makes the east wall two thick.',
      height: 'In cells, with the outer walls. An even one makes the south wall two thick.',
      seed: 'Picks the maze, and the textures that follow the seed. --seed replaces it.',
      rooms: 'How many rooms to clear. They may overlap.',
      roomSize: "A room's longest side, in cells.",
      loops: 'The share of the walls between passages to take away.',
      wall: 'The symbol of its walls, or a list of them, or symbols with weights.',
      open: 'The symbol of its passages, or a list of them, or symbols with weights.',
      room: 'The same for the cells of its rooms. By default open.',
      door: 'The same for each gap in the walls of a room. By default open.',
    },
    DEFAULTS.maze,
  );
  annotate(openKeySchema, { time: TIME, open: 'From 0, shut, to 1.' });
  annotate(spriteSchema, { ...PLACE, ...SPRITE }, DEFAULTS.sprite);
  annotate(tileSpriteSchema, { ...SPRITE, offset: OFFSET }, DEFAULTS.sprite);
  annotate(tileSpriteKeySchema, SPRITE_KEY);
  annotate(spriteKeySchema, { ...PLACE, ...SPRITE_KEY });
  annotate(propSchema, {
    sprite: "A texture, a sprite without x and y, or a list of them. Their z is above the prop's foot.",
    light: "A light without x and y, or a list of them. Their z is above the prop's foot.",
  });
  annotate(thingSchema, { ...PLACE, ...THING }, { angle: 0 });
  annotate(tileThingSchema, { ...THING, offset: OFFSET }, { angle: 0 });
  annotate(
    sunSchema,
    {
      angle: 'The way to it on the map: 0 is east, 90 north. The built-in skies have theirs at 135.',
      elevation: 'Degrees above the horizon.',
      color: 'The colour of its light.',
      intensity: 'At 1, white light adds the full brightness of a texture that faces it.',
      indoors: "The share of the scene's ambient that a cell with a ceiling gets, unless it has its own.",
    },
    DEFAULTS.sun,
  );
  annotate(lightSchema, { ...PLACE, ...LIGHT }, DEFAULTS.light);
  annotate(tileLightSchema, { ...LIGHT, offset: OFFSET }, DEFAULTS.light);
  annotate(variantSchema, {
    texture: 'A name from textures, a colour, a pattern or an image path.',
    ...LOOK,
  });
  annotate(
    animationSchema,
    { frames: 'Textures shown in a loop.', rate: 'Frames a second.', ...LOOK },
    DEFAULTS.animation,
  );
  annotate(shotSchema, {
    player: "Values in place of those of the scene's player.",
    camera: "Values in place of those of the scene's camera.",
    time: 'The moment that it shows, in seconds.',
    path: "A time on the scene's path, in seconds. The shot takes the pose, fov and time that the path has then.",
  });
  annotate(
    pathSchema,
    {
      keys: 'Timed poses. What a key leaves out stays as in the key before, or as the player has it.',
      smooth: 'Whether to curve through the keys, rather than run straight between them.',
      look: "keys follows the keys' angles; ahead looks along the way.",
      loop: 'Whether to return to the first key, with no doubled frame.',
    },
    DEFAULTS.path,
  );
  annotate(pathKeySchema, {
    time: TIME,
    ...PLACE,
    z: "The height of the eye. Until one is given, 0.5 above the ground of the key's cell.",
    angle: 'Degrees counter-clockwise: 0 looks east, 90 north.',
    pitch: 'Degrees above the horizon.',
    fov: 'The horizontal field of view in degrees.',
    turn: 'How to reach this angle: the short way, left, right, or by the literal difference of the numbers.',
  });
  annotate(imageSchema, {
    file: 'A PNG, JPEG, GIF, WebP, BMP, TGA, PPM, XPM or XPM42, relative to the scene file.',
    rect: 'The part to use: [x, y, width, height] in pixels from the top left.',
    flip: 'x swaps left and right, y top and bottom.',
    rotate: 'Degrees clockwise, after the flip.',
    transparent: 'A colour that is made see-through.',
    tint: 'A colour that multiplies its pixels.',
    opacity: 'From 0 to 1. It multiplies its alpha.',
    ...LOOK,
  });
  annotate(layersSchema, { layers: 'Textures laid over one another, the lowest first.', ...LOOK });
  annotate(choicesSchema, { oneOf: "Textures, of which the scene's seed picks one.", ...LOOK });
  annotate(patternSchema, {
    pattern: 'A built-in pattern.',
    seed: "Picks one of its variations. scene follows the scene's seed.",
    colors: "Colours in place of the pattern's own.",
    ...LOOK,
  });
  annotate(
    playerSchema,
    {
      x: `${PLACE.x} The middle of the first column is 0.5.`,
      y: `${PLACE.y} The middle of the first row is 0.5.`,
      z: "The height of the eye. By default 0.5 above its cell's ground.",
      angle: 'Degrees counter-clockwise: 0 looks east, 90 north.',
      pitch: 'Degrees above the horizon.',
    },
    DEFAULTS.player,
  );
  annotate(
    cameraSchema,
    {
      width: 'The width of the frame in pixels.',
      height: 'The height of the frame in pixels.',
      fov: 'The horizontal field of view in degrees: under 180, or up to 360 with the panorama lens.',
      verticalFov: 'The vertical field of view in degrees. By default pixels are square.',
      lens: 'flat is true perspective; angular gives each column an equal angle; panorama also keeps true distance.',
      samples: 'Each pixel is the mean of this many rays a side, which smooths edges.',
      filter:
        'nearest shows single texels, the classic look. smooth shows the mean of all that a pixel covers.',
    },
    { ...DEFAULTS.camera, samples: 1, filter: 'nearest' },
  );
  annotate(
    fogSchema,
    {
      color: 'By default the background.',
      start: 'The distance in tiles at which fog begins.',
      end: 'The distance in tiles at which fog hides everything.',
    },
    DEFAULTS.fog,
  );
}
