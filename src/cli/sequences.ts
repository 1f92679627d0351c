// What `turntable`, `animate` and `episodes` show: a progress bar, and the flaws that --verify finds.

import { sum } from '../base/math/lists.ts';
import { counted } from '../base/words.ts';
import type { CommandHost } from '../loading/host.ts';
import type { Guard } from '../outputs/executor.ts';
import type { Progress } from '../sequence/frame-files.ts';
import { formatRate, type SequenceResult } from '../sequence/series/run.ts';
import { HOST } from './host.ts';
import { EXIT_DIFFERENT, logging, logStream, print, say } from './messages.ts';

/** The options and the host for a run that shows its progress. */
export async function withProgress<Flags extends { readonly verify?: boolean }>(
  flags: Flags,
): Promise<[options: Flags & { onProgress?: (progress: Progress) => void }, host: CommandHost]> {
  const bar = flags.verify || logging.isQuiet ? undefined : await progressBar();
  const guard: Guard = (work) => HOST.guard((signal) => work(signal).finally(bar?.stop));
  return [
    { ...flags, onProgress: bar?.show },
    { ...HOST, guard },
  ];
}

export function reportFlaws(flaws: readonly string[], count: number, noun: string): void {
  if (flaws.length > 0) {
    process.exitCode ??= EXIT_DIFFERENT;
    print(flaws.join('\n'));
  } else if (!process.exitCode) say(`verified ${counted(count, noun)}: complete and up to date`);
}

/** The same for the sequences of a batch, from which a broken scene's is missing. */
export function reportFrameFlaws(results: readonly SequenceResult[]): void {
  reportFlaws(
    results.flatMap(({ flaws }) => flaws),
    sum(results.map(({ frames }) => frames)),
    'frame',
  );
}

/** A bar with the rate and the time left on a terminal, and nothing in a log. `stop` leaves the terminal as it was. */
async function progressBar(): Promise<{ show(progress: Progress): void; stop(): void } | undefined> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return undefined;
  const { default: library } = await import('cli-progress');
  const bar = new library.SingleBar(
    {
      format: '{bar} {value}/{total}  {status}',
      stream: logStream(),
      barsize: 30,
      clearOnComplete: true,
      // Truncate long lines instead of turning off the terminal's wrapping, which would stay off after a kill.
      linewrap: true,
    },
    library.Presets.shades_classic,
  );
  let start = 0;
  return {
    show({ step, done, total }) {
      if (!bar.isActive) bar.start(total, 0, { status: '' });
      if (done === 0) start = process.uptime();
      const rate = done / (process.uptime() - start);
      const pace = done === 0 ? '' : `${formatRate(rate)}  ${formatClock((total - done) / rate)} left`;
      bar.setTotal(total);
      bar.update(done, { status: step === 'palette' ? 'choosing colours' : pace });
    },
    stop: () => bar.stop(),
  };
}

function formatClock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}
