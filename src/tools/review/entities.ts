// An entity is a sprite or a light. This file matches each entity of the older scene with its counterpart in the
// newer.

import { groupBy } from '../../base/math/lists.ts';
import { length } from '../../base/math/trig.ts';
import { groundAt } from '../../render/model/layout.ts';
import type { Light, Motion, Sprite, Stance } from '../../render/model/scene.ts';
import type { EntityOrigin } from '../../scene/origins.ts';
import { LIGHT_DEFAULTS, PLAIN_LIGHT, PLAIN_SPRITE } from '../../scene/schema/entities.ts';
import type { Spot } from '../../scene/source.ts';
import {
  areAlike,
  type NormalForm,
  type NormalFormOf,
  type NormalValue,
  readAngle,
  sharedEnds,
  signatureOf,
} from './normal-form.ts';
import { type Both, both, type Version, type World } from './world.ts';

export type EntityKind = 'sprite' | 'light';

export interface Entity extends Partial<EntityOrigin> {
  readonly kind: EntityKind;
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** Its texture's name, or its colour. */
  readonly looks: string;
  readonly form: { readonly [key: string]: NormalForm };
}

/** One of the two is absent for an entity that was added or removed. */
export type Match = Both<Entity | undefined>;

/** With more similar entities than this, moved ones are paired in list order instead of by distance. */
const MOST_MEASURED = 200;

function readStance({ x, y, z, angle }: Stance): NormalFormOf<Stance> {
  return { x, y, z, angle: readAngle(angle) };
}

function readMotion({
  times,
  stances,
  followsGround,
}: Motion): NormalFormOf<Omit<Motion, 'sprite' | 'times' | 'stances'>> & { keys: NormalForm } {
  const keys = stances.map((stance, key) => ({
    time: times[key],
    ...readStance(stance),
    ...(followsGround && { z: undefined }),
  }));
  return { keys, followsGround };
}

/** Reads them one at a time, since nearly all are the same on both sides, and there may be half a million. */
function readerOf(world: World, kind: EntityKind): (index: number) => Entity {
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
      const form = { x, y, z, color, intensity, ...PLAIN_LIGHT.withDefaults(light) } satisfies NormalFormOf<
        Omit<Light, 'brightness'>
      > &
        Entity['form'];
      return { kind, index, x, y, z, path, thing, cell, looks: color.text, form };
    }
    const sprite = (scene.sprites as Sprite[])[index];
    const { x, y, z, angle, width, height, castsShadow: shadow = false } = sprite;
    const views = sprite.views.map((id) => world.wholeLook(id) as NormalValue);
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
    } satisfies NormalFormOf<Omit<Sprite, 'castsShadow'> & { shadow: boolean }>;
    const motion = motions.get(index);
    const form = motion ? { ...own, ...readMotion(motion) } : own;
    return { kind, index, x, y, z, path, thing, cell, looks: views[0].text, form };
  };
}

/** Where an excerpt's entity is defined. One that is new or has moved has no spot, since the map may have placed it. */
export function spotInWhole({ scene, origins }: Version, [before, after]: Match): Spot | undefined {
  if (!origins || !before || !after || positionKey(before) !== positionKey(after)) return undefined;
  const { kind, x, y, z } = after;
  const placed = origins.ofPlaced(kind);
  const index = (scene[`${kind}s`] ?? []).findIndex((each) => each.x === x && each.y === y && each.z === z);
  return { path: placed[index]?.path ?? [`${kind}s`, index - placed.length], at: 'key' };
}

const positionKey = ({ x, y }: Entity): string => signatureOf([x, y]);

/** Ways to recognise an entity in the other scene, from the strictest to the loosest. */
const LIKENESSES: readonly ((entity: Entity) => string | undefined)[] = [
  (entity) => `${positionKey(entity)} ${entity.looks}`,
  ({ form }) => signatureOf({ ...form, x: 0, y: 0, z: 0 }),
  positionKey,
  ({ path, looks, thing }) => path && JSON.stringify([path, looks, thing?.path]),
];

/**
 * The entities that are not the same on both sides. `swapped` are the same, but share their place with a sprite that
 * they now hide. `carried` only moved with the floor under them, whose change is reported instead.
 */
export function matchEntities(
  worlds: Both<World>,
  kind: EntityKind,
): { matches: Match[]; swapped: Both<Entity>[]; carried: Both<Entity>[] } {
  const readers = both(worlds, (world) => readerOf(world, kind));
  const counts = both(worlds, ({ scene }) => scene[`${kind}s`]?.length ?? 0);
  const [head, tail] = sharedEnds(counts, (a, b) => areAlike(readers[0](a).form, readers[1](b).form));
  let left = both(readers, (read, side) =>
    Array.from({ length: counts[side] - head - tail }, (_, at) => read(head + at)),
  );

  const pairBy = (keyOf: (entity: Entity) => string | undefined): Both<Entity>[] => {
    const [old, fresh] = both(left, (entities) => groupBy(entities, keyOf));
    const pairs = [...fresh].flatMap(([key, some]) =>
      key === undefined ? [] : pairNearest(old.get(key) ?? [], some),
    );
    left = both(left, (entities, side) => {
      const taken = new Uint8Array(counts[side]);
      for (const pair of pairs) taken[pair[side].index] = 1;
      return entities.filter(({ index }) => !taken[index]);
    });
    return pairs;
  };
  const same = pairBy(({ form }) => signatureOf(form));
  const changed = groupBy(LIKENESSES.flatMap(pairBy), (pair) => onlyFollowsGround(worlds, pair));
  const matches: Match[] = [
    ...left[0].map((old): Match => [old, undefined]),
    ...left[1].map((fresh): Match => [undefined, fresh]),
    ...(changed.get(false) ?? []),
  ];
  return { matches, swapped: kind === 'sprite' ? swappedAmong(same) : [], carried: changed.get(true) ?? [] };
}

function pairNearest(old: readonly Entity[], fresh: readonly Entity[]): Both<Entity>[] {
  const count = Math.min(old.length, fresh.length);
  if (old.length + fresh.length <= 2 || Math.max(old.length, fresh.length) > MOST_MEASURED)
    return old.slice(0, count).map((entity, at) => [entity, fresh[at]]);
  const taken = new Set<Entity>();
  const distance = ([a, b]: Both<Entity>): number => length(a.x - b.x, a.y - b.y);
  return old
    .flatMap((a) => fresh.map((b): Both<Entity> => [a, b]))
    .sort((a, b) => distance(a) - distance(b))
    .filter(([a, b]) => !taken.has(a) && !taken.has(b) && taken.add(a).add(b));
}

function onlyFollowsGround(worlds: Both<World>, pair: Both<Entity>): boolean {
  return areAlike(
    ...both(pair, ({ form, x, y, z }, side) => ({
      ...form,
      z: z - groundAt(worlds[side].scene, x, y),
    })),
  );
}

/** Of two sprites in one place, the later is in front. */
function swappedAmong(same: Both<Entity>[]): Both<Entity>[] {
  const inOrder = same.sort(([, a], [, b]) => a.index - b.index);
  const isReordered = (pairs: Both<Entity>[]): boolean =>
    pairs.some(([{ index }], at) => at > 0 && index < pairs[at - 1][0].index);
  if (!isReordered(inOrder)) return [];
  const overlap = ([a]: Both<Entity>, [b]: Both<Entity>): boolean =>
    a.z < b.z + Number(b.form.height) && b.z < a.z + Number(a.form.height);
  return [...groupBy(inOrder, ([, fresh]) => positionKey(fresh)).values()].flatMap((pairs) =>
    pairs.filter((pair, at) => at > 0 && isReordered([pairs[at - 1], pair]) && overlap(pair, pairs[at - 1])),
  );
}
