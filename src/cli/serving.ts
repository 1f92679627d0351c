// Keeps `view` running in a terminal: starts the server and a browser, and reloads the level when it is saved.

import { resolve } from 'node:path';
import { GridcastError } from '../base/errors.ts';
import type { CommandOptions } from '../options/commands.ts';
import { SceneError } from '../scene/problems.ts';
import { openInBrowser } from '../tools/view/browser.ts';
import { ViewServer } from '../tools/view/server.ts';
import { randomSecret, storedKey } from '../tools/view/token.ts';
import type { ViewedLevel } from '../tools/view/viewed-level.ts';
import { interruptibly } from './interrupt.ts';
import { print, say, warn } from './messages.ts';
import { watch } from './watch.ts';

/** Without a stored key, the viewer is as safe but its address lasts only for this run. */
function keyOrRandom(): string {
  try {
    return storedKey();
  } catch (error) {
    if (!(error instanceof GridcastError)) throw error;
    warn(`${error.message}\nan open page will not reconnect after a restart`);
    return randomSecret();
  }
}

export async function serve(level: ViewedLevel, flags: CommandOptions<'view'>): Promise<never> {
  const { file } = level;
  const first = await level.load();
  const server = new ViewServer(level.packFor('author', first));
  const address = await server.listen(flags.port ?? 0, keyOrRandom);
  print(address);
  say(`showing ${file}, and reloading when you save; Ctrl-C stops`);
  if (flags.open) {
    interruptibly((signal) => openInBrowser(address, signal)).catch((error: Error) => {
      if (error.name !== 'AbortError') warn('no browser could be started, so open the address yourself');
    });
  }

  const watched = { inputs: first.scene.inputs };
  async function reload(): Promise<void> {
    try {
      const loaded = await level.load();
      watched.inputs = loaded.scene.inputs;
      server.update({ pack: level.packFor('author', loaded) });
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
