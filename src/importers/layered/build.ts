// Stacks a map's layers on one grid, and decides which hidden layers count.

import type { Rectangle } from '../../base/bitmap.ts';
import { LIMITS } from '../../base/limits.ts';
import { quote } from '../../base/words.ts';
import type { LayerRole } from '../../scene/schema/tiled.ts';
import type { ImportLog } from '../log.ts';
import { CellGrid, type CellSurface, SURFACES } from './cells.ts';
import { type LayerPlan, LevelBuilder, type StackOptions } from './level-builder.ts';
import { isVisible, type LayeredMap, layerName } from './model.ts';
import { planObjectLayer } from './object-layer.ts';
import type { LayerUse } from './roles.ts';
import type { SourceNode } from './source-node.ts';
import { bestMarkers, type StartMarker } from './start.ts';
import { planTileLayer } from './tile-layer.ts';
import { planValueLayer } from './value-layer.ts';

export type PlannedLayer = LayerUse & LayerPlan;

export interface StackedLevel {
  readonly builder: LevelBuilder;
  /** The start markers that tie for the best rank. */
  readonly starts: readonly StartMarker[];
  readonly inUse: readonly PlannedLayer[];
}

export async function stackLayers(
  map: LayeredMap,
  uses: readonly LayerUse[],
  log: ImportLog,
  options: StackOptions,
): Promise<StackedLevel> {
  const plans: PlannedLayer[] = [];
  for (const use of uses) plans.push({ ...use, ...(await planLayer(use, map)) });
  const cells = new CellGrid(extentOf(map, plans));
  const present = plans.filter((plan) => !isOnOtherStorey(plan, plans));
  const inUse = present.filter((plan) => plan.hasEntities || !isReplaced(plan, plan.role, present));
  const starts = bestMarkers(present.flatMap((plan) => plan.markers()));
  const painted = new Map<string, boolean>();
  const isPainted = (surface: CellSurface): boolean => {
    const paints = ({ role, holds }: PlannedLayer): boolean =>
      !!role && SURFACES[role] === surface && holds(role) === 'tiles';
    if (!painted.has(surface)) painted.set(surface, inUse.some(paints));
    return painted.get(surface) === true;
  };
  const builder = new LevelBuilder(cells, starts[0], log, {
    ...options,
    editor: map.editor,
    isPainted,
    hasWallValues: inUse.some(({ layer, holds }) => layer.type === 'values' && holds('walls')),
  });
  for (const plan of plans) {
    const takenAs = inUse.includes(plan)
      ? plan.lay(builder, (role) => isReplaced(plan, role, present))
      : 'left out: hidden, and visible layers take its place';
    if (takenAs) log.notes.push(`layer ${plan.layer.title}: ${takenAs}`);
  }
  const storeys = new Set(inUse.flatMap(({ role, storey }) => (role === 'walls' && storey) || []));
  if (storeys.size > 1) {
    const names = [...storeys].map(({ name }) => quote(name)).join(', ');
    log.warnings.push(`the storeys ${names} are drawn as one; hide all but one of them`);
  }
  return { builder, starts, inUse };
}

/**
 * Designers hide a ceiling just to see under it, so a hidden layer counts, unless a visible one has its role.
 * Values are hidden once tiles cover them, so they always count.
 */
function isReplaced(
  { layer, isNamed, holds }: PlannedLayer,
  role: LayerRole | undefined,
  plans: readonly PlannedLayer[],
): boolean {
  if (isNamed || layer.type === 'values' || !role || role === 'start' || role === 'ignore') return false;
  return plans.some((other) => {
    const held = other.layer.timesHidden < layer.timesHidden && other.holds(role);
    return held === 'tiles' || (held === 'shapes' && holds(role) !== 'tiles');
  });
}

/** While one storey is visible, no layer of a hidden storey counts. */
function isOnOtherStorey({ storey, isNamed }: PlannedLayer, plans: readonly PlannedLayer[]): boolean {
  if (isNamed || !storey || storey.isVisible) return false;
  return plans.some((other) => other.storey && other.role === 'walls' && isVisible(other.layer));
}

async function planLayer(use: LayerUse, map: LayeredMap): Promise<LayerPlan> {
  const { layer, role, isStated, isPaint } = use;
  const nothing = { areas: [], holds: () => undefined, markers: () => [] };
  if (role === 'ignore') return { ...nothing, lay: () => 'ignored' };
  if (layer.type === 'objects') return planObjectLayer({ ...use, layer }, await layer.read());
  if (layer.type === 'values') return planValueLayer({ ...use, layer }, map);
  const countsHidden = layer.type === 'tiles' && !isPaint && (isStated || (role && role !== 'sprites'));
  if (!isVisible(layer) && !countsHidden) return { ...nothing, lay: () => 'left out: hidden' };
  if (layer.type === 'tiles') return planTileLayer({ ...use, layer }, await layer.read());
  if (!layer.reason) return { ...nothing, lay: () => 'empty' };
  const reason = `${layer.reason}, ${map.editor.ignoreIt(layerName(layer))}`;
  return { ...nothing, lay: (builder) => void builder.leaveOut(layer, reason) };
}

/** Objects are cut off at the edges of a finite map. */
function extentOf({ size, node }: LayeredMap, plans: readonly PlannedLayer[]): Rectangle {
  const areas = plans.flatMap(({ areas, layer }) => (size && layer.type === 'objects' ? [] : areas));
  const bounds = boundsOf([{ x: 0, y: 0, width: 0, height: 0, ...size, node }, ...areas], node);
  let total = 0;
  for (const { width, height, node } of plans.flatMap((plan) => plan.areas)) {
    total += Math.min(width, bounds.width) * Math.min(height, bounds.height);
    if (total <= LIMITS.tiledCells) continue;
    const cause = `the map's layers have more than ${LIMITS.tiledCells} cells in all`;
    throw node.error('over-limit', cause, 'Merge or ignore some of the layers.');
  }
  return bounds;
}

/** The bounding box of the areas. It is checked against the limits before any memory is allocated for it. */
function boundsOf(areas: readonly (Rectangle & { readonly node: SourceNode })[], map: SourceNode): Rectangle {
  const side = LIMITS.mapSide;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height, node } of areas) {
    if (width * height === 0) continue;
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    if (right - left <= side && bottom - top <= side) continue;
    const cause = `the map spans at least ${right - left}×${bottom - top} cells`;
    throw node.error(
      'over-limit',
      cause,
      `Keep it within ${side}×${side}. Look for a stray tile far from the rest.`,
    );
  }
  if (left > right) throw map.error('empty-map', 'the map has no cells', 'Paint some tiles.');
  // Where it fits, a cell keeps the coordinates that the editor shows.
  const x = left > 0 && right <= side ? 0 : left;
  const y = top > 0 && bottom <= side ? 0 : top;
  return { x, y, width: right - x, height: bottom - y };
}
