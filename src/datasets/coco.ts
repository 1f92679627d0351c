// Each frame's sprites and panels, in COCO's format for instance segmentation.

import type { ErrorCode } from '../base/error-codes.ts';
import { GridcastError } from '../base/errors.ts';
import type { ByteSink } from '../formats/png/encoder.ts';
import { orderedJob, runInOrder } from '../io/threads/in-order.ts';
import { named } from '../options/names.ts';
import { CLOSING, sidecarHeader } from '../outputs/ownership.ts';
import type { ProducedOutput } from '../outputs/plan.ts';
import { replaceWhenFilled } from '../outputs/write.ts';
import { scaledSize } from '../render/draw.ts';
import { readSurfaceId, SPRITE } from '../render/level/surface-id.ts';
import type { Panel, Scene, TextureId } from '../render/model/scene.ts';
import { surfaceOf } from '../render/surface.ts';
import { sceneFingerprint, subjectOf } from '../sequence/fingerprint.ts';
import type { JobOptions, LayerFiles } from '../sequence/frame-files.ts';
import { type Frames, frameAt, layerMs } from '../sequence/frames.ts';
import { pathsFrom, writeList } from './json.ts';
import { choicesIn, withoutChoices } from './truth/choices.ts';
import { classesOf } from './truth/classes.ts';
import { findObjects } from './truth/objects.ts';

/** `produce` casts every frame on this thread, and `write` on many. The bytes are the same. */
export interface Coco extends ProducedOutput {
  write(options: JobOptions): Promise<void>;
}

export function planCoco(file: string, frames: Frames, layers: readonly LayerFiles[]): Coco {
  const refusal = (code: ErrorCode, cause: string, remedy: string): GridcastError =>
    new GridcastError({ file, code, option: 'coco', cause, remedy });
  if (!/\.json$/i.test(file))
    throw refusal('wrong-extension', `${named('coco')} writes a JSON file`, 'End the name with .json.');
  const colors = layers.find(({ layer }) => layer.kind === 'color');
  if (!colors) {
    throw refusal(
      'conflicting-options',
      `${named('coco')} names a PNG file for each frame, and a video or a stream has none`,
      `Write PNG files with ${named('output')}, or leave out ${named('coco')}.`,
    );
  }
  const { scene, poses, scale } = frames;
  const { names, ofObjects } = classesOf(scene);
  const pathOf = pathsFrom(file, colors);
  const size = scaledSize(poses.start.camera, scale);

  function* images(): Generator<object> {
    const run = { scene: sceneFingerprint(scene), scale };
    for (let id = 0; id < poses.count; id++)
      yield { id, file_name: pathOf(id), ...size, fingerprint: subjectOf(run, frameAt(frames, id).state) };
  }

  /** Writes everything that precedes the annotations, and returns the sink for those. */
  function begin(write: ByteSink): ByteSink {
    const categories = JSON.stringify(ofObjects.map((id) => ({ id, name: names[id] })));
    const top = `${sidecarHeader('coco')}  "info": {},\n  "licenses": [],\n  "categories": ${categories},\n`;
    writeList(`${top}  "images": [`, images(), '\n  ],\n  "annotations": [', write);
    let isFirst = true;
    return (bytes) => {
      // Each annotation starts with a comma.
      write(isFirst ? bytes.subarray(1) : bytes);
      isFirst &&= bytes.length === 0;
    };
  }

  function produce(write: ByteSink, described = scene): void {
    const add = begin(write);
    const annotate = annotator({ ...frames, scene: described });
    for (let index = 0; index < poses.count; index++) add(annotate(index));
    write(Buffer.from(CLOSING));
  }

  return {
    file,
    role: 'coco',
    namedBy: 'user',
    produce,
    produceEarlier: scene.choices && ((write) => produce(write, withoutChoices(scene))),
    write: ({ onProgress, ...options }) =>
      replaceWhenFilled(file, async (write) => {
        const add = begin(write);
        let done = 0;
        onProgress?.({ step: 'coco', done, total: poses.count });
        await runInOrder(cocoJob, frames, {
          ...options,
          count: poses.count,
          itemMs: layerMs(frames),
          itemBytes: maxAnnotationBytes(frames),
          async consume(pieces) {
            pieces.forEach(add);
            done += pieces.length;
            onProgress?.({ step: 'coco', done, total: poses.count });
          },
        });
        write(Buffer.from(CLOSING));
      }),
  };
}

export const cocoJob = orderedJob<Frames>('coco', (frames) => {
  const annotate = annotator(frames);
  return (index, slot) => {
    const bytes = annotate(index);
    slot.set(bytes);
    return bytes.length;
  };
});

/** Upper bounds on the size of an annotation without its mask and choices, and of one run of pixels in a mask. */
const [ANNOTATION_BYTES, RUN_BYTES] = [400, 16];

/** An upper bound on the size of one frame's annotations. */
function maxAnnotationBytes({ scene, poses, scale }: Frames): number {
  const pixels = poses.start.camera.width * poses.start.camera.height;
  const objects = objectTextures(scene);
  const choiceBytes = objects.reduce(
    (most, textures) => Math.max(most, Buffer.byteLength(JSON.stringify(choicesIn(scene, textures)))),
    0,
  );
  return Math.min(objects.length, pixels) * (ANNOTATION_BYTES + choiceBytes) + pixels * scale * RUN_BYTES;
}

/** The textures of each sprite, and then of each cell's panel. */
function objectTextures(scene: Scene): (readonly TextureId[])[] {
  const { grid, tiles, sprites = [] } = scene;
  const ofPanels = panelCells(scene).map((cell) => [(tiles[grid.cells[cell]].panel as Panel).texture]);
  return [...sprites.map(({ views }) => views), ...ofPanels];
}

function panelCells({ grid, tiles }: Scene): number[] {
  const cells: number[] = [];
  for (let cell = 0; cell < grid.cells.length; cell++) if (tiles[grid.cells[cell]].panel) cells.push(cell);
  return cells;
}

/**
 * Makes the function that annotates a frame. Ids are computed from the frame and the object, so frames are
 * independent.
 */
function annotator(frames: Frames): (index: number) => Buffer {
  const { scale } = frames;
  const { width, height } = scaledSize(frames.poses.start.camera, scale);
  const { classOf } = classesOf(frames.scene);
  const sprites = frames.scene.sprites?.length ?? 0;
  const panels = new Map(panelCells(frames.scene).map((cell, at) => [cell, sprites + at]));
  const textures = objectTextures(frames.scene);
  return (index) => {
    const { scene, state } = frameAt(frames, index);
    const lines = findObjects(scene, state, scale).map(
      ({ id, left, top, right, bottom, area, wholeArea, edges }) => {
        const { kind, place } = readSurfaceId(id);
        const object = 1 + (kind === SPRITE ? place : (panels.get(place) as number));
        const annotation = {
          id: index * (sprites + panels.size) + object,
          image_id: index,
          category_id: classOf(id),
          object_id: object,
          ...(kind === SPRITE ? { sprite: place } : { cell: surfaceOf(scene, id).cell }),
          ...choicesIn(scene, textures[object - 1]),
          bbox: [left, top, right - left, bottom - top],
          area,
          visible_share: Math.ceil((area * SHARE_STEPS) / wholeArea) / SHARE_STEPS,
          iscrowd: 0,
          segmentation: { size: [height, width], counts: runLengths(edges, width * height) },
        };
        return `,\n    ${JSON.stringify(annotation)}`;
      },
    );
    return Buffer.from(lines.join(''));
  };
}

const SHARE_STEPS = 1_000_000;

/**
 * COCO's compressed RLE: the lengths of gaps and runs alternate, and from the fourth on each is stored as its
 * difference from the one two places earlier. Each number is signed, and written five bits per character, lowest
 * first, with a sixth bit set if more follow.
 */
function runLengths(edges: readonly number[], pixels: number): string {
  const ends = edges.at(-1) === pixels ? edges : [...edges, pixels];
  const lengths = ends.map((end, at) => end - (ends[at - 1] ?? 0));
  let text = '';
  for (const [at, length] of lengths.entries()) {
    let rest = at > 2 ? length - lengths[at - 2] : length;
    for (let hasMore = true; hasMore; ) {
      const bits = rest & 31;
      rest >>= 5;
      hasMore = rest !== (bits & 16 ? -1 : 0);
      text += String.fromCharCode(48 + bits + (hasMore ? 32 : 0));
    }
  }
  return text;
}
