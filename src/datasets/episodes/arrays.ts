// The arrays in an episode's file, and how they are filled. Each frame is rendered once, and the arrays are written
// in pieces of a fixed size, so memory does not grow with the length of the episode.

import { LIMITS } from '../../base/limits.ts';
import { columnAndRow } from '../../base/math/cells.ts';
import { type ArrayShape, writeNpz } from '../../formats/npz.ts';
import type { ByteSink } from '../../formats/png/encoder.ts';
import type { Stamp } from '../../formats/png/stamp.ts';
import type { FileSink } from '../../io/descriptor.ts';
import type { LayerKey } from '../../options/layers.ts';
import { pngSourceOf } from '../../render/draw.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import type { Address } from '../../render/wasm/kernels.ts';
import { Arena, threadMemory } from '../../render/wasm/memory.ts';
import { WIDEST_GATE } from '../../scene/view/doors.ts';
import { shapeOf } from '../../sequence/layers.ts';
import { cameraToWorld, intrinsicsOf } from '../../sequence/poses/pinhole.ts';
import { GROUND_TRUTH } from '../layer-kinds.ts';
import { withoutChoices } from '../truth/choices.ts';
import { ACTIONS } from './agent.ts';
import type { Step } from './episode.ts';
import type { Episode, EpisodeSet } from './set.ts';

/** Each NumPy dtype, with its code in a .npy header and its typed array. */
const TYPES = {
  uint8: { type: '|u1', Values: Uint8Array },
  uint16: { type: '<u2', Values: Uint16Array },
  uint32: { type: '<u4', Values: Uint32Array },
  float32: { type: '<f4', Values: Float32Array },
  float64: { type: '<f8', Values: Float64Array },
} as const;

type Dtype = keyof typeof TYPES;
type Values<Type extends Dtype> = InstanceType<(typeof TYPES)[Type]['Values']>;

interface ArrayPlan {
  readonly name: string;
  readonly dtype: Dtype | 'bytes';
  readonly shape: readonly number[];
  readonly meaning: string;
}

/** No point has more cells than this within `DOOR_FAR`. */
const MOST_NEAR_DOORS = 24;

/** A door with a `slide` opens its whole gate, however far that reaches. */
function mostOpenDoors({ tiles }: Scene): number {
  return MOST_NEAR_DOORS * (tiles.some(({ panel }) => panel?.slide) ? WIDEST_GATE : 1);
}

/** In the order of the file. */
export function planArrays({
  worlds,
  rules: { steps },
  size,
  camera,
  extras,
  additions,
}: EpisodeSet): ArrayPlan[] {
  const { grid } = worlds.scene;
  const frames = steps + 1;
  const array = (name: string, dtype: ArrayPlan['dtype'], shape: number[], meaning: string): ArrayPlan => ({
    name,
    dtype,
    shape,
    meaning,
  });
  const matrices = [
    array('intrinsics', 'float64', [frames, 3, 3], '[[fx, 0, cx], [0, fy, cy], [0, 0, 1]], in pixels'),
    array(
      'camera_to_world',
      'float64',
      [frames, 4, 4],
      "the world's axes are east, north and up, and the camera's right, up and backwards",
    ),
  ];
  const doors = array(
    'doors',
    'float64',
    [frames, mostOpenDoors(worlds.scene), 3],
    'the column, row and opening of each door that the agent holds open, and then rows of zeros',
  );
  const ofLayer = (key: LayerKey): ArrayPlan[] => {
    const { arrays, legendArray, needsNextFrame } = GROUND_TRUTH[key];
    return [
      ...arrays.map(({ name, dtype, channels, meaning }) =>
        array(name, dtype, [needsNextFrame ? steps : frames, ...shapeOf(size, channels)], meaning),
      ),
      ...(legendArray ? [array(legendArray.name, 'bytes', [], legendArray.meaning)] : []),
    ];
  };
  return [
    array('image', 'uint8', [frames, ...shapeOf(size, 3)], 'red, green and blue, in rows from the top'),
    array(
      'action',
      'uint8',
      [frames],
      'the action that led to each frame, as an index into actions, or 0 where none did',
    ),
    array(
      'pose',
      'float64',
      [frames, 5],
      'x east, y south and z up in tiles; angle from east towards north and pitch in degrees',
    ),
    ...(additions?.includes('doors') ? [doors] : []),
    array('layout', 'uint16', [grid.height, grid.width], 'indices into tiles, by row (y) and column (x)'),
    array('seed', 'uint32', [], "the --seed that gives this episode's world in any other command"),
    // No matrix describes the other lenses.
    ...(camera.lens === 'flat' ? matrices : []),
    ...extras.flatMap(ofLayer),
  ];
}

/** Small enough to stay in the processor's cache until it is written, and large enough that the calls cost little. */
const PIECE_BYTES = 256 * 1024;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Buffers an array's values, one frame at a time. */
class Pieces<Type extends Dtype> {
  private append: ByteSink = () => {};
  private readonly values: Values<Type>;
  private readonly perFrame: number;
  private filled = 0;

  constructor(dtype: Type, [frames, ...sides]: readonly number[]) {
    const { Values } = TYPES[dtype];
    this.perFrame = sides.reduce((product, side) => product * side, 1);
    const framesPerPiece = Math.ceil(PIECE_BYTES / Values.BYTES_PER_ELEMENT / this.perFrame);
    this.values = new Values(Math.min(frames, framesPerPiece) * this.perFrame) as Values<Type>;
  }

  /** The place for the next frame's values. */
  next(): Values<Type> {
    if (this.filled === this.values.length) this.flush();
    this.filled += this.perFrame;
    return this.values.subarray(this.filled - this.perFrame, this.filled) as Values<Type>;
  }

  flush(): void {
    this.append(bytesOf(this.values.subarray(0, this.filled)));
    this.filled = 0;
  }

  start(append: ByteSink): void {
    this.append = append;
    this.filled = 0;
  }
}

let rgbPiece: Address | undefined;

/** Like `Pieces`, for colours. They are packed row by row in the kernels' memory, and written from there. */
class ImagePieces {
  private append: ByteSink = () => {};
  private readonly memory = threadMemory();
  private readonly piece: Address;
  private filled = 0;

  constructor(private readonly width: number) {
    rgbPiece ??= new Arena(this.memory).takeWithMargin(PIECE_BYTES + LIMITS.frameSide * 3);
    this.piece = rgbPiece;
  }

  readonly addRow = (pixels: Address): void => {
    this.memory.kernels.packRgb(pixels, this.width, this.piece + this.filled);
    this.filled += this.width * 3;
    if (this.filled >= PIECE_BYTES) this.flush();
  };

  flush(): void {
    this.append(this.memory.bytesAt(this.piece, this.filled));
    this.filled = 0;
  }

  start(append: ByteSink): void {
    this.append = append;
    this.filled = 0;
  }
}

/** Makes a function that writes an episode's file on this thread, and returns its size. */
export function episodeWriter(
  set: EpisodeSet,
  checkpoint: () => void,
): (episode: Episode, stamp: Stamp, write: FileSink) => number {
  const plans = planArrays(set);
  const { scale } = set;
  const image = new ImagePieces(set.size.width);
  const gathered = new Map<string, Pieces<Dtype> | ImagePieces>([['image', image]]);
  /** Returns undefined for an array that the set does not have. */
  function gather<Type extends Dtype>(name: string, dtype: Type): Pieces<Type> | undefined {
    const plan = plans.find((each) => each.name === name);
    const pieces = plan && new Pieces(dtype, plan.shape);
    if (pieces) gathered.set(name, pieces);
    return pieces;
  }
  const actions = gather('action', 'uint8');
  const [poses, doors, intrinsics, placements] = ['pose', 'doors', 'intrinsics', 'camera_to_world'].map(
    (name) => gather(name, 'float64'),
  );
  const layers = set.extras.map((key) => {
    const kind = GROUND_TRUTH[key];
    return { kind, pieces: kind.arrays.flatMap(({ name, dtype }) => gather(name, dtype) ?? []) };
  });

  function addCamera({ state, action }: Step): void {
    const { x, y, z, angle, pitch } = state.pose;
    actions?.next().fill(ACTIONS.indexOf(action));
    poses?.next().set([x, y, z, angle, pitch]);
    if (!intrinsics || !placements) return;
    const { fl_x, fl_y, cx, cy } = intrinsicsOf(state, scale);
    intrinsics.next().set([fl_x, 0, cx, 0, fl_y, cy, 0, 0, 1]);
    const matrix = placements.next();
    cameraToWorld(state.pose).forEach((row, index) => {
      matrix.set(row, 4 * index);
    });
  }

  function addDoors({ grid }: Scene, state: FrameState): void {
    const rows = Array.from(state.doors ?? [], ([cell, open]) => [...columnAndRow(cell, grid.width), open]);
    doors?.next().fill(0).set(rows.flat());
  }

  /** Adds the layers that lead from `state` to `next`, or without that, the layers of `state` alone. */
  function addLayers(scene: Scene, state: FrameState, next?: FrameState): void {
    for (const { kind, pieces } of layers) {
      if (!kind.needsNextFrame !== !next) continue;
      const into = pieces.map((each) => each.next());
      kind.fill(scene, state, into, next ?? state);
    }
  }

  return ({ scene, seed, steps }, stamp, write) => {
    const whole: Record<string, ArrayBufferView | undefined> = {
      layout: scene.grid.cells,
      seed: Uint32Array.of(seed),
    };
    const described = scene.choices && !set.additions?.includes('choices') ? withoutChoices(scene) : scene;
    for (const { kind } of layers)
      if (kind.legendArray)
        whole[kind.legendArray.name] = Buffer.from(JSON.stringify(kind.legend?.(described)));
    const shapes = plans.map(
      ({ name, dtype, shape }): ArrayShape => ({
        name,
        shape,
        type: dtype === 'bytes' ? `|S${whole[name]?.byteLength}` : TYPES[dtype].type,
      }),
    );
    return writeNpz(shapes, stamp, write, (appenders) => {
      for (const [index, { name }] of plans.entries()) {
        if (whole[name]) appenders[index](bytesOf(whole[name]));
        gathered.get(name)?.start(appenders[index]);
      }
      let before: FrameState | undefined;
      for (const step of steps()) {
        if (before) addLayers(scene, before, step.state);
        addCamera(step);
        addDoors(scene, step.state);
        pngSourceOf(scene, step.state, { kind: 'color' }, { scale, checkpoint }).rows(image.addRow);
        addLayers(scene, step.state);
        before = step.state;
      }
      for (const pieces of gathered.values()) pieces.flush();
    });
  };
}
