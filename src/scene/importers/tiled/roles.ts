// What each layer is for: as the scene says, or its `gridcast` property, or else its name.

import { nearest } from '../../nearest.ts';
import { quote } from '../../report.ts';
import { LAYER_ROLES, type LayerRole } from '../../schema/tiled.ts';
import type { Layer } from './layers.ts';
import type { Part } from './part.ts';

export interface Casting {
  readonly layer: Layer;
  /** Absent where nothing tells. */
  readonly role?: LayerRole;
  /** Whether the user said so, as opposed to a name. */
  readonly isStated: boolean;
}

const ROLE_WORDS: readonly [LayerRole, RegExp][] = [
  ['walls', /^walls?$/],
  ['floor', /^(floor|ground)s?$/],
  ['ceiling', /^(ceiling|ceil|roof)s?$/],
  ['doors', /^doors?$/],
  ['start', /^(player|spawn|start|playerstart|playerspawn|spawnpoint)s?$/],
  ['sprites', /^((sprite|object|item|prop|thing|pickup|monster|decor|decoration)s?|(enem|entit)(y|ies))$/],
];
const START_FILLERS = /^(spot|point|pos|position|location|marker|tile|layer|info|level|map|the|one|p)s?$/;

/** `PlayerStart_2` is player and start. */
function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

function roleOfWord(word: string): LayerRole | undefined {
  return ROLE_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** Nothing for a name that could mean two things, such as `wall decorations`. */
export function roleOfName(name: string): LayerRole | undefined {
  const roles = new Set(wordsOf(name).flatMap((word) => roleOfWord(word) ?? []));
  if (roles.has('start') && startRank(name) === 0) roles.clear();
  return roles.size === 1 ? [...roles][0] : undefined;
}

/** How surely a name means the player's start: 2 for `player`, 1 for `spawn point`, 0 for `bat spawn`. */
export function startRank(name: string): number {
  const words = wordsOf(name).filter((word) => !START_FILLERS.test(word));
  if (words.length === 0 || words.some((word) => roleOfWord(word) !== 'start')) return 0;
  return words.some((word) => word.startsWith('player')) ? 2 : 1;
}

/** `choices` is the `map` of a native scene. */
export function castLayers(layers: readonly Layer[], choices?: Part): Casting[] {
  const stated = statedRoles(layers, choices);
  return layers.map((layer) => {
    const said = handlesOf(layer).find((handle) => stated.has(handle));
    const role = said === undefined ? ownRole(layer) : stated.get(said);
    if (role) return { layer, role, isStated: true };
    const names = layer.lineage
      .toReversed()
      .flatMap((part) => [part.at('name').text(''), part.at('class').text('')]);
    const named = layer.type === 'imagelayer' ? undefined : names.map(roleOfName).findLast(Boolean);
    // The scene has said what the walls are.
    const isReplaced = named === 'walls' && choices?.at('walls').exists && layer.type === 'objectgroup';
    return { layer, role: isReplaced ? 'sprites' : named, isStated: false };
  });
}

/** The names by which a scene may mean a layer, the most exact first. */
function handlesOf({ names }: Layer): string[] {
  return names.flatMap((name, depth) => [name, names.slice(0, depth + 1).join('/')]).reverse();
}

function statedRoles(layers: readonly Layer[], choices?: Part): Map<string, LayerRole> {
  const stated = new Map<string, LayerRole>();
  if (!choices) return stated;
  const handles = new Set(layers.flatMap(handlesOf));
  const state = (name: string, role: LayerRole, part: Part): void => {
    stated.set(name, role);
    if (handles.has(name)) return;
    const meant = nearest(name, [...handles, 'floorless']);
    const remedy = meant ? `Did you mean ${quote(meant)}?` : `Its layers are ${listLayers(layers)}.`;
    throw part.error(`the Tiled map has no layer ${quote(name)}`, remedy);
  };
  const [roles, walls] = [choices.at('layers'), choices.at('walls')];
  for (const name of roles.keys) state(name, roles.at(name).value as LayerRole, roles.at(name));
  if (walls.exists && walls.value !== 'floorless') state(walls.text(), 'walls', walls);
  return stated;
}

function ownRole({ properties, title }: Layer): LayerRole | undefined {
  const property = properties.get('gridcast');
  const role = LAYER_ROLES.find((name) => name === property?.text().trim().toLowerCase());
  if (role || !property) return role;
  const cause = `layer ${title} cannot be taken as ${quote(property.text())}`;
  throw property.error(cause, `Its gridcast property must be one of ${LAYER_ROLES.join(', ')}.`);
}

const KINDS: Readonly<Record<string, string>> = { tilelayer: 'tiles', objectgroup: 'objects' };
const MOST_LISTED = 30;

export function listLayers(layers: readonly Layer[]): string {
  const listed = layers
    .slice(0, MOST_LISTED)
    .map(({ title, type }) => `${title} (${KINDS[type] ?? 'image'})`);
  return [...listed, ...(layers.length > MOST_LISTED ? ['…'] : [])].join(', ') || 'none';
}
