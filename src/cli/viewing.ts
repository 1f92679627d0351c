// The work of `view`.

import { extname, join, parse, resolve } from 'node:path';
import { GridcastError } from '../core/errors.ts';
import { levelOf } from '../core/level/level.ts';
import { scaledSize } from '../core/render/layers.ts';
import { given } from '../core/scene/entries.ts';
import { SceneError } from '../core/scene/report.ts';
import { isFolder } from '../node/files/folder.ts';
import { execute } from '../node/outputs/executor.ts';
import type { Output } from '../node/outputs/plan.ts';
import { openInBrowser } from '../node/view/browser.ts';
import { exportedPage } from '../node/view/document.ts';
import { contentsOf, type Loaded, loadLevel } from '../node/view/load.ts';
import { type Pack, pack } from '../node/view/pack.ts';
import { withoutFolders } from '../node/view/public-scene.ts';
import { ViewServer } from '../node/view/server.ts';
import { randomSecret, storedKey } from '../node/view/token.ts';
import { type CameraFlags, loadOptions } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { commandLine, print, say, sayWarnings } from './messages.ts';
import { watch } from './watch.ts';

export interface ViewFlags extends CameraFlags {
  readonly port?: number;
  readonly open: boolean;
  readonly output?: string;
}

export function view(file: string, flags: ViewFlags): Promise<void> {
  return flags.output === undefined ? serve(file, flags) : writePage(file, flags.output, flags);
}

async function load(file: string, flags: ViewFlags): Promise<Loaded> {
  const loaded = await loadLevel(file, loadOptions(flags));
  sayWarnings(file, loaded.scene);
  scaledSize(loaded.start.camera, flags.scale);
  return loaded;
}

function packFor(audience: 'author' | 'others', loaded: Loaded, file: string, flags: ViewFlags): Pack {
  const { scale, seed, ceiling, treat = {}, guess, level } = flags;
  const named = audience === 'author' ? file : withoutFolders(file);
  const command = commandLine([
    'render',
    named.startsWith('-') ? `./${named}` : named,
    ...Object.entries(treat).flatMap((pair) => ['--treat', pair.join('=')]),
    ...(guess ? ['--guess'] : []),
    ...(level === undefined ? [] : ['--level', level]),
    ...(seed === undefined ? [] : ['--seed', String(seed)]),
    ...(ceiling ? [] : ['--no-ceiling']),
    ...(scale > 1 ? ['--scale', String(scale)] : []),
  ]);
  const { pitch, size, fov, verticalFov, lens, samples, filter, time } = flags;
  const givenFlags = Object.keys(
    given({ pitch, size, fov, 'vertical-fov': verticalFov, lens, samples, filter, time }),
  );
  return pack(contentsOf(loaded, { scale, command, givenFlags }, audience));
}

async function writePage(file: string, path: string, flags: ViewFlags): Promise<void> {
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
  const loaded = await load(file, flags);
  // This throws if the lights would take too long to bake.
  levelOf(loaded.scene);
  const pieces = await exportedPage(packFor('others', loaded, file, flags));
  const produce = (write: (bytes: Uint8Array) => void): void => {
    for (const piece of pieces) write(Buffer.from(piece));
  };
  await execute({ outputs: [{ ...output, produce }], inputs: loaded.scene.inputs }, interruptibly);
  say(`wrote ${output.file}`);
}

/** Without a stored key, the viewer is as safe but its address lasts only for this run. */
function keyOrRandom(): string {
  try {
    return storedKey();
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    say(`${error.message}\nan open page will not reconnect after a restart`);
    return randomSecret();
  }
}

async function serve(file: string, flags: ViewFlags): Promise<never> {
  const first = await load(file, flags);
  const server = new ViewServer(packFor('author', first, file, flags));
  const address = await server.listen(flags.port ?? 0, keyOrRandom);
  print(address);
  say(`showing ${file}, and reloading when you save; Ctrl-C stops`);
  if (flags.open) {
    interruptibly((signal) => openInBrowser(address, signal)).catch((error: Error) => {
      if (error.name !== 'AbortError') say('no browser could be started, so open the address yourself');
    });
  }

  const watched = { inputs: first.scene.inputs };
  async function reload(): Promise<void> {
    try {
      const loaded = await load(file, flags);
      watched.inputs = loaded.scene.inputs;
      server.update({ pack: packFor('author', loaded, file, flags) });
    } catch (error) {
      if (error instanceof SceneError) watched.inputs = [resolve(file), ...error.inputs];
      const unexpected = {
        file,
        code: 'internal-error' as const,
        cause: `gridcast failed unexpectedly: ${error}`,
        remedy: 'Undo the last edit.',
      };
      server.update({ faults: error instanceof GridcastError ? error.faults : [unexpected] });
      throw error;
    }
  }
  return watch([watched], reload, { isEager: true });
}
