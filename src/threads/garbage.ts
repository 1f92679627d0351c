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
