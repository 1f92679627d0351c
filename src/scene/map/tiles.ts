import { quote } from '../../base/words.ts';
import { axisOf } from '../../render/level/blocks.ts';
import { hasCeiling } from '../../render/model/layout.ts';
import { FACES, type Face, type Panel, type TextureId, type Tile } from '../../render/model/scene.ts';
import { ambientOf } from '../entities/lights.ts';
import type { TileEntities, Tiling } from '../entities/placing.ts';
import { PropTable } from '../entities/props.ts';
import { checkKeyOrder } from '../key-order.ts';
import { builtInWall } from '../patterns/walls.ts';
import { Problems, pathName } from '../problems.ts';
import { AMBIENT_DEFAULTS, SUN_DEFAULTS } from '../schema/lighting.ts';
import { PANEL_DEFAULTS, type PanelInput, PLAIN_PANEL } from '../schema/panel.ts';
import { PLAIN_TILE, SCENE_DEFAULTS, type TileInput } from '../schema/scene.ts';
import type { SceneData, Sifted } from '../schema/sift.ts';
import type { Path, SceneSource, Spot } from '../source.ts';
import type { TexturePlan } from '../textures/plan.ts';
import type { TextureTable } from '../textures/table.ts';
import type { SymbolMap, TypedMap } from './map.ts';
import { checkMapTypos } from './typos.ts';

/** A checked tile whose textures have no ids yet: only those that the map uses get one. */
interface TilePlan extends Pick<Tile, 'height' | 'ceilingHeight' | 'class'>, TileEntities {
  readonly wall?: Readonly<Record<Face, TexturePlan>>;
  readonly floor?: TexturePlan;
  readonly ceiling?: TexturePlan;
  readonly lintel?: TexturePlan;
  readonly panel?: PanelPlan;
  readonly ambient?: Sifted<TileInput['ambient']>;
  readonly plain?: ReturnType<typeof PLAIN_TILE.load>;
  /** False where an error means that the tile's shape is unknown. */
  readonly isValid: boolean;
}

type PanelPlan = Omit<Panel, 'texture'> & { readonly texture: TexturePlan };

const NUMBER = /^-?\d+(\.\d+)?$/;

/** Checks every tile that the scene defines, and gives a tile to each symbol of the map. */
export function resolveTiles(
  data: SceneData,
  map: SymbolMap | TypedMap | undefined,
  textures: TextureTable,
  report: Problems,
  { tileTitles: titles, file, writerOf }: Pick<SceneSource, 'tileTitles' | 'file' | 'writerOf'>,
): Tiling {
  const wallHeight = data.wallHeight ?? SCENE_DEFAULTS.wallHeight;
  const open: TilePlan = {
    floor: textures.optionalPlan(data.floor, ['floor']),
    ceiling: textures.optionalPlan(data.ceiling, ['ceiling']),
    height: 0,
    ceilingHeight: wallHeight,
    isValid: data.wallHeight !== null,
  };
  const unknown = { ...open, isValid: false };
  const props = new PropTable(data.props, textures, report);
  const symbols = map?.symbols ?? [];
  const used = new Set(symbols.flatMap(({ symbol }) => [symbol, unpadded(symbol)]));
  const defined = new Map<string, TilePlan>();
  for (const [symbol, tile] of Object.entries(data.tiles ?? {})) {
    const path = ['tiles', symbol];
    // An inherited tile that the map does not use need not fit this scene's wallHeight.
    const isSpare = writerOf && writerOf(path)?.file !== file && !used.has(symbol);
    defined.set(
      symbol,
      tile
        ? withClass(
            {
              ...planTile(tile, path, open, textures, isSpare ? new Problems() : report),
              groups: props.groupsOf(tile, path),
            },
            tile.class,
          )
        : unknown,
    );
  }

  const planOf = (symbol: string, firstUse: Spot): TilePlan => {
    const plain = unpadded(symbol);
    const own = defined.get(symbol) ?? defined.get(plain);
    if (own || data.tiles === null) return own ?? unknown;
    if (plain === '0' || plain === '.' || plain === '_') return open;
    if (symbol === '#' || NUMBER.test(symbol)) {
      const texture = textures.patternPlan(builtInWall(plain), firstUse.path);
      return { ...open, wall: byFace(() => texture), height: wallHeight };
    }
    const cause = `the map's symbol ${quote(symbol)} is not defined`;
    report.add({ ...firstUse, kind: 'symbol', code: 'unknown-symbol', cause, remedy: symbolRemedy(symbol) });
    return unknown;
  };

  const nothing: TilePlan = { height: 0, ceilingHeight: wallHeight, isValid: data.tiles !== null };
  const plans = symbols.map(({ symbol, firstUse }, index) =>
    index === 0 ? nothing : planOf(symbol, firstUse),
  );
  if (map && 'rowLengths' in map && data.tiles !== null) {
    const isOpen = plans.map((plan) => plan !== nothing && plan.isValid && !plan.wall);
    checkMapTypos(map, isOpen, report);
  }
  const things = props.listedGroups(data.things);
  const groups = [...things, ...plans.flatMap((plan) => plan.groups ?? [])];
  const hasLights = Boolean(data.lights?.length) || groups.some(({ light }) => light.length > 0);
  const outdoors =
    data.ambient ?? (data.sun ? AMBIENT_DEFAULTS.withSun : hasLights ? AMBIENT_DEFAULTS.withLights : 1);
  const indoors = data.sun ? (data.sun.indoors ?? SUN_DEFAULTS.indoors) : 1;
  const tiles = plans.map((plan, index): Tile => {
    const tile = makeTile(symbols[index].symbol, plan, textures);
    const share = plan.ambient === undefined && hasCeiling(tile) ? indoors : 1;
    const ambient = ambientOf(plan.ambient ?? outdoors, share);
    return { ...tile, ...(ambient && { ambient }), ...(titles && { title: titles[tile.symbol] }) };
  });
  const invalidTiles = new Set(tiles.filter((_, index) => !plans[index].isValid));
  return { tiles, invalidTiles, entities: plans, things };
}

/** A list may pad its numbers: 01 is 1 unless it has a tile of its own. */
function unpadded(symbol: string): string {
  return NUMBER.test(symbol) ? String(Number(symbol)) : symbol;
}

function planTile(
  tile: NonNullable<Sifted<TileInput>>,
  path: Path,
  open: TilePlan,
  textures: TextureTable,
  report: Problems,
): TilePlan {
  const planOf = (key: 'floor' | 'ceiling' | 'lintel'): TexturePlan | undefined =>
    tile[key] === undefined ? open[key] : textures.optionalPlan(tile[key], [...path, key]);
  const wall = planWall(tile.wall, [...path, 'wall'], textures);
  const wallHeight = open.ceilingHeight;
  const height = tile.height ?? (wall ? wallHeight : 0);
  const ceilingHeight = tile.ceilingHeight ?? wallHeight;
  let isValid = open.isValid && ![tile.wall, tile.height, tile.ceilingHeight].includes(null);

  const at = [...path, 'ceilingHeight'];
  if (open.isValid && ceilingHeight > wallHeight) {
    const cause = `${pathName(at)} is ${ceilingHeight}, above the wallHeight of ${wallHeight}`;
    report.add({
      path: at,
      code: 'no-room',
      cause,
      remedy: 'For a tall hall, raise wallHeight and lower the other ceilings.',
    });
    isValid = false;
  } else if (isValid && !wall && ceilingHeight <= height) {
    report.add({
      path: tile.ceilingHeight === undefined ? [...path, 'height'] : at,
      code: 'no-room',
      cause: `${pathName(path)} has a height of ${height}, which leaves no room under its ceilingHeight of ${ceilingHeight}`,
      remedy:
        'Lower the height, raise the ceiling (wallHeight, unless the tile sets it), or give the tile a wall.',
    });
    isValid = false;
  }
  const surfaces = { floor: planOf('floor'), ceiling: planOf('ceiling'), lintel: planOf('lintel') };
  const panel = tile.panel ? planPanel(tile.panel, [...path, 'panel'], textures, report) : undefined;
  if (panel && isValid && ceilingHeight <= height) {
    report.add({
      path: [...path, 'panel'],
      at: 'key',
      code: 'no-room',
      cause: `the panel of ${pathName(path)} has no room between a height of ${height} and a ceilingHeight of ${ceilingHeight}`,
      remedy: 'Remove the wall, or give the tile a lower height: a panel stands on top of it.',
    });
  }
  const plain = PLAIN_TILE.load(tile);
  return { wall, ...surfaces, panel, ambient: tile.ambient, plain, height, ceilingHeight, path, isValid };
}

/** On open ground, a tile's class is that of its sprites, unless they have their own. */
function withClass(plan: TilePlan, name: string | null | undefined): TilePlan {
  if (!name) return plan;
  const { wall, panel, groups = [] } = plan;
  if (wall || panel || groups.every(({ sprite }) => sprite.length === 0)) return { ...plan, class: name };
  return {
    ...plan,
    groups: groups.map((group) => ({
      ...group,
      sprite: group.sprite.map((part) => ({ ...part, class: part.class ?? name })),
    })),
  };
}

function planWall(wall: Sifted<TileInput['wall']>, path: Path, textures: TextureTable): TilePlan['wall'] {
  if (wall && typeof wall === 'object' && 'north' in wall) {
    return byFace((face) => textures.plan(wall[face], [...path, face]));
  }
  const plan = textures.optionalPlan(wall, path);
  return plan && byFace(() => plan);
}

function makeTile(symbol: string, plan: TilePlan, textures: TextureTable): Tile {
  const { wall, height, ceilingHeight, panel } = plan;
  const use = (texture: TexturePlan): TextureId => textures.use(texture);
  return {
    symbol,
    ...(plan.class && { class: plan.class }),
    ...(wall && { wall: byFace((face) => use(wall[face])) }),
    ...(plan.floor && { floor: use(plan.floor) }),
    ...(plan.ceiling && { ceiling: use(plan.ceiling) }),
    height,
    ceilingHeight,
    ...(plan.lintel && { lintel: use(plan.lintel) }),
    ...(panel && { panel: { ...panel, texture: use(panel.texture) } }),
    ...plan.plain,
  };
}

function byFace<Value>(valueOn: (face: Face) => Value): Record<Face, Value> {
  return Object.fromEntries(FACES.map((face) => [face, valueOn(face)])) as Record<Face, Value>;
}

function symbolRemedy(symbol: string): string {
  const define = `under tiles, as ${quote(symbol)}: { wall: bricks } for a wall or ${quote(symbol)}: {} for an open cell.`;
  if (symbol === ',') return `Write rows without commas, or as lists, [1, 0, 0, 1]. Or define it ${define}`;
  if (/^[\p{C}\p{Z}\p{M}]$/u.test(symbol)) {
    return 'Delete it. Every character of a row is a cell, including tabs, combining accents and invisible characters.';
  }
  return `Define it ${define}`;
}

function planPanel(
  panel: NonNullable<Sifted<PanelInput>>,
  path: Path,
  textures: TextureTable,
  report: Problems,
): PanelPlan {
  const open = panel.open ?? PANEL_DEFAULTS.open;
  const keys = typeof open === 'number' ? [{ time: 0, open }] : open;
  checkKeyOrder(keys, [...path, 'open'], report);
  const { along, slide } = panel;
  if (along && slide && along !== (axisOf(slide) ?? along)) {
    report.add({
      path: [...path, 'slide'],
      code: 'bad-value',
      cause: `${pathName(path)} runs along ${along}, and so cannot slide ${slide}`,
      remedy: `Slide it ${along === 'x' ? 'east, west' : 'north, south'}, up, down or apart, or remove along.`,
    });
  }
  return {
    texture: textures.plan(panel.texture, [...path, 'texture']),
    ...PLAIN_PANEL.load(panel),
    offset: panel.offset ?? PANEL_DEFAULTS.offset,
    open: keys.map(({ time, open }) => ({ time: time ?? 0, open: open ?? 0 })),
  };
}
