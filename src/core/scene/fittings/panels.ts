import { pathName, type Report } from '../report.ts';
import type { Panel } from '../scene.ts';
import type { PanelInput } from '../schema/fittings.ts';
import { DEFAULTS } from '../schema/scene.ts';
import type { Sifted } from '../schema/sift.ts';
import type { Path } from '../source.ts';
import type { Look } from '../textures/paint.ts';
import type { TextureTable } from '../textures/table.ts';

export type PanelPlan = Omit<Panel, 'texture'> & { readonly texture: Look };

export function planPanel(
  panel: NonNullable<Sifted<PanelInput>>,
  path: Path,
  textures: TextureTable,
  report: Report,
): PanelPlan {
  const open = panel.open ?? DEFAULTS.panel.open;
  const keys = typeof open === 'number' ? [{ time: 0, open }] : open;
  for (let index = 1; index < keys.length; index++) {
    const [before, time] = [keys[index - 1].time, keys[index].time];
    if (before === null || time === null || time > before) continue;
    const at = [...path, 'open', index, 'time'];
    const cause = `${pathName(at)} is ${time}, which is not after the ${before} of the key before it`;
    report.add({
      path: at,
      kind: 'key order',
      cause,
      remedy: 'Put the keys in order, each at a time of its own.',
    });
  }
  return {
    texture: textures.look(panel.texture, [...path, 'texture']),
    ...(panel.along && { along: panel.along }),
    ...(typeof panel.door === 'boolean' && { door: panel.door }),
    offset: panel.offset ?? DEFAULTS.panel.offset,
    open: keys.map(({ time, open }) => ({ time: time ?? 0, open: open ?? 0 })),
  };
}
