// Says what the differing pixels show, for when there is no older scene to explain them.

import type { Raster } from '../../core/image/bitmap.ts';
import { describeSurface, type Surface } from '../../core/render/surface.ts';
import { groupBy } from '../../core/review/change.ts';
import { FACES } from '../../core/scene/scene.ts';
import { counted, grouped } from '../../core/words.ts';
import { bitDepthOf } from '../image/depth.ts';
import type { Difference } from './results.ts';
import type { SurfaceMap } from './side.ts';

type PixelGroup = NonNullable<Difference['changes']>[number];

export const WHOLE_FRAME = 'the whole frame';

const MOST_LINES = 8;
/** If this many wall faces hold most of the differing pixels, they are named, however much else differs. */
const FEW_FACES = 3;
/** The texture itself is differing when the changed surfaces cover this share of its visible area. */
const MOST_OF_A_TEXTURE = 0.75;
/** The whole frame counts as changed even if textures that cover this share of it are untouched. */
const SPECK = 0.02;
/** Two neighbouring pixels form an edge if a channel differs between them by this many levels. */
const EDGE_LEVELS = 6;
/** With fewer edges than this, a surface is too plain or too small to tell new light from a new texture. */
const FEW_EDGES = 30;
/** A surface still has its texture if this share of its edges is kept. The rest allows for shadows. */
const MOST_EDGES = 0.8;

/** The pixels that show one surface. */
interface Patch {
  readonly surface: Surface;
  /** How many there are in the frame. */
  area: number;
  /** How many of them differ. */
  differing: number;
  /** The edges beside differing pixels, in either image. */
  edges: number;
  /** Those that are in both images, and whose two sides both became lighter or both became darker. */
  keptEdges: number;
}

/** Describes the pixels that are 1 in `mask` by the surfaces, textures, lighting or wall directions that they show. */
export function groupBySurface(
  mask: Uint8Array,
  surfaces: SurfaceMap,
  images: readonly Raster[],
): PixelGroup[] {
  const byId = countBySurface(mask, surfaces);
  if (images.every((image) => bitDepthOf(image) === 8)) countEdges(byId, mask, surfaces.ids, images);
  const patches = [...byId.values()];
  const isWhole = isWholeFrame(patches);
  const directions = isWhole ? worstDirections(patches) : [];
  const relit = directions.length === 0 ? relitPatches(patches) : [];
  if (isWhole && directions.length === 0 && relit.length === 0 && !isInFewFaces(patches))
    return [{ what: WHOLE_FRAME, pixels: total(patches, 'differing') }];
  const byDirection = directions.map((faces) => groupOf(`${faces[0].surface.face} faces of walls`, faces));
  const byLight = relit.length > 0 ? [groupOf('lighting or fog', relit)] : [];
  const named = new Set([...directions.flat(), ...relit]);
  return largestFirst([
    ...byDirection,
    ...byLight,
    ...listChanges(patches.filter((patch) => !named.has(patch))),
  ]);
}

function groupOf(name: string, patches: readonly Patch[]): PixelGroup {
  return { what: `${name}, on ${counted(patches.length, 'surface')}`, pixels: total(patches, 'differing') };
}

/** Sorts the groups, and sums the smallest into one last line if there are too many to print. */
export function largestFirst(groups: readonly PixelGroup[]): PixelGroup[] {
  const sorted = groups.toSorted((a, b) => b.pixels - a.pixels);
  if (sorted.length <= MOST_LINES) return sorted;
  const rest = sorted.splice(MOST_LINES - 1);
  return [...sorted, { what: `${grouped(rest.length)} smaller changes`, pixels: total(rest, 'pixels') }];
}

function countBySurface(mask: Uint8Array, { ids, surfaceOf }: SurfaceMap): Map<number, Patch> {
  const patches = new Map<number, Patch>();
  for (let pixel = 0; pixel < mask.length; ) {
    const id = ids[pixel];
    const patch = patches.get(id) ?? {
      surface: surfaceOf(id),
      area: 0,
      differing: 0,
      edges: 0,
      keptEdges: 0,
    };
    patches.set(id, patch);
    for (; pixel < mask.length && ids[pixel] === id; pixel++) {
      patch.area++;
      patch.differing += mask[pixel];
    }
  }
  return patches;
}

function countEdges(
  patches: ReadonlyMap<number, Patch>,
  mask: Uint8Array,
  ids: Uint32Array,
  [{ data: before }, { data: after }]: readonly Raster[],
): void {
  for (let pixel = 1; pixel < mask.length; pixel++) {
    if (!(mask[pixel] || mask[pixel - 1]) || ids[pixel] !== ids[pixel - 1]) continue;
    for (let right = pixel * 4; right < pixel * 4 + 3; right++) {
      const left = right - 4;
      const oldStep = before[right] - before[left];
      const newStep = after[right] - after[left];
      if (Math.abs(oldStep) < EDGE_LEVELS && Math.abs(newStep) < EDGE_LEVELS) continue;
      // Bright light clips a channel, which flattens its edges.
      if (Math.max(before[left], before[right], after[left], after[right]) === 255) continue;
      const leftGain = after[left] - before[left];
      const rightGain = after[right] - before[right];
      if (leftGain === 0 && rightGain === 0) continue;
      const patch = patches.get(ids[pixel]) as Patch;
      patch.edges++;
      if (oldStep * newStep > 0 && leftGain * rightGain >= 0) patch.keptEdges++;
    }
  }
}

/**
 * The surfaces that only became lighter or darker. Light leaves a texture's edges in place, while a new texture or a
 * moved camera does not. A single texture may simply have been tinted, so it takes two to suggest lighting.
 */
function relitPatches(patches: readonly Patch[]): Patch[] {
  const touched = changedOf(patches);
  const keepsEdges = ({ edges, keptEdges }: Patch): boolean => keptEdges >= edges * MOST_EDGES;
  const detailed = touched.filter(({ edges }) => edges >= FEW_EDGES);
  const kept = detailed.filter(keepsEdges);
  const isLighting =
    new Set(kept.map(({ surface }) => surface.texture)).size > 1 &&
    total(kept, 'differing') > total(detailed, 'differing') / 4;
  return isLighting ? touched.filter((patch) => patch.edges < FEW_EDGES || keepsEdges(patch)) : [];
}

/** True when every texture and most surfaces changed, as happens when the camera moves. */
function isWholeFrame(patches: readonly Patch[]): boolean {
  const area = total(patches, 'area');
  const touched = changedOf(patches);
  const textures = new Set(touched.map(({ surface }) => surface.texture));
  const spared = patches.filter(
    ({ surface }) => surface.texture !== undefined && !textures.has(surface.texture),
  );
  const isWide = touched.length > MOST_LINES && total(touched, 'area') >= area / 2;
  const isEveryPixel = total(touched, 'differing') === area;
  return textures.size > 1 && (isEveryPixel || (isWide && total(spared, 'area') <= area * SPECK));
}

/** The wall faces of one or two compass directions, if they hold most of the difference and far more than their share. */
function worstDirections(patches: readonly Patch[]): Patch[][] {
  const rate = (some: readonly Patch[]): number => total(some, 'differing') / (total(some, 'area') || 1);
  const directions = FACES.map((face) =>
    patches.filter(({ surface, differing }) => surface.face === face && differing > 0),
  );
  directions.sort((a, b) => rate(b) - rate(a));
  for (const count of [2, 1]) {
    const worst = directions.slice(0, count);
    const faces = new Set(worst.flat());
    const rest = patches.filter((patch) => !faces.has(patch));
    if (
      total(worst.flat(), 'differing') > total(rest, 'differing') &&
      rate(directions[count - 1]) > 2 * rate(rest)
    )
      return worst;
  }
  return [];
}

function isInFewFaces(patches: readonly Patch[]): boolean {
  const walls = patches
    .filter(({ surface }) => surface.kind === 'wall')
    .sort((a, b) => b.differing - a.differing);
  return total(walls.slice(0, FEW_FACES), 'differing') > total(patches, 'differing') / 2;
}

function listChanges(patches: readonly Patch[]): PixelGroup[] {
  return [...groupBy(patches, ({ surface }) => surface.texture)].flatMap(([texture, users]) => {
    if (isMostlyChanged(users)) return groupOf(`texture ${texture}`, changedOf(users));
    // The floor may have been given the texture that the ceiling already had.
    return [...groupBy(users, ({ surface }) => surface.kind)].flatMap(([kind, some]) =>
      isMostlyChanged(some)
        ? groupOf(`${kind}s with texture ${texture}`, changedOf(some))
        : changedOf(some).map(({ surface, differing }) => ({
            what: describeSurface(surface),
            pixels: differing,
          })),
    );
  });
}

function changedOf(patches: readonly Patch[]): Patch[] {
  return patches.filter(({ differing }) => differing > 0);
}

/** Whether most of these surfaces changed, in more than one cell. */
function isMostlyChanged(patches: readonly Patch[]): boolean {
  const changed = changedOf(patches);
  return (
    new Set(changed.map(({ surface }) => String(surface.cell))).size > 1 &&
    (changed.length > MOST_LINES || changed.length > patches.length / 2) &&
    total(changed, 'area') >= total(patches, 'area') * MOST_OF_A_TEXTURE
  );
}

function total<Key extends string>(items: readonly Record<Key, number>[], key: Key): number {
  return items.reduce((sum, item) => sum + item[key], 0);
}
