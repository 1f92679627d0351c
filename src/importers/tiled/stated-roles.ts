// The roles that a scene's `map` or a layer's `gridcast` property gives the layers of a Tiled map.

import { nearest } from '../../base/nearest.ts';
import { quote } from '../../base/words.ts';
import { LAYER_ROLES, type LayerRole } from '../../scene/schema/tiled.ts';
import type { Layer, LayeredMap } from '../layered/model.ts';
import { assignRoles, type LayerUse } from '../layered/roles.ts';
import type { TiledNode } from './tiled-node.ts';

/** `mapOptions` is the `map` of a scene. */
export function layerUses(map: LayeredMap, mapOptions?: TiledNode): LayerUse[] {
  const stated = statedRoles(map.layers, mapOptions);
  const uses = assignRoles(map, (layer) => {
    const aliases = aliasesOf(layer);
    const at = aliases.findIndex((alias) => stated.has(alias));
    const role = at < 0 ? ownRole(layer) : stated.get(aliases[at]);
    return role && { role, isNamed: at === 0 || at === 1 };
  });
  if (typeof mapOptions?.at('walls').value !== 'string') return uses;
  // The scene says what the walls are, so an object layer that is only named like walls holds sprites.
  return uses.map((use) =>
    use.role === 'walls' && !use.isStated && use.layer.type === 'objects' ? { ...use, role: 'sprites' } : use,
  );
}

/** The names that a scene can use for a layer, most specific first. */
function aliasesOf({ ancestry }: Layer): string[] {
  const names = ancestry.map(({ name }) => name).reverse();
  return names.flatMap((name, depth) => [name, names.slice(0, depth + 1).join('/')]).reverse();
}

function statedRoles(layers: readonly Layer[], mapOptions?: TiledNode): Map<string, LayerRole> {
  const stated = new Map<string, LayerRole>();
  if (!mapOptions) return stated;
  const aliases = new Set(layers.flatMap(aliasesOf));
  const state = (name: string, role: LayerRole, node: TiledNode): void => {
    stated.set(name, role);
    if (aliases.has(name)) return;
    const meant = nearest(name, [...aliases, 'floorless']);
    const remedy = meant ? `Did you mean ${quote(meant)}?` : `Its layers are ${listLayers(layers)}.`;
    throw node.error('unknown-layer', `the Tiled map has no layer ${quote(name)}`, remedy);
  };
  const [roles, walls] = [mapOptions.at('layers'), mapOptions.at('walls')];
  for (const name of roles.keys) state(name, roles.at(name).value as LayerRole, roles.at(name));
  if (typeof walls.value === 'string' && walls.value !== 'floorless') state(walls.text(), 'walls', walls);
  return stated;
}

function ownRole({ properties, title }: Layer): LayerRole | undefined {
  const property = properties.get('gridcast');
  const role = LAYER_ROLES.find((name) => name === property?.text().trim().toLowerCase());
  if (role || !property) return role;
  const cause = `layer ${title} cannot have the role ${quote(property.text())}`;
  throw property.error('bad-value', cause, `Its gridcast property must be one of ${LAYER_ROLES.join(', ')}.`);
}

const MOST_LISTED = 30;

export function listLayers(layers: readonly Layer[]): string {
  const listed = layers
    .slice(0, MOST_LISTED)
    .map(({ title, type }) => `${title} (${type === 'undrawable' ? 'image' : type})`);
  return [...listed, ...(layers.length > MOST_LISTED ? ['…'] : [])].join(', ') || 'none';
}
