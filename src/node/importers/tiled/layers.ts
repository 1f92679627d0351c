// A map's layers as one flat list, with what their groups hand down.

import { LIMITS } from '../../../core/limits.ts';
import { quote } from '../../../core/scene/report.ts';
import type { Properties, PropertyReader } from './properties.ts';
import type { TiledNode } from './tiled-node.ts';

export interface TiledLayer {
  readonly node: TiledNode;
  readonly type: string;
  /** Those of its groups, outermost first, then its own. */
  readonly names: readonly string[];
  /** The whole path, quoted for messages. */
  readonly title: string;
  readonly isVisible: boolean;
  /** How many of itself and its groups are hidden. */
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
    const timesHidden = (node.at('visible').flag(true) ? 0 : 1) + (group?.timesHidden ?? 0);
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

/** Refuses a layer that Tiled draws in a way that gridcast cannot. */
export function refuseEffects({ ancestry, title }: TiledLayer): void {
  const refuse = (node: TiledNode, effect: string, normal: string): never => {
    const cause = `layer ${title} has ${effect}, which gridcast does not draw`;
    throw node.error(cause, `Set it to ${normal}, ${IGNORE_IT}.`);
  };
  for (const node of ancestry) {
    const [opacity, tint, mode] = ['opacity', 'tintcolor', 'mode'].map((key) => node.at(key));
    if (opacity.number(1) !== 1) refuse(opacity, `an opacity of ${opacity.number()}`, '1');
    if (tint.exists && tint.argb() !== 'ffffffff') refuse(tint, 'a tint colour', 'white');
    if (mode.text('normal') !== 'normal') refuse(mode, `the blend mode ${quote(mode.text())}`, 'normal');
    for (const factor of [node.at('parallaxx'), node.at('parallaxy')]) {
      if (factor.number(1) !== 1) refuse(factor, `a parallax factor of ${factor.number()}`, '1');
    }
  }
}
