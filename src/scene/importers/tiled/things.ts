// Sprites and lights.

import type { Entries } from '../../entries.ts';
import type { Draft } from './draft.ts';
import type { Level } from './level.ts';
import type { Palette } from './palette.ts';
import { isSet, type Properties } from './properties.ts';

const SPRITE_KEYS = ['z', 'height', 'width', 'glow'];

/** They follow those of the scene itself, whose faults thus keep their places. */
export function placeThings(
  level: Level,
  palette: Palette,
  draft: Draft,
  own: Entries,
): Record<string, Entries[]> {
  const [sprites, lights] = [own.sprites, own.lights].map((list) => (Array.isArray(list) ? [...list] : []));
  const { area } = level.cells;
  for (const { box, stamp, properties, part } of level.things) {
    // A tall picture stands on the square at its foot.
    const x = box.x + box.width / 2 - area.x;
    const y = box.y + box.height - Math.min(box.width, box.height) / 2 - area.y;
    if (stamp) {
      const path = ['sprites', sprites.length];
      const keys = new Map([...properties, ...membersOf(properties, 'sprite')]);
      const size = keys.has('height') ? {} : { height: box.height, width: box.width };
      draft.credit(path, part);
      sprites.push(draft.apply({ texture: palette.use(stamp), x, y, ...size }, path, keys, SPRITE_KEYS));
    }
    if (isSet(properties, 'light')) {
      const path = ['lights', lights.length];
      const keys = membersOf(properties, 'light');
      const { value = true } = properties.get('light') ?? {};
      if (value !== true) {
        const remedy = 'Make it true, or set light.color, light.radius or light.intensity.';
        throw (properties.get('light') ?? part).error('the property light is not true or false', remedy);
      }
      draft.credit(path, part);
      lights.push(draft.apply({ x, y }, path, keys, [...keys.keys()]));
    }
  }
  return { sprites, lights };
}

function membersOf(properties: Properties, key: string): Properties {
  const members = [...properties].filter(([name]) => name.startsWith(`${key}.`));
  return new Map(members.map(([name, part]) => [name.slice(key.length + 1), part]));
}
