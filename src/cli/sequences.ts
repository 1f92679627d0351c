// Runs a sequence for `turntable`, `animate` and `episodes`, with a progress bar and Ctrl-C handling.

import type { PoseSource } from '../core/poses/source.ts';
import type { Scene } from '../core/scene/scene.ts';
import { counted } from '../core/words.ts';
import type { Guard } from '../node/outputs/executor.ts';
import type { Progress } from '../node/sequence/frame-files.ts';
import { runSequence } from '../node/sequence/sequence.ts';
import { formatRate, type Host } from '../node/sequence/series/run.ts';
import type { CameraFlags } from './flags.ts';
import { interruptibly } from './interrupt.ts';
import { EXIT_DIFFERENT, logStream, print, say } from './messages.ts';
import type { SequenceFlags } from './sequence-flags.ts';

export async function writeFrames(
  scene: Scene,
  poses: PoseSource,
  flags: SequenceFlags & CameraFlags,
): Promise<void> {
  const { host, onProgress } = await withProgress(flags);
  const { frames, flaws } = await runSequence(
    scene,
    poses,
    { ...flags, loadedWith: flags, onProgress },
    host,
  );
  if (flags.verify) reportFlaws(flaws, frames, 'frame');
}

/** The signal handling, logging and progress bar that the command provides to a run. */
export async function withProgress({
  verify,
}: Pick<SequenceFlags, 'verify'>): Promise<{ host: Host; onProgress?: (progress: Progress) => void }> {
  const bar = verify ? undefined : await progressBar();
  const guard: Guard = (work) => interruptibly((signal) => work(signal).finally(bar?.stop));
  return { host: { guard, say }, onProgress: bar?.show };
}

export function reportFlaws(flaws: readonly string[], count: number, noun: string): void {
  if (flaws.length > 0) {
    process.exitCode = EXIT_DIFFERENT;
    print(flaws.join('\n'));
  } else say(`verified ${counted(count, noun)}: complete and up to date`);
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
