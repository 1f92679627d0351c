import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { orderedJob, runInOrder } from '../../../src/io/threads/in-order.ts';

const ONE_THREAD = { count: 100, itemMs: 0, threads: 1 };

function counting(made = []) {
  return orderedJob('counting', () => (index, slot) => {
    made.push(index);
    slot[0] = index;
    return 1;
  });
}

test.each([
  [1 << 20, 8],
  [100 << 20, 2],
  [1 << 30, 1],
])('with items of %i bytes, work runs %i ahead of a slow consumer', async (itemBytes, ahead) => {
  const made = [];
  const taken = [];
  let lead = 0;
  async function consume(results) {
    await setTimeout(1);
    lead = Math.max(lead, made.length - taken.length);
    taken.push(...results.flatMap((bytes) => [...bytes]));
  }
  await runInOrder(counting(made), undefined, { ...ONE_THREAD, itemBytes, consume });
  expect(taken).toEqual([...Array(100).keys()]);
  expect(lead).toBe(ahead);
});

test.each([1, 100])('the signal ends a run of %i whose consumer is stuck', async (count) => {
  const controller = new AbortController();
  function consume() {
    setTimeout(20).then(() => controller.abort('stop'));
    return new Promise(() => {});
  }
  const options = { ...ONE_THREAD, count, itemBytes: 1 << 20, signal: controller.signal, consume };
  await expect(runInOrder(counting(), undefined, options)).rejects.toBe('stop');
});

test("a consumer's failure stops the work", async () => {
  const made = [];
  const options = { ...ONE_THREAD, itemBytes: 1 << 20, consume: () => Promise.reject('full') };
  await expect(runInOrder(counting(made), undefined, options)).rejects.toBe('full');
  expect(made).toHaveLength(8);
});
