// A layer of objects: each becomes the start, a sprite, a light, or the walls, floor, ceiling or doors of its cells.

import type { Rectangle } from '../../base/bitmap.ts';
import { counted, quote } from '../../base/words.ts';
import { tileSchema } from '../../scene/schema/scene.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import { type CellSurface, cellSurfaceOf } from './cells.ts';
import { anyOverlap, cellsOf, SLACK } from './footprint.ts';
import type { LayerPlan, LevelBuilder } from './level-builder.ts';
import { isVisible, type MapObject, type ObjectLayer } from './model.ts';
import { likelyRoleOfName } from './names.ts';
import { isSet } from './properties.ts';
import { handleOf, type LayerUse, roleOfObject } from './roles.ts';
import { markerOfObject, type StartMarker } from './start.ts';

type Use = LayerUse<ObjectLayer>;

interface ObjectPlan {
  readonly object: MapObject;
  readonly role?: LayerRole;
  readonly marker?: StartMarker;
  readonly isDrawn: boolean;
  readonly surface?: CellSurface;
}

export function planObjectLayer(use: Use, objects: readonly MapObject[]): LayerPlan {
  const { layer, isStated } = use;
  const plans = objects.map((object): ObjectPlan => {
    const { properties, tile, shape } = object;
    const role = roleOfObject(object, use);
    if (role === 'ignore') return { object, role, isDrawn: false };
    const marker = markerOfObject(object, use, objects.length === 1);
    const isShown =
      isVisible(layer) || isStated || (role !== undefined && role !== 'sprites' && role !== 'start');
    const isDrawn = isShown && object.isVisible && tile?.placed.opacity !== 0;
    const isBlock = isDrawn && !marker && shape !== 'text';
    const surface = isBlock ? cellSurfaceOf(role, properties, tile?.placed) : undefined;
    return { object, role, marker, isDrawn, surface };
  });
  const held = new Map<LayerRole | undefined, 'tiles' | 'shapes'>();
  for (const { object, role, marker, isDrawn, surface } of plans) {
    if (isDrawn && !marker && object.tile) held.set(role, 'tiles');
    else if (surface && !held.has(role)) held.set(role, 'shapes');
  }

  const lay: LayerPlan['lay'] = (builder, isReplaced) => {
    const replaced = [...held.keys()].filter((role) => role && isReplaced(role));
    const counts = new Map<string, number>();
    for (const plan of inDrawingOrder(plans)) {
      const noun = layObject(replaced.includes(plan.role) ? { ...plan, isDrawn: false } : plan, use, builder);
      if (noun) counts.set(noun, (counts.get(noun) ?? 0) + 1);
    }
    if ([...held.values()].includes('tiles')) builder.checkPlace(layer);
    return [...counts].map(([noun, count]) => counted(count, noun)).join(', ') || 'empty';
  };
  return {
    areas: plans.flatMap(({ object, surface }) =>
      surface ? { ...cellsOf(object.box), node: object.node } : [],
    ),
    holds: (role) => held.get(role),
    hasEntities: objects.some(({ isEntity }) => isEntity),
    markers: () => plans.flatMap(({ marker }) => marker ?? []),
    lay,
  };
}

/** Only tiles that fill the same cell can hide one another. All else keeps the file's order, which numbers sprites and symbols. */
function inDrawingOrder(plans: readonly ObjectPlan[]): readonly ObjectPlan[] {
  const canHide = ({ surface, object }: ObjectPlan): unknown => surface && object.tile;
  const sorted = plans.filter(canHide).sort((a, b) => a.object.drawOrder - b.object.drawOrder);
  if (!anyOverlap(sorted.map(({ object }) => cellsOf(object.box)))) return plans;
  let next = 0;
  return plans.map((plan) => (canHide(plan) ? sorted[next++] : plan));
}

/** Returns what the object is counted as in the layer's note. */
function layObject(plan: ObjectPlan, use: Use, builder: LevelBuilder): string | undefined {
  const { object, role, marker, isDrawn, surface } = plan;
  const { tile, properties, shape, name, isEntity } = object;
  const { layer } = use;
  if (marker && marker === builder.start) return 'start';
  const isFirst = isEntity && (isDrawn || role === 'ignore') && builder.isFirstMention(name);
  if (isFirst && !marker) builder.log.notes.push(`${object.label}: ${role}`);
  if (!isDrawn) return role === 'ignore' ? 'ignored object' : 'hidden object';
  if (surface) return layBlock(object, surface, use, builder);
  const addThing = (): void => {
    if (tile && object.rotation) throw rotationError(object, use, builder);
    builder.addThing({ box: object.box, ...tile, properties, node: object.node, layer });
  };
  if (marker && !tile && !isSet(properties, 'light')) return 'unused start';
  if (marker && tile) {
    let noun: string | undefined;
    builder.drawIfAble(layer, object.label, () => {
      builder.checkPlace(layer);
      addThing();
      noun = 'sprite';
    });
    return noun;
  }
  if (tile || isSet(properties, 'light')) {
    addThing();
    if (isFirst && !object.statedRole) warnOfDoubtfulName(name, builder);
    return tile ? 'sprite' : 'light';
  }
  if (isEntity && (object.statedRole || builder.log.mayGuess)) {
    if (isFirst && !object.statedRole)
      builder.log.guessed({ cause: `the entity ${quote(name)} has no tile` }, 'a pattern is used instead');
    addThing();
    return 'sprite';
  }
  const lacksTile = isEntity ? `${quote(name)} has no tile` : 'a shape has no texture to draw';
  leaveOut(object, shape === 'text' ? 'gridcast draws no text' : lacksTile, use, builder);
  return shape === 'text' ? 'undrawn text' : 'undrawn shape';
}

/** A `DoorKey` is a sprite, but so is a `DoorCellar`, which may be meant as a door. */
function warnOfDoubtfulName(name: string, builder: LevelBuilder): void {
  const role = likelyRoleOfName(name);
  if (role !== 'doors' && role !== 'walls') return;
  const kind = role === 'doors' ? 'door' : 'wall';
  builder.log.warnings.push(
    `the entity ${quote(name)} is taken to be a sprite; if it is a ${kind}, ${builder.facts.editor.giveRole(name, kind)}`,
  );
}

/** On a layer whose role the user stated, other objects are left out on purpose. */
function leaveOut(object: MapObject, reason: string, { layer, isStated }: Use, builder: LevelBuilder): void {
  const remedy = builder.facts.editor.giveRole(handleOf(object, layer));
  if (!isStated) builder.leaveOut(layer, `${reason}; ${remedy}`, object.label);
}

function layBlock(object: MapObject, surface: CellSurface, use: Use, builder: LevelBuilder): string {
  const { box, tile, properties, node } = object;
  const { cells } = builder;
  if (isOutline(object, surface, use, builder)) return 'outline';
  checkBlock(object, surface, use, builder);
  const area = cellsOf(box);
  const isDoor = surface === 'panel';
  const piece = { surface, properties, node, layer: use.layer };
  if (tile && !isDoor && tile.size.width === box.width && tile.size.height === box.height) {
    builder.tilePlacer({ ...piece, placed: tile.placed }, { ...area, x: 0, y: 0 })(area.x, area.y);
  } else {
    cells.fill({ ...piece, placed: tile?.placed, along: isDoor ? directionOf(object) : undefined }, area);
  }
  // A door to the next level often straddles the edge.
  const corners = [0, 1].map((far) => ({
    x: area.x + far * (area.width - 1),
    y: area.y + far * (area.height - 1),
  }));
  const isOnMap = isDoor ? corners.some(({ x, y }) => cells.at(x, y).panel) : cells.holds(area);
  if (!isOnMap) leaveOut(object, 'the map ends there', use, builder);
  return isDoor ? 'door' : surface;
}

/**
 * Beside painted tiles, a plain shape is a game's collision box, unless there is a texture for such walls. It is named
 * as left out only if no tile covers its cells.
 */
function isOutline(
  object: MapObject,
  surface: CellSurface,
  { layer, isStated }: Use,
  builder: LevelBuilder,
): boolean {
  const { box, tile, properties, shape, label } = object;
  if (tile || surface === 'panel' || Object.keys(tileSchema.shape).some((key) => isSet(properties, key)))
    return false;
  const hasDefault = builder.facts.hasDefault(surface);
  const isOutline = !isStated && builder.facts.isPainted(surface) && !(surface === 'wall' && hasDefault);
  if (isOutline || (surface !== 'wall' && !hasDefault)) {
    builder.lastChecks.push(() => {
      const isBox = shape === 'rectangle' || shape === 'ellipse' || shape === 'capsule';
      if (isBox && builder.cells.showsAll(surface, cellsOf(box))) return;
      const remedy = `give the layer a custom property ${surface} with a texture, or gridcast: ignore`;
      builder.leaveOut(layer, `no tile or texture is there to show; ${remedy}`, label);
    });
  }
  return isOutline;
}

/** A door runs along its longer side, unless that is only the shape of its picture. */
function directionOf({ box, tile }: MapObject): 'x' | 'y' | undefined {
  const isLong = Math.abs(box.width - box.height) > 2 * SLACK;
  const hasShapeOfTile =
    tile && Math.abs((box.width * tile.size.height) / tile.size.width - box.height) < SLACK;
  if (!isLong || hasShapeOfTile) return undefined;
  return box.width > box.height ? 'x' : 'y';
}

/** A door may have any size. Anything else must be a rectangle of whole cells. */
function checkBlock(object: MapObject, surface: CellSurface, use: Use, builder: LevelBuilder): void {
  const { box, tile, node, title, shape, rotation } = object;
  const isDoor = surface === 'panel';
  if (shape !== 'tile' && shape !== 'rectangle' && !(isDoor && shape === 'point')) {
    const cause = `${title} is of the shape ${quote(shape)}, which cannot be a ${surface}`;
    throw node.error('unsupported-level', cause, 'Use rectangles.');
  }
  if (rotation && (rotation.degrees % 90 !== 0 || (tile && !isDoor)))
    throw rotationError(object, use, builder);
  const edges = ({ x, y, width, height }: Rectangle): number[] => [x, y, x + width, y + height];
  const lines = edges(cellsOf(box));
  if (isDoor || edges(box).every((edge, at) => Math.abs(edge - lines[at]) <= SLACK)) return;
  builder.misplace(
    node,
    `${title} does not cover whole cells`,
    builder.facts.editor.snapToGrid(handleOf(object, use.layer)),
  );
}

function rotationError(object: MapObject, { layer }: Use, builder: LevelBuilder): Error {
  const { title, rotation, node } = object;
  const cause = `${title} has a rotation of ${rotation?.degrees}°, which gridcast does not draw`;
  const ignoreIt = builder.facts.editor.ignoreIt(handleOf(object, layer));
  return (rotation?.node ?? node).error(
    'unsupported-level',
    cause,
    `Set it to 0, or hide the object, ${ignoreIt}.`,
  );
}
