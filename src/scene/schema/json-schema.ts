import * as z from 'zod/mini';
import { type Annotate, describeKeys } from './descriptions.ts';
import { mazeSceneSchema } from './scene.ts';
import { animationSchema, glowingSchema, imageSchema, patternSchema, textureSchema } from './textures.ts';

/** The JSON Schema with which editors complete and check scene files. */
export function sceneJsonSchema(): object {
  const metadata = z.registry<Record<string, unknown>>();
  const annotate: Annotate = ({ shape }, descriptions, defaults = {}) => {
    for (const key of Object.keys(shape)) {
      // A schema that many keys share keeps its own description.
      if (metadata.has(shape[key])) continue;
      metadata.add(shape[key], {
        description: descriptions[key],
        ...(key in defaults && { default: defaults[key] }),
      });
    }
  };

  metadata.add(mazeSceneSchema, {
    title: 'gridcast scene',
    // Only a maze or a Tiled map may do without the player's place.
    anyOf: [
      { properties: { map: { type: 'object' } } },
      { properties: { map: { type: 'string', pattern: '\\.(tmx|tmj|json)$' } } },
      { required: ['player'], properties: { player: { type: 'object', required: ['x', 'y'] } } },
    ],
  });
  metadata.add(textureSchema, {
    id: 'texture',
    description: 'A name from textures, a colour, a pattern, or an image path relative to the scene file.',
  });
  metadata.add(imageSchema, { id: 'image' });
  metadata.add(patternSchema, { id: 'pattern' });
  metadata.add(glowingSchema, { id: 'glowing' });
  metadata.add(animationSchema, { id: 'animation' });
  describeKeys(annotate);
  return z.toJSONSchema(mazeSceneSchema, { metadata, target: 'draft-7', io: 'input' });
}
