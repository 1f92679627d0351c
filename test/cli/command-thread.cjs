// A thread that runs the built command again and again. Each run evaluates the bundle afresh, so it shares no state with
// the last one, but Node has already started and V8 has already compiled the code. That is a quarter of the cost of a process.

const fs = require('node:fs');
const { createRequire } = require('node:module');
const { promisify } = require('node:util');
const { runInThisContext } = require('node:vm');
const { workerData } = require('node:worker_threads');

const { bundle, port, ended } = workerData;
const command = runInThisContext(fs.readFileSync(bundle, 'latin1'), bundle);

/** What the run has printed, by file descriptor. */
let printed;

function print(descriptor, bytes) {
  printed[descriptor].push(Buffer.from(bytes));
  return bytes.length;
}

const { writeSync } = fs;
fs.writeSync = (descriptor, bytes, offset, length, position) =>
  descriptor in printed
    ? print(descriptor, bytes.subarray(offset, offset + length))
    : writeSync(descriptor, bytes, offset, length, position);
// The command uses this only for stdout.
fs.writev = Object.assign(() => {}, {
  [promisify.custom]: async (descriptor, pieces) => ({
    bytesWritten: print(descriptor, Buffer.concat(pieces)),
  }),
});
process.stdout.write = (text) => print(1, text);
process.stderr.write = (text) => print(2, text);

// The command calls this once it has nothing left to wait for.
process.exit = () => {
  const [stdout, stderr] = [1, 2].map((descriptor) => Buffer.concat(printed[descriptor]));
  port.postMessage({ status: process.exitCode ?? 0, stdout, stderr });
  port.ref();
  Atomics.store(ended, 0, 1);
  Atomics.notify(ended, 0);
};

port.on('message', (words) => {
  port.unref();
  process.removeAllListeners('uncaughtException');
  process.exitCode = undefined;
  process.argv = [process.execPath, ...words];
  printed = { 1: [], 2: [] };
  command(createRequire(bundle), bundle);
});
