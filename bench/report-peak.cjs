// Preloaded into a measured process: its last line on stderr is its peak resident memory in KiB.
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => console.error(process.resourceUsage().maxRSS));
}
