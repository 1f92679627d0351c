// The work of `view`: a level is loaded and packed, for the server or for a page of its own.

import { extname, join, parse } from 'node:path';
import { given } from '../../base/entries.ts';
import { GridcastError } from '../../base/errors.ts';
import { isFolder } from '../../io/folder.ts';
import { type CommandHost, sayWarnings } from '../../loading/host.ts';
import type { CommandOptions } from '../../options/commands.ts';
import { execute } from '../../outputs/executor.ts';
import type { Output } from '../../outputs/plan.ts';
import { scaledSize } from '../../render/draw.ts';
import { levelOf } from '../../render/level/level.ts';
import { toLoadOptions } from '../../scene/flat-options.ts';
import { cameraFlags } from '../../scene/view/camera-flags.ts';
import { exportedPage } from './document.ts';
import { contentsOf, type Loaded, loadLevel } from './load.ts';
import { type Pack, pack } from './pack.ts';
import { withoutFolders } from './public-scene.ts';

export class ViewedLevel {
  private last?: Loaded;

  /** `commandLine` quotes a command's words for the user's shell. */
  constructor(
    readonly file: string,
    private readonly options: CommandOptions<'view'>,
    private readonly host: CommandHost,
    private readonly commandLine: (words: readonly string[]) => string,
  ) {}

  async load(): Promise<Loaded> {
    const { file, options } = this;
    const loaded = await loadLevel(file, toLoadOptions(options), this.last);
    sayWarnings(file, loaded.scene, this.host);
    scaledSize(loaded.start.camera, options.scale ?? 1);
    this.last = loaded;
    return loaded;
  }

  packFor(audience: 'author' | 'others', loaded: Loaded): Pack {
    const { file, options } = this;
    const { scale = 1, seed, ceiling = true, treat = {}, guess, level, pitch, time } = options;
    const named = audience === 'author' ? file : withoutFolders(file);
    const command = this.commandLine([
      'render',
      named.startsWith('-') ? `./${named}` : named,
      ...Object.entries(treat).flatMap((pair) => ['--treat', pair.join('=')]),
      ...(guess ? ['--guess'] : []),
      ...(level === undefined ? [] : ['--level', level]),
      ...(seed === undefined ? [] : ['--seed', String(seed)]),
      ...(ceiling ? [] : ['--no-ceiling']),
      ...(scale > 1 ? ['--scale', String(scale)] : []),
    ]);
    const { camera: givenCamera = {}, shot, pose, lookAt } = toLoadOptions(options);
    const givenFlags = Object.keys(given({ pitch, ...cameraFlags(givenCamera), time }));
    const isStartChosen = (shot ?? pose ?? lookAt ?? time) !== undefined;
    return pack(contentsOf(loaded, { scale, command, givenFlags, givenCamera, isStartChosen }, audience));
  }

  async writePage(path: string): Promise<void> {
    const { file, host } = this;
    const isPage = /\.html?$/i.test(path);
    if (!isPage && (path === '-' || !(extname(path) === '' || isFolder(path)))) {
      throw new GridcastError({
        file: path,
        code: 'wrong-extension',
        cause: 'view writes a web page, so the name must end in .html',
        remedy: 'Name a file such as level.html. For an image, use gridcast render.',
      });
    }
    const output: Output = !isPage
      ? {
          file: join(path, `${parse(file).name}.html`),
          role: 'report',
          namedBy: 'gridcast',
          ifTaken: 'To replace it, give its whole name to -o.',
        }
      : { file: path, role: 'report', namedBy: 'user' };
    const loaded = await this.load();
    // This throws if the lights would take too long to bake.
    levelOf(loaded.scene);
    const pieces = await exportedPage(this.packFor('others', loaded));
    const produce = (write: (bytes: Uint8Array) => void): void => {
      for (const piece of pieces) write(Buffer.from(piece));
    };
    await execute({ outputs: [{ ...output, produce }], inputs: loaded.scene.inputs }, host.guard);
    host.say(`wrote ${output.file}`);
  }
}
