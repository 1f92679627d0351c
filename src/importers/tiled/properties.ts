// Custom properties. Those that match scene keys are used, and the rest belong to the game.

import * as z from 'zod/mini';
import { hasKeys } from '../../base/entries.ts';
import { LIMITS } from '../../base/limits.ts';
import { nearest } from '../../base/nearest.ts';
import { describe, quote } from '../../base/words.ts';
import { parseColor } from '../../render/model/color.ts';
import { PATTERN_NAMES } from '../../scene/patterns/patterns.ts';
import { lightSchema, spriteSchema, tileLightSchema } from '../../scene/schema/entities.ts';
import { playerSchema, sceneSchema, tileSchema } from '../../scene/schema/scene.ts';
import { mergeProperties, NO_PROPERTIES, type Properties } from '../layered/properties.ts';
import type { SourceNode } from '../layered/source-node.ts';
import type { ClassUse, FindClass, TiledClass } from './project.ts';
import { TiledNode } from './tiled-node.ts';

type Schema = z.core.$ZodType;

/** Per class, including the members of nested classes. */
const MOST_MEMBERS = 10_000;

/** Our keys that are everyday words, which a game may use for something else. */
const SHARED_KEYS = new Map<string, Schema>([
  ...schemasOf(tileSchema.shape, 'wall', 'floor', 'ceiling', 'height', 'panel', 'sprite', 'ambient'),
  ...schemasOf(sceneSchema.shape, 'sky', 'background', 'fog', 'camera'),
  ...schemasOf(spriteSchema.shape, 'z', 'width'),
  ['glow', z.boolean()],
  ...schemasOf(playerSchema.shape, 'angle', 'pitch'),
  ['light', z.union([tileLightSchema, lightSchema])],
]);
/** Games have these too, with meanings of their own. They are ours only after the prefix. */
const PREFIXED_KEYS = /^(reflect|occlusion|exposure|light\.flicker|panel\.slide|sprite\.blend|sky\.repeat)$/;
const PREFIX = 'gridcast.';
const TEXTURE_KEYS = ['wall', 'floor', 'ceiling', 'sky', 'sprite'];
/** Includes formats that gridcast cannot read, so that they get an error instead of being ignored. */
const IMAGE_FILE = /\.(png|jpe?g|bmp|p[bgnp]m|xpm|gif|webp|tga|tiff?|svg)$/i;
/** As in `atlas-13`. */
const TILE_TEXTURE = /-\d+(-flip[xy])?(-rotate\d+)?$/;

export class PropertyReader {
  /** The project files whose defaults were taken. */
  readonly projects = new Set<string>();
  /** The first value of each property that is named like a scene key but belongs to the game. */
  private readonly foreign = new Map<string, unknown>();
  private readonly defaults = new Map<TiledClass, Properties>();
  private readonly textureNames: readonly string[];
  private depth = 0;

  /** `textureNames` are those that the scene defines. */
  constructor(
    private readonly findClass: FindClass,
    textureNames: readonly string[],
  ) {
    this.textureNames = [...textureNames, ...PATTERN_NAMES, 'none'];
  }

  /** The owner's own properties, over the inherited ones. */
  read(owner: TiledNode, inherited = NO_PROPERTIES): Properties {
    const list = owner.at('properties').list();
    return list.length === 0 ? inherited : this.addAll(new Map(inherited), list, '', false);
  }

  /** The properties of a map, layer or tileset. They override its class's defaults, which override the inherited ones. */
  readWithClass(owner: TiledNode, use: ClassUse, inherited = NO_PROPERTIES): Properties {
    return this.read(owner, mergeProperties(inherited, this.defaultsOf(owner.at('class').text(''), use)));
  }

  defaultsOf(className: string, ...uses: ClassUse[]): Properties {
    const found = className === '' ? undefined : this.findClass(className, uses);
    if (!found) return NO_PROPERTIES;
    let defaults = this.defaults.get(found);
    if (defaults) return defaults;
    // This placeholder stops the recursion if a class contains itself, as Tiled does.
    this.defaults.set(found, NO_PROPERTIES);
    if (++this.depth > LIMITS.nesting) {
      throw found.node.error(
        'over-limit',
        `classes are nested more than ${LIMITS.nesting} deep`,
        'Nest fewer.',
      );
    }
    defaults = this.addAll(new Map(), found.members, '', true);
    this.depth--;
    this.defaults.set(found, defaults);
    this.projects.add(found.node.document.file ?? '');
    return defaults;
  }

  /** A word that might have been meant as a texture or a colour gets a warning, and the rest a note. */
  reportForeign({ notes, warnings }: { notes: string[]; warnings: string[] }): void {
    for (const [name, value] of this.foreign) {
      const shown = hasKeys(value) ? 'a file' : describe(value);
      const text = `property ${quote(name)} is ignored: gridcast cannot use ${shown} there`;
      const takesWords = /^(wall|floor|ceiling|sky|background|ambient)$/.test(name);
      (takesWords && typeof value === 'string' && !value.includes('.') ? warnings : notes).push(text);
    }
  }

  private addAll(
    properties: Map<string, SourceNode>,
    list: readonly TiledNode[],
    prefix: string,
    isDefault: boolean,
  ): Properties {
    const set = (name: string, node: SourceNode, isClassDefault: boolean): void => {
      const key = name.slice(PREFIX.length);
      if (name.startsWith(PREFIX) && PREFIXED_KEYS.test(key)) {
        properties.set(key, node);
      } else if (this.isOurs(name, node.value, isClassDefault)) {
        properties.set(name, node);
      } else if (!this.foreign.has(name)) {
        this.foreign.set(name, node.value);
      }
    };
    const add = (name: string, node: TiledNode, type: string): void => {
      // The key `file` takes the path itself.
      const value = typedValue(node, type === 'file' && name.endsWith('.file') ? 'string' : type);
      if (value === '' || value === undefined) return;
      const typed = new TiledNode(node.document, value, node.path);
      if (type === 'file' && !this.isOurs(name, value, isDefault)) {
        set(name, typed, isDefault);
        return;
      }
      set(name, hasKeys(value) ? new TiledNode(node.document, true, node.path) : typed, isDefault);
      for (const key of typed.keys) add(`${name}.${key}`, typed.at(key), 'string');
    };
    for (const property of list) {
      const name = prefix + property.at('name').text();
      const type = property.at('type').text('string');
      if (type === 'class') {
        // Maps and projects spell it differently.
        const className = property.at('propertytype').text('') || property.at('propertyType').text('');
        for (const [key, node] of this.defaultsOf(className, 'property')) set(`${name}.${key}`, node, true);
      }
      add(name, property.at(property.at('default').exists ? 'default' : 'value'), type);
      this.addAll(properties, property.at('properties').list(), `${name}.`, isDefault);
      if (isDefault && properties.size > MOST_MEMBERS) {
        throw property.error(
          'over-limit',
          `a class has more than ${MOST_MEMBERS} members`,
          'Nest fewer classes in it.',
        );
      }
    }
    return properties;
  }

  /** A likely typo counts as ours, so that it is reported. A class's unusable default, such as a radius of 0, does not. */
  private isOurs(name: string, value: unknown, isDefault: boolean): boolean {
    if (PREFIXED_KEYS.test(name)) return false;
    const [key, member, ...deeper] = name.split('.');
    const schema = SHARED_KEYS.get(key);
    if (!schema) return true;
    const fits = (option: Schema): boolean =>
      typeof value === 'boolean' || z.safeParse(option, value).success;
    if (member !== undefined) {
      const members = membersIn(schema);
      const options = members.filter(([known]) => known === member);
      if (options.length > 0) return !isDefault || deeper.length > 0 || options.some(([, one]) => fits(one));
      const known = members.map(([known]) => known);
      return !isDefault && nearest(member, known) !== undefined;
    }
    if (hasKeys(value)) return TEXTURE_KEYS.includes(key) && IMAGE_FILE.test(String(value.file));
    if (typeof value !== 'string') return fits(schema);
    if (/^(#|rgba?\(|hsla?\(|-?\d+,\d+$)/i.test(value)) return true;
    if (!TEXTURE_KEYS.includes(key)) return fits(schema);
    const isNamed = this.textureNames.includes(value) || nearest(value, this.textureNames) !== undefined;
    return isNamed || IMAGE_FILE.test(value) || TILE_TEXTURE.test(value) || parseColor(value) !== undefined;
  }
}

function schemasOf(shape: Readonly<Record<string, Schema>>, ...keys: string[]): [string, Schema][] {
  return keys.map((key) => [key, shape[key]]);
}

/** The members of every object type that the schema allows. */
function membersIn(schema: Schema): [string, Schema][] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional') return membersIn(def.innerType);
  if (def.type === 'union') return def.options.flatMap(membersIn);
  return def.type === 'object' ? Object.entries(def.shape) : [];
}

/** A property is text until its author picks a type, so text that spells a number or a boolean is taken as one. */
function typedValue(node: TiledNode, type: string): unknown {
  const { value } = node;
  if (type === 'class') return hasKeys(value) ? value : true;
  if (Array.isArray(value)) {
    return value.map((item) =>
      hasKeys(item) ? typedValue(new TiledNode(node.document, item.value, node.path), 'string') : item,
    );
  }
  if (typeof value !== 'string' || value === '') return value;
  if (type === 'file') return { file: node.file() };
  if (value === 'true' || value === 'false') return value === 'true';
  // Tiled's colour picker writes the alpha first.
  if (/^#[\da-f]{8}$/i.test(value)) return `#${value.slice(3)}`;
  return value.trim() !== '' && Number.isFinite(Number(value)) ? Number(value) : value;
}

/** The class of a tile or an object, which Tiled has also called its type. */
export function classOf(node: TiledNode): string {
  return node.at('class').text('') || node.at('type').text('');
}
