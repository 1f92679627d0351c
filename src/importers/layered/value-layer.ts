// A layer of values: each makes its cells walls, doors or open.

import { columnAndRow } from '../../base/math/cells.ts';
import { quote } from '../../base/words.ts';
import type { CellValue, Piece } from './cells.ts';
import type { LayerPlan, LevelBuilder } from './level-builder.ts';
import { type LayeredMap, layerName, type ValueLayer } from './model.ts';
import { type LayerUse, roleOfValue } from './roles.ts';
import { RANKS, type StartMarker } from './start.ts';

export function planValueLayer(use: LayerUse<ValueLayer>, map: LayeredMap): LayerPlan {
  const { layer } = use;
  const { node, properties, title } = layer;
  const { width = 0, height = 0 } = map.size ?? {};
  const values = layer.values.map(
    (value): CellValue => ({ ...value, role: roleOfValue(value, use.role), node }),
  );

  const markers = (): StartMarker[] => {
    const starts = new Set(values.flatMap(({ role, number }) => (role === 'start' ? number : [])));
    for (let cell = 0; starts.size > 0 && cell < width * height; cell++) {
      const [x, y] = columnAndRow(cell, width);
      if (!starts.has(layer.numberAt(x, y))) continue;
      const marker = { node, properties, rank: RANKS.value, isVisible: true, isSpawn: false };
      return [
        { ...marker, title: `value ${layer.numberAt(x, y)} of layer ${title}`, x: x + 0.5, y: y + 0.5 },
      ];
    }
    return [];
  };

  const lay = (builder: LevelBuilder): string => {
    const laid = new Map<number, (CellValue | Piece)[]>();
    for (const value of values) {
      const { number, name, role } = value;
      builder.log.notes.push(`value ${number}${name ? `, ${quote(name)},` : ''} of ${title}: ${role}`);
      const surface = role === 'walls' ? 'wall' : role === 'doors' ? 'panel' : undefined;
      if (role !== 'ignore')
        laid.set(number, surface ? [value, { surface, properties, node, layer }] : [value]);
    }
    if (laid.size === 0) return values.length > 0 ? 'ignored' : 'empty';
    builder.checkPlace(layer);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const items = laid.get(layer.numberAt(x, y));
        if (items) for (const item of items) builder.cells.lay(item, x, y);
      }
    }
    if (layer.isTooFine) {
      const remedy = `give it the grid size of the walls, ${map.editor.ignoreIt(layerName(layer))}`;
      builder.leaveOut(layer, `a cell can have only the value in its middle; ${remedy}`, 'the finer detail');
    }
    return 'by its values';
  };
  return {
    areas: [{ x: 0, y: 0, width, height, node }],
    holds: (role) => (values.some((value) => value.role === role) ? 'shapes' : undefined),
    markers,
    lay,
  };
}
