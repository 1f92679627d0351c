// Reads a transforms file as a list of poses, with the settings of the run that wrote it.

import * as z from 'zod/mini';
import { GridcastError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { atan2 } from '../../base/math/trig.ts';
import { TREATMENTS } from '../../options/importing.ts';
import type { Camera, Pose } from '../../render/model/scene.ts';
import { cameraSchema } from '../../scene/schema/scene.ts';
import { between, seconds, seed, wholeBetween } from '../../scene/schema/values.ts';
import { cameraToWorld } from '../poses/pinhole.ts';
import type { PoseTable } from './table.ts';
import type { ReplayOptions } from './transforms.ts';

/** What a transforms file says besides its poses. Only gridcast's own have a scene, times and doors. */
export interface Recording {
  readonly scene?: string;
  readonly settings: Partial<Omit<ReplayOptions, 'camera'>> & { readonly camera?: Partial<Camera> };
}

const positive = z.number().check(z.gt(0));
const side = wholeBetween(1, LIMITS.frameSide);
const intrinsics = z.object({
  w: side,
  h: side,
  fl_x: positive,
  fl_y: positive,
  cx: z.number(),
  cy: z.number(),
});
const topSchema = z.looseObject({
  scene_fingerprint: z.optional(z.string()),
  settings: z.optional(
    z.strictObject({
      camera: cameraSchema,
      scale: side,
      time: z.optional(seconds),
      seed: z.optional(seed),
      ceiling: z.optional(z.boolean()),
      treat: z.optional(z.record(z.string(), z.enum(TREATMENTS))),
      guess: z.optional(z.boolean()),
      level: z.optional(z.string()),
      stereo: z.optional(positive),
      depthScale: z.optional(between(LIMITS.leastDepthScale, LIMITS.mostDepthScale)),
    }),
  ),
  frames: z.array(z.unknown()),
});
const n = z.number();
const frameSchema = z.object({
  transform_matrix: z.array(z.array(n).check(z.length(4))).check(z.minLength(3)),
  pose: z.optional(z.strictObject({ x: n, y: n, z: n, angle: n, pitch: n })),
  camera: z.optional(z.strictObject({ fov: n })),
  time: z.optional(n),
  cut: z.optional(z.boolean()),
  doors: z.optional(z.record(z.string().check(z.regex(/^\d+,\d+$/)), n)),
});

const MATRIX_KEY = '"transform_matrix"';
/** Other programs keep matrices in single precision. */
const TOLERANCE = 1e-5;
const REWRITE = 'Correct the file, or write it again with --transforms.';

export function isTransforms(text: string): boolean {
  return /"frames"\s*:\s*\[/.test(text) && text.includes(MATRIX_KEY);
}

export function readTransforms(text: string, table: PoseTable): Recording {
  const refusal = (cause: string): GridcastError =>
    new GridcastError({ file: table.file, code: 'bad-transforms', cause, remedy: REWRITE });
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refusal('the transforms are truncated, or are not valid JSON');
  }
  const { frames, ...top } = checked(topSchema, data, refusal);
  const lines = linesOf(text, MATRIX_KEY);
  let camera: Partial<Camera> | undefined;
  for (const entry of frames) {
    const line = lines.next().value ?? 1;
    const fault = (cause: string): GridcastError => table.fault('bad-pose', line, cause, REWRITE);
    const frame = checked(frameSchema, entry, fault);
    let { pose } = frame;
    let fov = frame.camera?.fov;
    if (!pose) {
      const lens = checked(intrinsics, { ...(entry as object), ...top }, fault);
      ({ pose, fov } = viewFrom(frame.transform_matrix, lens));
      const own = cameraFrom(lens);
      camera ??= own;
      if (Math.abs(lens.cx - lens.w / 2) > TOLERANCE || JSON.stringify(own) !== JSON.stringify(camera))
        throw fault("the camera is off centre, or has another size or shape than the first frame's");
    }
    if (!isMatrixOf(pose, frame.transform_matrix))
      throw fault(frame.pose ? 'transform_matrix and pose disagree' : 'the camera is not level, with z up');
    if (frame.cut) table.cuts.add(table.lines.length);
    table.addNumbers({ ...pose, fov, time: frame.time }, frame.doors ?? {}, line);
  }
  return { scene: top.scene_fingerprint, settings: top.settings ?? { camera } };
}

function checked<Value>(
  schema: z.ZodMiniType<Value>,
  data: unknown,
  refusal: (cause: string) => Error,
): Value {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  throw refusal(`${result.error.issues[0].path.join('.') || 'a frame'} is missing or invalid`);
}

/** The line of each place where `word` stands. */
function* linesOf(text: string, word: string): Generator<number, undefined> {
  let [line, lineEnd] = [1, text.indexOf('\n')];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    for (; lineEnd >= 0 && lineEnd < at; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    yield line;
  }
}

function isMatrixOf(pose: Pose, matrix: number[][]): boolean {
  return cameraToWorld(pose)
    .slice(0, 3)
    .every((row, j) => row.every((value, i) => Math.abs(value - matrix[j][i]) <= TOLERANCE));
}

/** Rounded, so that an angle that was typed comes back as it was. */
function degrees(opposite: number, adjacent: number, times = 1): number {
  return Number((times * atan2(opposite, adjacent)).toFixed(10));
}

type Intrinsics = z.infer<typeof intrinsics>;

function viewFrom(
  [east, north, up]: number[][],
  { w, h, fl_x, fl_y, cy }: Intrinsics,
): { pose: Pose; fov: number } {
  const [angle, pitch] = [degrees(-north[2], -east[2]), degrees(cy - h / 2, fl_y)];
  return { pose: { x: east[3], y: -north[3], z: up[3], angle, pitch }, fov: degrees(w / 2, fl_x, 2) };
}

function cameraFrom({ w, h, fl_x, fl_y }: Intrinsics): Partial<Camera> {
  const isSquare = Math.abs(fl_y / fl_x - 1) <= TOLERANCE;
  return { width: w, height: h, lens: 'flat', ...(!isSquare && { verticalFov: degrees(h / 2, fl_y, 2) }) };
}
