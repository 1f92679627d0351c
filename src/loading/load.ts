import { existsSync, readdirSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { faultsIn, GridcastError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { quote } from '../base/words.ts';
import { IMAGE_EXTENSIONS, type ImageFile, openImage } from '../formats/decode.ts';
import { warnOfUnusedOptions } from '../importers/follow.ts';
import { withStandIns } from '../importers/stand-ins.ts';
import { attempt } from '../io/identity.ts';
import { resolveTyped } from '../io/read.ts';
import { type ImportOptions, importOptionsOf } from '../options/importing.ts';
import type { Scene } from '../render/model/scene.ts';
import { assembleScene } from '../scene/assemble.ts';
import { copyData, type SceneExtension, type SceneInMemory } from '../scene/in-memory.ts';
import type { LoadOptions, MapOptions } from '../scene/options.ts';
import type { Origins } from '../scene/origins.ts';
import { Problems, SceneError } from '../scene/problems.ts';
import type { FullSource, Path, SceneSource } from '../scene/source.ts';
import { changesView, withView } from '../scene/view/view.ts';
import { followFiles, readSceneFile } from './read.ts';

export { SceneError };

/**
 * Reads a scene, or a level of another program, and its images, or throws a SceneError with all of its errors.
 * The options replace the scene's own values before anything is checked, or else those of the shot that they name.
 */
export async function loadScene(file: string, options: LoadOptions = {}): Promise<Scene> {
  return (await loadViews(file, options))(options.shot);
}

/** The same, with the means to find the line that wrote each part. */
export async function loadWithOrigins(
  file: string,
  options: LoadOptions = {},
): Promise<{ scene: Scene; origins: Origins }> {
  let origins: Origins | undefined;
  const views = await loadViews(file, options, (taken) => {
    origins = taken;
  });
  return { scene: views(options.shot), origins: origins as Origins };
}

/** The options to load with, where a shot and `lookAt` are applied afterwards. */
export function beforeShot(options: LoadOptions): LoadOptions {
  const { shot, seed, ceiling } = options;
  return shot === undefined
    ? { ...options, lookAt: undefined }
    : { seed, ceiling, ...importOptionsOf(options) };
}

/** Whether the options go into the scene's own view as it is loaded. A shot must start from a scene without them. */
export function replacesOwnView(options: LoadOptions): boolean {
  return options.shot === undefined && (changesView(options) || options.time !== undefined);
}

/**
 * Loads a scene, and gives the function that makes it what `loadScene` would return for each shot, or for none. One load
 * serves all the shots for which `replacesOwnView` gives the same answer.
 */
export async function loadViews(
  file: string,
  options: LoadOptions,
  takeOrigins?: (origins: Origins) => void,
): Promise<(shot: string | undefined) => Scene> {
  const report = new Problems();
  const source = await readSource(file, report, options);
  const { seed, seedHasOtherUse, ceiling, decodesEveryChoice, ...overrides } = options;
  const hasShot = options.shot !== undefined;
  const scene = await assemble(
    source,
    report,
    hasShot ? { seed, seedHasOtherUse, ceiling, decodesEveryChoice } : options,
    takeOrigins,
  );
  return (shot) => {
    if (shot === undefined && options.lookAt === undefined) return scene;
    try {
      return withView(scene, { ...overrides, shot });
    } catch (error) {
      throw error instanceof GridcastError ? new SceneError(error.faults, scene.inputs) : error;
    }
  };
}

/** The files that a scene needs, as far as is known after this error. */
export function inputsOf(error: unknown, file: string): readonly string[] {
  return error instanceof SceneError ? error.inputs : [resolve(file)];
}

/** An importer throws a SceneError of its own for an error in another file, and names that among its inputs. */
export function readSource(
  file: string,
  report: Problems,
  options: ImportOptions,
  onStandIn?: Parameters<typeof withStandIns>[1],
): Promise<FullSource> {
  const complete = (source: SceneSource): FullSource => {
    const full = withFiles(warnOfUnusedOptions(source, options));
    return options.guess ? withStandIns(full, onStandIn) : full;
  };
  return readSceneFile(file, report, options).then(complete, (error: unknown) => {
    throw new SceneError(faultsIn(file, error), [
      resolve(file),
      ...(error instanceof SceneError ? error.inputs : []),
    ]);
  });
}

/** Makes a scene from what a scene file would hold. Image paths are relative to `folder`, or else the working folder. */
export async function createScene(
  data: SceneInMemory | SceneExtension,
  {
    folder = '.',
    seed,
    ceiling,
    guess,
  }: MapOptions & Pick<ImportOptions, 'guess'> & { folder?: string } = {},
  pathOf?: (url: URL) => string,
): Promise<Scene> {
  const copied = copyData(data, pathOf);
  const source = withFiles(await followFiles({ data: copied.data, folder }, new Problems(), { guess }));
  const full = { ...source, images: copied.imagesWith(source.images) };
  return assemble(guess ? withStandIns(full) : full, new Problems(), {
    seed,
    ceiling,
  });
}

const inheritedOrigins = new WeakMap<Scene, Origins>();

/** Origins are kept only for a scene that extends a file, so that a failed golden can name that file. */
export function inheritedOriginsOf(scene: Scene): Origins | undefined {
  return inheritedOrigins.get(scene);
}

/** Adds the warnings that only decoding the images brings out. */
const assemble: typeof assembleScene = async (source, report, options, takeOrigins) => {
  const warnings: string[] = [];
  const open: FullSource['images']['open'] = (file, typed) => {
    const image: Pick<ImageFile, 'width' | 'height' | 'decode'> = source.images.open(file, typed);
    const warn = (cause: string): unknown =>
      warnings.push(`image ${quote(typed)}: ${cause}; to play it, save its frames and list them in frames`);
    return { ...image, decode: () => image.decode(warn) };
  };
  let origins: Origins | undefined;
  const made = await assembleScene(
    { ...source, images: { ...source.images, open } },
    report,
    options,
    (taken) => {
      origins = taken;
      takeOrigins?.(taken);
    },
  );
  const scene = warnings.length > 0 ? { ...made, warnings: [...(made.warnings ?? []), ...warnings] } : made;
  if (origins && source.writerOf) inheritedOrigins.set(scene, origins);
  return scene;
};

function withFiles({ folder, ...source }: SceneSource): FullSource {
  const folderOf = (path: Path): string => source.writerOf?.(path)?.folder ?? folder;
  return {
    ...source,
    inputs: [source.file ?? [], source.inputs ?? []].flat().map((input) => resolve(input)),
    images: {
      resolve: (typed, path) => resolveTyped(folderOf(path), typed),
      exists: (word, path) => existsSync(resolve(folderOf(path), word)),
      open: openTexture,
      suggest: (typed, path) => similarPath(folderOf(path), typed),
      isFile: () => true,
    },
  };
}

function openTexture(file: string, typed: string): ImageFile {
  try {
    return openImage(file);
  } catch (error) {
    if (!(error instanceof GridcastError) || error.faults[0].code !== 'file-not-found' || file === typed)
      throw error;
    throw new GridcastError({
      code: 'file-not-found',
      cause: `no such file: it was looked for at ${file}`,
      remedy: 'Check its spelling. A relative path starts at the folder of the file that names it.',
    });
  }
}

/** The path of an image that exists, and differs from a missing one only by typos, case or its extension. */
function similarPath(folder: string, typed: string): string | undefined {
  if (existsSync(resolveTyped(folder, typed))) return undefined;
  const stemOf = (name: string): string => parse(name).name.toLowerCase();
  const isImage = (name: string): boolean => IMAGE_EXTENSIONS.includes(parse(name).ext.toLowerCase());
  const steps = typed.split(/[/\\]/);
  let path = '';
  for (const [index, step] of steps.entries()) {
    const isLast = index === steps.length - 1;
    let meant: string | undefined = step;
    if (!existsSync(resolve(folder, path + step))) {
      const names = attempt(() => readdirSync(resolve(folder, path)).sort()) ?? [];
      const stems = names.filter(isImage).map(stemOf);
      const stem = nearest(stemOf(step), stems);
      meant = isLast ? names.find((name) => isImage(name) && stemOf(name) === stem) : nearest(step, names);
    }
    if (meant === undefined) return undefined;
    path += isLast ? meant : `${meant}/`;
  }
  return path;
}
