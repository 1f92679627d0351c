import { quote } from '../../../core/scene/report.ts';
import { tileSchema } from '../../../core/scene/schema/scene.ts';
import { counted } from '../../../core/words.ts';
import type { Area } from './chunks.ts';
import { IGNORE_IT, refuseEffects } from './layers.ts';
import { type LayerPlan, type Level, type Marker, type Surface, surfaceOf } from './level.ts';
import { type MapObject, pictureIn, readObjects, type Surroundings } from './objects.ts';
import { isSet } from './properties.ts';
import { type Casting, GIVE_A_ROLE, isSpawn, startRank } from './roles.ts';

/** How far from a grid line, in cells, the edge of a dragged rectangle may be. */
const SLACK = 0.125;

export async function planObjectLayer(casting: Casting, around: Surroundings): Promise<LayerPlan> {
  const { layer, role, isStated } = casting;
  const objects = await readObjects(layer, around);
  const isShown =
    layer.isVisible || isStated || (role !== undefined && role !== 'sprites' && role !== 'start');
  const plans = objects.map((object) => {
    const { properties, stamp, shape, isIgnored } = object;
    const marker = isIgnored ? undefined : markerOf(object, casting, objects.length === 1);
    const isDrawn = isShown && object.isVisible && !isIgnored;
    const surface = isDrawn && !marker && shape !== 'text' ? surfaceOf(role, properties, stamp) : undefined;
    return { object, marker, isDrawn, surface };
  });

  const lay = (level: Level): string => {
    const counts = new Map<string, number>();
    const tally = (noun: string): void => void counts.set(noun, (counts.get(noun) ?? 0) + 1);
    // Whoever states a layer's role has said what counts on it.
    const leaveOut = (object: MapObject, reason: string): void => {
      if (!isStated) level.leaveOut(layer, `${reason}; ${GIVE_A_ROLE}`, object.label);
    };
    const addThing = (object: MapObject): void => {
      const { box, stamp, properties, part } = object;
      if (stamp) refuseSprite(object);
      level.addThing({ box: stamp ? pictureIn(box, stamp, around) : box, stamp, properties, part });
      tally(stamp ? 'sprite' : 'light');
    };
    const addBlock = (object: MapObject, surface: Surface): void => {
      const { box, stamp, properties, part, label, shape } = object;
      const area = cellsOf(box, surface);
      const isPlain = !stamp && !Object.keys(tileSchema.shape).some((key) => isSet(properties, key));
      if (isPlain && surface !== 'panel') {
        const isPainted = !isStated && level.isPainted(surface);
        const hasDefault = level.hasDefault(surface);
        // Beside painted tiles it is a game's collision box, unless the scene has a texture for such walls.
        const isOutline = isPainted && !(surface === 'wall' && hasDefault);
        if (isOutline || (surface !== 'wall' && !hasDefault)) {
          const isBox = shape === 'rectangle' || shape === 'ellipse' || shape === 'capsule';
          level.outlines.push({ layer, label, surface, area: isBox ? area : undefined });
        }
        if (isOutline) {
          tally('outline');
          return;
        }
      }
      refuseBlock(object, surface, area);
      const isLong = surface === 'panel' && !stamp && Math.abs(box.width - box.height) > 2 * SLACK;
      const along = box.width > box.height ? 'x' : 'y';
      level.cells.fill({ surface, stamp, properties, part, layer, ...(isLong && { along }) }, area);
      if (!level.cells.holds(area)) leaveOut(object, 'the map ends there');
      tally(surface === 'panel' ? 'door' : surface);
    };

    for (const { object, marker, isDrawn, surface } of plans) {
      const { stamp, properties, shape } = object;
      if (marker && marker === level.start) {
        tally('start');
      } else if (!isDrawn) {
        tally(object.isIgnored ? 'ignored object' : 'hidden object');
      } else if (marker && stamp) {
        level.drawIfAble(layer, object.label, () => {
          refuseEffects(layer);
          addThing(object);
        });
      } else if (surface) {
        addBlock(object, surface);
      } else if (stamp || isSet(properties, 'light')) {
        addThing(object);
      } else if (marker) {
        tally('unused start');
      } else {
        leaveOut(object, shape === 'text' ? 'gridcast draws no text' : 'a shape has no picture');
        tally(shape === 'text' ? 'undrawn text' : 'undrawn shape');
      }
    }
    if (plans.some(({ isDrawn, marker, object }) => isDrawn && !marker && object.stamp)) refuseEffects(layer);
    return [...counts].map(([noun, count]) => counted(count, noun)).join(', ') || 'empty';
  };
  const blocks = plans.flatMap(({ object, surface }) => (surface ? { object, surface } : []));
  return {
    areas: blocks.map(({ object, surface }) => ({ ...cellsOf(object.box, surface), part: object.part })),
    hasTiles: () => plans.some(({ isDrawn, marker, object }) => isDrawn && !marker && object.stamp),
    hasShapes: blocks.length > 0,
    markers: () => plans.flatMap(({ marker }) => marker ?? []),
    lay,
  };
}

/** An object may be the start by its name or class, or as the only one on a start layer. */
function markerOf(object: MapObject, casting: Casting, isAlone: boolean): Marker | undefined {
  const { layer, role, isStated } = casting;
  const { name, className, box, stamp, title, part, properties, rotation } = object;
  const layerName = layer.names.at(-1) ?? '';
  let rank = Math.max(startRank(name), startRank(className));
  // Monsters spawn too: a goblin on a layer "Spawns" is no start.
  const mayBeMonster = isSpawn(layerName) && (stamp !== undefined || /s$/i.test(layerName));
  const isMonster = rank === 0 && !isStated && mayBeMonster && name + className !== '';
  if (role === 'start' && (rank > 0 || isAlone) && !isMonster) {
    rank = isStated ? 3 : Math.max(rank, startRank(layerName), 1);
  }
  if (rank === 0) return undefined;
  return {
    title,
    part,
    properties,
    rank,
    isVisible: object.isVisible && (layer.isVisible || casting.isNamed),
    isSpawn: rank === 1 && [name, className, layerName].some(isSpawn),
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    angle: (360 - rotation) % 360,
  };
}

/** The cells that a box reaches into. A door may be thinner than its cell. */
function cellsOf(box: Area, surface: Surface): Area {
  const span = (start: number, length: number): [number, number] => {
    if (isThinDoor(surface, length)) return [Math.floor(start + length / 2), 1];
    const from = Math.floor(start + SLACK);
    return [from, Math.max(1, Math.ceil(start + length - SLACK) - from)];
  };
  const [[x, width], [y, height]] = [span(box.x, box.width), span(box.y, box.height)];
  return { x, y, width, height };
}

function isThinDoor(surface: Surface, length: number): boolean {
  return surface === 'panel' && length < 1 + SLACK;
}

function refuseBlock(object: MapObject, surface: Surface, area: Area): void {
  const { box, stamp, part, title, shape, rotation } = object;
  const isDoor = surface === 'panel';
  if (shape !== 'tile' && shape !== 'rectangle' && !(isDoor && shape === 'point')) {
    const cause = `${title} is of the shape ${quote(shape)}, which cannot be a ${surface}`;
    throw part.error(cause, 'Use rectangles.');
  }
  refuseOpacity(object);
  if (rotation % 90 !== 0 || (stamp && !isDoor && rotation !== 0)) throw rotationError(object);
  const fits = (start: 'x' | 'y', length: 'width' | 'height'): boolean =>
    isThinDoor(surface, box[length]) ||
    (box[start] - area[start] <= SLACK && area[start] + area[length] - box[start] - box[length] <= SLACK);
  if (fits('x', 'width') && fits('y', 'height')) return;
  const remedy = 'Move its edges onto the grid: View, Snapping, Snap to Grid.';
  throw part.error(`${title} does not cover whole cells`, remedy);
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
