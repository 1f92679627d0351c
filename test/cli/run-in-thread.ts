import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads';

let thread: ReturnType<typeof startThread> | undefined;

function startThread(bundle) {
  const { port1, port2 } = new MessageChannel();
  const ended = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(join(import.meta.dirname, 'command-thread.cjs'), {
    workerData: { bundle, port: port2, ended },
    transferList: [port2],
    env: SHARE_ENV,
    execArgv: [],
  });
  worker.unref();
  return { worker, port: port1, ended };
}

/** Like `spawnSync` of Node with these words, of which the first is the command's script. See command-thread.cjs. */
export function runInThread(words, { cwd, timeout }) {
  thread ??= startThread(join(words[0], '../../dist/cli.cjs'));
  const { worker, port, ended } = thread;
  const home = process.cwd();
  // A thread has no working folder of its own.
  process.chdir(cwd);
  ended[0] = 0;
  port.postMessage(words);
  const outcome = Atomics.wait(ended, 0, 0, timeout);
  process.chdir(home);
  if (outcome === 'timed-out') {
    void worker.terminate();
    thread = undefined;
    throw new Error(`gridcast ${words.slice(1).join(' ')} did not end`);
  }
  const { status, stdout, stderr } = receiveMessageOnPort(port).message;
  return { status, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) };
}
