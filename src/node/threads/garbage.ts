let collector: (() => void) | undefined;

/** Frees this thread's dead buffers now. Left to itself, V8 lets many frames' worth pile up on each thread. */
export async function collectGarbage(): Promise<void> {
  if (!collector) {
    (await import('node:v8')).setFlagsFromString('--expose-gc');
    collector = (await import('node:vm')).runInNewContext('gc') as () => void;
  }
  collector();
}

/** Keeps every thread's space for new objects at its present size, which V8 would go on doubling through a long run. */
export async function stopNurseryGrowth(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--semi-space-growth-factor=1');
}

const ITEMS_A_LOOK = 100;
const ITEMS_A_COLLECTION = 1000;

/** Keeps a thread's memory flat through many small items. Call it with how many the thread has done. */
export async function tidyAfter(items: number): Promise<void> {
  // Again and again, because each new worker undoes it.
  if (items % ITEMS_A_LOOK === 0) await stopNurseryGrowth();
  if (items % ITEMS_A_COLLECTION === 0) await collectGarbage();
}
