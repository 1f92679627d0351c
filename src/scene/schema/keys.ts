// A key of a scene file is said once, as a `Key`: what it accepts, what an editor shows for it, and its default.
// Objects, defaults and the JSON Schema are all made from tables of these.

import * as z from 'zod/mini';

type Schema = z.core.$ZodType;

export interface Key<Accepted extends Schema = Schema, Default = unknown> {
  readonly schema: Accepted;
  readonly description: string;
  readonly default: Default;
}

/** A key that the loaded scene holds as it was written, under the same name. See `plain`. */
export interface PlainKey<Accepted extends Schema = Schema, Default = unknown>
  extends Key<Accepted, Default> {
  readonly isPlain: true;
}

type Table = Readonly<Record<string, Key>>;

export function required<Value extends Schema>(schema: Value, description: string): Key<Value, undefined> {
  return { schema, description, default: undefined };
}

export function optional<Value extends Schema, const Default extends z.input<Value> | undefined = undefined>(
  value: Value,
  description: string,
  fallback?: Default,
): Key<z.ZodMiniOptional<Value>, NoInfer<Default>> {
  return { schema: z.optional(value), description, default: fallback as Default };
}

/** Free text is left out, since it may be private, and an exported page gets every plain key. */
type PlainValue = Schema & { readonly def: { readonly type: 'number' | 'boolean' | 'enum' } };

/**
 * An optional number, switch or choice of words on the scene, a tile, a panel, a sprite, a light or a path's key.
 * Add a field of the same name to render/model/scene.ts, and it is loaded, compared by `diff` and `test`, kept in goldens'
 * records and fingerprints, and sent to the viewer.
 */
export function plain<Value extends PlainValue, const Default extends z.input<Value> | undefined = undefined>(
  value: Value,
  description: string,
  fallback?: Default,
): PlainKey<z.ZodMiniOptional<Value>, NoInfer<Default>> {
  return { ...optional<Value, Default>(value, description, fallback), isPlain: true };
}

/** The keys of every object made so far, for the JSON Schema. */
export const allKeys: Key[] = [];

/** An object with these keys and no others. A key with no description does not compile. */
export function objectOf<Keys extends Table>(
  keys: Keys,
): z.ZodMiniObject<{ -readonly [Name in keyof Keys]: Keys[Name]['schema'] }, z.core.$strict> {
  const shape: Record<string, Schema> = {};
  for (const name in keys) {
    shape[name] = keys[name].schema;
    allKeys.push(keys[name]);
  }
  return z.strictObject(shape) as never;
}

export function defaultsOf<Keys extends Table>(
  keys: Keys,
): {
  readonly [Name in keyof Keys as Keys[Name]['default'] extends undefined
    ? never
    : Name]: Keys[Name]['default'];
} {
  const defaults: Record<string, unknown> = {};
  for (const name in keys) if (keys[name].default !== undefined) defaults[name] = keys[name].default;
  return defaults as never;
}

export function plainKeysOf<Keys extends Table>(
  keys: Keys,
): PlainKeys<{ [Name in keyof Keys as Keys[Name] extends PlainKey ? Name : never]: Keys[Name]['schema'] }> {
  return new PlainKeys(Object.entries(keys).filter(([, key]) => 'isPlain' in key));
}

/** The plain keys of one part of a scene, for the code that treats them all alike. */
export class PlainKeys<Shape extends Record<string, Schema>> {
  constructor(private readonly keys: readonly (readonly [name: string, key: Key])[]) {}

  get shape(): Shape {
    return Object.fromEntries(this.keys.map(([name, { schema }]) => [name, schema])) as Shape;
  }

  /**
   * Their valid values in a file's data, if any. A default is left out, so that a new key changes no fingerprint of a
   * scene that does not use it.
   */
  load(data: object): { [Name in keyof Shape]?: NonNullable<z.input<Shape[Name]>> } | undefined {
    let values: Record<string, unknown> | undefined;
    for (const [name, key] of this.keys) {
      const value = Reflect.get(data, name);
      if (value !== undefined && value !== null && value !== key.default)
        values = { ...values, [name]: value };
    }
    return values as never;
  }

  /** Their values in a loaded part. It does not compile if the model lacks one of the keys. */
  pick<Part extends object>(
    part: Part & Holder<Part, Shape>,
  ): { [Name in keyof Shape]: Part[Name & keyof Part] } {
    return Object.fromEntries(this.keys.map(([name]) => [name, Reflect.get(part, name)])) as never;
  }

  /** As `pick`, with the default in place of each that is absent. */
  withDefaults<Part extends object>(
    part: Part & Holder<Part, Shape>,
  ): { [Name in keyof Shape]: Part[Name & keyof Part] } {
    const values: Record<string, unknown> = {};
    for (const [name, key] of this.keys) values[name] = Reflect.get(part, name) ?? key.default;
    return values as never;
  }
}

type Holder<Part, Shape> = Record<Exclude<keyof Shape, keyof Part>, unknown>;
