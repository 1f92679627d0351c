import * as z from 'zod/mini';
import { spriteSchema } from './entities.ts';
import { allKeys } from './keys.ts';
import { mazeSchema } from './maze.ts';
import { MERGED_KEYS, mapSchema, mazeSceneSchema, REMOVED } from './scene.ts';
import {
  animationSchema,
  choicesSchema,
  imageSchema,
  layersSchema,
  patternSchema,
  textureSchema,
  variantSchema,
} from './textures.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** What an editor may take unquoted YAML for. In a map gridcast reads it as typed, so `0011` and `~` are text. */
const ANY_SCALAR: JsonSchema[] = [
  { type: 'string' },
  { type: 'number' },
  { type: 'boolean' },
  { type: 'null' },
];
const [, rowsSchema] = mapSchema.def.options;
const symbolListSchema = mazeSchema.shape.wall.def.innerType.def.options.find(
  (option) => option instanceof z.ZodMiniArray,
);

/** The JSON Schema with which editors complete and check scene files. */
export function sceneJsonSchema(): object {
  const metadata = z.registry<Record<string, unknown>>();
  metadata.add(mazeSceneSchema, {
    // Only a maze or a map from a file may leave out the player's position. A file with no map is for others to extend.
    anyOf: [
      { properties: { map: { type: 'object' } } },
      { properties: { map: { type: 'string', pattern: '^.+\\.[A-Za-z]\\w*(#\\w+)?$' } } },
      { required: ['player'], properties: { player: { type: 'object', required: ['x', 'y'] } } },
    ],
  });
  metadata.add(textureSchema, {
    id: 'texture',
    description: 'A name from textures, a colour, a pattern, or an image path relative to the scene file.',
  });
  metadata.add(imageSchema, { id: 'image' });
  metadata.add(patternSchema, { id: 'pattern' });
  metadata.add(variantSchema, { id: 'variant' });
  metadata.add(layersSchema, { id: 'layers' });
  metadata.add(animationSchema, { id: 'animation' });
  metadata.add(choicesSchema, { id: 'choices' });
  metadata.add(spriteSchema, { anyOf: [{ required: ['x', 'y'] }, { required: ['keys'] }] });
  for (const { schema, description, default: fallback } of allKeys) {
    // A schema that many keys share keeps its own description.
    if (metadata.has(schema)) continue;
    metadata.add(schema, { description, ...(fallback !== undefined && { default: fallback }) });
  }
  const {
    $schema,
    definitions,
    required: _map,
    ...scene
  } = z.toJSONSchema(mazeSceneSchema, { metadata, target: 'draft-7', io: 'input', override: allowYaml });
  const isExtending = { required: ['extends'] };
  const extending = loosened(scene, '#/else', MERGED_KEYS);
  // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
  return { $schema, title: 'gridcast scene', if: isExtending, then: extending, else: scene, definitions };
}

/** An object in a scene that extends a file, where any key may be left out or removed. `at` points to its usual schema. */
function loosened(object: JsonSchema, at: string, merged: readonly string[] = []): JsonSchema {
  const removable = (schema: JsonSchema): JsonSchema => ({ anyOf: [schema, { const: REMOVED }] });
  const { description, properties } = object;
  if (!properties)
    return {
      type: 'object',
      description,
      additionalProperties: removable({ $ref: `${at}/additionalProperties` }),
    };
  const keys = Object.entries(properties).map(([key, schema]) => {
    const $ref = `${at}/properties/${key}`;
    return [key, removable(merged.includes(key) ? loosened(schema as JsonSchema, $ref) : { $ref })];
  });
  return { type: 'object', description, properties: Object.fromEntries(keys), additionalProperties: false };
}

/** Widens the schema to what gridcast reads as text in YAML, where an editor sees numbers and the like. */
function allowYaml({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodType; jsonSchema: JsonSchema }): void {
  // It says only that keys are strings, which makes an editor reject the unquoted key 1.
  delete jsonSchema.propertyNames;
  if (zodSchema === symbolListSchema) jsonSchema.items = { anyOf: ANY_SCALAR };
  if (zodSchema === rowsSchema) {
    jsonSchema.items = { anyOf: [...ANY_SCALAR, { type: 'array', items: { anyOf: ANY_SCALAR } }] };
  }
  // A map of one row.
  if (zodSchema === mapSchema) jsonSchema.anyOf?.push({ type: 'number' });
}
