import { once } from 'node:events';

/** Starts `gridcast view` in a sandbox, and waits for its address. */
export async function serve(box, ...words) {
  const running = box.start(['view', ...words, '--no-open']);
  const failure = running.ended.then(() => [`view ended: ${running.stderr}`]);
  const [text] = await Promise.race([once(running.child.stdout, 'data'), failure]);
  if (!String(text).startsWith('http')) throw new Error(text);
  return { address: String(text).trim(), running };
}
