import { LIMITS } from '../../limits.ts';
import { indexOfGreatest, sum } from '../../math/lists.ts';
import { DECIMAL, dimensions } from '../../words.ts';
import { groundAt, isOnMap, type Layout, tileAt } from '../layout.ts';
import { pathName, quote, type Report } from '../report.ts';
import type { Sprite, SpriteRoster, Texture, TextureId, Tile } from '../scene.ts';
import type { SpriteInput, TileSpriteInput } from '../schema/fittings.ts';
import { DEFAULTS, type TileInput } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { type TexturePlan, withGlow } from '../textures/plan.ts';
import type { TextureTable } from '../textures/table.ts';
import { countPlaced, forEachPlaced, type SpritePlan, type Tiling } from './placing.ts';

type Figure = NonNullable<Sifted<TileSpriteInput>>;
type Listed = NonNullable<Sifted<SpriteInput>>;

export function planTileSprite(
  input: NonNullable<Sifted<TileInput['sprite']>>,
  path: Path,
  textures: TextureTable,
  report: Report,
): SpritePlan {
  if (typeof input === 'string' || 'file' in input || 'pattern' in input || 'frames' in input) {
    return { plans: [textures.plan(input, path)] };
  }
  return { ...input, plans: planViews(input, path, textures, report) };
}

/**
 * Checks the sprites, and gives the function that places them once the textures' sizes are known.
 * That function tells `slips` of those that seem misplaced.
 */
export function planSprites(
  listed: readonly Listed[],
  layout: Layout | undefined,
  { fittings }: Tiling,
  table: TextureTable,
  report: Report,
): (textures: readonly Texture[], slips: Report) => { sprites: Sprite[]; roster?: SpriteRoster } {
  const use = (plans: readonly TexturePlan[]): TextureId[] => plans.map((plan) => table.use(plan));
  const byTile = fittings.map(
    ({ sprite, path = [] }) => sprite && { ...sprite, ids: use(sprite.plans), path: [...path, 'sprite'] },
  );
  const counts = layout ? [...countPlaced(layout.grid, byTile)] : [];
  const total = sum(counts) + listed.length;
  if (total > LIMITS.sprites) {
    const paths = [['sprites'], ...fittings.map(({ path = [] }) => [...path, 'sprite'])];
    report.add({
      path: paths[indexOfGreatest([listed.length, ...counts])],
      at: 'key',
      cause: `the scene has ${total} sprites, past the limit of ${LIMITS.sprites}`,
      remedy: "Use fewer. A tile's sprite counts once for each of its cells.",
    });
    return () => ({ sprites: [] });
  }
  const named = checkNames(byTile, listed, report);

  // Many sprites share few textures, so each is looked up once.
  const known = new Map<string, TextureId[]>();
  const listedIds = listed.map((sprite, index) => {
    const key = JSON.stringify({ texture: sprite.texture, views: sprite.views, glow: sprite.glow });
    let ids = known.get(key);
    if (!ids) {
      ids = use(planViews(sprite, ['sprites', index], table, report));
      known.set(key, ids);
    }
    return ids;
  });

  return (textures, slips) => {
    if (!layout || total === 0) return { sprites: [] };
    const sprites: Sprite[] = [];
    const isGrounded = new Uint8Array(total);
    const place = (
      figure: Figure,
      views: readonly TextureId[],
      x: number,
      y: number,
      path: Path,
      home?: Tile,
    ): void => {
      const { picture } = textures[views[0]];
      const z = figure.z ?? groundAt(layout, x, y);
      const height = figure.height ?? DEFAULTS.sprite.height;
      const width = figure.width ?? (height * picture.width) / picture.height;
      const sprite = { views, x, y, z, width, height, angle: figure.angle ?? DEFAULTS.sprite.angle };
      isGrounded[sprites.length] = Number(figure.z === undefined);
      if (figure.name) named.get(figure.name)?.push(sprites.length);
      sprites.push(sprite);
      const slip = misplacement(layout, sprite, figure.z !== undefined, home);
      if (slip)
        slips.add({
          path,
          kind: 'sprite',
          cause: `${pathName(path)} at x ${x}, y ${y} is ${slip}`,
          remedy: 'Move it to an open cell.',
        });
    };
    forEachPlaced(layout.grid, byTile, (sprite, x, y, tile) =>
      place(sprite, sprite.ids, x, y, sprite.path, layout.tiles[tile]),
    );
    for (const [index, sprite] of listed.entries()) {
      place(sprite, listedIds[index], sprite.x as number, sprite.y as number, ['sprites', index]);
    }
    return { sprites, roster: { named, isGrounded } };
  };
}

/** Gives each name an empty list. Tiles may share a name, but a listed sprite's is its own. */
function checkNames(
  byTile: readonly ((Figure & { readonly path: Path }) | undefined)[],
  listed: readonly Listed[],
  report: Report,
): Map<string, number[]> {
  const owners = new Map<string, Path>();
  const claim = (name: string, owner: Path, mayShare: boolean): void => {
    const [path, rival] = [[...owner, 'name'], owners.get(name)];
    if (DECIMAL.test(name)) {
      const remedy = 'Put a letter in it: a number stands for a place in the list of sprites.';
      report.add({ path, kind: 'name', cause: `${pathName(path)} cannot be the number ${name}`, remedy });
    } else if (rival && !mayShare) {
      const cause = `${pathName(owner)} cannot be named ${quote(name)}, as ${pathName(rival)} is`;
      report.add({ path, kind: 'name', cause, remedy: 'Give it a name of its own.' });
    }
    owners.set(name, rival ?? owner);
  };
  for (const sprite of byTile) if (sprite?.name) claim(sprite.name, sprite.path, true);
  for (const [index, { name }] of listed.entries()) if (name) claim(name, ['sprites', index], false);
  return new Map(Array.from(owners.keys(), (name) => [name, []]));
}

/** Finishes "it is …". `home` is the tile that placed the sprite, if one did: a statue on its own pillar is no slip. */
function misplacement(
  layout: Layout,
  { x, y, z, height }: Sprite,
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
  const wall = `inside the wall of cell (${i}, ${j}), symbol ${quote(tile.symbol)}`;
  return isLifted ? `${wall}, so it is put on top` : wall;
}

function planViews(
  { texture, views, glow }: Figure,
  path: Path,
  textures: TextureTable,
  report: Report,
): TexturePlan[] {
  if ((texture === undefined) === (views === undefined)) {
    const has = texture === undefined ? 'no "texture"' : 'both "texture" and "views"';
    const remedy = 'Give it either a texture, or views: a list of 4 or 8 textures.';
    report.add({ path, kind: 'sprite', cause: `${pathName(path)} has ${has}`, remedy });
  }
  const plans = views
    ? views.map((view, index) => textures.plan(view, [...path, 'views', index]))
    : [textures.plan(texture ?? null, [...path, 'texture'])];
  return plans.map((plan) => withGlow(plan, glow));
}
