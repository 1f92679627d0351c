// A map's layers as a flat list, each with what it inherits from its groups.

import { LIMITS } from '../../../core/limits.ts';
import { clamp } from '../../../core/math/clamp.ts';
import { quote } from '../../../core/scene/report.ts';
import { hex } from '../../../core/words.ts';
import type { Properties, PropertyReader } from './properties.ts';
import type { TiledNode } from './tiled-node.ts';
import type { Look } from './tilesets.ts';

export interface TiledLayer {
  readonly node: TiledNode;
  readonly type: string;
  /** The names of its groups, outermost first, and then its own. */
  readonly names: readonly string[];
  /** The whole path, quoted for messages. */
  readonly title: string;
  readonly isVisible: boolean;
  /** How many of the layer and its groups are hidden. A tile layer with an opacity of 0 counts as hidden. */
  readonly timesHidden: number;
  /** In pixels. */
  readonly offsetX: number;
  readonly offsetY: number;
  readonly properties: Properties;
  /** Itself and its groups. */
  readonly ancestry: readonly TiledNode[];
}

export const IGNORE_IT = 'or give the layer a custom property gridcast with the value ignore';

export function readLayers(
  owner: TiledNode,
  reader: PropertyReader,
  group?: TiledLayer,
  layers: TiledLayer[] = [],
): TiledLayer[] {
  for (const node of owner.at('layers').list()) {
    const names = [...(group?.names ?? []), node.at('name').text('')];
    const isClear = node.at('type').value === 'tilelayer' && node.at('opacity').number(1) <= 0;
    const timesHidden = (node.at('visible').flag(true) && !isClear ? 0 : 1) + (group?.timesHidden ?? 0);
    const layer: TiledLayer = {
      node,
      type: node.at('type').text(),
      names,
      title: quote(names.join('/')),
      isVisible: timesHidden === 0,
      timesHidden,
      offsetX: node.at('offsetx').number(0) + (group?.offsetX ?? 0),
      offsetY: node.at('offsety').number(0) + (group?.offsetY ?? 0),
      properties: reader.readWithClass(node, 'layer', group?.properties),
      ancestry: [node, ...(group?.ancestry ?? [])],
    };
    if (!/^(tilelayer|objectgroup|imagelayer|group)$/.test(layer.type)) {
      throw node.at('type').error(`layer ${layer.title} has the unknown type ${quote(layer.type)}`);
    }
    if (layer.type === 'group') readLayers(node, reader, layer, layers);
    else if (layers.push(layer) > LIMITS.tiledLayers) {
      throw node.error(`the map has more than ${LIMITS.tiledLayers} layers`, 'Merge some of them.');
    }
  }
  return layers;
}

/** Opacities and tints multiply, from an object out through its layer's groups. A tint's alpha is one more opacity. */
export function lookOf({ ancestry, type }: TiledLayer, opacity = 1): Look {
  let channels = [255, 255, 255];
  for (const [depth, node] of ancestry.entries()) {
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

/** Rejects a layer with a blend mode or parallax, which gridcast cannot draw. */
export function rejectEffects({ ancestry, title }: TiledLayer): void {
  const reject = (node: TiledNode, effect: string, normal: string): never => {
    const cause = `layer ${title} has ${effect}, which gridcast does not draw`;
    throw node.error(cause, `Set it to ${normal}, ${IGNORE_IT}.`);
  };
  for (const node of ancestry) {
    const mode = node.at('mode');
    if (mode.text('normal') !== 'normal') reject(mode, `the blend mode ${quote(mode.text())}`, 'normal');
    for (const factor of [node.at('parallaxx'), node.at('parallaxy')]) {
      if (factor.number(1) !== 1) reject(factor, `a parallax factor of ${factor.number()}`, '1');
    }
  }
}
