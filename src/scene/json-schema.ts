import * as z from 'zod/mini';
import {
  cameraSchema,
  DEFAULTS,
  fogSchema,
  imageSchema,
  patternSchema,
  playerSchema,
  sceneSchema,
  shotSchema,
  textureSchema,
  tileSchema,
} from './schema.ts';

/** The JSON Schema with which editors complete and check scene files. */
export function sceneJsonSchema(): object {
  const metadata = z.registry<Record<string, unknown>>();
  const annotate = <Shape extends z.core.$ZodShape>(
    { shape }: { shape: Shape },
    descriptions: Record<keyof Shape, string>,
    defaults: Partial<Record<keyof Shape, unknown>> = {},
  ): void => {
    for (const key of Object.keys(shape)) {
      metadata.add(shape[key], {
        description: descriptions[key],
        ...(key in defaults && { default: defaults[key] }),
      });
    }
  };

  metadata.add(sceneSchema, { title: 'gridcast scene' });
  metadata.add(textureSchema, {
    id: 'texture',
    description: 'A name from textures, a colour, a pattern, or an image path relative to the scene file.',
  });
  metadata.add(imageSchema, { id: 'image' });
  metadata.add(patternSchema, { id: 'pattern' });
  const { wallHeight, background, sideShade } = DEFAULTS;
  annotate(
    sceneSchema,
    {
      $schema: 'Where an editor finds this schema.',
      version: 'The version of the scene format.',
      map: 'Rows of symbols, north first: one multi-line string, a list of strings, or a list of lists.',
      tiles:
        'What each symbol stands for. Unless defined here, 0 and . are open, and # and other numbers are walls.',
      textures: 'Names for textures, which may stand wherever a texture is expected.',
      player: 'Where the eye is and where it looks.',
      camera: 'The size of the frame, and its lens.',
      shots: 'Named views, for render --shot. gridcast test keeps a golden of each.',
      floor: 'The floor of every tile that names none of its own.',
      ceiling: 'The ceiling of every tile that names none of its own.',
      wallHeight: 'How high walls and ceilings are, in tiles, unless a tile says otherwise.',
      background: 'The colour of a ray that meets nothing.',
      sideShade: 'The brightness of faces that look east or west.',
      fog: 'A colour that takes over with distance on the map.',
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
  });
  annotate(shotSchema, {
    player: "Values in place of those of the scene's player.",
    camera: "Values in place of those of the scene's camera.",
  });
  annotate(imageSchema, {
    file: 'A PNG, JPEG, BMP or PPM, relative to the scene file.',
    rect: 'The part to use: [x, y, width, height] in pixels from the top left.',
  });
  annotate(patternSchema, {
    pattern: 'A built-in pattern.',
    seed: 'Picks one of its variations.',
    colors: "Colours in place of the pattern's own.",
  });
  annotate(
    playerSchema,
    {
      x: 'Tiles east of the left edge of the map. The middle of the first column is 0.5.',
      y: 'Tiles south of the top edge of the map. The middle of the first row is 0.5.',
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
    },
    DEFAULTS.camera,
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
  return z.toJSONSchema(sceneSchema, { metadata, target: 'draft-7', io: 'input' });
}
