// Says what the differing pixels show, for when there is no older scene to explain them.

import { describeSurface, type Surface } from '../../core/render/surface.ts';
import { FACES } from '../../core/scene/scene.ts';
import { counted, grouped } from '../../core/words.ts';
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

/** The pixels that show one surface. */
interface Patch {
  readonly surface: Surface;
  /** How many there are in the frame. */
  area: number;
  /** How many of them differ. */
  differing: number;
}

/** Describes the pixels that are 1 in `mask` by the surfaces, textures or wall directions that they show. */
export function groupBySurface(mask: Uint8Array, surfaces: SurfaceMap): PixelGroup[] {
  const patches = [...countBySurface(mask, surfaces).values()];
  const isWhole = isWholeFrame(patches);
  const directions = isWhole ? worstDirections(patches) : [];
  if (isWhole && directions.length === 0 && !isInFewFaces(patches))
    return [{ what: WHOLE_FRAME, pixels: total(patches, 'differing') }];
  const byDirection = directions.map((faces) => ({
    what: `${faces[0].surface.face} faces of walls, on ${counted(faces.length, 'surface')}`,
    pixels: total(faces, 'differing'),
  }));
  const named = new Set(directions.flat());
  return largestFirst([...byDirection, ...listChanges(patches.filter((patch) => !named.has(patch)))]);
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
    const patch = patches.get(id) ?? { surface: surfaceOf(id), area: 0, differing: 0 };
    patches.set(id, patch);
    for (; pixel < mask.length && ids[pixel] === id; pixel++) {
      patch.area++;
      patch.differing += mask[pixel];
    }
  }
  return patches;
}

/** True when every texture and most surfaces changed, as happens when the camera moves or the fog changes. */
function isWholeFrame(patches: readonly Patch[]): boolean {
  const area = total(patches, 'area');
  const touched = patches.filter(({ differing }) => differing > 0);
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
  const byTexture = new Map<string | undefined, Patch[]>();
  for (const patch of patches) {
    const users = byTexture.get(patch.surface.texture) ?? [];
    byTexture.set(patch.surface.texture, users);
    users.push(patch);
  }
  return [...byTexture].flatMap(([texture, users]) => {
    const changed = users.filter(({ differing }) => differing > 0);
    const isTextureChanged =
      texture !== undefined &&
      new Set(changed.map(({ surface }) => String(surface.cell))).size > 1 &&
      (changed.length > MOST_LINES || changed.length > users.length / 2) &&
      total(changed, 'area') >= total(users, 'area') * MOST_OF_A_TEXTURE;
    return isTextureChanged
      ? [
          {
            what: `texture ${texture}, on ${grouped(changed.length)} surfaces`,
            pixels: total(changed, 'differing'),
          },
        ]
      : changed.map(({ surface, differing }) => ({ what: describeSurface(surface), pixels: differing }));
  });
}

function total<Key extends string>(items: readonly Record<Key, number>[], key: Key): number {
  return items.reduce((sum, item) => sum + item[key], 0);
}
