import { once } from 'node:events';
import { vi } from 'vitest';
import { sandbox } from '../../cli/sandbox.ts';

const states = new WeakMap();

/** The folder in which a sandbox's viewers keep their key, in place of the real user's. */
export function stateOf(box) {
  if (!states.has(box)) states.set(box, sandbox({}));
  return states.get(box);
}

/** Starts `gridcast view` in a sandbox with more variables in its environment, and waits for its address. */
export async function startView(box, words, variables = {}) {
  for (const [name, value] of Object.entries({ XDG_STATE_HOME: stateOf(box).path('.'), ...variables }))
    vi.stubEnv(name, value);
  const running = box.start(['view', ...words]);
  vi.unstubAllEnvs();
  const failure = running.ended.then(() => [`view ended: ${running.stderr}`]);
  const [text] = await Promise.race([once(running.child.stdout, 'data'), failure]);
  if (!String(text).startsWith('http')) throw new Error(text);
  async function stop() {
    running.child.kill('SIGINT');
    await running.ended;
  }
  return { address: String(text).trim(), running, stop };
}

export function serve(box, ...words) {
  return startView(box, [...words, '--no-open']);
}
