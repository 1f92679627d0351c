// Runs `render`, `map`, `turntable` or `animate` on any number of scenes. All of them are planned before the first
// write, and one that is broken does not stop the others.

import { basename, dirname, join, resolve } from 'node:path';
import type { ErrorCode } from '../../base/error-codes.ts';
import { faultsIn, GridcastError } from '../../base/errors.ts';
import { realEntry, realPath } from '../../io/identity.ts';
import { keepingWorkers } from '../../io/threads/workers.ts';
import { levelsIn, levelTitle } from '../../loading/classify.ts';
import type { findScenes } from '../../loading/find.ts';
import { type CommandHost, type FailScene, sayWarnings, sceneFailures } from '../../loading/host.ts';
import { SceneError } from '../../loading/load.ts';
import { named } from '../../options/names.ts';
import { PATH_KEYS } from '../../options/table.ts';
import { Destination, type Paths, SCENE_MARK } from '../../outputs/destination.ts';
import { checkPlan, detached, type Outputs } from '../../outputs/plan.ts';
import { StampLog } from '../../outputs/stamp-log.ts';
import { Names } from './names.ts';
import type { BatchCommand, Request, Subject, Task } from './subject.ts';

type Search = Awaited<ReturnType<typeof findScenes>>;

export interface BatchOptions extends Paths {
  readonly level?: string;
  readonly shot?: string | readonly string[];
  readonly allShots?: boolean;
  readonly resume?: boolean;
}

/** Runs all requests, and then again those whose inputs change. */
export type Watch = (
  requests: readonly Request[],
  run: (changed: readonly Request[]) => Promise<void>,
) => Promise<never>;

/** `createCommand` is called for each run, of which a watch has many. */
export async function runBatch(
  search: Search,
  createCommand: () => BatchCommand,
  options: BatchOptions,
  host: CommandHost,
  watch?: Watch,
): Promise<void> {
  const requests = await listRequests(search.files, options);
  const createBatch = (): Batch => new Batch(search, requests, createCommand(), options, host);
  const first = createBatch();
  if (watch) return watch(requests, (changed) => createBatch().run(changed));
  await first.run(requests);
  for (const warning of await search.leftOut(requests.flatMap(({ inputs }) => inputs))) host.warn(warning);
}

/** Each level of a project is a scene of its own wherever -o has the mark to name it by. */
async function listRequests(files: readonly string[], options: BatchOptions): Promise<Request[]> {
  const shots = [...new Set([options.shot].flat())];
  const requests: Request[] = [];
  for (const file of files) {
    const levels = options.output?.includes(SCENE_MARK) ? await levelsIn(file) : [];
    const chosen = options.level === undefined ? levels : [options.level];
    for (const level of levels.length > 1 ? chosen : [undefined])
      requests.push(...shots.map((shot) => ({ file, level, shot, inputs: [resolve(file)] })));
  }
  return requests;
}

/** These would fail every scene in the same way, so they end the run. */
const FATAL: readonly ErrorCode[] = [
  'needless-option',
  'conflicting-options',
  'wrong-extension',
  'stdout-is-terminal',
  'disk-full',
  'no-ffmpeg',
  'no-encoder',
];

/** What is kept of a subject from its planning to its turn. */
interface Planned {
  readonly request: Request;
  readonly destination: Destination;
  readonly outputs: Outputs;
  readonly kept?: string;
  /** To keep memory flat, only the first has its task. The other scenes are loaded again. */
  readonly task?: Task;
}

class Batch {
  private readonly areSeveral: boolean;
  private readonly names: Names;
  private readonly log?: StampLog;
  private readonly root?: string;
  private readonly planned: Planned[] = [];
  /** A broken scene gives the same error for each of its shots, and it is printed only once. */
  private readonly reported = new Set<string>();
  private readonly failScene: FailScene;

  constructor(
    search: Search,
    private readonly requests: readonly Request[],
    private readonly command: BatchCommand,
    private readonly options: BatchOptions,
    private readonly host: CommandHost,
  ) {
    this.failScene = sceneFailures(host);
    const output = command.outputFor(requests[0]);
    this.areSeveral = requests.length > 1 || options.allShots === true;
    if (this.areSeveral) refuseSharedPaths({ ...options, output }, requests.length);
    // A folder that a user fills by a pattern has its log inside, so that the two are cached and removed together.
    const isPattern = options.output?.includes(SCENE_MARK);
    const log = new StampLog(dirname(`${output.split(SCENE_MARK)[0]}_`), isPattern);
    const folder = realPath(search.folder);
    // A run of one act or one level names its outputs as the run of the whole game did.
    if (output.includes(SCENE_MARK)) this.root = log.rootOver(folder) ?? folder;
    this.names = new Names({ ...search, folder: this.root ?? folder }, command, log, host.warn);
    // A lone still leaves no hidden file without a reason.
    const isRecorded =
      this.areSeveral ||
      isPattern ||
      options.resume ||
      command.isAlwaysRecorded ||
      log.exists ||
      (output.includes(SCENE_MARK) && this.names.namesakesNear(requests[0].file).length > 0);
    if (isRecorded) this.log = log;
  }

  /** Writes the outputs of those that are `due`, without overwriting an input of any request. */
  async run(due: readonly Request[]): Promise<void> {
    const { planned, requests } = this;
    for (const request of due) await this.plan(request);
    checkPlan({
      outputs: planned.flatMap(({ outputs }) => outputs),
      inputs: requests.flatMap(({ inputs }) => inputs),
    });
    const writeAll = async (): Promise<void> => {
      for (const each of planned) await this.write(each).catch((error) => this.fail(each.request, error));
    };
    await (planned.length > 1 ? keepingWorkers(writeAll) : writeAll());
  }

  private async plan(request: Request): Promise<void> {
    const { command, options, host, planned, log, root } = this;
    const { file, level } = request;
    let shots: Iterable<string> = [];
    try {
      const { scene, plan } = await command.load(request);
      request.inputs = scene.inputs;
      sayWarnings(levelTitle(file, level), scene, host);
      const destination = new Destination({
        scene: { file, realFile: realEntry(resolve(file)), name: await this.names.choose(request) },
        root,
        log,
        resume: options.resume,
        warn: host.warn,
      });
      const task = plan(destination);
      const outputs = task.outputs.map(destination.judged);
      const held = planned.length === 0 ? { task, outputs } : { outputs: outputs.map(detached) };
      planned.push({ request, destination, kept: task.kept, ...held });
      // The shots are listed at each load, since an edit under --watch may add or remove one.
      if (options.allShots && request.shot === undefined) shots = scene.shots?.keys() ?? [];
    } catch (error) {
      if (error instanceof SceneError) request.inputs = [resolve(file), ...error.inputs];
      this.fail(request, error);
    }
    for (const shot of shots) await this.plan({ ...request, shot });
  }

  private async write({ request, destination, kept, task }: Planned): Promise<void> {
    if (kept !== undefined) this.host.say(`kept ${kept}`);
    else await (task ?? (await this.command.load(request)).plan(destination)).run();
  }

  private fail({ file, level }: Subject, error: unknown): void {
    const { reported } = this;
    const isFault = error instanceof GridcastError;
    if (isFault && !(error instanceof SceneError) && FATAL.includes(error.code)) throw error;
    // Among several scenes, an error must say which one it is about.
    const placed = isFault && this.areSeveral ? new GridcastError(faultsIn(file, error)) : error;
    if (reported.has(`${level} ${placed}`)) return;
    reported.add(`${level} ${placed}`);
    this.failScene(file, level, placed);
  }
}

function refuseSharedPaths(options: BatchOptions, count: number): void {
  const option = PATH_KEYS.find((key) => options[key]?.includes(SCENE_MARK) === false);
  if (!option) return;
  const path = options[option] as string;
  const example = path === '-' ? '' : `, as in ${join(dirname(path), `${SCENE_MARK}-${basename(path)}`)}`;
  throw new GridcastError({
    code: 'many-images-one-file',
    option,
    cause: `${path === '-' ? 'standard output' : `${named(option)} ${path}`} is for one scene or shot, and ${options.allShots ? '--all-shots asks for several' : `there are ${count}`}`,
    remedy: `Give ${named(option)} a name with ${SCENE_MARK} in it${example}.`,
  });
}
