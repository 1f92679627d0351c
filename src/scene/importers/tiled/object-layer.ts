import { counted } from '../../../words.ts';
import { quote } from '../../report.ts';
import type { Piece, Surface } from './cells.ts';
import type { Area } from './chunks.ts';
import { IGNORE_IT, refuseEffects } from './layers.ts';
import { addThing, type LayerPlan, type Level, surfaceOf } from './level.ts';
import { type MapObject, pictureIn, readObjects, type Surroundings } from './objects.ts';
import { isSet } from './properties.ts';
import { type Casting, startRank } from './roles.ts';

/** How far from a grid line, in cells, the edge of a dragged rectangle may be. */
const SLACK = 0.125;

export async function planObjectLayer(casting: Casting, around: Surroundings): Promise<LayerPlan> {
  const { layer, role, isStated } = casting;
  const objects = await readObjects(layer, around);
  const isShown =
    layer.isVisible || isStated || (role !== undefined && role !== 'sprites' && role !== 'start');
  const rankOf = (object: MapObject): number => {
    const own = Math.max(startRank(object.name), startRank(object.className));
    if (role !== 'start' || (own === 0 && objects.length > 1)) return own;
    return isStated ? 3 : Math.max(own, startRank(layer.names.at(-1) ?? ''), 1);
  };
  const plans = objects.map((object) => {
    const rank = rankOf(object);
    const isDrawn = isShown && object.isVisible && rank === 0;
    const surface = isDrawn ? surfaceOf(role, object.properties, object.stamp) : undefined;
    return { object, rank, isDrawn, block: surface && blockOf(object, surface) };
  });

  const lay = (level: Level): string => {
    const counts = new Map<string, number>();
    const tally = (noun: string): void => void counts.set(noun, (counts.get(noun) ?? 0) + 1);
    for (const { object, rank, isDrawn, block } of plans) {
      const { box, stamp, properties, part, title, rotation, shape } = object;
      const isLight = isSet(properties, 'light');
      if (rank > 0) {
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        level.markers.push({ title, part, properties, rank, x, y, angle: (360 - rotation) % 360 });
        tally('start');
      } else if (!isDrawn) {
        tally('hidden object');
      } else if (block) {
        level.cells.fill({ ...block.piece, layer }, block.area);
        tally(block.piece.surface === 'panel' ? 'door' : block.piece.surface);
      } else if (stamp || isLight) {
        if (stamp) refuseSprite(object);
        addThing(level, { box: stamp ? pictureIn(box, stamp, around) : box, stamp, properties, part });
        tally(stamp ? 'sprite' : 'light');
      } else if (shape === 'text') {
        throw part.error(`${title} is text, which gridcast does not draw`, `Hide it, ${IGNORE_IT}.`);
      } else {
        tally('undrawn shape');
      }
    }
    if (plans.some(({ isDrawn, object }) => isDrawn && object.stamp)) refuseEffects(layer);
    return [...counts].map(([noun, count]) => counted(count, noun)).join(', ') || 'empty';
  };
  return {
    areas: plans.flatMap(({ object, block }) => (block ? { ...block.area, part: object.part } : [])),
    lay,
  };
}

/** The cells that an object fills. A door may be thinner than its cell. */
function blockOf(object: MapObject, surface: Surface): { area: Area; piece: Piece } {
  const { box, stamp, properties, part, title, shape, rotation } = object;
  const isDoor = surface === 'panel';
  if (shape !== 'tile' && shape !== 'rectangle' && !(isDoor && shape === 'point')) {
    throw part.error(
      `${title} is of the shape ${quote(shape)}, which cannot be a ${surface}`,
      'Use rectangles.',
    );
  }
  refuseOpacity(object);
  if (rotation % 90 !== 0 || (stamp && !isDoor && rotation !== 0)) throw rotationError(object);
  const span = (start: number, length: number): [number, number] => {
    if (isDoor && length < 1 + SLACK) return [Math.floor(start + length / 2), 1];
    const [from, to] = [Math.round(start), Math.round(start + length)];
    if (to > from && Math.abs(from - start) <= SLACK && Math.abs(to - start - length) <= SLACK) {
      return [from, to - from];
    }
    throw part.error(
      `${title} does not cover whole cells`,
      'Move its edges onto the grid: View, Snapping, Snap to Grid.',
    );
  };
  const [[x, width], [y, height]] = [span(box.x, box.width), span(box.y, box.height)];
  const isLong = isDoor && !stamp && Math.abs(box.width - box.height) > 2 * SLACK;
  const along = box.width > box.height ? 'x' : 'y';
  return {
    area: { x, y, width, height },
    piece: { surface, stamp, properties, part, ...(isLong && { along }) },
  };
}

function refuseSprite(object: MapObject): void {
  refuseOpacity(object);
  if (object.rotation !== 0) throw rotationError(object);
}

function refuseOpacity({ opacity, part, title }: MapObject): void {
  if (opacity === 1) return;
  throw part.error(`${title} has an opacity of ${opacity}, which gridcast does not draw`, 'Set it to 1.');
}

function rotationError({ part, title, rotation }: MapObject): Error {
  const cause = `${title} has a rotation of ${rotation}°, which gridcast does not draw`;
  return part.at('rotation').error(cause, `Set it to 0, or hide the object, ${IGNORE_IT}.`);
}
