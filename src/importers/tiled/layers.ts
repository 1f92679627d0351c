// Reads a Tiled map as a flat list of layers, each with what it inherits from its groups.

import { LIMITS } from '../../base/limits.ts';
import { clamp } from '../../base/math/clamp.ts';
import { hex, quote } from '../../base/words.ts';
import type { Editor, Layer, LayerBase, LayeredMap, Tint } from '../layered/model.ts';
import { type LayerContext, type MapContext, readObjects } from './objects.ts';
import type { TiledNode } from './tiled-node.ts';
import { readTiles } from './tiles.ts';
import type { TilesetList, TilesetLoader } from './tilesets.ts';

export interface TiledMap extends LayeredMap {
  readonly node: TiledNode;
  readonly tilesets: TilesetList;
}

/** A layer or a group. `nodes` are its own and then its groups', and `offset` is in pixels. */
type Member = LayerBase & {
  readonly nodes: readonly TiledNode[];
  readonly offset: readonly [number, number];
};

const GIVE_A_ROLE =
  'give the layer a custom property gridcast: walls, floor, ceiling, doors, sprites or ignore';

const TILED: Editor = {
  drawsEveryLayer: false,
  giveRole: () => GIVE_A_ROLE,
  ignoreIt: () => 'or give the layer a custom property gridcast with the value ignore',
  markStart: () => `give the player's tile the class "player", or ${GIVE_A_ROLE}`,
  snapToGrid: () => 'Move its edges onto the grid: View, Snapping, Snap to Grid.',
};

export async function readMap(node: TiledNode, loader: TilesetLoader): Promise<TiledMap> {
  const orientation = node.at('orientation');
  if (orientation.text('orthogonal') !== 'orthogonal') {
    const cause = `the map's orientation is ${quote(orientation.text())}, and gridcast reads only orthogonal maps`;
    throw orientation.error(
      'unsupported-level',
      cause,
      "Set Orientation to Orthogonal in Tiled's Map Properties.",
    );
  }
  const [cellWidth, cellHeight] = ['tilewidth', 'tileheight'].map((key) => node.at(key).whole(1));
  const tilesets = await loader.read(node.at('tilesets').list());
  const renderOrder = node.at('renderorder').text('right-down');
  const layers = readLayers(node, { loader, tilesets, cellWidth, cellHeight, renderOrder });
  const size = node.at('infinite').flag(false)
    ? undefined
    : { width: node.at('width').whole(1), height: node.at('height').whole(1) };
  return { editor: TILED, node, size, layers, tilesets };
}

function readLayers(owner: TiledNode, context: MapContext, group?: Member, layers: Layer[] = []): Layer[] {
  for (const node of owner.at('layers').list()) {
    const type = node.at('type').text();
    const isVisible = node.at('visible').flag(true);
    const own = { name: node.at('name').text(''), className: node.at('class').text(''), isVisible };
    const ancestry = [own, ...(group?.ancestry ?? [])];
    const isClear = type === 'tilelayer' && node.at('opacity').number(1) <= 0;
    const [left, top] = group?.offset ?? [0, 0];
    const member: Member = {
      node,
      nodes: [node, ...(group?.nodes ?? [])],
      ancestry,
      title: quote(
        ancestry
          .map(({ name }) => name)
          .reverse()
          .join('/'),
      ),
      timesHidden: (isVisible && !isClear ? 0 : 1) + (group?.timesHidden ?? 0),
      offset: [left + node.at('offsetx').number(0), top + node.at('offsety').number(0)],
      properties: context.loader.reader.readWithClass(node, 'layer', group?.properties),
      effect: effectOf(node) ?? group?.effect,
    };
    if (type === 'group') readLayers(node, context, member, layers);
    else if (layers.push(readLayer(member, type, context)) > LIMITS.tiledLayers) {
      throw node.error(
        'over-limit',
        `the map has more than ${LIMITS.tiledLayers} layers`,
        'Merge some of them.',
      );
    }
  }
  return layers;
}

function readLayer({ nodes, offset, ...base }: Member, type: string, map: MapContext): Layer {
  const [node] = nodes;
  const { title, properties } = base;
  const tint = (opacity = 1): Tint => tintOf(nodes, type, opacity);
  const context: LayerContext = { ...map, node, title, properties, offset, tint };
  if (type === 'objectgroup') return { ...base, type: 'objects', read: () => readObjects(context) };
  if (type === 'tilelayer') {
    const isOnGrid = offset[0] % map.cellWidth === 0 && offset[1] % map.cellHeight === 0;
    return { ...base, type: 'tiles', offGrid: isOnGrid ? undefined : offset, read: () => readTiles(context) };
  }
  if (type !== 'imagelayer')
    throw node.at('type').error('bad-level', `layer ${title} has the unknown type ${quote(type)}`);
  const image = node.at('image');
  const isEmpty = !image.value || image.at('source').value === '';
  return {
    ...base,
    type: 'undrawable',
    reason: isEmpty ? undefined : 'gridcast draws no image layers; hide it',
  };
}

/** Opacities and tints multiply, from an object out through its layer's groups. A tint's alpha is one more opacity. */
function tintOf(nodes: readonly TiledNode[], type: string, opacity: number): Tint {
  let channels = [255, 255, 255];
  for (const [depth, node] of nodes.entries()) {
    const own = clamp(node.at('opacity').number(1), 0, 1);
    // A tile layer that is used despite an opacity of 0 is drawn opaque.
    if (own > 0 || depth > 0 || type !== 'tilelayer') opacity *= own;
    if (!node.at('tintcolor').exists) continue;
    const [alpha, ...tint] = Buffer.from(node.at('tintcolor').argb(), 'hex');
    opacity *= alpha / 255;
    channels = channels.map((channel, index) => (channel * tint[index]) / 255);
  }
  const tint = hex(channels);
  return {
    ...(tint !== '#ffffff' && { tint }),
    ...(opacity < 1 && { opacity: Math.round(Math.max(opacity, 0) * 1000) / 1000 }),
  };
}

function effectOf(node: TiledNode): LayerBase['effect'] {
  const mode = node.at('mode');
  if (mode.text('normal') !== 'normal')
    return { node: mode, name: `the blend mode ${quote(mode.text())}`, normal: 'normal' };
  const factor = [node.at('parallaxx'), node.at('parallaxy')].find((each) => each.number(1) !== 1);
  return factor && { node: factor, name: `a parallax factor of ${factor.number()}`, normal: '1' };
}
