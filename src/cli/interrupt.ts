const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Lets work that has temporary files clean up after Ctrl-C, and then exits by the same signal, so that a shell's
 * loop stops too. At all other times, and on a second Ctrl-C, a signal ends the process at once.
 */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (name: NodeJS.Signals): void => {
    stopListening();
    controller.abort(name);
  };

  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    // A signal that came during the last frame is only delivered on the event loop's next turn.
    await new Promise(setImmediate);
    stopListening();
    // Windows can receive SIGHUP but not send it.
    if (controller.signal.aborted)
      process.kill(process.pid, process.platform === 'win32' ? 'SIGINT' : controller.signal.reason);
  }
}

/**
 * For running as process 1, as in a container. The kernel drops any signal for which process 1 has no handler, and a
 * handler cannot run during synchronous work. So a child process does the work, and this one forwards signals to it.
 */
export async function runInChild(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { constants } = await import('node:os');
  for (const name of SIGNALS) process.on(name, () => child.kill(name));
  // In its own process group, the child receives a terminal's Ctrl-C only once.
  const options = { stdio: 'inherit', detached: true } as const;
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], options);
  child.on('exit', (code, signal) => {
    process.exitCode = code ?? 128 + constants.signals[signal as NodeJS.Signals];
  });
}
