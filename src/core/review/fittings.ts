// A fitting is a sprite or a light. This file matches each fitting of the older scene with its counterpart in the
// newer.

import { groupBy } from '../math/lists.ts';
import { length } from '../math/trig.ts';
import { groundAt } from '../scene/layout.ts';
import type { EntityOrigin } from '../scene/origins.ts';
import type { Light, Motion, Sprite, Stance } from '../scene/scene.ts';
import { LIGHT_DEFAULTS, PLAIN_LIGHT, PLAIN_SPRITE } from '../scene/schema/entities.ts';
import {
  areAlike,
  type Labeled,
  type Reading,
  type ReadingOf,
  readAngle,
  sharedEnds,
  signatureOf,
} from './readings.ts';
import { type Both, both, type World } from './world.ts';

export type FittingKind = 'sprite' | 'light';

export interface Fitting extends Partial<EntityOrigin> {
  readonly kind: FittingKind;
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Its texture's name, or its colour. */
  readonly looks: string;
  readonly reading: { readonly [key: string]: Reading };
}

/** One of the two is absent for a fitting that was added or removed. */
export type Match = Both<Fitting | undefined>;

/** With more similar fittings than this, moved ones are paired in list order instead of by distance. */
const MOST_MEASURED = 200;

function readStance({ x, y, z, angle }: Stance): ReadingOf<Stance> {
  return { x, y, z, angle: readAngle(angle) };
}

function readMotion({
  times,
  stances,
  followsGround,
}: Motion): ReadingOf<Omit<Motion, 'sprite' | 'times' | 'stances'>> & { keys: Reading } {
  const keys = stances.map((stance, key) => ({
    time: times[key],
    ...readStance(stance),
    ...(followsGround && { z: undefined }),
  }));
  return { keys, followsGround };
}

/** Reads them one at a time, since nearly all are the same on both sides, and there may be half a million. */
function readerOf(world: World, kind: FittingKind): (index: number) => Fitting {
  const { scene, origins } = world;
  const placed = origins?.ofPlaced(kind) ?? [];
  const motions = new Map(scene.motions?.map((motion) => [motion.sprite, motion]));
  return (index) => {
    const { path, thing, cell }: Partial<EntityOrigin> = placed[index] ?? {
      path: origins && [`${kind}s`, index - placed.length],
    };
    if (kind === 'light') {
      const light = (scene.lights as Light[])[index];
      const { x, y, z, brightness } = light;
      const { color, intensity } = world.brightness(brightness, path, LIGHT_DEFAULTS);
      const reading = { x, y, z, color, intensity, ...PLAIN_LIGHT.withDefaults(light) } satisfies ReadingOf<
        Omit<Light, 'brightness'>
      > &
        Fitting['reading'];
      return { kind, index, x, y, z, path, thing, cell, looks: color.text, reading };
    }
    const sprite = (scene.sprites as Sprite[])[index];
    const { x, y, z, angle, width, height, castsShadow: shadow = false } = sprite;
    const views = sprite.views.map((id) => world.wholeLook(id) as Labeled);
    const own = {
      x,
      y,
      z,
      angle: readAngle(angle),
      height,
      width,
      views: views.length > 1 ? views : views[0],
      shadow,
      class: sprite.class,
      ...PLAIN_SPRITE.withDefaults(sprite),
    } satisfies ReadingOf<Omit<Sprite, 'castsShadow'> & { shadow: boolean }>;
    const motion = motions.get(index);
    const reading = motion ? { ...own, ...readMotion(motion) } : own;
    return { kind, index, x, y, z, path, thing, cell, looks: views[0].text, reading };
  };
}

const positionKey = ({ x, y }: Fitting): string => signatureOf([x, y]);

/** Ways to recognise a fitting in the other scene, from the strictest to the loosest. */
const LIKENESSES: readonly ((fitting: Fitting) => string | undefined)[] = [
  (fitting) => `${positionKey(fitting)} ${fitting.looks}`,
  ({ reading }) => signatureOf({ ...reading, x: 0, y: 0, z: 0 }),
  positionKey,
  ({ path, looks, thing }) => path && JSON.stringify([path, looks, thing?.path]),
];

/**
 * The fittings that are not the same on both sides. `swapped` are the same, but share their place with a sprite that
 * they now hide. `carried` only moved with the floor under them, whose change is reported instead.
 */
export function matchFittings(
  worlds: Both<World>,
  kind: FittingKind,
): { matches: Match[]; swapped: Both<Fitting>[]; carried: Both<Fitting>[] } {
  const readers = both(worlds, (world) => readerOf(world, kind));
  const counts = both(worlds, ({ scene }) => scene[`${kind}s`]?.length ?? 0);
  const [head, tail] = sharedEnds(counts, (a, b) => areAlike(readers[0](a).reading, readers[1](b).reading));
  let left = both(readers, (read, side) =>
    Array.from({ length: counts[side] - head - tail }, (_, at) => read(head + at)),
  );

  const pairBy = (keyOf: (fitting: Fitting) => string | undefined): Both<Fitting>[] => {
    const [old, fresh] = both(left, (fittings) => groupBy(fittings, keyOf));
    const pairs = [...fresh].flatMap(([key, some]) =>
      key === undefined ? [] : pairNearest(old.get(key) ?? [], some),
    );
    left = both(left, (fittings, side) => {
      const taken = new Uint8Array(counts[side]);
      for (const pair of pairs) taken[pair[side].index] = 1;
      return fittings.filter(({ index }) => !taken[index]);
    });
    return pairs;
  };
  const same = pairBy(({ reading }) => signatureOf(reading));
  const changed = groupBy(LIKENESSES.flatMap(pairBy), (pair) => onlyFollowsGround(worlds, pair));
  const matches: Match[] = [
    ...left[0].map((old): Match => [old, undefined]),
    ...left[1].map((fresh): Match => [undefined, fresh]),
    ...(changed.get(false) ?? []),
  ];
  return { matches, swapped: kind === 'sprite' ? swappedAmong(same) : [], carried: changed.get(true) ?? [] };
}

function pairNearest(old: readonly Fitting[], fresh: readonly Fitting[]): Both<Fitting>[] {
  const count = Math.min(old.length, fresh.length);
  if (old.length + fresh.length <= 2 || Math.max(old.length, fresh.length) > MOST_MEASURED)
    return old.slice(0, count).map((fitting, at) => [fitting, fresh[at]]);
  const taken = new Set<Fitting>();
  const distance = ([a, b]: Both<Fitting>): number => length(a.x - b.x, a.y - b.y);
  return old
    .flatMap((a) => fresh.map((b): Both<Fitting> => [a, b]))
    .sort((a, b) => distance(a) - distance(b))
    .filter(([a, b]) => !taken.has(a) && !taken.has(b) && taken.add(a).add(b));
}

function onlyFollowsGround(worlds: Both<World>, pair: Both<Fitting>): boolean {
  return areAlike(
    ...both(pair, ({ reading, x, y, z }, side) => ({
      ...reading,
      z: z - groundAt(worlds[side].scene, x, y),
    })),
  );
}

/** Of two sprites in one place, the later is in front. */
function swappedAmong(same: Both<Fitting>[]): Both<Fitting>[] {
  const inOrder = same.sort(([, a], [, b]) => a.index - b.index);
  const isReordered = (pairs: Both<Fitting>[]): boolean =>
    pairs.some(([{ index }], at) => at > 0 && index < pairs[at - 1][0].index);
  if (!isReordered(inOrder)) return [];
  const overlap = ([a]: Both<Fitting>, [b]: Both<Fitting>): boolean =>
    a.z < b.z + Number(b.reading.height) && b.z < a.z + Number(a.reading.height);
  return [...groupBy(inOrder, ([, fresh]) => positionKey(fresh)).values()].flatMap((pairs) =>
    pairs.filter((pair, at) => at > 0 && isReordered([pairs[at - 1], pair]) && overlap(pair, pairs[at - 1])),
  );
}
