import { LIMITS } from '../../limits.ts';
import { dimensions } from '../../words.ts';
import { isOnMap, type Layout, tileAt } from '../layout.ts';
import type { Tiling } from '../map/tiles.ts';
import { pathName, quote, type Report } from '../report.ts';
import type { Sprite, Texture, TextureId, Tile } from '../scene.ts';
import type { SpriteInput, TileSpriteInput } from '../schema/fittings.ts';
import { DEFAULTS, type TileInput } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import { type Look, withGlow } from '../textures/paint.ts';
import type { TextureTable } from '../textures/table.ts';
import { countPlaced, forEachPlaced, indexOfGreatest, sum } from './placing.ts';

type Figure = NonNullable<Sifted<TileSpriteInput>>;
type Listed = NonNullable<Sifted<SpriteInput>>;

/** A tile's sprite, whose textures get ids only if the map uses the tile. */
export type SpritePlan = Figure & { readonly looks: readonly Look[] };

export function planTileSprite(
  input: NonNullable<Sifted<TileInput['sprite']>>,
  path: Path,
  textures: TextureTable,
  report: Report,
): SpritePlan {
  if (typeof input === 'string' || 'file' in input || 'pattern' in input || 'frames' in input) {
    return { looks: [textures.look(input, path)] };
  }
  return { ...input, looks: looksOf(input, path, textures, report) };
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
): (textures: readonly Texture[], slips: Report) => Sprite[] {
  const use = (looks: readonly Look[]): TextureId[] => looks.map((look) => table.use(look));
  const byTile = fittings.map(
    ({ sprite, path = [] }) => sprite && { ...sprite, ids: use(sprite.looks), path: [...path, 'sprite'] },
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
    return () => [];
  }

  // Many sprites share few textures, so each is looked up once.
  const known = new Map<string, TextureId[]>();
  const listedIds = listed.map((sprite, index) => {
    const key = JSON.stringify({ texture: sprite.texture, views: sprite.views, glow: sprite.glow });
    let ids = known.get(key);
    if (!ids) {
      ids = use(looksOf(sprite, ['sprites', index], table, report));
      known.set(key, ids);
    }
    return ids;
  });

  return (textures, slips) => {
    if (!layout) return [];
    const sprites: Sprite[] = [];
    const place = (
      figure: Figure,
      views: readonly TextureId[],
      x: number,
      y: number,
      path: Path,
      home?: Tile,
    ): void => {
      const { picture } = textures[views[0]];
      const z = figure.z ?? tileAt(layout, Math.floor(x), Math.floor(y)).height;
      const height = figure.height ?? DEFAULTS.sprite.height;
      const width = figure.width ?? (height * picture.width) / picture.height;
      const sprite = { views, x, y, z, width, height, angle: figure.angle ?? DEFAULTS.sprite.angle };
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
    return sprites;
  };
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

function looksOf(
  { texture, views, glow }: Figure,
  path: Path,
  textures: TextureTable,
  report: Report,
): Look[] {
  if ((texture === undefined) === (views === undefined)) {
    const has = texture === undefined ? 'no "texture"' : 'both "texture" and "views"';
    const remedy = 'Give it either a texture, or views: a list of 4 or 8 textures.';
    report.add({ path, kind: 'sprite', cause: `${pathName(path)} has ${has}`, remedy });
  }
  const looks = views
    ? views.map((view, index) => textures.look(view, [...path, 'views', index]))
    : [textures.look(texture ?? null, [...path, 'texture'])];
  return looks.map((look) => withGlow(look, glow));
}
