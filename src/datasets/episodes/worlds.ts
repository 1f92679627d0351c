// A world is the scene as generated from one seed. The scene file is read and its images are decoded only once. After
// that, any thread can build any world without reading a file.

import type { Bitmap, Size } from '../../base/bitmap.ts';
import { GridcastError } from '../../base/errors.ts';
import { readSource } from '../../loading/load.ts';
import type { FrameState, Scene } from '../../render/model/scene.ts';
import { drawingVersion } from '../../render/revisions.ts';
import { assembleScene } from '../../scene/assemble.ts';
import type { LoadOptions } from '../../scene/options.ts';
import type { Origins } from '../../scene/origins.ts';
import type { PatternName } from '../../scene/patterns/patterns.ts';
import { Problems } from '../../scene/problems.ts';
import type { FullSource, ImageSource } from '../../scene/source.ts';
import { sceneOfAnySeed } from '../../scene/textures/any-seed.ts';
import { forgetPatterns } from '../../scene/textures/plan.ts';
import type { EveryChoice } from '../../scene/textures/table.ts';
import { proposeState, type ViewOverrides } from '../../scene/view/view.ts';

/** Plain data, since it crosses threads. */
export interface Worlds {
  /**
   * The first world. It must come before `images`, so that bitmaps are shared with other threads along with its
   * mipmaps.
   */
  readonly scene: Scene;
  /** Whether another seed gives another world. */
  readonly vary: boolean;
  /** The latest `drawingVersion` of any seed's world. */
  readonly drawing: string;
  /** The scene's data, as JSON. */
  readonly text: string;
  readonly images: RecordedImages;
  readonly view: ViewOverrides;
  readonly ceiling: boolean;
}

/** Every result that the scene got from its image source. It asks about every choice of texture, whatever the seed. */
interface RecordedImages {
  /** These three go by where the scene names the image, since each extended file has its own folder. */
  readonly files: Map<string, string>;
  readonly existing: Set<string>;
  readonly standIns?: Map<string, PatternName | undefined>;
  /** A bitmap is absent where no texture uses the image. */
  readonly opened: (Size & { readonly file: string; decoded?: { readonly bitmap: Bitmap } })[];
}

/** `options.seed` is that of the first world. */
export async function loadWorlds(file: string, options: LoadOptions): Promise<Worlds> {
  const report = new Problems();
  const source = await readSource(file, report, options);
  const { shot, pose, camera, time, seed } = options;
  const settings = { view: { shot, pose, camera, time }, ceiling: options.ceiling !== false };
  const { images, recorded } = recording(source.images);
  let origins: Origins | undefined;
  const loading = { ...loadOptionsFor(settings, seed), decodesEveryChoice: true };
  const scene = await assembleScene({ ...source, images }, report, loading, (found) => {
    origins = found;
  });
  const { followsSeed: vary, everyChoice } = origins as Origins;
  const drawing = drawingVersion(sceneOfAnySeed(scene, everyChoice as EveryChoice));
  return {
    scene,
    vary,
    drawing,
    text: JSON.stringify(source.data),
    images: recorded,
    ...settings,
  };
}

/** The player's position is not checked here, since `startStateOf` may move it. */
function loadOptionsFor(
  { view, ceiling }: Pick<Worlds, 'view' | 'ceiling'>,
  seed?: number,
): Parameters<typeof assembleScene>[2] {
  return { ...(view.shot === undefined && view), seed, ceiling, seedHasOtherUse: true, allowsAnyEye: true };
}

function recording(source: ImageSource): { images: ImageSource; recorded: RecordedImages } {
  const { standIn } = source;
  const recorded: RecordedImages = {
    files: new Map(),
    existing: new Set(),
    standIns: standIn && new Map(),
    opened: [],
  };
  const images: ImageSource = {
    isFile: source.isFile,
    resolve(typed, path) {
      const file = source.resolve(typed, path);
      recorded.files.set(JSON.stringify(path), file);
      return file;
    },
    exists: (word, path) => source.exists(word, path) && Boolean(recorded.existing.add(JSON.stringify(path))),
    standIn:
      standIn &&
      ((typed, path) => {
        const pattern = standIn(typed, path);
        recorded.standIns?.set(JSON.stringify(path), pattern);
        return pattern;
      }),
    open(file, typed) {
      const image = source.open(file, typed);
      const { width, height } = image;
      const entry: RecordedImages['opened'][number] = { file, width, height };
      recorded.opened.push(entry);
      async function decode(): Promise<Bitmap> {
        entry.decoded = { bitmap: await image.decode() };
        return entry.decoded.bitmap;
      }
      return { width, height, decode };
    },
  };
  return { images, recorded };
}

function replaying({ files, existing, standIns, opened }: RecordedImages): ImageSource {
  const byFile = new Map(opened.map((entry) => [entry.file, entry]));
  return {
    isFile: () => true,
    resolve: (_typed, path) => files.get(JSON.stringify(path)) as string,
    exists: (_word, path) => existing.has(JSON.stringify(path)),
    standIn: standIns && ((_typed, path) => standIns.get(JSON.stringify(path))),
    open(file) {
      const { width, height, decoded } = byFile.get(file) as RecordedImages['opened'][number];
      return { width, height, decode: async () => decoded?.bitmap as Bitmap };
    },
  };
}

/** Makes a function that builds the world for a seed on this thread. */
export function worldMaker(worlds: Worlds): (seed: number) => Promise<Scene> {
  const { scene, vary, text, images } = worlds;
  if (!vary) return async () => scene;
  const source: FullSource = {
    data: JSON.parse(text),
    file: scene.file,
    inputs: [],
    images: replaying(images),
  };
  return (seed) =>
    assembleScene(source, new Problems(), loadOptionsFor(worlds, seed)).finally(() => forgetPatterns(seed));
}

/** Every maze is open here. */
const MAZE_START = { x: 1.5, y: 1.5 };

/**
 * The state from which a world's poses are generated. If a maze puts a wall on the player, the maze's own start is
 * used.
 */
export function startStateOf({ view }: Worlds, scene: Scene): FrameState {
  const proposal = proposeState(scene, view);
  const mayMove = proposal.problem && scene.maze && view.pose?.x === undefined;
  const { state, problem } = mayMove
    ? proposeState(scene, { ...view, pose: { ...view.pose, ...MAZE_START } })
    : proposal;
  if (problem) throw new GridcastError({ file: scene.file, ...problem });
  // A shot on the path holds doors open, but in an episode only the agent does.
  return { ...state, doors: undefined };
}
