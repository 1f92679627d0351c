// Random edits of a scene's data, made by walking the schema. A new key needs no entry here, as long as one of the
// values below suits it.

import { mazeSceneSchema } from '../../../src/scene/schema/scene.ts';
import { expectations } from '../../../src/scene/schema/values.ts';

const NUMBERS = [-0.4, 0, 0.15, 0.3, 0.5, 0.7, 0.9, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 7, 9, 25, 45, 70, 90];
const COLOURS = ['red', '#48f', 'gold', '#c87800'];
const IMAGES = ['a.png', 'cutout.png'];
/** Optional by the schema, but most objects that may have them are invalid without. */
const USUAL_KEYS = ['x', 'y', 'texture'];
/** By the words with which the schema describes a string. */
const TEXTS = [
  [/^a texture's name/, ['bricks', 'planks', 'urn', 'grate', 'brick', 'figure', ...COLOURS, ...IMAGES]],
  [/^a colour/, COLOURS],
  [/^an image path/, IMAGES],
  [/props/, ['lamp', 'pot']],
  [/Tiled map/, ['one.tmx', 'other.tmx']],
  [/tileset and ID/, ['a-0', 'a-1', 'a-2']],
  [/^a name/, ['ann', 'bob']],
  [/./, ['#', '.', 'D', 's', 'walls', 'floor', 'extra', 'floorless']],
];

/** Each route leads from the scene to one key, as a list of `{ schema, step }`. */
function* routesIn(schema, route) {
  const { type, innerType, shape, options, element, valueType } = schema.def;
  const down = (step) => [...route, { schema, step }];
  if (type === 'optional') yield* routesIn(innerType, route);
  if (type === 'array') yield* routesIn(element, down());
  if (type === 'record') yield* routesIn(valueType, down());
  for (const option of options ?? []) yield* routesIn(option, down(option));
  for (const [key, inner] of Object.entries(shape ?? {})) {
    // It is gone before a scene is checked, and test/loading/extends.test.ts edits the files that it names.
    if (key === 'extends') continue;
    yield down(key);
    yield* routesIn(inner, down(key));
  }
}

const keysOn = (route) => route.filter(({ schema }) => schema.def.shape).map(({ step }) => step);

/** Every key of every object in the schema, with all the routes to it. Its name is that of the shortest. */
export function schemaKeys() {
  const byObject = new Map();
  for (const route of routesIn(mazeSceneSchema, [])) {
    const { schema, step } = route.at(-1);
    const byKey = byObject.get(schema) ?? {};
    byKey[step] ??= [];
    byKey[step].push(route);
    byObject.set(schema, byKey);
  }
  return [...byObject.values()].flatMap(Object.values).map((routes) => {
    const [shortest] = routes.map(keysOn).sort((a, b) => a.length - b.length);
    return { name: shortest.join('.'), routes };
  });
}

const fits = (schema, value) => value !== undefined && schema.safeParse(value).success;

/** A small value for a schema. Nothing if none of those above suits it. */
function valueFor(schema, dice) {
  const { type, innerType, shape, options, element, valueType, items, entries, values } = schema.def;
  const make = {
    optional: () => valueFor(innerType, dice),
    union: () => valueFor(dice.pick(options), dice),
    object: () =>
      Object.fromEntries(
        Object.entries(shape)
          .filter(
            ([key, inner]) =>
              inner.def.type !== 'optional' || dice.chance(USUAL_KEYS.includes(key) ? 1 : 0.15),
          )
          .map(([key, inner]) => [key, valueFor(inner, dice)]),
      ),
    array: () => Array.from({ length: dice.pick([1, 2, 2, 4]) }, () => valueFor(element, dice)),
    tuple: () => items.map((item) => valueFor(item, dice)),
    record: () => ({ [dice.pick(TEXTS.at(-1)[1])]: valueFor(valueType, dice) }),
    string: () => dice.pick(TEXTS.find(([words]) => words.test(expectations.get(schema) ?? '?'))[1]),
    number: () => dice.pick(NUMBERS.filter((number) => fits(schema, number))),
    boolean: () => dice.chance(0.5),
    enum: () => dice.pick(Object.values(entries)),
    literal: () => dice.pick(values),
  }[type];
  for (let tries = 0; tries < 200; tries++) {
    const value = make();
    if (fits(schema, value)) return value;
  }
  return undefined;
}

/** Follows a route into `value`, making what is missing on the way. `path` is given the keys and indices. */
function prepared(value, [{ schema, step }, ...rest], path, dice) {
  if (schema.def.options) return prepared(fits(step, value) ? value : undefined, rest, path, dice);
  const isEmpty = !schema.def.shape && Object.keys(value ?? {}).length === 0;
  const part = (isEmpty ? undefined : value) ?? valueFor(schema, dice);
  const key = step ?? dice.pick(Object.keys(part));
  path.push(key);
  return rest.length === 0 ? part : Object.assign(part, { [key]: prepared(part[key], rest, path, dice) });
}

/** A list is reversed, or gains or loses an item, and a record or a row of a map has one replaced. Anything may be replaced or removed. */
function edited(value, schema, dice) {
  const fresh = valueFor(schema, dice);
  if (value === undefined || dice.chance(0.3)) return fresh;
  if (dice.chance(0.2)) return undefined;
  if (typeof value === 'number' && dice.chance(0.5)) return value + dice.pick([-0.25, 0.05, 0.25, 1]);
  if (typeof value !== 'object') return fresh;
  const { valueType } = schema.def.innerType?.def ?? {};
  if (valueType) return { ...value, [dice.pick(Object.keys(value))]: valueFor(valueType, dice) };
  if (!Array.isArray(value)) return { ...value, ...(fresh?.constructor === Object && fresh) };
  const at = dice.whole(0, value.length - 1);
  if (/^#.*#$/.test(value[at])) {
    const cell = dice.whole(0, value[at].length - 1);
    return value.with(at, [...value[at]].with(cell, dice.pick([...'#.Ds'])).join(''));
  }
  if (dice.chance(0.3)) return value.toReversed();
  return dice.chance(0.5) ? value.toSpliced(at, 1) : value.concat([fresh].flat()[0]);
}

/** Two versions of a level that differ at the end of a route. Either may be invalid, and they may be equal. */
export function editAlong(route, level, dice) {
  const path = [];
  const before = prepared(structuredClone(level), route, path, dice);
  const after = structuredClone(before);
  const { schema, step } = route.at(-1);
  const holder = path.slice(0, -1).reduce((part, key) => part[key], after);
  holder[step] = edited(holder[step], schema.def.shape[step], dice);
  return { path: path.join('.'), versions: dice.chance(0.5) ? [before, after] : [after, before] };
}
