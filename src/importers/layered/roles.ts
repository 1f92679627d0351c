// What each layer, value and object is for: as the user states, or else as its name says.

import type { LayerRole } from '../../scene/schema/tiled.ts';
import {
  type Editor,
  type Layer,
  type LayeredMap,
  layerName,
  type MapObject,
  type Member,
  type TileLayer,
  type Value,
} from './model.ts';
import { likelyRoleOfName, namesStorey, roleOfEntity, roleOfName } from './names.ts';

export interface LayerUse<Kind extends Layer = Layer> {
  readonly layer: Kind;
  /** Absent if nothing indicates a role. */
  readonly role?: LayerRole;
  /** Whether the user stated the role. If not, it is guessed from a name. */
  readonly isStated: boolean;
  /** Whether the user named this very layer, so that it counts even if it is hidden. */
  readonly isNamed: boolean;
  /** Whether its tiles only texture what is in each cell: the wall, or else the floor. */
  readonly isPaint: boolean;
  /** The group that is its storey, such as "Floor 1". */
  readonly storey?: Member;
}

export type StatedRole = Required<Pick<LayerUse, 'role' | 'isNamed'>>;

export function assignRoles(
  { layers, editor }: LayeredMap,
  statedRoleOf: (layer: Layer) => StatedRole | undefined,
): LayerUse[] {
  const storeys = storeysOf(layers);
  return layers.map((layer) => {
    const stated = statedRoleOf(layer);
    const names = layer.ancestry.flatMap((member) =>
      storeys.has(member) ? [] : [member.className, member.name],
    );
    const role = stated?.role ?? names.map((name) => roleOfLayerName(name, editor)).find(Boolean);
    return {
      layer,
      role: layer.type === 'undrawable' && role !== 'ignore' ? stated?.role : role,
      isStated: !!stated,
      isNamed: !!stated?.isNamed,
      isPaint: layer.type === 'tiles' && (role ? showsWalls(layer, role) : editor.drawsEveryLayer),
      storey: layer.ancestry.findLast((member) => storeys.has(member)),
    };
  });
}

/** Whether a layer's tiles are drawn for wall values, and so for the floor beside them too. */
function showsWalls({ values }: TileLayer, role: LayerRole): boolean {
  if (!values || role !== 'floor') return !!values && role === 'walls';
  return values.some((value) => roleOfValue(value, role) === 'walls');
}

export function roleOfLayerName(name: string, { drawsEveryLayer }: Editor): LayerRole | undefined {
  const likely = drawsEveryLayer ? likelyRoleOfName(name) : undefined;
  // "Above player" is no start.
  return likely && likely !== 'start' ? likely : roleOfName(name);
}

/** A value's group outweighs a loose word in its own name: "grass" in the group "walls" is a wall. */
export function roleOfValue({ statedRole, name = '', group = '' }: Value, ofLayer?: LayerRole): LayerRole {
  const ofGroup = roleOfName(name) ? undefined : likelyRoleOfName(group);
  return statedRole ?? ofGroup ?? likelyRoleOfName(name) ?? ofLayer ?? 'walls';
}

/** An entity goes by its own name, and any other object by its layer. */
export function roleOfObject(object: MapObject, { role, isStated }: LayerUse): LayerRole | undefined {
  if (object.statedRole || !object.isEntity) return object.statedRole ?? role;
  const own = roleOfEntity(object.name, !!object.tile);
  return own === 'sprites' && isStated ? role : own;
}

/** What the user would name to give an object another role. */
export function handleOf(object: MapObject, layer: Layer): string {
  return object.isEntity ? object.name : layerName(layer);
}

/** The groups whose word "floor" means a storey: by their names, or since they hold both a floor and walls. */
function storeysOf(layers: readonly Layer[]): Set<Member> {
  const held = new Map<Member, Set<LayerRole | undefined>>();
  for (const { ancestry } of layers) {
    const roles = new Set<LayerRole | undefined>();
    for (const [depth, member] of ancestry.entries()) {
      if (depth > 0) held.set(member, new Set([...(held.get(member) ?? []), ...roles]));
      roles.add(roleOfName(member.name));
    }
  }
  const isStorey = ([{ name, className }, roles]: [Member, Set<LayerRole | undefined>]): boolean =>
    (roleOfName(name) === 'floor' || roleOfName(className) === 'floor') &&
    (namesStorey(name) || (roles.has('floor') && roles.has('walls')));
  return new Set([...held].filter(isStorey).map(([group]) => group));
}
