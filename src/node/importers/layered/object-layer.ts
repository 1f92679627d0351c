import { quote } from '../../../core/scene/report.ts';
import { tileSchema } from '../../../core/scene/schema/scene.ts';
import { counted } from '../../../core/words.ts';
import { IGNORE_IT, rejectEffects } from '../tiled/layers.ts';
import { type MapContext, type MapObject, pictureIn, readObjects } from '../tiled/objects.ts';
import { isSet } from '../tiled/properties.ts';
import { type Area, type CellSurface, cellSurfaceOf } from './cells.ts';
import type { LayerPlan, LevelBuilder, StartMarker } from './level-builder.ts';
import { GIVE_A_ROLE, isSpawn, type LayerUse, startRank } from './roles.ts';

/** How far from a grid line, in cells, the edge of a dragged rectangle may be. */
const SLACK = 0.125;

export async function planObjectLayer(use: LayerUse, context: MapContext): Promise<LayerPlan> {
  const { layer, role, isStated } = use;
  const objects = await readObjects(layer, context);
  const isShown =
    layer.isVisible || isStated || (role !== undefined && role !== 'sprites' && role !== 'start');
  const plans = objects.map((object) => {
    const { properties, placed, shape, isIgnored } = object;
    const marker = isIgnored ? undefined : markerOf(object, use, objects.length === 1);
    const isDrawn = isShown && object.isVisible && placed?.opacity !== 0 && !isIgnored;
    const surface =
      isDrawn && !marker && shape !== 'text' ? cellSurfaceOf(role, properties, placed) : undefined;
    return { object, marker, isDrawn, surface };
  });
  const hasTiles = plans.some(({ isDrawn, marker, object }) => isDrawn && !marker && object.placed);

  const lay = (builder: LevelBuilder): string => {
    const counts = new Map<string, number>();
    const tally = (noun: string): void => void counts.set(noun, (counts.get(noun) ?? 0) + 1);
    // On a layer whose role the user stated, other objects are left out on purpose.
    const leaveOut = (object: MapObject, reason: string): void => {
      if (!isStated) builder.leaveOut(layer, `${reason}; ${GIVE_A_ROLE}`, object.label);
    };
    const addThing = (object: MapObject): void => {
      const { box, placed, properties, node } = object;
      if (placed) rejectRotation(object, object.rotation !== 0);
      builder.addThing({ box: placed ? pictureIn(box, placed, context) : box, placed, properties, node });
      tally(placed ? 'sprite' : 'light');
    };
    const addBlock = (object: MapObject, surface: CellSurface): void => {
      const { box, placed, properties, node, label, shape } = object;
      const area = cellsOf(box, surface);
      const isPlain = !placed && !Object.keys(tileSchema.shape).some((key) => isSet(properties, key));
      if (isPlain && surface !== 'panel') {
        const isPainted = !isStated && builder.isPainted(surface);
        const hasDefault = builder.hasDefault(surface);
        // Beside painted tiles, a plain shape is a game's collision box, unless the scene has a texture for such walls.
        const isOutline = isPainted && !(surface === 'wall' && hasDefault);
        if (isOutline || (surface !== 'wall' && !hasDefault)) {
          const isBox = shape === 'rectangle' || shape === 'ellipse' || shape === 'capsule';
          builder.outlines.push({ layer, label, surface, area: isBox ? area : undefined });
        }
        if (isOutline) {
          tally('outline');
          return;
        }
      }
      rejectBlock(object, surface, area);
      const isLong = surface === 'panel' && !placed && Math.abs(box.width - box.height) > 2 * SLACK;
      const along = box.width > box.height ? 'x' : 'y';
      builder.cells.fill({ surface, placed, properties, node, layer, ...(isLong && { along }) }, area);
      if (!builder.cells.holds(area)) leaveOut(object, 'the map ends there');
      tally(surface === 'panel' ? 'door' : surface);
    };

    for (const { object, marker, isDrawn, surface } of plans) {
      const { placed, properties, shape } = object;
      if (marker && marker === builder.start) {
        tally('start');
      } else if (!isDrawn) {
        tally(object.isIgnored ? 'ignored object' : 'hidden object');
      } else if (marker && placed) {
        builder.drawIfAble(layer, object.label, () => {
          rejectEffects(layer);
          addThing(object);
        });
      } else if (surface) {
        addBlock(object, surface);
      } else if (placed || isSet(properties, 'light')) {
        addThing(object);
      } else if (marker) {
        tally('unused start');
      } else {
        leaveOut(object, shape === 'text' ? 'gridcast draws no text' : 'a shape has no texture to draw');
        tally(shape === 'text' ? 'undrawn text' : 'undrawn shape');
      }
    }
    if (hasTiles) rejectEffects(layer);
    return [...counts].map(([noun, count]) => counted(count, noun)).join(', ') || 'empty';
  };
  const blocks = plans.flatMap(({ object, surface }) => (surface ? { object, surface } : []));
  return {
    areas: blocks.map(({ object, surface }) => ({ ...cellsOf(object.box, surface), node: object.node })),
    hasTiles: () => hasTiles,
    hasShapes: blocks.length > 0,
    markers: () => plans.flatMap(({ marker }) => marker ?? []),
    lay,
  };
}

/** An object may be the start by its name or class, or as the only one on a start layer. */
function markerOf(object: MapObject, use: LayerUse, isAlone: boolean): StartMarker | undefined {
  const { layer, role, isStated } = use;
  const { name, className, box, placed, title, node, properties, rotation } = object;
  const layerName = layer.names.at(-1) ?? '';
  let rank = Math.max(startRank(name), startRank(className));
  // Monsters spawn too: a goblin on a layer "Spawns" is no start.
  const mayBeMonster = isSpawn(layerName) && (placed !== undefined || /s$/i.test(layerName));
  const isMonster = rank === 0 && !isStated && mayBeMonster && name + className !== '';
  if (role === 'start' && (rank > 0 || isAlone) && !isMonster) {
    rank = isStated ? 3 : Math.max(rank, startRank(layerName), 1);
  }
  if (rank === 0) return undefined;
  return {
    title,
    node,
    properties,
    rank,
    isVisible: object.isVisible && (layer.isVisible || use.isNamed),
    isSpawn: rank === 1 && [name, className, layerName].some(isSpawn),
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    angle: (360 - rotation) % 360,
  };
}

/** The cells that a box reaches into. A door may be thinner than its cell. */
function cellsOf(box: Area, surface: CellSurface): Area {
  const span = (start: number, length: number): [number, number] => {
    if (isThinDoor(surface, length)) return [Math.floor(start + length / 2), 1];
    const from = Math.floor(start + SLACK);
    return [from, Math.max(1, Math.ceil(start + length - SLACK) - from)];
  };
  const [[x, width], [y, height]] = [span(box.x, box.width), span(box.y, box.height)];
  return { x, y, width, height };
}

function isThinDoor(surface: CellSurface, length: number): boolean {
  return surface === 'panel' && length < 1 + SLACK;
}

function rejectBlock(object: MapObject, surface: CellSurface, area: Area): void {
  const { box, placed, node, title, shape, rotation } = object;
  const isDoor = surface === 'panel';
  if (shape !== 'tile' && shape !== 'rectangle' && !(isDoor && shape === 'point')) {
    const cause = `${title} is of the shape ${quote(shape)}, which cannot be a ${surface}`;
    throw node.error(cause, 'Use rectangles.');
  }
  rejectRotation(object, rotation % 90 !== 0 || (!!placed && !isDoor && rotation !== 0));
  const fits = (start: 'x' | 'y', length: 'width' | 'height'): boolean =>
    isThinDoor(surface, box[length]) ||
    (box[start] - area[start] <= SLACK && area[start] + area[length] - box[start] - box[length] <= SLACK);
  if (fits('x', 'width') && fits('y', 'height')) return;
  const remedy = 'Move its edges onto the grid: View, Snapping, Snap to Grid.';
  throw node.error(`${title} does not cover whole cells`, remedy);
}

function rejectRotation({ rotation, node, title }: MapObject, isBadlyTurned: boolean): void {
  if (!isBadlyTurned) return;
  const cause = `${title} has a rotation of ${rotation}°, which gridcast does not draw`;
  throw node.at('rotation').error(cause, `Set it to 0, or hide the object, ${IGNORE_IT}.`);
}
