// "What changed": differing pixels, grouped by what they show.

import { describeSurface, type Surface } from '../../core/render/surface.ts';
import { FACES } from '../../core/scene/scene.ts';
import { counted, grouped } from '../../core/words.ts';
import type { Difference } from './results.ts';
import type { SurfaceMap } from './side.ts';

type Change = NonNullable<Difference['changes']>[number];

export const WHOLE_FRAME = 'the whole frame';

const MOST_LINES = 8;
/** If this many walls' faces hold most of the differing pixels, they are named, however much else differs. */
const FEW_FACES = 3;
/** A texture changed, and not some of the places that use it, if its changed surfaces are this much of it in view. */
const MOST_OF_A_TEXTURE = 0.75;
/** Textures that cover no more of the frame than this may escape a change of the whole. */
const SPECK = 0.02;

/** One surface, as one side shows it. */
interface Patch {
  readonly surface: Surface;
  /** Its pixels in the frame. */
  area: number;
  /** Those of them that differ. */
  differing: number;
  /** Those of them that are put down to this surface, and not to the one that the other side shows there. */
  blamed: number;
}

/** `former` is the expected side, where both sides are scenes. */
export function explainChanges(mask: Uint8Array, shown: SurfaceMap, former?: SurfaceMap): Change[] {
  const now = countBySurface(mask, shown);
  const before = former && countBySurface(mask, former);
  // A wall that is taken away bares many surfaces, and a new one hides many: the larger patch is the cause.
  for (let pixel = mask.indexOf(1); pixel >= 0 && pixel < mask.length; pixel++) {
    if (!mask[pixel]) continue;
    const patch = now.get(shown.ids[pixel]) as Patch;
    const old = former && before?.get(former.ids[pixel]);
    (old && old.differing > patch.differing && !isSamePlace(old, patch) ? old : patch).blamed++;
  }

  const patches = [...now.values()];
  const isWhole = isWholeFrame(patches);
  const ways = isWhole ? worstWays(patches) : [];
  if (isWhole && ways.length === 0 && !isInFewFaces(patches))
    return [{ what: WHOLE_FRAME, pixels: total(patches, 'differing') }];
  const byWay = ways.map((faces) => ({
    what: `walls' ${faces[0].surface.face} faces, on ${counted(faces.length, 'surface')}`,
    pixels: total(faces, 'blamed'),
  }));
  const named = new Set(ways.flat());
  const others = patches.filter((patch) => !named.has(patch));
  const gone = listChanges([...(before?.values() ?? [])]).map(({ what, pixels }) => ({
    what: `formerly ${what}`,
    pixels,
  }));
  const changes = [...byWay, ...listChanges(others), ...gone].sort((a, b) => b.pixels - a.pixels);
  if (changes.length <= MOST_LINES) return changes;
  const rest = changes.splice(MOST_LINES - 1);
  return [...changes, { what: `${grouped(rest.length)} smaller changes`, pixels: total(rest, 'pixels') }];
}

function countBySurface(mask: Uint8Array, { ids, surfaceOf }: SurfaceMap): Map<number, Patch> {
  const patches = new Map<number, Patch>();
  for (let pixel = 0; pixel < mask.length; ) {
    const id = ids[pixel];
    const patch = patches.get(id) ?? { surface: surfaceOf(id), area: 0, differing: 0, blamed: 0 };
    patches.set(id, patch);
    for (; pixel < mask.length && ids[pixel] === id; pixel++) {
      patch.area++;
      patch.differing += mask[pixel];
    }
  }
  return patches;
}

function isSamePlace({ surface: a }: Patch, { surface: b }: Patch): boolean {
  return a.kind === b.kind && a.face === b.face && a.cell?.[0] === b.cell?.[0] && a.cell?.[1] === b.cell?.[1];
}

/** As when the eye moves, or the fog: every texture is touched, and most surfaces are. */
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

/** The faces that look one or two ways, if they hold most of the difference and far more than their share of it. */
function worstWays(patches: readonly Patch[]): Patch[][] {
  const rate = (some: readonly Patch[]): number => total(some, 'differing') / (total(some, 'area') || 1);
  const ways = FACES.map((face) =>
    patches.filter(({ surface, blamed }) => surface.face === face && blamed > 0),
  );
  ways.sort((a, b) => rate(b) - rate(a));
  for (const count of [2, 1]) {
    const worst = ways.slice(0, count);
    const faces = new Set(worst.flat());
    const rest = patches.filter((patch) => !faces.has(patch));
    if (total(worst.flat(), 'differing') > total(rest, 'differing') && rate(ways[count - 1]) > 2 * rate(rest))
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

function listChanges(patches: readonly Patch[]): Change[] {
  const byTexture = new Map<string | undefined, Patch[]>();
  for (const patch of patches) {
    const users = byTexture.get(patch.surface.texture) ?? [];
    byTexture.set(patch.surface.texture, users);
    users.push(patch);
  }
  return [...byTexture].flatMap(([texture, users]) => {
    const changed = users.filter(({ blamed }) => blamed > 0);
    const isTextureChanged =
      texture !== undefined &&
      new Set(changed.map(({ surface }) => String(surface.cell))).size > 1 &&
      (changed.length > MOST_LINES || changed.length > users.length / 2) &&
      total(changed, 'area') >= total(users, 'area') * MOST_OF_A_TEXTURE;
    return isTextureChanged
      ? [
          {
            what: `texture ${texture}, on ${grouped(changed.length)} surfaces`,
            pixels: total(changed, 'blamed'),
          },
        ]
      : changed.map(({ surface, blamed }) => ({ what: describeSurface(surface), pixels: blamed }));
  });
}

function total<Key extends string>(items: readonly Record<Key, number>[], key: Key): number {
  return items.reduce((sum, item) => sum + item[key], 0);
}
