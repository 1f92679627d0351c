import { logStream } from './messages.ts';

export interface Progress {
  /** Shows how far a step has got that comes before the first frame. */
  prepare(step: string, done: number, total: number): void;
  /** Counts one more frame. */
  tick(): void;
  /** Leaves the terminal as it was. */
  stop(): void;
}

/** A bar with the rate and the time left on a terminal, and nothing in a log. */
export async function startProgress(total: number): Promise<Progress | undefined> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return undefined;
  const { default: library } = await import('cli-progress');
  const bar = new library.SingleBar(
    {
      format: '{bar} {value}/{total}  {status}',
      stream: logStream(),
      barsize: 30,
      clearOnComplete: true,
      // Cut long lines, and leave the terminal's own wrapping on: a kill could not turn it on again.
      linewrap: true,
    },
    library.Presets.shades_classic,
  );
  let start = process.uptime();
  let done = 0;
  bar.start(total, 0, { status: '' });
  return {
    prepare(step, stepsDone, steps) {
      start = process.uptime();
      bar.setTotal(steps);
      bar.update(stepsDone, { status: step });
    },
    tick() {
      const rate = ++done / (process.uptime() - start);
      bar.setTotal(total);
      bar.update(done, {
        status: `${formatRate(rate)} frames/s  ${formatClock((total - done) / rate)} left`,
      });
    },
    stop: () => bar.stop(),
  };
}

export function formatRate(perSecond: number): string {
  return perSecond.toFixed(perSecond < 10 ? 1 : 0);
}

function formatClock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}
