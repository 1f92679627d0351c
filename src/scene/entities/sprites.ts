import { LIMITS } from '../../base/limits.ts';
import { sum } from '../../base/math/lists.ts';
import { DECIMAL, dimensions, quote, rounded } from '../../base/words.ts';
import { groundAt, isOnMap, type Layout, tileAt, tileTitle } from '../../render/model/layout.ts';
import type {
  Motion,
  Owner,
  Scene,
  Sprite,
  Stance,
  Texture,
  TextureId,
  Tile,
} from '../../render/model/scene.ts';
import { checkKeyOrder } from '../key-order.ts';
import { type Problems, pathName } from '../problems.ts';
import {
  PLAIN_SPRITE,
  SPRITE_DEFAULTS,
  type SpriteInput,
  type SpriteOrTextureInput,
} from '../schema/entities.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { type TexturePlan, withGlow } from '../textures/plan.ts';
import type { TextureTable } from '../textures/table.ts';
import { type Group, Placer, partName, type SpritePart, type Thing, type Tiling } from './placing.ts';

/** A listed sprite, or a tile's or a prop's, which has no `x` and `y`. */
type SpriteData = NonNullable<Sifted<SpriteInput>>;
type Placed = Pick<Scene, 'sprites' | 'firstListedSprite' | 'spriteKinds' | 'spriteRoster' | 'motions'>;

export function planSpritePart(
  input: NonNullable<Sifted<SpriteOrTextureInput>>,
  path: Path,
  textures: TextureTable,
  report: Problems,
): SpritePart {
  if (
    typeof input === 'string' ||
    'file' in input ||
    'pattern' in input ||
    'layers' in input ||
    'frames' in input ||
    'oneOf' in input
  ) {
    return { path, plans: [textures.wholePlan(input, path, 'sprite')] };
  }
  checkKeyOrder(input.keys ?? [], [...path, 'keys'], report);
  return { ...input, path, plans: planViews(input, path, textures, report) };
}

/**
 * Checks the sprites, and gives the function that places them once the textures' sizes are known.
 * That function adds a warning to `mistakes` for each sprite that seems misplaced.
 */
export function planSprites(
  listed: readonly SpriteData[],
  layout: Layout | undefined,
  tiling: Tiling,
  table: TextureTable,
  report: Problems,
): (textures: readonly Texture[], mistakes: Problems) => Placed {
  const placer = new Placer('sprite', layout?.grid, tiling);
  const total = countWithinLimits(placer, listed, report);
  if (total === undefined) return () => ({});
  const { groups } = placer;
  const named = checkNames(groups, listed, report);

  const use = (plans: readonly TexturePlan[]): TextureId[] => plans.map((plan) => table.use(plan));
  const parts = new Set(groups.flatMap(({ sprite }) => sprite));
  const partIds = new Map(Array.from(parts, (part) => [part, use(part.plans)]));
  // Many sprites share few textures, so each is looked up once.
  const known = new Map<string, TextureId[]>();
  const listedIds = listed.map((sprite, index) => {
    checkPosition(sprite, ['sprites', index], report);
    const key = JSON.stringify({ texture: sprite.texture, views: sprite.views, glow: sprite.glow });
    let ids = known.get(key);
    if (!ids) {
      ids = use(planViews(sprite, ['sprites', index], table, report));
      known.set(key, ids);
    }
    return ids;
  });

  const spriteKinds = Array.from(partIds, ([part, views]) => ({
    views,
    ...(part.class && { class: part.class }),
    ...(part.blend === 'add' && { blend: part.blend }),
  }));
  const kinds = spriteKinds.length > 0 ? { spriteKinds } : {};

  return (textures, mistakes) => {
    if (!layout || total === 0) return kinds;
    const sprites: Sprite[] = [];
    const motions: Motion[] = [];
    const isGrounded = new Uint8Array(total);
    const owners = new Map<number, Owner>();
    const place = (data: SpriteData, views: readonly TextureId[], path: Path, site: Site): void => {
      const [index, { thing }, { keys }] = [sprites.length, site, data];
      const { picture } = textures[views[0]];
      const height = data.height ?? SPRITE_DEFAULTS.height;
      const width = data.width ?? (height * picture.width) / picture.height;
      const stances = stancesOf(layout, data, site);
      const [{ x, y, z, angle }] = stances;
      sprites.push({
        views,
        x,
        y,
        z,
        width,
        height,
        angle,
        ...(data.shadow && { castsShadow: true }),
        ...(data.class && { class: data.class }),
        ...PLAIN_SPRITE.load(data),
      });

      const hasOwnZ = data.z !== undefined || Boolean(keys?.some((key) => key.z !== undefined));
      const followsGround = !hasOwnZ && thing?.z === undefined;
      isGrounded[index] = Number(followsGround);
      if (keys && keys.length > 1) {
        motions.push({
          sprite: index,
          times: keys.map(({ time }) => time as number),
          stances,
          followsGround,
        });
      }
      if (thing) owners.set(index, thing.owner);
      for (const name of namesOf(data, thing)) named.get(name)?.push(index);

      warnOfOverruled(data, path, mistakes);
      for (const [key, stance] of stances.entries()) {
        const mistake = misplacement(
          layout,
          stance,
          height,
          thing ? thing.z !== undefined : hasOwnZ,
          site.home,
        );
        if (!mistake) continue;
        const at = keys && stances.length > 1 ? [...path, 'keys', key] : path;
        const cause = `${partName(at, thing)} at x ${rounded(stance.x)}, y ${rounded(stance.y)} is ${mistake}`;
        mistakes.add({
          path: thing?.path ?? at,
          kind: 'sprite',
          code: 'misplaced-sprite',
          cause,
          remedy: 'Move it to an open cell.',
        });
      }
    };
    placer.visit((part, x, y, thing, cell) => {
      const home = cell === undefined ? undefined : layout.tiles[layout.grid.cells[cell]];
      place(part, partIds.get(part) as TextureId[], part.path, { x, y, thing, home });
    });
    for (const [index, sprite] of listed.entries()) {
      // If x or y is missing here, the first key has it.
      place(sprite, listedIds[index], ['sprites', index], { x: sprite.x as number, y: sprite.y as number });
    }
    return {
      sprites,
      ...kinds,
      spriteRoster: { named, isGrounded, owners },
      ...(listed.length > 0 && { firstListedSprite: total - listed.length }),
      ...(motions.length > 0 && { motions }),
    };
  };
}

/** Where a sprite is placed, and by which thing and which tile, if any. */
interface Site extends Pick<Stance, 'x' | 'y'> {
  readonly thing?: Thing;
  readonly home?: Tile;
}

/** One for each key, or the only one. Until a height is given, it stands on the ground. */
function stancesOf(layout: Layout, data: SpriteData, { x, y, thing }: Site): Stance[] {
  let z = data.z ?? undefined;
  let angle = data.angle ?? SPRITE_DEFAULTS.angle;
  const keys: Omit<NonNullable<SpriteData['keys']>[number], 'time'>[] = data.keys ?? [{}];
  return keys.map((key) => {
    [x, y, z, angle] = [key.x ?? x, key.y ?? y, key.z ?? z, key.angle ?? angle];
    if (!thing) return { x, y, z: z ?? groundAt(layout, x, y), angle };
    return { x, y, z: (thing.z ?? groundAt(layout, x, y)) + (z ?? 0), angle: angle + (thing.angle % 360) };
  });
}

/** How many sprites the scene has, or undefined if it is past a limit. */
function countWithinLimits(
  placer: Placer<'sprite'>,
  listed: readonly SpriteData[],
  report: Problems,
): number | undefined {
  const count = (
    weigh: (sprites: readonly SpriteData[]) => number,
    most: number,
    what: string,
  ): number | undefined => {
    const { total, path } = placer.total(weigh, weigh(listed));
    if (total <= most) return total;
    report.add({
      path,
      at: 'key',
      code: 'over-limit',
      cause: `the scene has ${total} ${what}, past the limit of ${most}`,
      remedy:
        "Use fewer. A tile's sprite counts once for each of its cells, and a prop's each time that it is placed.",
    });
    return undefined;
  };
  const countKeys = (sprites: readonly SpriteData[]): number =>
    sum(sprites.map(({ keys }) => keys?.length ?? 0));
  const total = count(({ length }) => length, LIMITS.sprites, 'sprites');
  return total !== undefined && count(countKeys, LIMITS.spriteKeys, 'sprite keys') !== undefined
    ? total
    : undefined;
}

/** A listed sprite needs a position, of its own or in its first key. */
function checkPosition(sprite: SpriteData, path: Path, report: Problems): void {
  const { keys } = sprite;
  if (keys === null) return;
  if (keys) checkKeyOrder(keys, [...path, 'keys'], report);
  const missing = (['x', 'y'] as const).filter(
    (axis) => sprite[axis] === undefined && keys?.[0][axis] === undefined,
  );
  if (missing.length === 0) return;
  report.add({
    path,
    kind: 'missing key',
    code: 'missing-key',
    cause: `${pathName(path)} has no ${missing.map(quote).join(' or ')}`,
    remedy: `Add ${missing.join(' and ')}, in tiles${keys ? ', to the sprite or to its first key' : ''}.`,
  });
}

/** A sprite waits at its first key, and does not travel there from its own x and y. */
function warnOfOverruled(data: SpriteData, path: Path, mistakes: Problems): void {
  if (!data.keys) return;
  for (const name of ['x', 'y', 'z', 'angle'] as const) {
    const [own, keyed] = [data[name], data.keys[0][name]];
    if (own === undefined || keyed === undefined || own === keyed) continue;
    const cause = `${pathName([...path, name])} has no effect, since the sprite starts at its first key's ${keyed}`;
    mistakes.add({
      path: [...path, name],
      kind: 'sprite',
      code: 'needless-key',
      cause,
      remedy: 'Put it in an earlier key.',
    });
  }
}

/** Its own name, its thing's, and the two together. */
function namesOf({ name }: SpriteData, thing: Thing | undefined): string[] {
  if (!thing?.name) return name ? [name] : [];
  return name ? [...new Set([name, thing.name, `${thing.name}.${name}`])] : [thing.name];
}

/** Gives each name an empty list. Tiles and props may share a name, but a listed sprite's or thing's is its own. */
function checkNames(
  groups: readonly Group[],
  listed: readonly SpriteData[],
  report: Problems,
): Map<string, number[]> {
  const owners = new Map<string, Path>();
  const claim = (name: string, owner: Path, mayShare: boolean): void => {
    const [path, rival] = [[...owner, 'name'], owners.get(name)];
    if (DECIMAL.test(name)) {
      const remedy = 'Put a letter in it: a number means an index in the list of sprites.';
      report.add({
        path,
        kind: 'name',
        code: 'bad-value',
        cause: `${pathName(path)} cannot be the number ${name}`,
        remedy,
      });
    } else if (rival && !mayShare) {
      const cause = `${pathName(owner)} cannot be named ${quote(name)}, as ${pathName(rival)} is`;
      report.add({ path, kind: 'name', code: 'duplicate-name', cause, remedy: 'Give it a different name.' });
    }
    owners.set(name, rival ?? owner);
  };
  for (const { sprite, thing } of groups) {
    for (const { name, path } of sprite) {
      if (name) claim(name, path, true);
      if (name && thing?.name) claim(`${thing.name}.${name}`, path, true);
    }
  }
  // Those of tiles come first.
  for (const { thing } of groups)
    if (thing?.name) claim(thing.name, thing.path, thing.owner.thing === undefined);
  for (const [index, { name }] of listed.entries()) if (name) claim(name, ['sprites', index], false);
  return new Map(Array.from(owners.keys(), (name) => [name, []]));
}

/** Finishes "it is …". `home` is the tile that placed the sprite, if one did: a statue on its own pillar is no mistake. */
function misplacement(
  layout: Layout,
  { x, y, z }: Stance,
  height: number,
  hasZ: boolean,
  home?: Tile,
): string | undefined {
  if (!isOnMap(layout, x, y)) return `off the ${dimensions(layout.grid)} map`;
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const tile = tileAt(layout, i, j);
  if (tile === layout.tiles[0]) return `off the map, over the void of cell (${i}, ${j})`;
  // On a grid line, it hangs on the wall's face.
  const isBuried = z + height / 2 < tile.height && x !== i && y !== j;
  const isLifted = !hasZ && tile !== home && tile.height >= layout.wallHeight;
  if (!tile.wall || !(isBuried || isLifted)) return undefined;
  const wall = `inside the wall of cell (${i}, ${j}), ${tileTitle(tile)}`;
  return isLifted ? `${wall}, so it is put on top` : wall;
}

function planViews(
  { texture, views, glow }: SpriteData,
  path: Path,
  textures: TextureTable,
  report: Problems,
): TexturePlan[] {
  if ((texture === undefined) === (views === undefined)) {
    const has = texture === undefined ? 'no "texture"' : 'both "texture" and "views"';
    const remedy = 'Give it either a texture, or views: a list of 4 or 8 textures.';
    report.add({ path, kind: 'sprite', code: 'bad-sprite', cause: `${pathName(path)} has ${has}`, remedy });
  }
  const plans = views
    ? views.map((view, index) => textures.wholePlan(view, [...path, 'views', index], 'sprite'))
    : [textures.wholePlan(texture ?? null, [...path, 'texture'], 'sprite')];
  return plans.map((plan) => withGlow(plan, glow));
}
