// What each layer is for: as the scene says, or its `gridcast` property, or else its name.

import { nearest } from '../../../core/scene/nearest.ts';
import { quote } from '../../../core/scene/report.ts';
import { LAYER_ROLES, type LayerRole } from '../../../core/scene/schema/tiled.ts';
import { kindOfWords } from '../symbols.ts';
import type { TiledLayer } from '../tiled/layers.ts';
import type { TiledNode } from '../tiled/tiled-node.ts';

export interface LayerUse {
  readonly layer: TiledLayer;
  /** Absent if nothing indicates a role. */
  readonly role?: LayerRole;
  /** Whether the user stated the role. If not, it is guessed from a name. */
  readonly isStated: boolean;
  /** Whether the scene names this very layer, so that it counts even if it is hidden. */
  readonly isNamed: boolean;
  /** The group that is its storey, such as "Floor 1". */
  readonly storey?: TiledNode;
}

export const GIVE_A_ROLE =
  'give the layer a custom property gridcast: walls, floor, ceiling, doors, sprites or ignore';

const ROLE_WORDS: readonly [LayerRole, RegExp][] = [
  ['walls', /^walls?$/],
  ['floor', /^(floor|ground)s?$/],
  ['ceiling', /^(ceiling|ceil|roof)s?$/],
  ['doors', /^doors?$/],
  ['start', /^(player|spawn|start|playerstart|playerspawn|spawnpoint)s?$/],
  ['sprites', /^((sprite|object|item|prop|thing|pickup|monster|decor|decoration)s?|(enem|entit)(y|ies))$/],
];
const START_FILLERS = /^(spot|point|pos|position|location|marker|tile|layer|info|level|map|the|one|p)s?$/;
/** A "door trigger" is not a door. */
const UNSEEN = /^(trigger|sensor)s?$/;
const STOREY =
  /\bfloor \d+\b|\b(\d+( st| nd| rd| th)?|ground|first|second|third|upper|lower|top|bottom) floor\b|\bfloor (one|two|three)\b/;

/** `PlayerStart_2` is "player start 2". */
function spaced(name: string): string {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/\p{L}+|\d+/gu);
  return words?.join(' ') ?? '';
}

function wordsInName(name: string): string[] {
  return spaced(name).match(/\p{L}+/gu) ?? [];
}

function roleOfWord(word: string): LayerRole | undefined {
  return ROLE_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** Undefined for an ambiguous name, such as `wall decorations`. */
export function roleOfName(name: string): LayerRole | undefined {
  // "Floor 1 walls" is walls, but "floor 1" is a floor.
  const rest = spaced(name).replace(STOREY, '');
  const telling = wordsInName(rest).some(roleOfWord) ? rest : name;
  const words = wordsInName(telling);
  const roles = new Set(words.flatMap((word) => roleOfWord(word) ?? []));
  if ((roles.has('start') && startRank(telling) === 0) || words.some((word) => UNSEEN.test(word)))
    roles.clear();
  return roles.size === 1 ? [...roles][0] : undefined;
}

/** How surely a name means the player's start: 2 for `player`, 1 for `spawn point`, 0 for `bat spawn`. */
export function startRank(name: string): number {
  const words = wordsInName(name).filter((word) => !START_FILLERS.test(word));
  if (words.length === 0 || words.some((word) => roleOfWord(word) !== 'start')) return 0;
  return words.some((word) => word.startsWith('player')) ? 2 : 1;
}

/** Whether a name says "spawn", and neither "player" nor "start". */
export function isSpawn(name: string): boolean {
  return startRank(name) === 1 && !/start/i.test(name);
}

/** The groups whose word "floor" means a storey: by their names, or since they hold both a floor and walls. */
function storeysOf(layers: readonly TiledLayer[]): Set<TiledNode> {
  const held = new Map<TiledNode, Set<LayerRole | undefined>>();
  for (const { ancestry } of layers) {
    const roles = new Set<LayerRole | undefined>();
    for (const [depth, node] of ancestry.entries()) {
      if (depth > 0) held.set(node, new Set([...(held.get(node) ?? []), ...roles]));
      roles.add(roleOfName(node.at('name').text('')));
    }
  }
  const isStorey = ([group, roles]: [TiledNode, Set<LayerRole | undefined>]): boolean => {
    const name = group.at('name').text('');
    if (roleOfName(name) !== 'floor' && roleOfName(group.at('class').text('')) !== 'floor') return false;
    return STOREY.test(spaced(name)) || (roles.has('floor') && roles.has('walls'));
  };
  return new Set([...held].filter(isStorey).map(([group]) => group));
}

/** `mapOptions` is the `map` of a scene. */
export function assignRoles(layers: readonly TiledLayer[], mapOptions?: TiledNode): LayerUse[] {
  const stated = statedRoles(layers, mapOptions);
  const storeys = storeysOf(layers);
  return layers.map((layer) => {
    const storey = layer.ancestry.findLast((node) => storeys.has(node));
    const said = aliasesOf(layer).find((handle) => stated.has(handle));
    const role = said === undefined ? ownRole(layer) : stated.get(said);
    const isNamed = said !== undefined && aliasesOf(layer).indexOf(said) < 2;
    if (role) return { layer, role, isStated: true, isNamed, storey };
    const names = layer.ancestry
      .filter((node) => !storeys.has(node))
      .toReversed()
      .flatMap((node) => [node.at('name').text(''), node.at('class').text('')]);
    const named = layer.type === 'imagelayer' ? undefined : names.map(roleOfName).findLast(Boolean);
    // If the scene says what the walls are, an object layer that is only named like walls holds sprites.
    const isReplaced =
      named === 'walls' && typeof mapOptions?.at('walls').value === 'string' && layer.type === 'objectgroup';
    return { layer, role: isReplaced ? 'sprites' : named, isStated: false, isNamed, storey };
  });
}

/**
 * For --guess: finds a missing floor or walls among the tile layers without a role, by names such as "Obstacles".
 * With `byOrder`, the lowest layer is the floor and the next one the walls.
 */
export function likelyRoles(uses: readonly LayerUse[], byOrder: boolean): Map<number, LayerRole> {
  const guesses = new Map<number, LayerRole>();
  const lacks = (role: LayerRole): boolean => !uses.some((use) => use.role === role);
  const spare = [...uses.keys()].filter((at) => !uses[at].role && uses[at].layer.type === 'tilelayer');
  const kindAt = (at: number): string | undefined => kindOfWords(uses[at].layer.names.at(-1) ?? '');
  const walls = lacks('walls') ? spare.filter((at) => kindAt(at) === 'wall') : [];
  const shown = spare.filter((at) => uses[at].layer.isVisible && (kindAt(at) ?? 'floor') === 'floor');
  if (byOrder && lacks('walls') && lacks('floor') && shown.length > 1) walls.push(shown[1]);
  if (lacks('walls') && walls.length === 0) return guesses;
  const isLowest = shown[0] === uses.findIndex(({ layer }) => layer.type === 'tilelayer');
  if (lacks('floor') && shown.length > 0 && isLowest) guesses.set(shown[0], 'floor');
  for (const at of walls) guesses.set(at, 'walls');
  return guesses;
}

/** The names that a scene can use for a layer, most specific first. */
function aliasesOf({ names }: TiledLayer): string[] {
  return names.flatMap((name, depth) => [name, names.slice(0, depth + 1).join('/')]).reverse();
}

function statedRoles(layers: readonly TiledLayer[], mapOptions?: TiledNode): Map<string, LayerRole> {
  const stated = new Map<string, LayerRole>();
  if (!mapOptions) return stated;
  const aliases = new Set(layers.flatMap(aliasesOf));
  const state = (name: string, role: LayerRole, node: TiledNode): void => {
    stated.set(name, role);
    if (aliases.has(name)) return;
    const meant = nearest(name, [...aliases, 'floorless']);
    const remedy = meant ? `Did you mean ${quote(meant)}?` : `Its layers are ${listLayers(layers)}.`;
    throw node.error(`the Tiled map has no layer ${quote(name)}`, remedy);
  };
  const [roles, walls] = [mapOptions.at('layers'), mapOptions.at('walls')];
  for (const name of roles.keys) state(name, roles.at(name).value as LayerRole, roles.at(name));
  if (typeof walls.value === 'string' && walls.value !== 'floorless') state(walls.text(), 'walls', walls);
  return stated;
}

function ownRole({ properties, title }: TiledLayer): LayerRole | undefined {
  const property = properties.get('gridcast');
  const role = LAYER_ROLES.find((name) => name === property?.text().trim().toLowerCase());
  if (role || !property) return role;
  const cause = `layer ${title} cannot have the role ${quote(property.text())}`;
  throw property.error(cause, `Its gridcast property must be one of ${LAYER_ROLES.join(', ')}.`);
}

const KINDS: Readonly<Record<string, string>> = { tilelayer: 'tiles', objectgroup: 'objects' };
const MOST_LISTED = 30;

export function listLayers(layers: readonly TiledLayer[]): string {
  const listed = layers
    .slice(0, MOST_LISTED)
    .map(({ title, type }) => `${title} (${KINDS[type] ?? 'image'})`);
  return [...listed, ...(layers.length > MOST_LISTED ? ['…'] : [])].join(', ') || 'none';
}
